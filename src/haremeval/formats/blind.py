"""A blind test file with no column of tags: a token or a sentence on each line."""

from haremeval.formats.columns import DOCUMENT_ID
from haremeval.formats.dialect import Content, Parsed, one_layer
from haremeval.model.document import Collection, Document, Origin


def parse_blind(content: Content) -> Parsed:
    lines = content.text.split("\n")
    has_ids = any(DOCUMENT_ID.fullmatch(line.strip()) for line in lines)
    are_tokens = not any(" " in line.strip() for line in lines if not line.startswith("#"))
    parts: list[tuple[str | None, int, list[str]]] = [(None, 1, [])]
    for number, line in enumerate(map(str.strip, lines), 1):
        if named := DOCUMENT_ID.fullmatch(line):
            parts.append((named[1], number, []))
        elif line and line != "-DOCSTART-":
            parts[-1][2].append(line)
        if not has_ids and not (are_tokens and line):
            parts.append((None, number + 1, []))
    documents = [Document(name, " ".join(own), line=number) for name, number, own in parts if own]
    collection = Collection(Origin(content.name, "text", "text with no marks"), documents, of_sentences=not has_ids)
    return one_layer(content.name, lambda _: collection)
