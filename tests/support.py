"""What several test files share."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

import haremeval
from haremeval import demo
from haremeval.formats.source import Source

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
GOLD2 = "harem2/CDSegundoHAREMReRelEM.xml"
MINI = "harem1/CDPrimeiroHAREMMiniHAREM.xml"
DEMO_GOLD, DEMO_RUN = demo.GOLD, demo.RUN
DEMO_TAGS = str(Path(demo.GOLD).with_name("tagger.conll"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference cases and data (../shared) are absent")


def reference_cases(name):
    path = SHARED / "cases" / name
    absent = pytest.param(None, marks=pytest.mark.skip(reason=f"../shared/cases/{name} is absent"))
    if not path.exists():
        return [absent]
    cases = json.loads(path.read_text("utf-8"))
    return [pytest.param(case, id=str(case.get("id", case.get("name", number)))) for number, case in enumerate(cases)]


@cache
def real(name):
    return haremeval.load(DATA / name, role="run")


def text_file(text, name="file"):
    return Source(name, text.encode())


def expand(markup):
    """`[LOCAL/HUMANO|PESSOA ID=a:Porto]` as an EM element."""

    def element(found):
        labels, *attributes = found[1].split(" ")
        paths = [[*label.split("/"), "", ""] for label in labels.split("|")]
        levels = {
            key: "|".join(path[depth] for path in paths) for depth, key in enumerate(("CATEG", "TIPO", "SUBTIPO"))
        }
        written = [f'{key}="{value}"' for key, value in levels.items() if value.strip("|")]
        written += ['{}="{}"'.format(*each.replace("~", " ").split("=")) for each in attributes]
        return f"<EM {' '.join(written)}>"

    return re.sub(r"\[([^:\]]*):", element, markup).replace("]", "</EM>")


def xml(*documents, name="file.xml"):
    body = "".join(f'<DOC DOCID="d{number}">{expand(text)}</DOC>\n' for number, text in enumerate(documents, 1))
    return text_file(f"<colHAREM>\n{body}</colHAREM>\n", name)


def one_document(content):
    return text_file(f'<colHAREM><DOC DOCID="d">{content}</DOC></colHAREM>')


def triple(counts):
    return counts.gold, counts.system, counts.correct


def figures(result):
    return {name: triple(score) for name, score in result.scores.items()}


def close_to(expected, tolerance=1e-6):
    return {name: pytest.approx(tuple(counts), abs=tolerance) for name, counts in expected.items()}


def exact(*sides, **options):
    return figures(haremeval.score(*sides, measure="exact", **options))["exact"]


def lines(*records):
    return text_file("\n".join(json.dumps(record, ensure_ascii=False) for record in records))
