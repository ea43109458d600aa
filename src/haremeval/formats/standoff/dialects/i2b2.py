import os
import re
from pyexpat import ErrorString, ExpatError, ParserCreate

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Content, Dialect, Parsed, Rank
from haremeval.formats.standoff.spans import fragments_in, layer_of
from haremeval.model.document import Collection, Counting, Document, Entity, Origin
from haremeval.model.labels import parse_labels


def _elements(content: Content) -> tuple[str | None, list[tuple[str, dict[str, str], int]]]:
    """The text, and each element under <TAGS> with its attributes and line."""
    parser = ParserCreate()
    path: list[str] = []
    pieces: list[str] = []
    found: list[tuple[str, dict[str, str], int]] = []
    has_text = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal has_text
        if "TAGS" in path:
            found.append((tag, {key.lower(): value for key, value in attributes.items()}, parser.CurrentLineNumber))
        elif tag.upper() == "TEXT" and has_text:
            raise InputError(
                "a second <TEXT>; keep each document in a file of its own", content.name, parser.CurrentLineNumber
            )
        has_text |= tag.upper() == "TEXT"
        path.append(tag.upper())

    def refuse(*_: object) -> None:
        raise InputError("entity expansion refused: it declares an XML entity", content.name, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    parser.CharacterDataHandler = lambda text: pieces.append(text) if path[-1:] == ["TEXT"] else None
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(re.sub(r"^(\s*)<\?xml[^>]*>", r"\1", content.text), True)
    except ExpatError as error:
        raise InputError(f"malformed XML: {ErrorString(error.code)}", content.name, error.lineno) from None
    return "".join(pieces) if has_text else None, found


def _read(content: Content) -> Parsed:
    """An entity's label is its TYPE, or its element's name where it has none. Links have no offsets."""
    text, elements = _elements(content)
    by_type, by_element = [], []
    for tag, attributes, line in elements:
        if "start" in attributes or "spans" in attributes:
            written = attributes.get("spans") or f"{attributes.get('start')} {attributes.get('end')}"
            if written.startswith("-1"):
                continue
            if not (spans := fragments_in(written)):
                raise InputError(f"expected offsets, found {excerpt(written)}", content.name, line)
            mention = attributes.get("text", "").replace(" ... ", " ") or None
            by_element.append(Entity(*spans[:2], parse_labels(tag), line, mention=mention, gaps=spans[2]))
            by_type.append(by_element[-1]._replace(labels=parse_labels(attributes.get("type") or tag)))
    stem = os.path.splitext(os.path.basename(content.name))[0]

    def collection(entities: list[Entity], layout: str) -> Collection:
        document = Document(stem, text or "", entities, line=1, has_text=text is not None)
        origin = Origin(content.name, "i2b2", f"i2b2 XML, labels from {layout}", id_field="file name")
        return Collection(origin, [document], counting=Counting(also=("lf-as-two", "utf16")))

    elements_layer = layer_of(collection(by_element, "element names"), "element", "element")
    return Parsed(
        content.name,
        [layer_of(collection(by_type, "TYPE"), "TYPE", "type"), elements_layer._replace(rank=Rank.LAYER)],
        has_known_layers=True,
    )


DIALECTS = [
    Dialect(
        name="i2b2",
        title="i2b2-style XML, a file or a folder: labels from `TYPE`, or `--gold-column element`",
        sample={
            "d1.xml": "<deIdi2b2><TEXT><![CDATA[Ana Sousa vive em Évora .]]></TEXT><TAGS>\n"
            '<NAME id="P0" start="0" end="9" text="Ana Sousa" TYPE="PER"/>\n'
            '<LOCATION id="P1" start="18" end="23" text="Évora" TYPE="LOC"/>\n</TAGS></deIdi2b2>\n'
        },
        recognises=lambda content: content.text.lstrip().startswith("<") and re.search(r"<TAGS\s*/?>", content.text),
        read=_read,
    )
]
