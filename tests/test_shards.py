"""Large files are scored in shards, and nothing but the cost shows it."""

import gzip
import json
import random
import warnings
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from pathlib import Path

import generate
import pytest

import haremeval
from haremeval import InputError


def rows(seed, count=300):
    chance = random.Random(seed)
    for number in range(count):
        words = generate.words(chance, 8)
        rare = ["RARE"] * (number > 200)
        yield (
            number,
            words,
            *([chance.choice(["", "", "PER", "LOC", *rare, *own]) for _ in words] for own in ([], ["RARE", "ODD"])),
        )


def conll(number, words, *sides, mark=""):
    lines = (
        " ".join([word, *(f"B-{tag}" if tag else "O" for tag in tags)]) + "\n" for word, *tags in zip(words, *sides)
    )
    return mark.format(number) * (number % 3 == 0) + "".join(lines) + "\n"


def spans(number, words, labels):
    found = [
        [len(" ".join(words[:at])) + bool(at), len(" ".join(words[: at + 1])), label]
        for at, label in enumerate(labels)
        if label
    ]
    return json.dumps({"id": f"s{number}", "text": " ".join(words), "entities": found}) + "\n"


WRITERS = {
    "conll": conll,
    "crlf": lambda *row: conll(*row).replace("\n", "\r\n"),
    "documents": lambda *row: conll(*row, mark="# doc_id = d{}\n"),
    "docstart": lambda *row: conll(*row, mark="-DOCSTART- O\n\n"),
    "spans": spans,
}


@pytest.fixture
def files(write):
    def written(gold_as, run_as, change=lambda each: each):
        gold = "".join(WRITERS[gold_as](*row[:3]) for row in rows(0))
        return write("gold", gold), write(
            "run", "".join(change([WRITERS[run_as](*row[:2], row[3]) for row in rows(0)]))
        )

    return written


@pytest.fixture
def small_shards(monkeypatch):
    def shrink(*, must_shard=True):
        for name, size in (
            ("streams.LARGE", 1000),
            ("shards.SHARD", 4000),
            ("shards._FIRST_SHARD", 3000),
            ("shards._HEAD", 4000),
        ):
            monkeypatch.setattr(f"haremeval.formats.{name}", size)
        if must_shard:
            monkeypatch.setattr("haremeval.formats.streams.Stream.whole", None)

    return shrink


def scored(gold, run=None, **options):
    with warnings.catch_warnings(action="ignore"):
        return json.loads(
            haremeval.score_all(gold, [run], **options).to_json(), parse_float=lambda x: round(float(x), 6)
        )


@pytest.mark.parametrize("measure", ["exact", "semeval", "token"])
@pytest.mark.parametrize("formats", [*((name, name) for name in WRITERS), ("conll", "spans"), ("spans", "crlf")])
def test_shards_add_up_to_the_whole(formats, measure, files, small_shards):
    sides = files(*formats)
    whole = scored(*sides, measure=measure, scenario=["total", "PER"])
    assert "ODD" in whole["warnings"][0]
    small_shards()
    assert scored(*sides, measure=measure, scenario=["total", "PER"]) == whole


def test_one_gzipped_file_on_other_processes(write, small_shards):
    path = Path(write("both.gz", ""))
    path.write_bytes(gzip.compress("".join(conll(*row) for row in rows(1)).encode()))
    whole = scored(path)
    small_shards()
    assert scored(path, jobs=2) == whole


def test_on_a_dask_cluster(files, small_shards):
    distributed = pytest.importorskip("distributed")
    sides = files("spans", "spans")
    whole = scored(*sides)
    small_shards()
    with distributed.Client(processes=False, dashboard_address=None) as client:
        assert scored(*sides, executor=client.get_executor(pure=False)) == whole


@pytest.mark.parametrize("name", ["conll", "spans"])
@pytest.mark.parametrize(
    "change",
    [
        lambda each: each[::-1],
        lambda each: each[:250] + each[251:],
        lambda each: each[:-40],
        lambda each: [*each[:200], *(row.replace("PER", "per") for row in each[200:])],
    ],
)
def test_files_that_do_not_keep_step_are_scored_whole(name, change, files, small_shards):
    sides = files(name, name, change)
    whole = scored(*sides)
    small_shards(must_shard=False)
    assert scored(*sides) == whole


def numbered_mentions(order):
    listed = [[[word, label] for word, label in zip(words, labels) if label] for _, words, _, labels in rows(0)]
    return [json.dumps({"custom_id": f"request-{at}", "entities": listed[at]}) + "\n" for at in order]


@pytest.mark.parametrize(
    ("formats", "change", "options"),
    [
        (("conll", "spans"), lambda _: numbered_mentions([*range(200), 201, 200, *range(202, 300)]), {}),
        (("conll", "conll"), lambda each: each, {"measure": "harem"}),
        (("conll", "conll"), lambda each: [row.replace("B-RARE", "RARE") for row in each], {}),
        (("late", "late"), lambda each: each, {}),
    ],
    ids=["row numbers", "weights by the number of labels", "a stray that is a rare label", "documents marked late"],
)
def test_what_depends_on_the_whole_gold_is_scored_whole(formats, change, options, files, small_shards, monkeypatch):
    monkeypatch.setitem(WRITERS, "late", lambda *row: conll(*row, mark="-DOCSTART- O\n\n" * (row[0] > 99)))
    sides = files(*formats, change)
    whole = scored(*sides, **options)
    small_shards(must_shard=False)
    assert scored(*sides, **options) == whole


def test_an_error_far_into_a_file_too_large_to_hold_has_its_line(files, small_shards, monkeypatch):
    sides = files("spans", "spans", lambda each: [*each[:250], "{oops}\n", *each[251:]])
    small_shards(must_shard=False)
    monkeypatch.setattr("haremeval.formats.source.MOST_BYTES", 1000)
    with pytest.raises(InputError, match="run:251: malformed"):
        haremeval.score(*sides)


def test_a_lost_worker_is_an_error_and_never_a_smaller_count(files, small_shards):
    class Dying(ThreadPoolExecutor):
        def submit(self, task):
            raise BrokenExecutor

    small_shards()
    with pytest.raises(InputError, match="a worker died"):
        haremeval.score_all(*[(sides := files("conll", "conll"))[0], sides[1:]], executor=Dying())
