import os
import re

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Content, Dialect, Parsed
from haremeval.formats.standoff import HEAD
from haremeval.formats.standoff.spans import fragments_in, layer_of
from haremeval.model.document import Collection, Counting, Document, Entity, Origin
from haremeval.model.labels import parse_labels

_ENTITY = re.compile(r"T\w*\s+(\S+) +(\d[\d ;]*\d)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMN#*]\w*\s")


def read_annotations(annotations: Content, text: str | None, first_line: int = 1) -> Document:
    """The document of one `.ann` file, with its `.txt` if it has one."""
    entities = []
    for number, line in enumerate(annotations.text.split("\n"), first_line):
        found = _ENTITY.fullmatch(line.rstrip("\r"))
        if found and (spans := fragments_in(found[2])):
            mention = (found[3] or "").strip() or None
            entities.append(Entity(*spans[:2], parse_labels(found[1]), number, mention=mention, gaps=spans[2]))
        elif line.strip() and not _OTHER.match(line):
            problem = f"expected an annotation such as 'T1, tab, LABEL 0 3, tab, text'; found {excerpt(line)}"
            raise InputError(problem, annotations.name, number)
    return Document(None, text or "", entities, line=first_line, has_text=text is not None)


def parsed(origin: Origin, documents: list[Document]) -> Parsed:
    counting = Counting(is_sure=True, also=("utf16", "crlf-as-one", "lf-as-two"))
    return Parsed(origin.name, [layer_of(Collection(origin, documents, counting=counting))])


def _read(content: Content) -> Parsed:
    stem = os.path.splitext(os.path.basename(content.name))[0]
    document = read_annotations(content, None)._replace(id=stem)
    return parsed(Origin(content.name, "brat", "brat", id_field="file name"), [document])


DIALECTS = [
    Dialect(
        name="brat",
        title="brat: a folder of `.ann` and `.txt` files; a run may lack the `.txt`",
        sample={"d1.txt": "Ana Sousa vive em Évora .\n", "d1.ann": "T1\tPER 0 9\tAna Sousa\nT2\tLOC 18 23\tÉvora\n"},
        recognises=lambda content: re.search(r"^T\d+\s+\S+ \d+ \d", content.text[:HEAD], re.MULTILINE),
        read=_read,
    )
]
