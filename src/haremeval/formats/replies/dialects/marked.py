from haremeval.formats.columns import DOCUMENT_ID
from haremeval.formats.dialect import Content, Dialect, Parsed, one_layer
from haremeval.formats.options import ReadOptions
from haremeval.formats.replies import HEAD
from haremeval.model.document import Collection, Document, Origin
from haremeval.tags.schemes import is_tag


def _is_marked(content: Content) -> bool:
    lines = [line for line in content.text[:HEAD].split("\n") if line.strip() and not line.startswith("#")]
    tagged = sum(
        is_tag(line.replace(",", " ").replace("|", " ").split()[-1:][0]) for line in lines if line.strip(",| \t\r")
    )
    if 2 * tagged >= len(lines) or 2 * sum(line.count("\t") > 1 for line in lines) > len(lines):
        return False
    from haremeval.formats.replies.inline import style_of

    # With no gold at hand, a label in lower case is taken on trust only beside an element's or a link's marks.
    found = style_of(lines[:200], str.isupper)
    return found is not None and 20 * found[1] >= len(lines[:200]) and not content.text.lstrip().startswith("<?xml")


def _read(content: Content) -> Parsed:
    from haremeval.formats.replies.documents import marked_documents

    documents, replies, identifier = [], [], None
    for number, line in enumerate(content.text.split("\n"), 1):
        if named := DOCUMENT_ID.fullmatch(line.strip()):
            identifier = named[1]
        elif line.strip() and not line.startswith("```"):
            documents.append(Document(identifier, "", line=number, has_text=False))
            replies.append(line)

    def read(options: ReadOptions) -> Collection:
        origin = Origin(content.name, "inline", "a text a line", id_field="# doc_id", in_rows=True)
        return marked_documents(origin, documents, replies, options).changed(of_sentences=identifier is None)

    return one_layer(content.name, read)


DIALECTS = [
    Dialect(
        name="inline",
        title='Text marked as `<PER>Ana</PER>`, `<span class="PER">`, `[Ana](PER)`, `[PER Ana]` or `@@Ana##`',
        sample={"run.txt": "<PER>Ana Sousa</PER> vive em <LOC>Évora</LOC> .\n"},
        recognises=_is_marked,
        read=_read,
    )
]
