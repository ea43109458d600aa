"""No field's name or place can make an imperfect run score as the gold's own copy."""

import json
import random
import re

import pytest
from support import exact, lines, text_file, xml

import haremeval
from haremeval import InputError

ROWS = [
    ("Ana Sousa vive em Faro", "B-PER I-PER O O B-LOC", "B-PER I-PER O O B-ORG"),
    ("A Galp saiu de Beja ontem", "O B-ORG O O B-LOC O", "O B-ORG O O O O"),
    ("Nada de novo no Porto", "O O O O B-LOC", "O O O O B-LOC"),
]
COUNTS = (5, 4, 3)
NAMES = re.findall(
    r"\w+",
    "response y_hat bert x output pred scores predictions_with_scores confidence meta metadata relations pos pos_tags "
    "chunk_tags Comments spans labels ents ner tags data input prompt words2 result answer offsets clusters "
    "model_name file_path start label text2 omitted_ sents langs _ ID2",
)
TAG_NAMES = ["O", "B-PER", "I-PER", "B-LOC", "B-ORG"]


def spans(text, tags):
    found, at = [], 0
    for word, tag in zip(text.split(), tags.split()):
        if tag.startswith("B"):
            found.append([at, at + len(word), tag[2:]])
        elif tag != "O":
            found[-1][1] = at + len(word)
        at += len(word) + 1
    return found


def inline(text, tags):
    for start, end, label in reversed(spans(text, tags)):
        text = f"{text[:start]}<{label}>{text[start:end]}</{label}>{text[end:]}"
    return text


def mentions(text, tags):
    return [{"text": text[start:end], "label": label} for start, end, label in spans(text, tags)]


SHAPES = [
    spans,
    mentions,
    inline,
    lambda text, tags: [dict(zip(("start", "end", "label"), span)) for span in spans(text, tags)],
    lambda text, tags: tags.split(),
    lambda text, tags: tags,
    lambda text, tags: [TAG_NAMES.index(tag) for tag in tags.split()],
    lambda text, tags: json.dumps(mentions(text, tags)),
    lambda text, tags: {"entities": spans(text, tags), "seconds": 0.2},
    lambda text, tags: {"best": {"found": mentions(text, tags)}},
    lambda text, tags: {each["text"]: each["label"] for each in mentions(text, tags)},
    lambda text, tags: "; ".join(f"{each['label']}={each['text']}" for each in mentions(text, tags)),
]
EXTRAS = {"source": "web", "seconds": 0.5, "upos": None, "checked": True, "relations_": [], "number": 7}


@pytest.mark.parametrize("seed", range(400))
def test_no_renaming_adding_or_reordering_hides_the_answer(seed):
    chance = random.Random(seed)
    own_key, own_shape = chance.choice([("entities", spans), ("ner_tags", SHAPES[4]), ("label", SHAPES[3])])
    gold = [{"id": f"r{n}", "text": text, own_key: own_shape(text, tags)} for n, (text, tags, _) in enumerate(ROWS)]
    name, shape = chance.choice([each for each in NAMES if each != own_key]), chance.choice(SHAPES)
    copy_key = chance.choice([own_key, own_key, "gold", "truth2", "before"])
    extras = dict(chance.sample(sorted(EXTRAS.items()), chance.randint(0, 2)))
    order = chance.sample(range(4 + len(extras)), 4 + len(extras))
    run = []
    for record, (text, _, tags) in zip(gold, ROWS):
        fields = [
            ("id", record["id"]),
            ("text", text),
            (copy_key, record[own_key]),
            (name, shape(text, tags)),
            *extras.items(),
        ]
        run.append(dict(fields[at] for at in order))
    run = chance.sample(run, len(run))
    try:
        found = exact(lines(*gold), lines(*run) if seed % 2 else run, tag_names=TAG_NAMES)
    except InputError as error:
        assert "--run-column" in str(error) or "replies" in str(error)
        is_aside = name in ("prompt", "meta", "metadata") or "relations_" in extras
        assert shape is SHAPES[-1] or is_aside, error
    else:
        assert found == COUNTS


@pytest.mark.parametrize("seed", range(40))
def test_nor_does_any_order_of_columns(seed):
    chance = random.Random(seed)
    order = chance.sample(range(3), chance.choice([2, 3]))
    order = order if {0, 1} <= set(order) else [0, 1]

    def written(columns):
        return text_file(
            "\n".join(
                "".join(
                    " ".join([word, *(cells[at] for at in columns)]) + "\n"
                    for word, *cells in zip(text.split(), gold.split(), run.split(), ["B-NP"] * 9)
                )
                for text, gold, run in (chance.sample(ROWS, 3) if len(columns) > 1 else ROWS)
            )
        )

    as_text = xml(
        *(
            inline(text, tags)
            .replace("</PER>", "]")
            .replace("</LOC>", "]")
            .replace("</ORG>", "]")
            .replace("<", "[")
            .replace(">", ":")
            for text, tags, _ in ROWS
        )
    )
    for gold in (written([0]), as_text):
        assert exact(gold, written(order)) == COUNTS


def test_a_second_label_inside_each_entity_is_an_answer():
    gold = {
        "text": "Ana em Faro",
        "entities": [{"start": 0, "end": 3, "label": "PER"}, {"start": 7, "end": 11, "label": "LOC"}],
    }
    for key in ("predicted_label", "mine"):
        run = {**gold, "entities": [{**entity, key: "PER"} for entity in gold["entities"]]}
        assert exact(lines(gold), lines(run)) == (2, 2, 1)


def test_a_gold_file_that_holds_the_same_prediction():
    both = "".join(f"{word} {gold} {run}\n" for row in ROWS for word, gold, run in zip(*map(str.split, row)))
    assert exact(text_file(both, "a"), text_file(both, "b")) == COUNTS


def test_a_loaded_run_is_held_to_the_same_rule():
    gold, swapped = (
        text_file(
            "".join(
                f"{word} {' '.join(tags[at] for at in order)}\n"
                for row in ROWS
                for word, *tags in zip(*map(str.split, row))
            )
        )
        for order in ([0], [1, 0])
    )
    assert exact(haremeval.load(gold), haremeval.load(swapped, role="run")) == COUNTS


def test_a_perfect_run_says_that_it_equals_the_gold():
    gold = {"text": "Em Faro", "entities": [[3, 7, "LOC"]]}
    result = haremeval.score(lines(gold), [{**gold, "mine": gold["entities"], "model": "crf 2"}])
    assert (result.f1, result.layouts[1].endswith("equal to the gold")) == (1, True)


def test_n_best_columns_are_refused():
    with pytest.raises(InputError, match="column 2 and column 3 may each hold the run"):
        haremeval.score(text_file("a B-X\nb B-X\nc B-X\n"), text_file("a B-X B-X\nb O B-X\nc B-X O\n"))
