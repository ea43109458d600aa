"""Document metadata kept apart from the gold, as in the Second HAREM's `colSegundoHAREM-meta.xml`."""

from haremeval.errors import InputError
from haremeval.formats.options import ReadOptions
from haremeval.formats.reading import finish, parse
from haremeval.formats.source import Source
from haremeval.model.document import Collection


def with_metadata(gold: Collection, source: Source, options: ReadOptions) -> Collection:
    """The gold, with the fields that a file in any format gives to documents of the same ID."""
    options = ReadOptions(encodings=options.encodings)
    fields = {
        document.id: document.metadata for document in finish(parse(source, options), options).documents
    }
    if not any(fields.get(document.id) for document in gold.documents if document.id):
        raise InputError(f"it describes none of the documents of {gold.name}", source.name)
    described = [d._replace(metadata={**d.metadata, **fields.get(d.id, {})}) for d in gold.documents]
    return gold.with_documents(described)
