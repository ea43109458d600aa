"""`exact` and `semeval`, and the inputs on which other scorers go wrong."""

import json
import warnings
from types import SimpleNamespace

import numpy as np
import pytest
from support import figures, reference_cases, xml

import haremeval
from haremeval import HaremevalWarning, InputError, UsageError, from_spans
from haremeval import seqeval as ours


def exact(gold, run, **options):
    return figures(haremeval.score(xml(gold), xml(run), measure="exact", **options))["exact"]


def test_vague_and_bare_gold_accept_and_hedging_costs():
    assert exact("[LOCAL|ORGANIZACAO:Angola] e [:Goa]", "[ORGANIZACAO:Angola] e [OBRA:Goa]") == (2, 2, 2)
    assert exact("[LOCAL|ORGANIZACAO:Angola]", "[LOCAL|ORGANIZACAO:Angola]") == (1, 1, 1)
    assert exact("[LOCAL:Angola]", "[LOCAL|ORGANIZACAO|OBRA:Angola]") == (1, 3, 1)
    assert exact("[LOCAL:Angola]", "[:Angola]") == (1, 1, 0)


@pytest.mark.parametrize(("level", "correct"), [("category", 2), ("type", 1), ("subtype", 0)])
def test_levels(level, correct):
    gold, run = "[LOCAL/HUMANO/PAIS:Goa] e [LOCAL/HUMANO:Diu]", "[LOCAL/HUMANO/RUA:Goa] e [LOCAL/FISICO:Diu]"
    assert exact(gold, run, level=level) == (2, 2, correct)


def test_alt_and_nesting():
    gold = "<ALT>[ORGANIZACAO:Museu de Ovar] | Museu de [LOCAL:Ovar]</ALT>"
    assert exact(gold, "Museu de [LOCAL:Ovar]") == (1, 0.5, 0.5)
    assert exact(gold, "Museu de [LOCAL:Ovar]", alt="relaxed") == (1, 1, 1)
    assert exact("[ORGANIZACAO:Museu de [LOCAL:Ovar]]", "Museu de [LOCAL:Ovar]") == (2, 1, 1)


def test_two_gold_entities_on_one_span_are_two():
    gold, run = (from_spans([spans], end="exclusive") for spans in ([(0, 1, "A"), (0, 1, "B")], [(0, 1, "A")]))
    assert figures(haremeval.score(gold, run))["exact"] == (2, 1, 1)


def test_semeval_counts():
    gold = [["B-A", "I-A", "O", "B-A", "O", "B-B", "O", "B-A", "O"]]
    run = [["B-A", "O", "O", "B-B", "O", "B-B", "O", "O", "B-A"]]
    scores = haremeval.score(gold, run, measure="semeval").scores
    assert {name: tuple(score.details["outcomes"].values()) for name, score in scores.items()} == {
        "strict": (1, 2, 0, 1, 1),
        "exact": (2, 1, 0, 1, 1),
        "partial": (2, 0, 1, 1, 1),
        "type": (2, 1, 0, 1, 1),
    }
    assert scores["partial"].correct == 2.5


def test_semeval_scores_the_reading_that_relaxed_exact_picks():
    gold = xml("<ALT>[ORGANIZACAO:Museu de Ovar] | [ORGANIZACAO:Museu] de [LOCAL:Ovar]</ALT>")
    result = haremeval.score(gold, xml("[ORGANIZACAO:Museu de] [LOCAL:Ovar]"), measure="semeval")
    assert figures(result)["type"] == (2, 2, 2)


def test_tag_lists_borrow_the_tokens_of_a_conll_gold(write):
    gold = write("gold.conll", "Eça B-PER\nviu O\n\nParis B-LOC\n")
    for each in (gold, haremeval.load(gold)):
        assert figures(haremeval.score(each, [["B-PER", "O"], ["O"]])) == {"exact": (2, 1, 1)}
    with pytest.raises(InputError, match="tags alone cannot be placed"):
        haremeval.score(xml("[PESSOA:Eça] viu"), [["B-PER", "O"]])


def test_spans_must_say_what_their_ends_mean():
    with pytest.raises(UsageError, match="from_spans"):
        haremeval.score(*[[[{"start": 0, "end": 1, "label": "A"}]]] * 2)


def rates(counts):
    return {"P": counts.precision, "R": counts.recall, "F": counts.f1}


def as_input(value, options, order):
    if isinstance(value, dict):
        text = "".join(word + " " * space for word, space in zip(value["words"], value["spaces"]))
        at = np.cumsum([0, *(len(word) + space for word, space in zip(value["words"], value["spaces"]))]).tolist()
        ents = [
            SimpleNamespace(start_char=at[a], end_char=at[b - 1] + len(value["words"][b - 1]), label_=label)
            for a, b, label in value["ents"]
        ]
        return [SimpleNamespace(text=text, ents=ents)]
    return from_spans([spans[::order] for spans in value], end=options["end"]) if "end" in options else value


def check_behaviour(case, gold, run, options):
    if case["id"] == "length-mismatch":
        for function in (haremeval.score, ours.f1_score, ours.accuracy_score):
            with pytest.raises(InputError, match="sentence 1: the gold has 3 tags, the prediction 2"):
                function(gold, run)
        return
    for function, policy in ((haremeval.score, {"repair": "discard"}), (ours.f1_score, {"mode": "strict"})):
        with pytest.warns(HaremevalWarning, match=r"gold: .*sentence 0, token 3"):
            function(gold, run, **options, **policy)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", reference_cases("tags.json"))
def test_cases_that_other_scorers_get_wrong(case, order):
    given, right = case["options"], case["right_answer"]
    gold, run = (as_input(case[side], given, order) for side in ("y_true", "y_pred"))
    options = {"scheme": given["scheme"]} if "scheme" in given else {}
    if "behaviour" in right:
        check_behaviour(case, gold, run, options)
        return
    if "sample_weight" in given:
        report = json.loads(json.dumps(ours.classification_report(gold, run, output_dict=True, **given)))["micro avg"]
        assert [report["precision"], report["recall"], report["f1-score"]] == pytest.approx(
            [right[key] for key in "PRF"], abs=1e-4
        )
        return
    if case["id"] == "select-labels":
        options["scenario"] = ":".join(given["labels"])
    result = haremeval.score(gold, run, **options)
    score, semeval = result.scores["exact"], haremeval.score(gold, run, measure="semeval", **options).scores
    confusion = {f"{a}->{b}": count for a, row in result.confusion.items() for b, count in row.items()}
    answers = {
        **rates(score),
        "gold": score.gold,
        "TP": score.correct,
        "FP": score.system - score.correct,
        "FN": score.gold - score.correct,
        "labels": list(score.labels),
        "confusion": confusion,
        "strict": rates(semeval["strict"]),
        "ent_type": rates(semeval["type"]),
        **{
            f"repair={name}": rates(haremeval.score(gold, run, repair=name, **options).scores["exact"])
            for name in ("conlleval", "discard")
        },
    }
    for key in right.keys() - {"note"}:
        assert answers[key.split(" ")[0]] == pytest.approx(right[key], abs=1e-4), key
    if "F" in right and isinstance(case["y_true"], list) and "scenario" not in options:
        with warnings.catch_warnings(action="ignore"):
            assert ours.f1_score(gold, run) == pytest.approx(right["F"], abs=1e-4)


def test_one_stray_tag_does_not_change_the_scheme():
    gold = [["B-PER", "I-PER", "O", "B-LOC"]] * 10
    run = [["B-PER", "I-PER", "S-PER", "B-LOC"], *gold[1:]]
    assert figures(haremeval.score(gold, run, repair="discard"))["exact"] == (20, 20, 20)
    assert figures(haremeval.score(run, gold, repair="discard"))["exact"] == (20, 20, 20)


def test_discarding_by_another_scheme_is_pointed_out():
    run = haremeval.load([["I-PER", "O"]], repair="discard")
    with pytest.warns(HaremevalWarning, match="judged as IO, and the gold's as IOB2"):
        haremeval.score([["B-PER", "O"]], run)


def test_gold_entities_that_the_level_makes_alike_are_one():
    gold = "[LOCAL/HUMANO:[LOCAL/FISICO:Goa]]"
    assert exact(gold, "[LOCAL:Goa]") == (1, 1, 1)
    assert exact(gold, "[LOCAL/HUMANO:Goa]", level="type") == (2, 1, 1)


def test_semeval_pairs_nothing_that_is_simply_spurious():
    gold = xml("[PESSOA:Ana] mora aqui")
    invented = haremeval.score(gold, [{"doc_id": "d1", "entities": [["Rui", "PER"]]}], measure="semeval")
    veiled = haremeval.score(
        gold, xml("[LOCAL:Ana] mora aqui"), measure="semeval", scenario="PESSOA", out_of_scenario="spurious"
    )
    assert {*figures(invented).values(), *figures(veiled).values()} == {(1, 1, 0)}


@pytest.mark.parametrize(
    ("gold", "run", "score", "correct"),
    [
        ([(0, 9, "A")], [(0, 8, "B"), (8, 9, "A")], "type", 1),
        ([(0, 4, "A"), (4, 9, "A")], [(0, 1, "A"), (1, 6, "A")], "partial", 0.5),
    ],
    ids=["correct pairs first", "then the largest overlap"],
)
def test_semeval_pairing_order(gold, run, score, correct):
    sides = (from_spans([spans], end="exclusive") for spans in (gold, run))
    assert haremeval.score(*sides, measure="semeval").scores[score].correct == correct


@pytest.mark.parametrize(
    "tags", [["B-PER O B-LOC", "O"], ["['B-PER', 'O']"], type("Frame", (list,), {"columns": ["tag"]})(["tag"])]
)
def test_what_only_looks_like_a_list_of_tags(tags):
    for function in (ours.f1_score, haremeval.score):
        with pytest.raises(haremeval.HaremevalError, match=r"in one string|data frame"):
            function(tags, tags)


@pytest.mark.parametrize("options", [{"map": "MISC=O"}, {"only_run_documents": "false"}])
def test_options_that_would_not_do_what_they_seem_to(options):
    with pytest.raises(UsageError):
        haremeval.score([["B-MISC"]], [["B-MISC"]], **options)
