"""TEMPO and ReRelEM."""

import random
import re
from itertools import product

import pytest
from support import DEMO_GOLD, DEMO_RUN, figures, text_file, triple, xml

import haremeval
from haremeval import Counts, UsageError
from haremeval.measures.relations.closure import Closure, bits
from haremeval.model.tagset import built_in

DATE, HOUR, DURATION = "TEMPO/TEMPO_CALEND/DATA", "TEMPO/TEMPO_CALEND/HORA", "TEMPO/DURACAO"


def added(label, gold, run, **options):
    """What the attributes add to the classic classification."""
    sides = [xml(f"[{f'{label} {attributes}'.strip()}:ontem]") for attributes in (gold, run)]
    with_tempo = haremeval.score(*sides, measure="tempo", **options).scores["classification"]
    classic = haremeval.score(*sides, scenario=options.get("scenario", "total")).scores["classification"]
    return [a - b for a, b in zip(triple(with_tempo), triple(classic))]


@pytest.mark.parametrize(
    ("label", "gold", "run", "expected"),
    [
        (DATE, "TEMPO_REF=TEXTUAL SENTIDO=SIMULT", "TEMPO_REF=TEXTUAL", (2 / 3 + 0.8, 2 / 3, 2 / 3)),
        (DATE, "VAL_NORM=+19740425T----E--LMA", "VAL_NORM=+19740426T0000E--LMD", (1, 1, 7 / 8)),
        (DATE, "VAL_NORM=+19740425T----E--LM-", "VAL_NORM=1974-04-25", (1, 1, 0)),
        (DATE, "VAL_NORM=+99999999T9999E--LM-", "VAL_NORM=-99999999T9999E--LM-", (1, 1, 0)),
        (HOUR, "VAL_NORM=+--------T0930E--LM-", "VAL_NORM=+2001----T2130E--LM-", (1, 1, 2 / 3)),
        (HOUR, "VAL_NORM=+--------T0930E--LM-", "VAL_NORM=+99999999T9999E--LM-", (1, 1, 0)),
        (DATE, "VAL_NORM=ontem", "VAL_NORM=ontem", (1, 1, 0)),
        (DURATION, "VAL_NORM=muito", "VAL_NORM=muito", (1, 1, 0)),
        (DURATION, "VAL_NORM=A1M0S0D0H0M0S0", "VAL_NORM=A0M0S0D360H0M0S0", (1, 1, 1)),
        (DATE, "VAL_DELTA=", "VAL_DELTA=", (1, 1, 1)),
        (DATE, "", "VAL_DELTA=A0M0S0D1H0M0S0", (0, 1, 0)),
        ("TEMPO/TEMPO_CALEND/INTERVALO", "VAL_NORM=", "VAL_NORM=", (0, 0, 0)),
        ("VALOR", "TEMPO_REF=TEXTUAL", "TEMPO_REF=TEXTUAL", (0, 0, 0)),
    ],
)
def test_tempo_credit(label, gold, run, expected):
    assert added(label, gold, run) == pytest.approx(expected)


@pytest.mark.parametrize(("mode", "worth"), [("complete", 5 / 3), ("reference", 2 / 3), ("normalisation", 1)])
def test_tempo_modes_and_a_scenario_without_types(mode, worth):
    both = "TEMPO_REF=ABSOLUTO VAL_NORM=+1974----T----E--LM-"
    assert added(DATE, both, both, tempo_mode=mode, scenario="TEMPO") == pytest.approx([worth] * 3)


def relations(gold, run, **options):
    return figures(haremeval.score(xml(gold), xml(run), measure="relations", **options))["relations"]


CHAIN = (
    "[LOCAL ID=a COREL=b TIPOREL=incluido:Ovar] em [LOCAL ID=b COREL=c TIPOREL=incluido:Aveiro], [LOCAL ID=c:Portugal]"
)
SHORT = "[LOCAL ID=1:Ovar] em [LOCAL ID=2:Aveiro], [LOCAL ID=3 COREL=1 TIPOREL=inclui:Portugal]"


@pytest.mark.parametrize(("selected", "expected"), [("all", (6, 2, 2)), ("inclui", (3, 1, 1)), ("identity", (0, 0, 0))])
def test_inverses_transitivity_and_filters(selected, expected):
    assert relations(CHAIN, SHORT, relations=selected) == expected


def test_a_mistyped_relation():
    with pytest.raises(UsageError, match="did you mean incluido"):
        relations(CHAIN, SHORT, relations="incluidos")


def test_an_inferred_relation_shows_its_chain():
    (decision, _) = haremeval.explain(xml(CHAIN), xml(SHORT), measure="relations", outcome="correct").decisions
    assert decision.gold.text == "Ovar → Portugal"
    assert "gold: inferred from 'Ovar' incluido 'Aveiro' + 'Aveiro' incluido 'Portugal'" in decision.arithmetic


@pytest.mark.parametrize("written", ["COREL=~b TIPOREL=ident", "COREL=b", "TIPOREL=LOCAL**ident**b**LOCAL"])
def test_the_default_rules_read_what_the_original_dropped(written):
    gold, run = (f"[LOCAL ID=a {each}:Gaia] ou [LOCAL ID=b:Vila Nova]" for each in ("COREL=b TIPOREL=ident", written))
    assert (relations(gold, run), relations(gold, run, rules="lampada")) == ((2, 2, 2), (2, 0, 0))


def test_identity_between_vague_entities_joins_equal_facets():
    both = "[LOCAL|ORGANIZACAO ID=a COREL=b TIPOREL=ident:Angola] e [LOCAL|ORGANIZACAO|PESSOA ID=b:Angola]"
    assert relations(both, both) == (4, 4, 4)


def test_a_repeated_id_means_the_nearest_and_says_so():
    gold = "[LOCAL ID=a:Faro] fica bem longe de [LOCAL ID=b COREL=c TIPOREL=incluido:Ovar], [LOCAL ID=c:Aveiro]"
    result = haremeval.score(xml(gold), xml(gold.replace("ID=a", "ID=c")), measure="relations")
    assert result.f1 == 1
    assert any("takes the nearest" in warning for warning in result.warnings)


def test_relations_declared_in_a_tagset(write):
    both = "[LOCAL ID=a COREL=b TIPOREL=banha:Tejo] e [LOCAL ID=b:Lisboa]"
    assert relations(both, both) == (1, 1, 1)
    assert relations(both, both, tagset=write("harem.conf", "C:LOCAL\nR:banha;banhada_por\n")) == (2, 2, 2)


def test_a_large_identity_class_is_counted_whole():
    mentions = " ".join(
        f"[LOCAL ID={n} COREL={n - 1} TIPOREL={'ident' if n > 1 else 'incluido'}:Ovar]" for n in range(1, 2001)
    )
    both = f"[LOCAL ID=0:Portugal] {mentions}"
    assert relations(both, both) == (2000 * 1999 + 2 * 2000,) * 3


def expand_pair_by_pair(edges, nodes, inverses):
    """The rules of docs/tracks.md, applied literally."""

    def kept(found):
        return {(a, name, b) for a, name, b in found if a != b and a in nodes}

    edges = kept(edges)
    while True:
        new = {(b, inverses[name], a) for a, name, b in edges if name in inverses}
        for (a, first, b), (c, second, d) in product(edges, edges):
            if b == c and "ident" in (first, second):
                new.add((a, second if first == "ident" else first, d))
            if b == d and first == second == "ident":
                new.add((a, "ident", c))
            if b == c and first == second and first in ("inclui", "incluido"):
                new.add((a, first, d))
            if b == c and {first, second} == {"inclui", "sede_de"}:
                new.add((a, "sede_de", d))
        if kept(new) <= edges:
            return edges
        edges |= kept(new)


@pytest.mark.parametrize("seed", range(150))
def test_the_closure_is_what_the_rules_give(seed):
    chance, inverses = random.Random(seed), built_in("harem2").inverses
    names = ["ident", "ident", "inclui", "incluido", "sede_de", "ocorre_em", "autor_de", "outra"]
    edges = {(chance.randrange(7), chance.choice(names), chance.randrange(7)) for _ in range(chance.randint(2, 8))}
    nodes = set(range(chance.choice([5, 7])))
    graph = Closure(edges, 2 ** len(nodes) - 1, inverses).graph
    found = {(a, name, b) for name, rows in graph.items() for a, row in rows.items() for b in bits(row)}
    assert found == expand_pair_by_pair(edges, nodes, inverses)


def scrambled(path, chance):
    """Other IDs, and documents and attributes in another order."""
    with open(path, encoding="utf-8") as stream:
        text = stream.read()
    text = re.sub(
        r' (ID|COREL)="([^"]*)"', lambda m: f' {m[1]}="{" ".join(f"z{each[::-1]}" for each in m[2].split())}"', text
    )

    def shuffled(items):
        return chance.sample(items, len(items))

    text = re.sub(
        r"<EM ([^>]*)>",
        lambda m: f"<EM {' '.join(shuffled(re.findall(r'[A-Z_]+=.+?.(?<=.)(?= [A-Z_]+=|$)', m[1])))}>",
        text,
    )
    return text_file("".join(shuffled(re.findall(r"<DOC .*?</DOC>", text, re.DOTALL))))


@pytest.mark.parametrize("measure", ["tempo", "relations"])
@pytest.mark.parametrize("rules", ["harem2", "lampada"])
def test_ids_and_order_change_nothing_and_decisions_add_up(measure, rules):
    expected, decisions = haremeval.explain(DEMO_GOLD, DEMO_RUN, measure=measure, rules=rules)
    assert 0 < expected.f1 < 1
    total = sum((decision.counts[expected.headline] for decision in decisions), Counts())
    assert triple(total) == pytest.approx(triple(expected.scores[expected.headline]))
    for seed in range(4):
        chance = random.Random(seed)
        result = haremeval.score(
            scrambled(DEMO_GOLD, chance), scrambled(DEMO_RUN, chance), measure=measure, rules=rules
        )
        assert (result.scores, result.signature) == (expected.scores, expected.signature)


@pytest.mark.parametrize("measure", ["tempo", "relations"])
def test_tracks_survive_json_lines_and_score_one(measure, tmp_path):
    haremeval.convert(DEMO_GOLD, tmp_path / "gold.jsonl")
    assert haremeval.score(DEMO_GOLD, tmp_path / "gold.jsonl", measure=measure).f1 == 1
    assert (
        haremeval.score(tmp_path / "gold.jsonl", DEMO_RUN, measure=measure).scores
        == haremeval.score(DEMO_GOLD, DEMO_RUN, measure=measure).scores
    )


def test_validate_finds_malformed_values_and_dangling_targets():
    found = haremeval.validate(xml(f"[{DATE} VAL_NORM=1974:ontem]", "[LOCAL ID=a COREL=x TIPOREL=ident:Faro]"))
    assert [(notice.line, notice.detail) for notice in found.warnings] == [(2, 'VAL_NORM="1974"'), (3, "'x'")]


def test_where_a_span_repeats_the_first_attribute_counts():
    run = xml("<ALT>[TEMPO TEMPO_REF=TEXTUAL:ontem] | [TEMPO TEMPO_REF=ABSOLUTO:ontem]</ALT>")
    assert haremeval.score(xml("[TEMPO TEMPO_REF=TEXTUAL:ontem]"), run, measure="tempo").f1 == 1


@pytest.mark.parametrize("middle", ["<OMITIDO>Aveiro</OMITIDO>", "[:Aveiro]"])
def test_nothing_is_inferred_through_an_entity_that_counts_neither_way(middle):
    gold = f"[LOCAL:Ovar] em {middle}, [LOCAL:Portugal]"
    assert relations(gold, CHAIN, scenario="LOCAL") == (0, 0, 0)
    assert relations("[LOCAL:Ovar] em Aveiro, [LOCAL:Portugal]", CHAIN, scenario="LOCAL") == (0, 2, 0)
