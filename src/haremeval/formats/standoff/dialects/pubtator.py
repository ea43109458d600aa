import re

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Content, Dialect, Parsed
from haremeval.formats.standoff import HEAD
from haremeval.formats.standoff.spans import layer_of
from haremeval.model.document import Collection, Counting, Document, Entity, Origin
from haremeval.model.labels import parse_labels

_PASSAGE = re.compile(r"([^\s|]+)\|[ta]\|(.*)")
_ENTITY = re.compile(r"(\S+)\t(\d{1,15})\t(\d{1,15})\t([^\t]*)\t([^\t]+).*")
_RELATION = re.compile(r"\S+\t[^\d\t][^\t]*\t.*")


def _read(content: Content) -> Parsed:
    """Offsets count through the title, one more character, and the abstract."""
    passages: dict[str, list[str]] = {}
    entities: dict[str, list[Entity]] = {}
    lines: dict[str, int] = {}
    for number, line in enumerate(content.text.replace("\r\n", "\n").split("\n"), 1):
        if passage := _PASSAGE.fullmatch(line):
            passages.setdefault(passage[1], []).append(passage[2])
            lines.setdefault(passage[1], number)
        elif (found := _ENTITY.fullmatch(line)) and found[1] in passages:
            entity = Entity(int(found[2]), int(found[3]), parse_labels(found[5]), number, mention=found[4] or None)
            entities.setdefault(found[1], []).append(entity)
        elif line.strip() and not _RELATION.fullmatch(line):
            raise InputError(
                f"expected a passage, or an entity of one above; found {excerpt(line)}", content.name, number
            )
    documents = [Document(key, "\n".join(passages[key]), entities.get(key, ()), line=lines[key]) for key in passages]
    origin = Origin(content.name, "pubtator", "PubTator", id_field="PMID")
    return Parsed(content.name, [layer_of(Collection(origin, documents, counting=Counting(is_sure=True)))])


DIALECTS = [
    Dialect(
        name="pubtator",
        title="PubTator",
        sample={
            "run.txt": "d1|t|Ana Sousa vive\nd1|a|em Évora .\nd1\t0\t9\tAna Sousa\tPER\t-\nd1\t18\t23\tÉvora\tLOC\t-\n"
        },
        recognises=lambda content: re.match(r"\s*[^\s|]+\|t\|.*\n[^\s|]+\|a\|", content.text[:HEAD]),
        read=_read,
    )
]
