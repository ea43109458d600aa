import pytest
from support import figures, text_file, xml

import haremeval
from haremeval import InputError

GOLD = xml("[PESSOA:Eça de Queirós] viveu em [LOCAL:Paris]. Item # 1 em [LOCAL:Leiria].")
WORDS = "Eça de Queirós viveu em Paris . ¶ Item # 1 em Leiria ."
TAGS = "B-PER I-PER I-PER O O B-LOC O ¶ O O O O B-LOC O"


def lines(pattern, tags=TAGS):
    rows = enumerate(zip(WORDS.split(), tags.split()), 1)
    return "".join(
        "\n" if word == "¶" else pattern.format(n=number, w=word, t=tag) + "\n" for number, (word, tag) in rows
    )


PLAIN = lines("{w} {t}")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        lines("{w}\t{t}\t ").replace("\n", "\r\n"),
        lines("{w} {t}").replace("\n", "\r"),
        lines("{n}\t{w}\tNOUN\t{t}\t0.93"),
        lines("{w} NNP B-NP {t}"),
        lines("{t}\t{w}"),
        lines("{w};{t}").replace("\n\n", "\n;\n"),
        lines('"{w}","{t}"'),
        "token\ttag\n" + lines("{w}\t{t}"),
        "Saída do meu modelo\n\n\n" + PLAIN,
        "-DOCSTART- -X- O O\n\n" + PLAIN,
        "# doc_id = d1\n# text = Eça de Queirós\n" + PLAIN.replace("\n\n", "\n\n# doc_id = d1\n"),
        lines("{w}\t{t}").replace("Eça\tB-PER\nde\tI-PER", "Eça de\tB-PER"),
        f"```conll\n{PLAIN}```\n",
        PLAIN.replace(" O\n", " 0\n"),
        lines("{w} NN {t}").replace("viveu NN", "viveu"),
        PLAIN.replace("Eça B-PER\nde I-PER", "Eça de B-PER"),
        PLAIN.lower(),
        PLAIN.replace("-", "_"),
        lines("{w} {t}", "I-PER I-PER I-PER O O I-LOC O ¶ O O O O I-LOC O"),
        lines("{w} {t}", "I-PER I-PER E-PER O O E-LOC O ¶ O O O O E-LOC O"),
        lines("{w} {t}", "B-PER I-PER L-PER O O U-LOC O ¶ O O O O U-LOC O"),
        lines("{w} {t}", "B-PER M-PER E-PER O O S-LOC O ¶ O O O O S-LOC O"),
        lines("{w} {t}", "PER-B PER-I PER-I O O LOC-B O ¶ O O O O LOC-B O"),
        lines("{w} {t}", "PESSOA PESSOA PESSOA O O LOCAL O ¶ O O O O LOCAL O"),
    ],
    ids=range(26),
)
def test_conll_as_people_save_it(content):
    result = haremeval.score(GOLD, text_file(content), measure="exact")
    assert (figures(result), result.repaired, result.coverage.gold_aligned) == ({"exact": (3, 3, 3)}, {"run": 0}, 1)


def test_numbers_for_tags_need_their_names():
    run = text_file(lines("{w} {t}", "1 2 2 0 0 3 0 ¶ 0 0 0 0 3 0"))
    with pytest.raises(InputError, match="--tag-names"):
        haremeval.score(GOLD, run)
    assert haremeval.score(GOLD, run, tag_names="O,B-PER,I-PER,B-LOC").f1 == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("viveu O", "viveu"), r"file:4: this line has 1 columns where the others have 2"),
        (PLAIN.replace("viveu O", "viveu O O"), r"file:4: this line has 3 columns"),
        (PLAIN.replace("viveu O", "viveu X"), r"file:4: a tag has no prefix"),
        ("só\npalavras\n", r"file:1: no tags found"),
        ("Isto é prosa.\nNão tem etiquetas.\n", r"file:1: no tags found"),
        ("Isto é só prosa.\nE o resto também o é.\nVê o fim.\nSó o diz o autor dela, o tal.\n", r"file:1: no tags"),
    ],
)
def test_bad_conll_names_its_line(content, message):
    with pytest.raises(InputError, match=message):
        haremeval.load(text_file(content))


def test_one_file_with_gold_and_prediction():
    both = text_file("Eça NNP B-PER B-PER 0.9\nviu VB O O 0.8\nParis NNP B-LOC B-ORG 0.5\n")
    result = haremeval.score(both)
    assert (figures(result), result.tokens) == ({"exact": (2, 2, 1)}, (3, 2))
    assert result.confusion == {"LOC": {"ORG": 1}, "PER": {"PER": 1}}
    with pytest.raises(InputError, match="needs a gold column and a prediction column"):
        haremeval.score(text_file(PLAIN))


def test_such_a_file_gives_its_gold_column_as_a_gold_and_says_so():
    both = text_file("Eça B-PER B-PER\nviu O B-LOC\nParis B-LOC O\n")
    result = haremeval.score(both, text_file("Eça B-PER\nviu O\nParis B-LOC\n", "run"))
    assert result.f1 == 1
    assert result.layouts[0] == "file: tokens in column 1, tags in column 2"


@pytest.mark.parametrize(("repair", "system"), [("conlleval", 2), ("discard", 1)])
def test_the_repair_policy_is_counted_and_signed(repair, system):
    result = haremeval.score(text_file("a B-X I-X\nb O O\nc B-X B-X\n"), repair=repair)
    assert (figures(result)["exact"], result.repaired) == ((2, system, system), {"gold": 0, "run": 1})
    assert f"scheme:IOB2|repair:{repair}" in result.signature


def test_the_error_policy_names_the_line():
    with pytest.raises(InputError, match=r"file:3: .*not valid IOB2: 'I-X'"):
        haremeval.score(text_file("a B-X B-X\nb O O\nc B-X I-X\n"), repair="error")


def test_labels_outside_harem_are_never_split_or_cut():
    result = haremeval.score(text_file("a B-person/actor B-person/singer\nb B-A|B B-A|B\n"))
    assert figures(result)["exact"] == (2, 2, 1)
    assert list(result.scores["exact"].labels) == ["A|B", "person/actor", "person/singer"]


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [
        ("Autor O\n: O\nAna B-PER\n", "▁Autor O\n: O\n▁Ana B-PER\n", (1, 1, 1)),
        ("Autor O\n: O\nAna B-PER\n", "Autor O\n: O\n«Ana B-PER\n", (1, 1, 1)),
        ("Ana B-PER\nLuz I-PER\n", "Ana B:PER\nLuz I:PER\n", (1, 1, 1)),
        ("Ana PER\nvive O\nem O\nFaro LOC\n", "Ana PER\nvive O\nem O\nFaro O\n", (2, 1, 1)),
        ("vi 0\n#Faro 1\nBeja 1\n", "vi 0\n#Faro 0\nBeja 1\n", (2, 1, 1)),
        ("vi O\n#a=b B-LOC\n", "vi O\n#a=b O\n", (1, 0, 0)),
    ],
)
def test_odd_tokens_and_tags(gold, run, expected):
    assert figures(haremeval.score(text_file(gold), text_file(run), tag_names="O,B-LOC"))["exact"] == expected
