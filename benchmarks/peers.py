"""The everyday measures beside seqeval, nervaluate, conlleval and seqscore, on the same tags."""

import sys
from functools import partial
from pathlib import Path

import conlleval
import inputs
import seqeval.metrics
from harness import HAREMEVAL, calls, processes, row, table
from nervaluate import Evaluator

import haremeval
import haremeval.seqeval

SEQSCORE = Path(sys.executable).with_name("seqscore")


def _nervaluate(gold, run):
    return Evaluator(gold, run, tags=["PER", "LOC", "ORG", "MISC"], loader="list").evaluate()


def _conlleval(path):
    with open(path) as lines:
        return conlleval.evaluate(line.rstrip("\n") for line in lines)


def _report(name, ours, theirs):
    row(name, f"{ours * 1000:.3g}", f"{theirs * 1000:.4g}", f"{theirs / ours:.1f}")


def _real_tags(data):
    for name, file in (("a CRF's", "runs/miniharem-crf.tsv"), ("CoNLL-2000's", "conll/conll2000-output.txt")):
        blocks = (data / file).read_text("utf-8").strip().split("\n\n")
        rows = [[line.split() for line in block.splitlines()] for block in blocks]
        gold, run = ([[fields[column] for fields in row] for row in rows] for column in (-2, -1))
        for function in ("f1_score", "classification_report"):
            homes = haremeval.seqeval, seqeval.metrics
            both = (partial(getattr(home, function), gold, run, zero_division=0) for home in homes)
            _report(f"seqeval `{function}`, {name} {sum(map(len, gold)):,} tags", *calls(*both, rounds=9))


def run(data, work):
    table("Beside the peers", "job", "ours, ms", "peer, ms", "times faster")
    sentence = [["B-PER", "I-PER", "O", "O", "B-LOC"] * 4], [["B-PER", "I-PER", "O", "O", "B-ORG"] * 4]
    for tokens in (20, 50_000, 1_000_000):
        gold, run = sentence if tokens == 20 else inputs.tag_lists(tokens)
        timed = partial(calls, rounds=2 if tokens > 50_000 else 7, repeat=200 if tokens == 20 else 1)
        for name in ("f1_score", "classification_report"):
            both = (
                partial(getattr(home, name), gold, run, zero_division=0)
                for home in (haremeval.seqeval, seqeval.metrics)
            )
            _report(f"seqeval `{name}`, {tokens:,} tokens", *timed(*both))
        both = (partial(home.accuracy_score, gold, run) for home in (haremeval.seqeval, seqeval.metrics))
        _report(f"seqeval `accuracy_score`, {tokens:,} tokens", *timed(*both))
        semeval = partial(haremeval.score, gold, run, measure="semeval")
        _report(
            f"nervaluate, {tokens:,} tokens",
            *timed(semeval, partial(_nervaluate, gold, run)),
        )
        if tokens > 20:
            path = inputs.conll_file(work / "tags.conll", gold, run)
            _report(
                f"conlleval, a file of {tokens:,} tokens, from Python",
                *timed(partial(haremeval.score, path), partial(_conlleval, path)),
            )
            ours, theirs = processes(
                [HAREMEVAL, "score", path, "--format", "conlleval"], [sys.executable, "-m", "conlleval", path], rounds=5
            )
            _report(f"conlleval, a file of {tokens:,} tokens, whole process", ours.seconds, theirs.seconds)
            files = [inputs.conll_file(work / name, tags) for name, tags in (("gold", gold), ("run", run))]
            options = ["--labels", "BIO", "--repair-method", "conlleval", "--reference"]
            ours, theirs = processes([HAREMEVAL, "score", *files], [SEQSCORE, "score", *options, *files], rounds=3)
            _report(f"seqscore, two files of {tokens:,} tokens, whole process", ours.seconds, theirs.seconds)
    if data.is_dir():
        _real_tags(data)
    lengths = (
        partial(haremeval.score, *inputs.tag_lists(200_000, length), measure="semeval") for length in (20, 20_000)
    )
    short, long = calls(*lengths, rounds=5)
    print(f"\nIn sentences 1,000 times longer, `semeval` takes {long / short:.1f} times as long a token.")
