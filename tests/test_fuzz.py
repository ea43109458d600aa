"""Each parser, on damaged input, gives a result or a clear error. HAREMEVAL_FUZZ multiplies the rounds."""

import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest
from support import DEMO_GOLD, DEMO_RUN, DEMO_TAGS, text_file, xml
from test_json import GOLD, SHAPES
from test_markup_formats import SGML

import haremeval
from haremeval import HaremevalError
from haremeval.formats.source import Source

ROUNDS = 150 * int(os.environ.get("HAREMEVAL_FUZZ", "1"))
BITS = [
    *"<>/|\"'=&;:,(){}[]*#-+\\ \t\n\r\0é９٣²",
    "**",
    "<ALT>",
    "</ALT>",
    "<OMITIDO>",
    "</EM>",
    "<P>",
    "<TEXTO>",
    "<DOCID>",
    "-DOCSTART-",
    "# doc_id =",
    "\n\n",
    "9" * 30,
    "\u0301",
    "\xa0",
]
VALUES = [
    None,
    True,
    0,
    -1,
    3,
    1.5,
    10**30,
    float("nan"),
    "",
    " ",
    "O",
    "B-",
    "|",
    "/",
    "Paris",
    "\ud800",
    [],
    {},
    [[]],
    [{}],
    [0],
    ["a"],
    [1, 2],
    {"a": 1},
]


def damaged(text, chance):
    for _ in range(chance.randint(1, 3)):
        at, size = chance.randrange(len(text) + 1), chance.choice([0, 0, 1, 3, 30, 300])
        elsewhere = chance.randrange(len(text) + 1)
        text = (
            text[:at] + chance.choice([chance.choice(BITS), "", text[elsewhere : elsewhere + 40]]) + text[at + size :]
        )
    return text


def reshaped(value, chance):
    """The same JSON with one part replaced or removed."""
    if not isinstance(value, list | dict) or not value or chance.random() < 0.1:
        return chance.choice(VALUES)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if chance.random() < 0.15:
        del copy[key]
    else:
        copy[key] = reshaped(copy[key], chance)
    return copy


def survives(attempt, inputs):
    """Anything but our own errors fails the test; some inputs must pass, or the damage proves nothing."""
    passed = 0
    for each in inputs:
        try:
            attempt(each)
            passed += 1
        except HaremevalError as error:
            assert str(error)
        except Exception as error:
            error.add_note(f"input: {each!r}")
            raise
    assert passed


def use_every_way(source, gold, folder):
    haremeval.validate(source, gold=gold)
    for format in ("jsonl", "conll", "xml"):
        with suppress(haremeval.HaremevalError):
            haremeval.convert(source, folder / "out", to=format)
    for measure in ("harem", "semeval", "relations"):
        haremeval.explain(source, source, measure=measure, by="length")
    haremeval.explain(gold, source, measure="tempo")


@pytest.mark.parametrize("path", [DEMO_GOLD, DEMO_RUN, DEMO_TAGS], ids=["gold", "run", "conll"])
def test_damaged_files(path, tmp_path):
    chance, text, gold = random.Random(0), Path(path).read_text("utf-8"), haremeval.load(DEMO_GOLD)
    survives(
        lambda each: use_every_way(text_file(each), gold, tmp_path), (damaged(text, chance) for _ in range(ROUNDS // 3))
    )


def test_damaged_sgml(tmp_path):
    chance, gold = random.Random(0), Source("gold", SGML.encode("latin-1"))
    inputs = (Source("f", damaged(SGML, chance).encode("latin-1", "replace")) for _ in range(ROUNDS))
    survives(lambda each: use_every_way(each, gold, tmp_path), inputs)


def test_damaged_short_conll():
    chance = random.Random(0)
    texts = ["# doc_id = a\nEça B-PER I-PER\nviu O O\n\nParis\tS-LOC\tO\n", "token,gold,pred\nEça,PER,O\nviu,O,O\n"]
    inputs = (text_file(damaged(chance.choice(texts), chance)) for _ in range(4 * ROUNDS))
    survives(
        lambda each: (haremeval.compare(each, [None], resamples=100, measure="semeval"), haremeval.explain(each)),
        inputs,
    )


def test_json_shapes(tmp_path):
    chance = random.Random(0)
    stored = json.loads(Path(__file__).with_name("stored").joinpath("version-1.jsonl").read_text("utf-8"))
    shapes = json.loads(json.dumps([*SHAPES.values(), *[stored] * 4]))
    inputs = (text_file(json.dumps(reshaped(chance.choice(shapes), chance))) for _ in range(3 * ROUNDS))
    survives(lambda each: use_every_way(each, GOLD, tmp_path), inputs)


def test_scenario_expressions():
    chance, gold = random.Random(0), haremeval.load(GOLD)
    inputs = (damaged("LOCAL(FISICO{*};HUMANO{RUA,PAIS}):PESSOA(*):TEMPO", chance) for _ in range(3 * ROUNDS))
    survives(lambda each: haremeval.score(gold, gold, scenario=each, participation=each), inputs)


def test_tagsets_and_campaigns(write):
    chance, gold = random.Random(0), haremeval.load(DEMO_GOLD)
    inputs = (
        damaged("C:LOCAL\nT:HUMANO\nS:PAIS\nC:PESSOA\nC:TEMPO\nX:ABSOLUTO\nR:a;b\nR:ident;c\n", chance)
        for _ in range(ROUNDS)
    )
    survives(lambda each: haremeval.score(gold, gold, tagset=write("conf", each), measure="relations"), inputs)
    text = Path(DEMO_GOLD).with_name("campaign.toml").read_text()
    survives(
        lambda each: haremeval.load_campaign(write("c.toml", each)), (damaged(text, chance) for _ in range(ROUNDS))
    )


@pytest.mark.parametrize(
    ("measure", "attributes"),
    [
        ("tempo", {"VAL_NORM": "+19740425T1030EVELMA", "VAL_DELTA": "A1M0S2D0H0M0S0"}),
        ("relations", {"COREL": "b b a", "TIPOREL": "ident LOCAL**inclui**b**TEMPO sede_de"}),
    ],
)
def test_tempo_values_and_relation_lists(measure, attributes):
    chance = random.Random(0)

    def side():
        values = {key: damaged(value, chance) for key, value in attributes.items()}
        marks = [{"start": 0, "end": 5, "label": "TEMPO/TEMPO_CALEND/DATA|LOCAL", "attributes": {"ID": "a", **values}}]
        return [
            {
                "doc_id": "d1",
                "text": "ontem hoje",
                "entities": [*marks, {"start": 6, "end": 10, "label": "TEMPO", "id": "b"}],
            }
        ]

    for _ in range(ROUNDS):
        result = haremeval.explain(side(), side(), measure=measure, rules=chance.choice(["harem2", "lampada"])).result
        assert 0 <= result.f1 <= 1
    assert haremeval.validate(side(), gold=xml("ontem hoje")).errors == []
