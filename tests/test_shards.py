"""Large files are scored in shards, and nothing but the cost shows it."""

import gzip
import json
import os
import random
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import generate
import pytest

import haremeval
from haremeval import InputError, UsageError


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


def xml(number, words, labels):
    marked = (f'<EM CATEG="{label}">{word}</EM>' if label else word for word, label in zip(words, labels))
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- two\nlines -->\n<colHAREM versao="1">\n' * (number == 0)
    return f'{opening}  <DOC DOCID="s{number}">\n<P>{" ".join(marked)}</P></DOC>' + "\n</colHAREM>\n" * (number == 299)


WRITERS = {
    "conll": conll,
    "crlf": lambda *row: conll(*row).replace("\n", "\r\n"),
    "documents": lambda *row: conll(*row, mark="# doc_id = d{}\n"),
    "docstart": lambda *row: conll(*row, mark="-DOCSTART- O\n\n"),
    "spans": spans,
    "gaps": lambda *row: conll(*row) + "\n" * (row[0] % 4),
}


PAIRS = [
    *((name, name) for name in WRITERS),
    *(("conll", "spans"), ("spans", "crlf"), ("gaps", "conll")),
    *(("docstart", "spans"), ("docstart", "conll"), ("spans", "docstart")),
]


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
@pytest.mark.parametrize("formats", PAIRS)
def test_shards_add_up_to_the_whole(formats, measure, files, small_shards):
    sides = files(*formats)
    whole = scored(*sides, measure=measure, scenario=["total", "PER"])
    assert "ODD" in whole["warnings"][0]
    small_shards()
    assert scored(*sides, measure=measure, scenario=["total", "PER"]) == whole


@pytest.mark.parametrize("formats", [("conll", "spans"), ("spans", "spans"), ("documents", "documents")])
def test_a_ranking_from_shards_is_that_of_the_whole(formats, files, write, small_shards):
    gold, run = files(*formats)
    others = [
        write(f"run{n}", Path(run).read_text("utf-8").replace(old, "LOC")) for n, old in enumerate(["PER", "RARE"])
    ]

    def ranked(**options):
        board = haremeval.compare(gold, [run, gold, *others], resamples=200, measure="exact", **options)
        return json.loads(board.to_json(), parse_float=lambda x: round(float(x), 6))

    whole = ranked()
    small_shards()
    assert ranked() == ranked(jobs=2) == whole


@pytest.mark.parametrize("formats", PAIRS)
def test_decisions_from_shards_are_those_of_the_whole(formats, files, small_shards):
    sides = files(*formats)
    last = haremeval.explain(*sides, measure="exact").decisions[-1].document
    filters = [{}, {"outcome": "errors"}, {"document": last}, {"label": "rare", "outcome": "missing"}]

    def explained():
        return [haremeval.explain(*sides, measure="exact", **each).decisions for each in filters]

    whole = explained()
    assert all(whole)
    small_shards()
    assert explained() == whole
    with pytest.raises(UsageError, match="unknown label 'LOCC'; did you mean LOC"):
        haremeval.explain(*sides, measure="exact", label="LOCC")
    with pytest.raises(UsageError, match="unknown document '#301'"):
        haremeval.explain(*sides, measure="exact", document="#301")


@pytest.mark.parametrize("to", ["conll", "jsonl", "spans", "tokens", "text"])
@pytest.mark.parametrize("name", ["conll", "documents", "docstart", "spans"])
def test_converting_in_shards_writes_the_same_file(name, to, files, small_shards, tmp_path):
    source = files(name, name)[1]
    whole = haremeval.convert(source, tmp_path / "whole", to=to, scenario="PER:LOC")
    small_shards()
    assert haremeval.convert(source, tmp_path / "parts.gz", to=to, scenario="PER:LOC") == whole
    assert gzip.decompress((tmp_path / "parts.gz").read_bytes()) == (tmp_path / "whole").read_bytes()


def test_rows_of_one_document_in_two_shards_are_converted_whole(files, small_shards, tmp_path):
    source = files(
        "spans", "spans", lambda each: [row.replace('"id', '"doc_id').replace("s299", "s0") for row in each]
    )[1]
    whole = haremeval.convert(source, tmp_path / "whole.jsonl")
    small_shards(must_shard=False)
    assert haremeval.convert(source, tmp_path / "parts.jsonl") == whole
    assert (whole.documents, (tmp_path / "parts.jsonl").read_bytes()) == (299, (tmp_path / "whole.jsonl").read_bytes())


def test_a_fault_in_a_late_shard_leaves_nothing_written(files, small_shards, tmp_path, capfd):
    source = files("spans", "spans", lambda each: [*each[:250], "{oops}\n"])[1]
    small_shards(must_shard=False)
    for output in (tmp_path / "out.jsonl", "-"):
        with pytest.raises(InputError, match="run:251: malformed"):
            haremeval.convert(source, output, to="jsonl")
    assert not (tmp_path / "out.jsonl").exists()
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("run_as", ["xml", "spans"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_xml_is_cut_between_its_documents(run_as, jobs, write, small_shards):
    def text(writer, side):
        return "".join(writer(*row[:2], row[side]) for row in rows(0)).replace("RARE", "VALOR")

    run = text({"xml": xml, "spans": spans}[run_as], 3).replace("ODD", "ODDER", 3)
    sides = write("gold", text(xml, 2)), write("run", run)
    whole = scored(*sides, scenario="all"), haremeval.explain(*sides).decisions
    assert "ODD" in whole[0]["warnings"][0]
    small_shards()
    assert (scored(*sides, scenario="all", jobs=jobs), haremeval.explain(*sides, jobs=jobs).decisions) == whole


def test_xml_that_is_cut_short_is_refused_in_shards_too(write, small_shards):
    path = write("gold", "".join(xml(*row[:3]) for row in rows(0)).replace("RARE", "VALOR").replace("</colHAREM>", ""))
    small_shards(must_shard=False)
    with pytest.raises(InputError, match="is it truncated"):
        haremeval.score(path, path)


def test_a_named_encoding_in_shards(files, small_shards):
    sides = files("conll", "conll")
    whole = scored(*sides)
    for side in map(Path, sides):
        side.write_bytes(side.read_text("utf-8").encode("mac_roman"))
    small_shards()
    assert scored(*sides, encoding="mac_roman") == whole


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


def prodigy(number, words, labels):
    record = json.loads(spans(number, words, labels))
    marks = [dict(zip(("start", "end", "label"), each)) for each in record["entities"]]
    return json.dumps({"text": record["text"], "spans": marks, "answer": "accept"}) + "\n"


WHOLE_FILES = {
    "tasks that repeat": lambda: "".join(prodigy(*row[:3]) for row in [*rows(0, 100), *rows(0, 50)]),
    "a row for each token": lambda: "".join(
        json.dumps({"word": word, "tag": ["B-PER", "I-PER", "I-PER", "O"][at % 4]}) + "\n"
        for row in rows(0, 100)
        for at, word in enumerate(row[1])
    ),
    "documents longer than a shard": lambda: "".join(
        "-DOCSTART- O\n\n" * (row[0] % 75 == 0) + conll(*row[:3]) for row in rows(0)
    ),
    "one late escape": lambda: "''\tB-PER\n\n" + "".join(conll(*row[:3]) for row in rows(0)) + "-LRB-\tO\n",
}


@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_a_file_whose_parts_bear_on_each_other_is_read_whole(kind, write, small_shards, tmp_path):
    gold, run = (write(name, WHOLE_FILES[kind]()) for name in ("gold", "run"))

    def told():
        haremeval.convert(gold, tmp_path / "out.jsonl")
        return scored(gold, run), haremeval.explain(gold, run).decisions, (tmp_path / "out.jsonl").read_bytes()

    whole = told()
    small_shards(must_shard=False)
    assert told() == whole


def test_a_lone_docstart_at_the_top_parts_nothing(write, small_shards):
    path = write("both", "-DOCSTART- O O\n\n" + "".join(conll(*row) for row in rows(0)))
    whole = scored(path)
    small_shards()
    assert scored(path) == whole


def test_notes_from_shards_are_those_of_the_whole(write, small_shards):
    def tags(row):
        names = {"PER": ("PESSOA/X", "PER"), "LOC": ("LOCAL/X", "LOCAL/X"), "RARE": ("VALOR", "VAL")}
        return ([names.get(label, ("", ""))[side] for label in row[2]] for side in (0, 1))

    path = write("both", "".join(conll(*row[:2], *tags(row)) for row in rows(0)))
    whole = scored(path)
    assert "PER as PESSOA, VAL as VALOR" in str(whole["results"][0]["notes"])
    assert "cut back" in str(whole["results"][0]["notes"])
    small_shards()
    assert scored(path) == whole


def test_a_label_that_was_mapped_away_is_no_filter(files):
    with pytest.raises(UsageError, match="unknown label 'PER'"):
        haremeval.explain(*files("conll", "conll"), map="PER=LOC", label="PER")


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


class _EndsItsWorker:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_worker_that_is_killed_part_way_is_an_error(files, small_shards):
    class Failing(ProcessPoolExecutor):
        count = 0

        def submit(self, task):
            self.count += 1
            return super().submit(task if self.count != 3 else partial(print, _EndsItsWorker()))

    gold, run = files("conll", "conll")
    small_shards()
    with Failing(2) as executor, pytest.raises(InputError, match="a worker died"):
        haremeval.score_all(gold, [run], executor=executor)


def test_one_long_document_is_not_read_twice(write, small_shards, monkeypatch):
    path = write("gold", xml(0, ["Ana"] * 900, ["PER"] * 900) + "</colHAREM>")
    small_shards(must_shard=False)
    monkeypatch.setattr("haremeval.engine.sharding._score_shard", lambda *_: pytest.fail("it was scored as a shard"))
    assert haremeval.score(path, path).f1 == 1
