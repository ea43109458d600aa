"""`token`, `overlap` and `harem1`."""

import random

import generate
import pytest
from sklearn.metrics import precision_recall_fscore_support
from support import close_to, figures, lines, text_file, triple, xml

import haremeval
from haremeval import InputError, demo, from_spans
from haremeval.measures.catalog import MEASURES


def scored(gold, run, measure, **options):
    return figures(haremeval.score(xml(gold), xml(run), measure=measure, **options))


@pytest.mark.parametrize("seed", range(10))
def test_token_is_scikit_learns(seed):
    chance = random.Random(seed)
    tags = ["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"]
    gold = [chance.choices(tags, k=chance.randint(1, 9)) for _ in range(30)]
    run = [[tag if chance.random() < 0.6 else chance.choice(tags) for tag in row] for row in gold]
    wanted, given = ([tag[2:] for row in side for tag in row] for side in (gold, run))
    for result in (haremeval.score(gold, run, measure="token"), haremeval.explain(gold, run, measure="token").result):
        score = result.scores["token"]
        ours = {"micro": {"precision": score.precision, "recall": score.recall, "f1": score.f1}, **score.details}
        for average, figures_of in ours.items():
            theirs = precision_recall_fscore_support(wanted, given, labels=["LOC", "ORG", "PER"], average=average)
            assert tuple(figures_of.values()) == pytest.approx(theirs[:3])


def test_the_words_of_plain_text_are_those_that_convert_writes():
    assert scored("O [PESSOA:Dr. Sá-Leão] saiu.", "O Dr. Sá-[PESSOA:Le]ão saiu.", "token") == {"token": (5, 1, 1)}


def test_a_word_has_each_label_that_covers_it():
    gold = lines({"text": "Banco de Faro", "entities": [[0, 13, "ORG"], [9, 13, "LOC"], [0, 5, "ORG"]]})
    run = lines({"text": "Banco de Faro", "entities": [[9, 13, "LOC"], [0, 5, "LOC"]]})
    assert figures(haremeval.score(gold, run, measure="token")) == {"token": (4, 2, 1)}


def test_token_needs_words():
    spans = from_spans([[(0, 4, "A")]], end="exclusive")
    with pytest.raises(InputError, match="needs the gold's text"):
        haremeval.score(spans, spans, measure="token")


@pytest.mark.parametrize(
    ("run", "least", "overlap", "graded"),
    [
        ("[PESSOA:Ana] Sousa em Faro", 0, (2, 1, 1), 3 / 8),
        ("[PESSOA:Ana] Sousa em Faro", 0.375, (2, 1, 1), 3 / 8),
        ("[PESSOA:Ana] Sousa em Faro", 0.5, (2, 1, 0), 0),
        ("[PESSOA:Ana] [PESSOA:Sousa] em Faro", 0, (2, 2, 1), 5 / 8),
        ("[LOCAL:Ana Sousa em Faro]", 0, (2, 1, 1), 4 / 14),
        ("[LOCAL:Ana Sousa] em [LOCAL:Faro]", 0, (2, 2, 1), 1),
    ],
)
def test_overlap(run, least, overlap, graded):
    found = scored("[PESSOA:Ana Sousa] em [LOCAL:Faro]", run, "overlap", min_overlap=least)
    assert found == close_to({"overlap": overlap, "graded": (*overlap[:2], graded)})


@pytest.mark.parametrize("seed", range(30))
def test_a_whole_overlap_is_exact(seed):
    gold, run = map(generate.as_xml, generate.pair(seed))
    whole = figures(haremeval.score(gold, run, measure="overlap", min_overlap=1))
    assert (
        whole["overlap"]
        == whole["graded"]
        == triple(haremeval.score(gold, run, measure="exact", alt="relaxed").scores["exact"])
    )


def test_the_threshold_is_in_the_signature():
    both = text_file("a B-X B-X\n")
    assert "|min-overlap:0.5|" in haremeval.score(both, measure="overlap", min_overlap="0.5").signature


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [
        ("[ORGANIZACAO:Museu de Arte Antiga]", "[LOCAL:Museu de Arte Antiga]", (1, 1, 1)),
        ("[ORGANIZACAO:Museu de Arte Antiga]", "[LOCAL:Museu] de [OBRA:Arte Antiga]", (1, 2, 1 / 8 + 2 / 8)),
        ("[LOCAL:Rua de] Baixo", "Rua [LOCAL:de Baixo]", (1, 1, 0)),
        ("[LOCAL:A25]", "A[VALOR:25]", (1, 1, 1 / 3)),
        ("[LOCAL:Faro] e [LOCAL:Beja]", "[LOCAL:Faro e Beja]", (2, 1, 1 / 3)),
    ],
)
def test_first_harem(gold, run, expected):
    assert scored(gold, run, "harem1") == close_to({"identification": expected})


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
@pytest.mark.parametrize("command", ["score", "compare"])
def test_every_measure_prints_in_every_format(measure, format, command, cli):
    options = "--measure", measure, "--format", format, "--train", demo.GOLD, "--breakdown", "--confusion"
    ran = cli(command, str(demo.GOLD), str(demo.RUN), *map(str, options))
    assert (ran.status, "unseen" in ran.out) == (0, True)
