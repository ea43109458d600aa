"""Whole processes on large files, beside the scripts that people would write instead."""

import json
import random
import sys

from harness import HAREMEVAL, processes, row, table

SETS = """
import json, sys
def read(path):
    with open(path, encoding="utf-8") as lines:
        records = map(json.loads, lines)
        return {(r["id"], e["start"], e["end"], e["label"]) for r in records for e in r["entities"]}
gold, run = map(read, sys.argv[1:])
print(2 * len(gold & run) / (len(gold) + len(run)))
"""
SEQEVAL = """
import sys
from seqeval.metrics import f1_score
def read(path):
    with open(path, encoding="utf-8") as file:
        return [[line.split()[-1] for line in block.splitlines()] for block in file.read().strip().split("\\n\\n")]
print(f1_score(*map(read, sys.argv[1:])))
"""
LABELS = ("PER", "LOC", "ORG", "MISC")


def sentences(tokens, seed=0):
    """Words, gold entities and predicted ones, as (first token, end, label). The run's F1 is near 0.8."""
    chance = random.Random(seed)
    syllables = ["ba", "ce", "di", "fo", "gu", "lã", "mé", "ni", "po", "ru", "sa", "te", "vi", "ço", "zu"]
    vocabulary = ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(30_000)]
    while tokens > 0:
        words = [*chance.choices(vocabulary, k=chance.randint(8, 59)), "."]
        gold = [
            (at, at + chance.randint(1, 3), chance.choice(LABELS))
            for at in range(0, len(words) - 5, 5)
            if chance.random() < 0.4
        ]
        for first, end, _ in gold:
            words[first:end] = map(str.capitalize, words[first:end])
        run = [
            (first, end + (fate > 0.93), chance.choice(LABELS) if 0.83 < fate <= 0.93 else label)
            for first, end, label in gold
            if (fate := chance.random()) > 0.07
        ]
        tokens -= len(words)
        yield words, gold, run


def as_conll(words, entities):
    tags = ["O"] * len(words)
    for first, end, label in entities:
        tags[first:end] = [f"B-{label}"] + [f"I-{label}"] * (end - first - 1)
    return "".join(map("{} {}\n".format, words, tags)) + "\n"


def as_spans(number, words, entities):
    spans = [
        {"start": len(" ".join(words[:first])) + bool(first), "end": len(" ".join(words[:end])), "label": label}
        for first, end, label in entities
    ]
    return json.dumps({"id": f"s{number}", "text": " ".join(words), "entities": spans}, ensure_ascii=False) + "\n"


def write(work, tokens):
    rows = list(sentences(tokens))
    for side, name in enumerate(("gold", "run"), 1):
        (work / f"{name}.conll").write_text("".join(as_conll(each[0], each[side]) for each in rows), "utf-8")
        (work / f"{name}.jsonl").write_text(
            "".join(as_spans(n, each[0], each[side]) for n, each in enumerate(rows)), "utf-8"
        )
    random.Random(1).shuffle(rows)
    (work / "shuffled.conll").write_text("".join(as_conll(words, run) for words, _, run in rows), "utf-8")
    (work / "lowered.conll").write_text(
        "".join(as_conll(list(map(str.lower, words)), run) for words, _, run in rows), "utf-8"
    )


def run(data, work):
    write(work, 2_000_000)
    table("Two million tokens", "job", "seconds", "MB", "the script", "its seconds", "times faster")
    jobs = [
        ("Two JSON Lines files", "gold.jsonl", "run.jsonl", "`json` and sets"),
        ("Two CoNLL files", "gold.conll", "run.conll", "seqeval"),
        ("the run shuffled", "gold.conll", "shuffled.conll", "seqeval, in order"),
        ("and in lower case", "gold.conll", "lowered.conll", "seqeval, in order"),
        ("A CoNLL gold and a JSON run", "gold.conll", "run.jsonl", "seqeval, in order"),
    ]
    for name, gold, run, rival in jobs:
        script, extension = (SETS, "jsonl") if "sets" in rival else (SEQEVAL, "conll")
        ours, theirs = processes(
            [HAREMEVAL, "score", work / gold, work / run],
            [sys.executable, "-c", script, work / f"gold.{extension}", work / f"run.{extension}"],
            rounds=2,
        )
        row(
            name,
            f"{ours.seconds:.2f}",
            f"{ours.megabytes:.0f}",
            rival,
            f"{theirs.seconds:.2f}",
            f"{theirs.seconds / ours.seconds:.2f}",
        )
    table("Other commands on the two CoNLL files", "job", "times `score`", "MB")
    files = work / "gold.conll", work / "run.conll"
    others = {
        f"`--measure {name}`": ["score", *files, "--measure", name]
        for name in ("semeval", "token", "overlap", "harem1")
    }
    others |= {
        "`compare`": ["compare", *files, work / "gold.conll"],
        "`explain`": ["explain", *files, "--outcome", "errors"],
        "`convert`": ["convert", files[0], "-", "--to", "spans"],
    }
    plain, *costs = processes([HAREMEVAL, "score", *files], *([HAREMEVAL, *each] for each in others.values()), rounds=1)
    for name, cost in zip(others, costs):
        row(name, f"{cost.seconds / plain.seconds:.1f}", f"{cost.megabytes:.0f}")
    table("In flat memory", "job", "times that of two million tokens", "MB")
    small = processes([HAREMEVAL, "score", work / "gold.jsonl", work / "run.jsonl"], rounds=1)[0]
    for name, extension, times, unit in (
        ("100 million tokens of CoNLL", "conll", 50, plain),
        ("A million documents of JSON Lines", "jsonl", 18, small),
    ):
        for side in ("gold", "run"):
            data = (work / f"{side}.{extension}").read_bytes()
            with open(work / side, "wb") as file:
                file.writelines(data.replace(b'"id": "', b'"id": "%d' % copy) for copy in range(times))
        (cost,) = processes([HAREMEVAL, "score", work / "gold", work / "run"], rounds=1)
        row(name, f"{cost.seconds / unit.seconds:.0f}", f"{cost.megabytes:.0f}")
