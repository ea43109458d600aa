"""The way in: any input to its layers."""

from haremeval.errors import InputError
from haremeval.formats import registry, strangers
from haremeval.formats.dialect import Content, Parsed
from haremeval.formats.options import ReadOptions, Spelling
from haremeval.formats.source import Folder, Source, decode
from haremeval.formats.streams import ShardName, Uncuttable

_PARQUET, _ZLIB = b"PAR1", b"x\x9c"


def parse(source: object, options: ReadOptions) -> Parsed:
    """From a fetched file or folder, or from Python objects."""
    if isinstance(source, Folder):
        from haremeval.formats.folders import parse_folder

        return parse_folder(source, options)
    if not isinstance(source, Source):
        from haremeval.formats.records.objects import parse_objects

        return parse_objects(source, options.role, options)
    if source.data.startswith((_PARQUET, _ZLIB)):
        from haremeval.formats.records.objects import parse_objects
        from haremeval.formats.records.stored import from_parquet, from_spacy

        load = from_parquet if source.data.startswith(_PARQUET) else from_spacy
        return parse_objects(load(source), source.name, options)
    strangers.refuse_binary(source)
    content = Content(source.name, decode(source, options.encodings), b"" if options.encodings else source.data)
    if not content.text or content.text.isspace():
        raise InputError("it is empty", source.name)
    found = registry.recognise(content, options.format)
    if options.spelling != Spelling() and (not found or found[1].name in ("conll", "tags", "token-rows")):
        from haremeval.formats.columns.layout import respelt

        found = registry.recognise(Content(source.name, respelt(content.text, options.spelling)), "conll")
    if found and not found[1].in_parts and isinstance(source.name, ShardName):
        raise Uncuttable(f"in the format {found[1].name}, one part of a file may bear on another")
    try:
        if not found:
            raise strangers.unread(content)
        return found[1].read(found[2])
    except strangers.Unmarked:
        if not options.may_be_blind:
            raise
    from haremeval.formats.blind import parse_blind

    return parse_blind(content)
