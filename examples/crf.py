"""Train a small CRF on one CoNLL file and tag another. It needs the python-crfsuite package."""

import argparse
import tempfile
from pathlib import Path

import pycrfsuite


def blocks(path):
    """Each sentence's comment lines, tokens and tags."""
    for block in Path(path).read_text("utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        rows = [line.split("\t") for line in lines if "\t" in line]
        yield [line for line in lines if "\t" not in line], [row[0] for row in rows], [row[1] for row in rows]


def features(tokens, window):
    def of(word):
        shape = "9" if word.isdigit() else "AA" if word.isupper() else "Aa" if word.istitle() else "a"
        return word.lower(), f"end={word[-3:]}", f"shape={shape}"

    each = list(map(of, tokens))
    return [
        [
            f"{near - at}:{feature}"
            for near in range(max(at - window, 0), min(at + window + 1, len(tokens)))
            for feature in each[near]
        ]
        for at in range(len(tokens))
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "test", "predictions"):
        parser.add_argument(name)
    parser.add_argument("--window", type=int, default=2, help="how many words to see on each side")
    given = parser.parse_args()

    trainer, tagger = pycrfsuite.Trainer("pa", {"max_iterations": 10}, verbose=False), pycrfsuite.Tagger()
    for _, tokens, tags in blocks(given.train):
        trainer.append(features(tokens, given.window), tags)
    with tempfile.TemporaryDirectory() as folder, open(given.predictions, "w", encoding="utf-8") as output:
        trainer.train(f"{folder}/model")
        tagger.open(f"{folder}/model")
        for comments, tokens, _ in blocks(given.test):
            tags = tagger.tag(features(tokens, given.window))
            print(*comments, *map("\t".join, zip(tokens, tags)), "", sep="\n", file=output)
        tagger.close()
