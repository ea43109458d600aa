"""Inputs for the benchmarks: seeded tags, and real collections made larger or worse."""

import random
import re
from pathlib import Path

_LABELS = ("PER", "LOC", "ORG", "MISC")
_DOCUMENT = re.compile(r"<DOC .*</DOC>", re.DOTALL)


def tag_lists(tokens, sentence_length=20, seed=0):
    """IOB2 with about one token in six inside an entity, as in CoNLL-2003, and a run with F1 near 0.8."""
    chance = random.Random(seed)
    gold, run = [], []
    for _ in range(tokens // sentence_length):
        wanted, given = [], []
        while len(wanted) < sentence_length:
            size = min(chance.choice((1, 1, 2, 2, 3)), sentence_length - len(wanted))
            if chance.random() > 0.1:
                wanted.append("O")
                given.append("O" if chance.random() > 0.005 else f"B-{chance.choice(_LABELS)}")
                continue
            label, fate = chance.choice(_LABELS), chance.random()
            guess = label if fate > 0.07 else chance.choice(_LABELS)
            kept = 0 if fate > 0.92 else size - 1 if fate > 0.85 else size
            wanted += [f"{'I' if at else 'B'}-{label}" for at in range(size)]
            given += [f"{'I' if at else 'B'}-{guess}" if at < kept else "O" for at in range(size)]
        gold.append(wanted)
        run.append(given)
    return gold, run


def conll_file(path, *columns):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(1, 9))) for _ in range(5000)]
    sentences = ("".join(f"{chance.choice(words)} {' '.join(tags)}\n" for tags in zip(*rows)) for rows in zip(*columns))
    Path(path).write_text("\n".join(sentences))
    return path


def _write_xml(path, body):
    Path(path).write_text(f"<colHAREM>\n{body}\n</colHAREM>\n", "utf-8")
    return path


def _documents(source):
    return _DOCUMENT.search(Path(source).read_text("latin-1"))[0]


def _copy(body, number):
    """Another copy of the documents, with its own document and entity IDs."""
    body = re.sub(
        r'(ID|COREL)="([^"]*)"', lambda m: f'{m[1]}="{" ".join(f"c{number}{each}" for each in m[2].split())}"', body
    )
    return re.sub(r"(\*\*\w+\*\*)", rf"\g<1>c{number}", body)


def repeated(source, path, times, *, as_one=False):
    """A collection several times over: as that many more documents, or all in one."""
    body = _documents(source)
    if as_one:
        documents = re.findall(r"<DOC [^>]*>(.*?)</DOC>", body, re.DOTALL)
        copies = (_copy(each, f"{copy}d{index}") for copy in range(times) for index, each in enumerate(documents))
        return _write_xml(path, '<DOC DOCID="all">' + "\n".join(copies) + "</DOC>")
    return _write_xml(path, "\n".join(_copy(body, number) for number in range(times)))


def _rewrite_words(source, path, change):
    parts = re.split(r"(<[^>]*>|&\w+;)", _DOCUMENT.search(Path(source).read_text("utf-8"))[0])
    parts[::2] = [re.sub(r"\w+", change, text) for text in parts[::2]]
    return _write_xml(path, "".join(parts))


def heavily_changed(source, path):
    """One word in four respelt or doubled."""
    chance = random.Random(0)
    return _rewrite_words(
        source,
        path,
        lambda word: word[0] if chance.random() > 0.25 else chance.choice([word[0] + "x", f"de {word[0]}x"]),
    )


def every_word_marked(source, path):
    return _rewrite_words(source, path, lambda word: f'<EM CATEG="LOCAL">{word[0]}</EM>')


def large_alt(path, readings):
    """One ALT over 100 words, each reading with its own entity."""
    words = [f"palavra{number}" for number in range(100)]
    spans = [(start, end) for start in range(100) for end in range(start + 1, 101)][:readings]
    each = (
        f'{" ".join(words[:a])} <EM CATEG="LOCAL">{" ".join(words[a:b])}</EM> {" ".join(words[b:])}' for a, b in spans
    )
    return _write_xml(path, f'<DOC DOCID="d"><ALT>{"|".join(each)}</ALT></DOC>')


def one_entity(path, mentions):
    """Each mention is identical to the one before, and the first is included in a country."""
    marks = (
        f'<EM ID="m{n}" CATEG="LOCAL" COREL="m{n - 1}" TIPOREL="{"ident" if n > 1 else "incluido"}">Ovar</EM>'
        for n in range(1, mentions + 1)
    )
    return _write_xml(path, f'<DOC DOCID="d"><EM ID="m0" CATEG="LOCAL">Portugal</EM>, {" e ".join(marks)}</DOC>')


def campaign_run(source, path, seed):
    """Another run of the same size: one entity in ten loses its deeper labels and changes category."""
    chance = random.Random(seed)
    categories = ["PESSOA", "LOCAL", "ORGANIZACAO", "TEMPO", "OBRA"]
    changed = re.sub(
        r"<EM [^>]*>",
        lambda tag: tag[0] if chance.random() > 0.1 else f'<EM CATEG="{chance.choice(categories)}">',
        _documents(source),
    )
    return _write_xml(path, changed)
