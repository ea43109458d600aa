"""Seeded random collections, as plain data that a test can shuffle, edit and write."""

import random
from typing import NamedTuple

from support import xml

LABELS = [
    "PESSOA", "PESSOA/INDIVIDUAL", "PESSOA/CARGO", "LOCAL/HUMANO", "LOCAL/HUMANO/PAIS", "LOCAL/HUMANO/RUA",
    "LOCAL/FISICO/ILHA", "LOCAL/VIRTUAL/SITIO", "ORGANIZACAO/EMPRESA", "TEMPO/TEMPO_CALEND/DATA",
    "TEMPO/DURACAO", "VALOR/MOEDA", "OBRA/ARTE", "COISA/CLASSE", "ABSTRACCAO/IDEIA", "ACONTECIMENTO/EVENTO",
    "OUTRO",
]  # fmt: skip
_SYLLABLES = ["ba", "ce", "di", "fo", "gu", "lã", "mé", "ni", "po", "ru", "sa", "te", "vi", "ço", "zu"]


class Passage(NamedTuple):
    """A few words, and for each reading the labels on each (first, last) word range."""

    words: list
    readings: list
    omitted: bool = False


def words(chance, count):
    return ["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(count)]


def _labels(chance, bare):
    return [] if bare and chance.random() < 0.1 else chance.sample(LABELS, chance.choice([1, 1, 1, 2, 3]))


def _reading(chance, size, labels_of, bare):
    cuts = sorted(chance.sample(range(size + 1), chance.choice([0, 2, 2, 2, 3, 4])))
    return {span: labels_of.setdefault(span, _labels(chance, bare)) for span in zip(cuts[::2], cuts[1::2])}


def pair(seed, *, bare=True, run_alts=True, documents=3, passages=8):
    """A gold and a run on one text. A span has the same labels in every reading."""
    chance = random.Random(seed)
    gold, run = [], []
    for _ in range(documents):
        gold.append([])
        run.append([])
        for _ in range(passages):
            text, known = words(chance, 3), {}
            readings = [_reading(chance, 3, known, bare) for _ in range(chance.choice([1, 1, 2, 3]))]
            gold[-1].append(Passage(text, readings, chance.random() < 0.08))
            guesses = {span: labels for span, labels in known.items() if chance.random() < 0.6}
            count = chance.choice([1, 1, 1, 2]) if run_alts else 1
            run[-1].append(Passage(text, [_reading(chance, 3, guesses, bare) for _ in range(count)]))
    return gold, run


def _reading_text(passage, reading, chance):
    text = list(passage.words)
    for (first, last), labels in reading.items():
        written = chance.sample(labels, len(labels)) if chance else labels
        identifier = f" ID={chance.randrange(5)}" if chance else ""
        text[first] = f"[{'|'.join(written)}{identifier}:{text[first]}"
        text[last - 1] += "]"
    return " ".join(text)


def markup(document, chance=None):
    """With `chance`, readings and labels come in any order, and entities get random IDs."""
    parts = []
    for passage in document:
        readings = chance.sample(passage.readings, len(passage.readings)) if chance else passage.readings
        text = " | ".join(_reading_text(passage, reading, chance) for reading in readings)
        text = f"<ALT>{text}</ALT>" if len(readings) > 1 else text
        parts.append(f"<OMITIDO>{text}</OMITIDO>" if passage.omitted else text)
    return ". ".join(parts) + "."


def as_xml(documents, chance=None):
    source = xml(*(markup(document, chance) for document in documents))
    if chance:
        first, *lines, last = source.data.splitlines(keepends=True)
        source = source._replace(data=b"".join([first, *chance.sample(lines, len(lines)), last]))
    return source


_SCHEME_PREFIXES = {
    "IOB2": lambda at, size, after, before: "I" if at else "B",
    "IOB1": lambda at, size, after, before: "B" if after and not at else "I",
    "IOE2": lambda at, size, after, before: "E" if at == size - 1 else "I",
    "IOE1": lambda at, size, after, before: "E" if before and at == size - 1 else "I",
    "IOBES": lambda at, size, after, before: "S" if size == 1 else "E" if at == size - 1 else "I" if at else "B",
    "BILOU": lambda at, size, after, before: "U" if size == 1 else "L" if at == size - 1 else "I" if at else "B",
    "BMES": lambda at, size, after, before: "S" if size == 1 else "E" if at == size - 1 else "M" if at else "B",
}


def chunks(chance, length, labels=("PER", "LOC", "ORG")):
    """Entities as (start, end, label), which may touch."""
    found, at = [], 0
    while at < length:
        size = min(chance.randint(1, 3), length - at)
        if chance.random() < 0.5:
            found.append((at, at + size, chance.choice(labels)))
        at += size
    return found


def encode(found, length, scheme):
    tags = ["O"] * length
    for start, end, label in found:
        after = any(other[1:] == (start, label) for other in found)
        before = any(other[::2] == (end, label) for other in found)
        tags[start:end] = [
            f"{_SCHEME_PREFIXES[scheme](at, end - start, after, before)}-{label}" for at in range(end - start)
        ]
    return tags


def tag_lists(seed, scheme="IOB2", sentences=30):
    """Valid tags; half of the run's sentences are the gold's."""
    chance = random.Random(seed)
    gold, run = [], []
    for _ in range(sentences):
        length = chance.randint(1, 12)
        gold.append(encode(chunks(chance, length), length, scheme))
        run.append(list(gold[-1]) if chance.random() < 0.5 else encode(chunks(chance, length), length, scheme))
    return gold, run
