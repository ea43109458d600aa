"""What offsets count is settled from the text, for the whole file."""

import pytest
from support import exact, lines

import haremeval
from haremeval import InputError

TEXTS = ["😀 É a Inês Sá de Évora .\r\nE o Rui Brás .", "😀😀 Já o João saiu de Óbidos\r\ncom a Célia hoje ."]
NAMES = [["Inês Sá", "Évora", "Rui Brás"], ["João", "Óbidos", "Célia"]]
UNITS = {
    "characters": len,
    "utf16": lambda text: len(text.encode("utf-16-le")) // 2,
    "utf8": lambda text: len(text.encode()),
    "tokens": lambda text: len(text.split()),
}


def records(unit="characters", early=0, late=0, *, quoted=False, text=True):
    def entity(whole, name):
        start, end = (UNITS[unit](whole[: whole.index(name) + size]) for size in (0, len(name)))
        return {"start": start + early, "end": end + late, "label": "X", **({"text": name} if quoted else {})}

    held = [({"tokens": whole.split()} if unit == "tokens" else {"text": whole}) if text else {} for whole in TEXTS]
    return [{"doc_id": f"d{n}", **held[n], "entities": [entity(TEXTS[n], name) for name in NAMES[n]]} for n in range(2)]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(("early", "late"), [(0, 0), (0, -1), (1, 1), (1, 0)])
@pytest.mark.parametrize("quoted", [False, True])
def test_every_convention_is_told_from_the_text(unit, early, late, quoted):
    given = ",".join([unit, *["from-1"] * early, *["inclusive"] * (late < early)])
    run = records(unit, early, late, quoted=quoted)
    assert exact(records(), run, offsets=given) == exact(run, records(), gold_offsets=given) == (6, 6, 6)
    # Token indices that are one too high fit the tokens as well as right ones do.
    if quoted or unit != "tokens" or not early:
        assert exact(records(), run) == exact(run, records()) == (6, 6, 6)
    if unit != "tokens":
        assert exact(records(), records(unit, early, late, quoted=quoted, text=False)) == (6, 6, 6)


def test_the_layout_says_what_they_count():
    layout = haremeval.score(records(), records("utf16", 0, -1)).layouts[1]
    assert (
        layout == 'run: spans under "entities", text under "text", IDs under "doc_id", '
        "offsets in UTF-16 units with inclusive ends"
    )


def test_a_systems_own_cut_words_stay_errors():
    run = records()
    run[0]["entities"][1]["end"] -= 1
    result = haremeval.score(records(), run)
    assert (result.scores["exact"].correct, result.notes) == (5, ["run:1: an entity cuts a word: 'Évor'"])


def test_one_cut_word_is_no_evidence_either_way():
    gold, run = (lines({"text": "Em Faro .", "entities": [[3, end, "LOC"]]}) for end in (7, 6))
    with pytest.raises(InputError, match="--offsets characters or --offsets characters,inclusive"):
        haremeval.score(gold, run)
    assert exact(gold, run, offsets="characters") == (1, 1, 0)


def test_a_models_own_counting_is_refused_and_can_be_ignored():
    run = records(quoted=True)
    for shift, entity in enumerate(entity for record in run for entity in record["entities"]):
        entity["start"], entity["end"] = entity["start"] + shift, entity["end"] + shift
    with pytest.raises(InputError, match=r"contradicts its offsets.*--offsets ignore"):
        haremeval.score(records(), run)
    assert exact(records(), run, offsets="ignore") == (6, 6, 6)


def test_few_token_spans_whose_ends_could_be_either():
    record = {"tokens": ["Em", "Vila", "Real", "hoje"], "spans": [[1, 2, "LOC"]]}
    with pytest.raises(InputError, match="--gold-offsets tokens or --gold-offsets tokens,inclusive"):
        haremeval.load([record])


def test_spans_with_no_text_in_another_order_are_refused():
    gold = [{"text": f"{'a' * size} Inês Brás e Rui Sá {'z' * 20}", "entities": []} for size in (3, 9, 14)]
    run = [{"entities": [[size + 1, size + 10, "X"], [size + 13, size + 19, "X"]]} for size in (14, 3, 9)]
    with pytest.raises(InputError, match="most of its spans do not fit"):
        haremeval.score(gold, run)
