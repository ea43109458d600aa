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
JSON_SEQEVAL = """
import json, sys
from seqeval.metrics import f1_score
print(f1_score(*([json.loads(line)["ner_tags"] for line in open(path, encoding="utf-8")] for path in sys.argv[1:])))
"""
CAP = 200
_CAPPED = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({CAP * 10**6},) * 2)
os.execv(sys.argv[1], sys.argv[1:])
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


def as_tags(words, entities):
    tags = ["O"] * len(words)
    for first, end, label in entities:
        tags[first:end] = [f"B-{label}"] + [f"I-{label}"] * (end - first - 1)
    return tags


def as_conll(words, entities):
    return "".join(map("{} {}\n".format, words, as_tags(words, entities))) + "\n"


def as_record(number, words, entities, *, quoted=False):
    text = " ".join(words)
    spans = [
        {"start": len(" ".join(words[:first])) + bool(first), "end": len(" ".join(words[:end])), "label": label}
        for first, end, label in entities
    ]
    if quoted:
        spans = [{**each, "text": text[each["start"] : each["end"]], "score": 0.97} for each in spans]
    return {"id": f"s{number}", "text": text, "entities": spans}


def write(work, tokens):
    rows = list(sentences(tokens))

    def save(name, pieces):
        (work / name).write_text("".join(pieces), "utf-8")

    def save_json(name, records, *, escaped=False):
        save(name, (json.dumps(each, ensure_ascii=escaped) + "\n" for each in records))

    for side, name in enumerate(("gold", "run"), 1):
        own = [(number, row[0], row[side]) for number, row in enumerate(rows)]
        save(f"{name}.conll", (as_conll(*each[1:]) for each in own))
        save_json(f"{name}.jsonl", (as_record(*each) for each in own))
        save_json(f"{name}.quoted", (as_record(*each, quoted=True) for each in own), escaped=True)
        save_json(f"{name}.tags", ({"tokens": words, "ner_tags": as_tags(words, marks)} for _, words, marks in own))
    save_json("bare.jsonl", ({"id": f"s{each[0]}", "entities": as_record(*each)["entities"]} for each in own))
    random.Random(1).shuffle(own)
    save_json("shuffled.jsonl", (as_record(*each) for each in own))
    save("shuffled.conll", (as_conll(*each[1:]) for each in own))
    save("lowered.conll", (as_conll(list(map(str.lower, words)), marks) for _, words, marks in own))


def _races(work):
    table("Two million tokens", "job", "seconds", "MB", "the script", "its seconds", "times faster")
    sets, seqeval = ("`json` and sets", SETS), ("seqeval", SEQEVAL)
    in_python = [sys.executable, "-c", "import haremeval, sys; haremeval.score(*sys.argv[1:])"]
    jobs = [
        ("Two JSON Lines files of spans", "gold.jsonl run.jsonl", sets, None),
        ("the same from Python, on one core", "gold.jsonl run.jsonl", sets, None),
        ("with each entity's wording and score", "gold.quoted run.quoted", sets, None),
        ("a run with no text", "gold.jsonl bare.jsonl", sets, None),
        ("the run shuffled", "gold.jsonl shuffled.jsonl", sets, None),
        ("Two JSON Lines files of tags", "gold.tags run.tags", ("`json` and seqeval", JSON_SEQEVAL), None),
        ("Two CoNLL files", "gold.conll run.conll", seqeval, None),
        ("the run shuffled", "gold.conll shuffled.conll", seqeval, "gold.conll run.conll"),
        ("and in lower case", "gold.conll lowered.conll", seqeval, "gold.conll run.conll"),
        ("A CoNLL gold and a JSON run", "gold.conll run.jsonl", sets, "gold.jsonl run.jsonl"),
    ]
    for name, files, (rival, script), its_files in jobs:
        ours, theirs = processes(
            [*(in_python if "Python" in name else [HAREMEVAL, "score"]), *map(work.joinpath, files.split())],
            [sys.executable, "-c", script, *map(work.joinpath, (its_files or files).split())],
            rounds=5 if script is SETS else 2,
        )
        cells = f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", rival, f"{theirs.seconds:.2f}"
        row(name, *cells, f"{theirs.seconds / ours.seconds:.2f}")


def _other_commands(work):
    table("Other commands on the two CoNLL files", "job", "times `score`", "MB")
    files = work / "gold.conll", work / "run.conll"
    measures = "semeval", "token", "overlap", "harem1"
    filters = ["--document", "#500"], ["--outcome", "missing"], ["--outcome", "errors"], []
    others = {
        **{f"--measure {name}": ["score", *files, "--measure", name] for name in measures},
        "compare": ["compare", *files, work / "gold.conll"],
        **{" ".join(["explain", *each]): ["explain", *files, *each] for each in filters},
        **{f"convert --to {to}": ["convert", files[0], "-", "--to", to] for to in ("spans", "tokens", "xml")},
    }
    plain, *costs = processes([HAREMEVAL, "score", *files], *([HAREMEVAL, *each] for each in others.values()), rounds=3)
    for name, cost in zip(others, costs):
        row(f"`{name}`", f"{cost.seconds / plain.seconds:.1f}", f"{cost.megabytes:.0f}")


def _under_a_cap(work):
    table(f"With each process capped at {CAP} MB", "job", "times that of two million tokens", "MB")
    capped = [sys.executable, "-c", _CAPPED, HAREMEVAL, "score"]
    for name, extension, times in (
        ("100 million tokens of CoNLL", "conll", 50),
        ("A million documents of JSON Lines", "jsonl", 18),
    ):
        for side in ("gold", "run"):
            data = (work / f"{side}.{extension}").read_bytes()
            with open(work / side, "wb") as file:
                file.writelines(data.replace(b'"id": "', b'"id": "%d.' % copy) for copy in range(times))
        small = [*capped, work / f"gold.{extension}", work / f"run.{extension}"]
        unit, cost = processes(small, [*capped, work / "gold", work / "run"], rounds=1)
        row(name, f"{cost.seconds / unit.seconds:.0f}", f"{cost.megabytes:.0f}")


def run(data, work):
    write(work, 2_000_000)
    _races(work)
    _other_commands(work)
    _under_a_cap(work)
