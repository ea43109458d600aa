"""Nothing that happens to a tagger's output on its way to a file moves its score."""

import random
import re
import unicodedata
from functools import cache

import pytest
from support import exact, lines, text_file

import haremeval

LETTERS = {
    "Portuguese": ["ba", "cé", "di", "fô", "gu", "lã", "me", "ni", "ço", "ru", "sá", "te"],
    "English": ["th", "an", "er", "ing", "co", "st", "ea", "ow", "ly", "pr", "ch", "un"],
    "Chinese": list("北京大学在李明说中国人上海天气很好山水火木金土日月"),
    "Hindi": ["रा", "म", "घु", "र", "गे", "या", "क्ष", "दि", "लों", "ना", "सू", "प"],
    "Arabic": ["مَ", "ح", "دِ", "س", "لُ", "ب", "ن", "ق", "ر", "أ", "ت", "ع"],
}


def tags_for(size, chance):
    tags = []
    while len(tags) < size:
        label = chance.choice(["PER", "LOC", "ORG"])
        tags += ["O"] if chance.random() < 0.6 else [f"B-{label}", *[f"I-{label}"] * chance.randint(0, 2)]
    return tags[:size]


def corpus(language, chance):
    """Sentences as words, gold tags and predicted tags."""
    rows = []
    for _ in range(24):
        words = [
            str(chance.randint(1, 2999))
            if chance.random() < 0.08
            else "".join(chance.choices(LETTERS[language], k=chance.randint(2, 4)))
            for _ in range(chance.randint(7, 14))
        ]
        words = [word.capitalize() if chance.random() < 0.3 else word for word in words]
        words.insert(chance.randint(1, 6), chance.choice(",(-"))
        gold = tags_for(len(words), chance)
        run = gold[:4] + tags_for(len(words) - 4, chance) if chance.random() < 0.5 else gold
        rows.append(([*words, "."], [*gold, "O"], [*run, "O"]))
    return rows


def conll(rows, identifiers=None):
    headings = [f"# doc_id = {name}\n" for name in identifiers] if identifiers else [""] * len(rows)
    return text_file("\n".join(heading + "".join(map("{}\t{}\n".format, *row)) for heading, row in zip(headings, rows)))


def as_tokens(rows, identifiers=None):
    return lines(
        *(
            {"id": name, "tokens": words, "ner_tags": tags}
            for name, (words, tags) in zip(identifiers or [None] * len(rows), rows)
        )
    )


def as_spans(rows, identifiers=None, space=" "):
    records = []
    for name, (words, tags) in zip(identifiers or [None] * len(rows), rows):
        text, spans = "", []
        for word, tag in zip(words, tags):
            text += space * (bool(text) and word not in ",.")
            if tag.startswith("B"):
                spans.append([len(text), len(text) + len(word), tag[2:]])
            elif tag != "O":
                spans[-1][1] = len(text) + len(word)
            text += word
        records.append({"doc_id": name, "text": text, "entities": spans})
    return lines(*records)


def without_accents(word):
    return "".join(each for each in unicodedata.normalize("NFD", word) if unicodedata.category(each) != "Mn")


def in_bytes(piece):
    hidden = [code for code in range(256) if not chr(code).isprintable() or code == 32]
    return "".join(chr(256 + hidden.index(byte) if byte in hidden else byte) for byte in piece)


def split(word, marker, chance):
    if marker == "Ġ":
        data = b" " + word.encode()
        cut = chance.randint(2, len(data))
        return [in_bytes(part) for part in (data[:cut], data[cut:]) if part]
    cut = chance.randint(1, len(word)) if not word.startswith(("[", "<", "-")) else len(word)
    first, rest = word[:cut], word[cut:]
    if marker == "▁":
        return [f"▁{first}", *[rest] * bool(rest)]
    return [word] if not rest else [first, f"##{rest}"] if marker == "##" else [f"{first}@@", rest]


def in_pieces(words, tags, pieces_of, later):
    pieces, own = [], []
    for word, tag in zip(words, tags):
        parts = pieces_of(word)
        pieces += parts
        own += [tag, *[later(tag)] * (len(parts) - 1)][: len(parts)]
    return pieces, own


LATER_TAGS = [lambda tag: tag.replace("B-", "I-"), lambda tag: "X"]


@pytest.mark.parametrize("language", LETTERS)
@pytest.mark.parametrize("seed", range(40))
def test_any_combination_keeps_the_counts(language, seed):
    chance = random.Random(f"{language}{seed}")
    rows = corpus(language, chance)
    names = [f"s{chance.random():.8f}" for _ in rows]
    gold_rows, run = [row[:2] for row in rows], [(words, tags) for words, _, tags in rows]
    expected = exact(conll(gold_rows), conll(run))
    assert expected[2] < expected[0]
    done = {
        name
        for name in ("case", "accents", "digits", "mask", "escapes", "pieces", "special", "order")
        if chance.random() < 0.4
    }
    mask = chance.choice(["[UNK]", "<unk>"])
    changes = {
        "case": str.lower,
        "accents": without_accents,
        "digits": lambda word: re.sub(r"\d", "0", word),
        "escapes": lambda word: word.replace("(", "-LRB-"),
        "mask": lambda word: mask if chance.random() < 0.08 else word,
    }
    for name in [name for name in changes if name in done]:
        run = [(list(map(changes[name], words)), tags) for words, tags in run]
    if "pieces" in done:
        marker, later = chance.choice(["##", "▁", "Ġ", "@@"]), chance.choice(LATER_TAGS)
        run = [
            in_pieces(
                *row, lambda word: [word] if word == mask and marker == "Ġ" else split(word, marker, chance), later
            )
            for row in run
        ]
    if "special" in done:
        run = [(["[CLS]", *words, "[SEP]"], ["[CLS]", *tags, "O"]) for words, tags in run]
    order = chance.sample(range(len(run)), len(run)) if "order" in done else range(len(run))
    identifiers = chance.choice(
        [None, [names[at] for at in order], [f"x{at}" for at in order], [str(at) for at in range(len(run))]]
    )
    gold = chance.choice([conll, as_tokens, as_spans])(
        gold_rows, chance.choice([None, names, [str(at) for at in range(len(run))]])
    )
    written = chance.choice([conll, as_tokens, *[as_spans] * (not done & {"pieces", "special"})])
    run = written([run[at] for at in order], identifiers)
    assert exact(gold, run) == expected, done
    assert haremeval.explain(gold, run).result.scores["exact"].correct == expected[2]


@pytest.mark.parametrize("language", LETTERS)
@pytest.mark.parametrize("change", [str.lower, without_accents, lambda word: re.sub(r"\d", "0", word)])
@pytest.mark.parametrize("has_ids", [False, True])
def test_sentences_in_any_order_against_whole_documents(language, change, has_ids):
    chance = random.Random(language)
    rows = corpus(language, chance)
    documents = [
        tuple([each for row in rows[at : at + 6] for each in row[part]] for part in (0, 1)) for at in range(0, 24, 6)
    ]
    gold = as_spans(documents, list("abcd"), "" if language == "Chinese" else " ")
    order = chance.sample(range(24), 24)
    run = [
        {"doc_id": "abcd"[at // 6] if has_ids else None, "tokens": list(map(change, rows[at][0])), "tags": rows[at][2]}
        for at in order
    ]
    assert exact(gold, run) == exact(conll([row[:2] for row in rows]), conll([row[::2] for row in rows]))


@cache
def tokenizer(model):
    tokenizers = pytest.importorskip("tokenizers")
    try:
        return tokenizers.Tokenizer.from_pretrained(model).compile()
    except Exception as error:
        pytest.skip(f"{model} cannot be had: {error}")


SENTENCES = [
    "O/O 1º/B-ORG Batalhão/I-ORG saiu/O de/O São/B-LOC João/I-LOC a/O 8.666/B-NUM km/O ./O",
    "A/O Sr.ª/B-PER Conceição/I-PER leu/O “/O Guarda-Chuvas/B-OBRA ”/O em/O Óbidos/B-LOC 😀/O !/O",
    "Dr./B-PER O'Neil/I-PER didn't/O join/O AT&T/B-ORG (/O U.S./B-LOC )/O ./O",
    "李/B-PER 明/I-PER 在/O 北京/B-LOC 大学/O 读书/O 。/O",
    "राहुल/B-PER गुप्ता/I-PER दिल्ली/B-LOC में/O रहते/O हैं/O ।/O",
    "زار/O أحمد/B-PER مدينة/O القاهرة/B-LOC أمس/O ./O",
]


@pytest.mark.parametrize(
    "model",
    [
        "google-bert/bert-base-multilingual-cased",
        "google-bert/bert-base-uncased",
        "FacebookAI/xlm-roberta-base",
        "FacebookAI/roberta-base",
    ],
)
@pytest.mark.parametrize("later", LATER_TAGS, ids=["continued", "X"])
@pytest.mark.parametrize("gold_as", [conll, as_spans])
def test_real_tokenizers(model, later, gold_as):
    rows = [tuple(map(list, zip(*(word.rsplit("/", 1) for word in sentence.split())))) for sentence in SENTENCES]
    guesses = [
        (words, [tag.replace("LOC", "ORG") if row < 2 else tag for tag in tags])
        for row, (words, tags) in enumerate(rows)
    ]

    def pieces_of(word):
        return tokenizer(model).tokenize(f" {word}", add_special_tokens=False)

    first, *_, last = tokenizer(model).tokenize("a", add_special_tokens=True)
    run = [in_pieces(*row, pieces_of, later) for row in reversed(guesses)]
    run = [([first, *words, last], ["O", *tags, "O"]) for words, tags in run]
    assert exact(gold_as(rows), conll(run)) == exact(conll(rows), conll(guesses)) == (15, 15, 13)


def test_a_real_hash_or_at_sign_stays_text():
    rows = [(["Vê", "##tag", "e", "a@@", "Rui"], ["O", "B-X", "O", "O", "B-X"]), (["Sim"], ["B-X"])]
    assert exact(conll(rows), conll(rows[::-1])) == (3, 3, 3)


@pytest.mark.parametrize("later", [lambda tag: tag, lambda tag: "O"], ids=["copied", "O"])
@pytest.mark.parametrize("gold_as", [conll, as_spans])
def test_the_first_piece_speaks_where_later_ones_were_never_predicted(later, gold_as):
    rows = [(["Rodrigo", "Sousa", "deixou", "Lisboa"], ["B-PER", "I-PER", "O", "B-LOC"])]
    run = [in_pieces(*row, lambda word: [word[:3], f"##{word[3:]}"], later) for row in rows]
    assert exact(gold_as(rows), conll(run)) == (2, 2, 2)
