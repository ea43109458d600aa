"""Runs whose text is not quite the gold's, or that say nothing of where they belong."""

import random
import sys
from unicodedata import normalize

import generate
import pytest
from support import figures, text_file, xml

import haremeval
from haremeval import InputError
from haremeval.text.positions import Text
from haremeval.text.subsequence import common_stretches, exact_matches


def found(gold, run, **options):
    return next(iter(figures(haremeval.score(gold, run, **options)).values()))


@pytest.mark.parametrize(
    ("gold", "run", "correct"),
    [
        ("Vive no [LOCAL:Porto] há anos", "Vive em o [LOCAL:Porto] há anos", 1),
        ("Ela nasceu [TEMPO:no século XIX] e partiu cedo", "Ela nasceu [TEMPO:em o século XIX] e partiu cedo", 1),
        ("Ela mora em [LOCAL:Lisboa] há anos", "Ela mora em [LOCAL:Porto] há anos", 0),
        ("Leu «[OBRA:Mar Alto]», ontem", 'Leu [OBRA:"Mar Alto" ,] ontem', 1),
        ("Foi a [LOCAL:São Tomé] ontem", normalize("NFD", "Foi a [LOCAL:São Tomé] ontem"), 1),
        ("Foi a [LOCAL:İzmir] ontem de barco", "FOI LOGO A [LOCAL:İZMIR] ONTEM DE BARCO", 1),
        ("Choveu em Faro toda a noite. A banda tocou em [LOCAL:Faro]", "A banda tocou em [LOCAL:Faro]", 1),
    ],
)
def test_changed_text(gold, run, correct):
    assert found(xml(gold), xml(run)) == (1, 1, correct)


def test_punctuation_counts_for_exact_even_in_changed_text():
    gold = xml("Vive no [ORGANIZACAO:Mar Lda.] com [VALOR:%] e mais")
    assert found(gold, xml("Vive em o [ORGANIZACAO:Mar Lda .] com [VALOR:%] e mais"), measure="exact") == (2, 2, 2)
    assert found(gold, xml("Vive em o [ORGANIZACAO:Mar Lda] . com % e mais"), measure="exact") == (2, 1, 0)


def test_other_text_is_refused_with_or_without_ids():
    gold = xml("O [LOCAL:Tejo] passa por Lisboa e vai ao mar")
    for run in (xml("Amanhã chove em todo [LOCAL:norte] do país"), text_file("Amanhã O\nchove O\nmuito B-LOC\n")):
        with pytest.raises(InputError, match=r":\d: its text is not that of the gold"):
            haremeval.score(gold, run)


def test_one_mispaired_document_is_refused():
    same = "uma frase longa que os dois ficheiros têm por igual e sem mudança"
    with pytest.raises(InputError, match=r"file.xml:3: .*'d2'.*'nada disto serve' where the gold has 'o Tejo corre'"):
        haremeval.score(xml(same, "o [LOCAL:Tejo] corre"), xml(same, "nada [LOCAL:disto] serve"))


@pytest.fixture(scope="module")
def collection():
    """Twelve documents of twenty sentences, each with one entity; some sentences are very short."""
    chance = random.Random(0)
    documents = [[generate.words(chance, chance.choice([1, 2, 9, 14, 25])) for _ in range(20)] for _ in range(12)]
    for sentence in (sentence for document in documents for sentence in document):
        sentence[1:1] = ["do"] * (len(sentence) > 2)
    gold = xml(
        *(" ".join(f"[LOCAL:{words[0]}] {' '.join(words[1:])}." for words in document) for document in documents)
    )
    return haremeval.load(gold), documents


def as_conll(sentences):
    expanded = (" ".join(words).replace(" do ", " de o ").split() for words in sentences)
    return text_file(
        "\n".join(f"{first} B-LOC\n" + "".join(f"{word} O\n" for word in [*rest, "."]) for first, *rest in expanded)
    )


def test_documents_in_another_order_without_marks(collection):
    gold, documents = collection
    shuffled = random.Random(1).sample(documents, len(documents))
    assert found(gold, as_conll(sentence for document in shuffled for sentence in document)) == (240, 240, 240)


def test_the_same_with_no_sentence_marks_either(collection):
    gold, documents = collection
    run = as_conll(sentence for document in documents[::-1] for sentence in document)
    total, system, correct = found(gold, run._replace(data=run.data.replace(b"\n\n", b"\n")))
    assert (total, system) == (240, 240)
    assert correct == 240


def test_the_same_where_a_document_ends_without_a_stop(collection):
    _, documents = collection
    marked = ([f"[LOCAL:{words[0]}] {' '.join(words[1:])}" for words in document] for document in documents)
    gold = xml(*(". ".join(sentences) for sentences in marked))
    texts = [as_conll(document).data.removesuffix(b". O\n") for document in documents[::-1]]
    run = text_file(b"".join(texts).decode().replace("\n\n", "\n"))
    assert found(gold, run) == (240, 240, 240)


def test_a_test_split_of_documents(collection):
    gold, documents = collection
    run = as_conll(sentence for index in (7, 2, 3) for sentence in documents[index])
    assert found(gold, run, only_run_documents=True) == (60, 60, 60)
    whole = haremeval.score(gold, run)
    assert figures(whole)["identification"] == (240, 60, 60)
    assert whole.coverage[:2] == (12, 3)
    assert any("--only-run-documents) (180 times)" in warning for warning in whole.warnings)


def test_a_test_split_of_shuffled_sentences(collection):
    gold, documents = collection
    sentences = random.Random(2).sample([sentence for document in documents for sentence in document], 70)
    assert found(gold, as_conll(sentences), only_run_documents=True) == (70, 70, 70)


def test_documents_that_the_gold_lacks_are_ignored_but_an_invented_sentence_is_not(collection):
    gold, documents = collection
    sentences = [sentence for document in documents for sentence in document]
    foreign = [[f"w{number}x{at}" for at in range(12)] for number in range(20)]
    assert found(gold, as_conll([*sentences[:40], *foreign, *sentences[40:]])) == (240, 240, 240)
    assert found(gold, as_conll([*sentences[:40], foreign[0], *sentences[40:]])) == (240, 241, 240)


def test_a_gold_without_ids_takes_a_run_with_them(collection):
    run, documents = collection
    gold = as_conll(sentence for document in documents[::-1] for sentence in document)
    assert found(gold, run, map="LOCAL=LOC") == (240, 240, 240)


def test_long_texts_align_as_well_as_the_exact_method():
    chance = random.Random(3)
    first = generate.words(chance, 2500) * 4
    second = [
        word for word in first[:3000] + first[3400:] for word in ([word] if chance.random() > 0.1 else ["de", "o"])
    ]
    matches = common_stretches(first, second)
    assert all(first[a : a + size] == second[b : b + size] for a, b, size in matches)
    assert sum(size for _, _, size in matches) >= 0.999 * sum(size for _, _, size in exact_matches(first, second))


def test_every_kind_of_white_space_has_no_position():
    spaces = "".join(character for character in map(chr, range(sys.maxunicode + 1)) if character.isspace())
    text = Text(f"a{spaces}b", [1 + len(spaces)])
    assert (text.ink, text.ink_at[1 + len(spaces)]) == ("ab", 1)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_ink_spans_come_back_to_their_raw_text(form):
    raw = normalize(form, " São  João,\n한글 é")
    text = Text(raw)
    for start in range(len(text.ink)):
        for end in range(start + 1, len(text.ink) + 1):
            low, high = text.raw_span((start, end))
            assert "".join(normalize("NFC", raw[low:high]).split()) == text.ink[start:end]


def test_shuffled_sentences_find_their_twins_however_short():
    sentences = ["Ressalto o caso .", "SS", "Faro ;", "Faro .", "( Faro )", "o caso", "Beja dorme cedo ."]
    tagged = ["".join(f"{word} {'O' if at else 'B-LOC'}\n" for at, word in enumerate(s.split())) for s in sentences]
    gold = text_file("\n".join(tagged))
    for seed in range(20):
        kept = random.Random(seed).sample(tagged, 4 + seed % 4)
        size = len(kept)
        assert found(gold, text_file("\n".join(kept)), only_run_documents=True) == (size, size, size)
        assert found(text_file("\n".join(kept)), gold) == (size, size, size)


def test_a_short_marked_document_that_the_gold_lacks_is_ignored():
    run = text_file("-DOCSTART- O\n\nFaro B-LOC\ndorme O\ncedo O\n\n-DOCSTART- O\n\nNinguém B-PER\nviu O\n")
    assert found(xml("[LOCAL:Faro] dorme cedo"), run) == (1, 1, 1)


def test_entities_lost_to_changed_text_are_counted():
    gold, run = (xml(f"Nasceu em [TEMPO:{year}] e viveu muito") for year in ("1987", "2004"))
    result = haremeval.score(gold, run)
    assert result.f1 == 0
    assert any("so it is spurious: '2004'" in note for note in result.notes)


@pytest.mark.parametrize("written", ["0000", "&lt;unk&gt;", "&#91;UNK&#93;"])
def test_a_placeholder_stands_for_the_word_in_its_place(written):
    gold, run = (xml(f"Nasceu em [TEMPO:{year}], e viveu muito") for year in ("1987", written))
    result, (decision,) = haremeval.explain(gold, run, measure="exact")
    assert result.f1 == 1
    assert decision.gold.text == "1987" != decision.run.text


def test_a_sentence_cut_inside_a_word_is_not_credited():
    gold = text_file("Foi O\nhoje O\npara O\nGuimarães B-LOC\n\nVoltou O\nde O\nnoite O\na O\nBraga B-LOC\n")
    rows = [("Foi hoje para Guimar", 14, 20), ("Voltou de noite a Braga", 18, 23)]
    assert found(gold, [{"text": text, "entities": [[*span, "LOC"]]} for text, *span in rows]) == (2, 2, 1)


def test_the_output_names_each_rung(cli, write):
    gold = write("gold", "Ana B-PER\nsaiu O\n\nVi O\no O\nRui B-PER\nontem O\n\nChove O\n")
    run = write("run", "chove O\n\nVi O\no O\n[UNK] B-PER\nontem O\n\nAna B-PER\nsaiu O\n")
    assert "sentences paired (2 by same text, 1 by similar text)" in cli("score", gold, run).out
    assert haremeval.score(gold, gold).coverage.rungs == {"position": 3}
