"""Each way of doing many at once, or a very few, against the plain way."""

import json
import random
from math import comb

import numpy as np
import pytest

import haremeval
from haremeval import InputError
from haremeval.engine.tag_counts import Judging, count_few, count_tags
from haremeval.formats.columns.arrays import distinct_pieces
from haremeval.statistics.resampling import Resampler
from haremeval.tags.lists import tag_pair, tags_from_strings
from haremeval.text.positions import Text, ink_of

SCHEMES = [
    ["B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"],
    ["B-X", "I-X", "E-X", "S-X", "U-Y", "L-Y", "M-X"],
    ["PER-B", "PER-I", "LOC-I"],
    ["PER", "LOC", "o"],
    ["B", "I"],
]


def tag_lists(seed, sentences):
    chance = random.Random(seed)
    tags = ["O", "O", *SCHEMES[seed % len(SCHEMES)]]
    gold = [chance.choices(tags[:-1], k=chance.randint(0, 8)) for _ in range(sentences)]
    return gold, [[tag if chance.random() < 0.8 else chance.choice(tags) for tag in row] for row in gold]


@pytest.mark.parametrize("seed", range(50))
def test_a_few_tags_are_counted_as_many_are(seed):
    gold, run = tag_lists(seed, 6)
    few, many = count_few(gold, run, Judging()), count_tags(*tag_pair(gold, run), Judging())
    assert list(few.items()) == list(many.items())


@pytest.mark.parametrize("odd", ["I-per", "X", "-100", "0", "B-A|B-B", "", None, 3, ["O"]])
def test_a_tag_that_needs_judging_is_left_to_the_general_count(odd):
    assert count_few([["B-PER", "O"]], [["B-PER", odd]], Judging()) is None


@pytest.mark.parametrize("seed", range(10))
def test_a_run_read_beside_its_gold_has_its_own_tags(seed):
    gold, run = tag_lists(seed, 450)
    gold[0], run[0] = ["B-RARE"] * 300, [f"B-{number}" for number in range(300 * (seed % 2))] or ["O"] * 300
    for paired, rows in zip(tag_pair(gold, run), (gold, run)):
        alone = tags_from_strings(rows, "tags")
        assert (paired.by_position(), set(paired.names)) == (alone.by_position(), set(alone.names))


@pytest.mark.parametrize("longest", [3, 8, 9, 30, 100])
def test_distinct_pieces_are_numbered_as_they_first_occur(longest):
    chance = random.Random(longest)
    kinds = [b"a" * chance.randrange(longest) + chance.choice([b"a", b"\xc3"]) for _ in range(20)]
    pieces = chance.choices(kinds, k=200)
    ends = np.cumsum(list(map(len, pieces)))
    codes, firsts = distinct_pieces(b"".join(pieces) + b"\n" * 8, np.append(0, ends[:-1]), ends)
    distinct = list(dict.fromkeys(pieces))
    assert (codes.tolist(), firsts.tolist()) == (list(map(distinct.index, pieces)), list(map(pieces.index, distinct)))


@pytest.mark.parametrize("cuts", [0, 2, 3, 4, 6, 7, 30])
def test_cuts_in_several_rounds(cuts, monkeypatch):
    monkeypatch.setattr("haremeval.text.positions._CUTS_AT_ONCE", 3)
    raw = "Ana  Sousa vive\u2003em Évora , no Alentejo ."
    wanted = random.Random(cuts).choices(range(len(raw) + 1), k=cuts)
    text = Text(raw, wanted)
    assert (text.ink, text.ink_at) == (ink_of(raw), {cut: len(ink_of(raw[:cut])) for cut in [0, *wanted]})


@pytest.mark.parametrize("odd", [{"tokens": ["a b", ""]}, {"tokens": ["a", 7]}])
def test_one_odd_record_among_tokens_and_tags(odd, write):
    usual = {"tokens": ["Ana", "vive"], "ner_tags": ["B-X", "O"]}
    path = write("tags.jsonl", "".join(json.dumps(each) + "\n" for each in (usual, usual | odd, usual)))
    assert haremeval.score(path, path).scores["exact"].correct == 3


def test_a_number_among_tags_is_refused_with_its_line(write):
    rows = [{"tokens": ["Ana", "vive"], "ner_tags": ["B-X", "O" if at != 281 else 4]} for at in range(600)]
    path = write("tags.jsonl", "".join(json.dumps({"id": f"s{at}", **each}) + "\n" for at, each in enumerate(rows)))
    with pytest.raises(InputError, match=":282: the tag 4 is a number"):
        haremeval.load(path)


def counts(seed, documents=6000):
    random = np.random.default_rng(seed)
    size = random.poisson(2, documents)
    return np.array([2.0 * random.binomial(size, 0.8), 2 * size + random.integers(0, 2, documents)])


def test_drawing_by_kind_gives_the_figures_of_drawing_by_document(monkeypatch):
    a = counts(0)
    b = a.copy()
    b[0, :400] = 2.0 * np.random.default_rng(1).binomial(a[1, :400].astype(int) // 2, 0.77)
    parts, resampler = np.array([a, b]), Resampler(6000, 4000, 0)
    by_kind = resampler.intervals(parts), resampler.p_values(parts)[0, 1]
    assert by_kind == (resampler.intervals(parts[::-1])[::-1], resampler.p_values(parts[::-1])[0, 1])
    monkeypatch.setattr("haremeval.statistics.resampling.MANY_DOCUMENTS", 10**9)
    assert by_kind[0] != resampler.intervals(parts)
    assert np.ravel(by_kind[0]) == pytest.approx(np.ravel(resampler.intervals(parts)), abs=1e-3)
    assert 0.02 < by_kind[1] == pytest.approx(resampler.p_values(parts)[0, 1], abs=0.03)


def test_drawing_by_kind_is_the_sign_test_where_every_gap_is_one_entity():
    parts = np.full((2, 2, 6000), 2.0)
    parts[0, 0, :8], parts[1, 0, 8:25] = 0, 0
    exact = 2 * sum(comb(25, wins) for wins in range(9)) / 2**25
    assert Resampler(6000, 40_000, 0).p_values(parts)[0, 1] == pytest.approx(exact, abs=0.005)


def test_alike_repairs_in_one_record_are_each_counted(write):
    gold, run = ([f"{prefix}-PER", "O"] * 3 + ["B-LOC", "I-LOC"] for prefix in "BI")
    files = (
        write(name, json.dumps({"tokens": list("abcdefgh"), "tags": tags})) for name, tags in zip("gr", (gold, run))
    )
    result = haremeval.score(*files, scheme="IOB2")
    assert (result.repaired["run"], "(3 times)" in result.notes[0]) == (3, True)
