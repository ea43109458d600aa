"""Binary files, each read by its own library. Those libraries are extras."""

import json
import zlib
from importlib import import_module
from io import BytesIO
from typing import Any

from haremeval.errors import InputError
from haremeval.formats.records.objects import table_from_columns
from haremeval.formats.records.table import Table
from haremeval.formats.source import MOST_BYTES, Source


def _library(module: str, extra: str, what: str, file: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        problem = f"this is {what}, which needs haremeval's `{extra}` extra: pip install {module.partition('.')[0]}"
        raise InputError(problem, file) from None


def _too_large(name: str) -> InputError:
    return InputError(f"unpacked, it is larger than the limit of {MOST_BYTES // 2**20} MiB", name)


def _class_names(feature: Any) -> list[str]:
    """A data set keeps its features in the file, as JSON."""
    if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
        return list(feature.get("names", ()))
    inner = feature.values() if isinstance(feature, dict) else feature if isinstance(feature, list) else ()
    return next(filter(None, map(_class_names, inner)), [])


def from_parquet(source: Source) -> Table:
    parquet = _library("pyarrow.parquet", "parquet", "a Parquet file", source.name)
    try:
        file = parquet.ParquetFile(BytesIO(source.data))
        size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        table = file.read() if size <= MOST_BYTES else None
        stored = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
    except (ValueError, OSError) as error:
        raise InputError(f"the Parquet file is damaged or cut short ({error})", source.name) from None
    if table is None:
        raise _too_large(source.name)
    features = stored.get("info", {}).get("features", {})
    return table_from_columns(
        source.name, table.to_pydict(), {key: _class_names(each) for key, each in features.items()}
    )


def from_spacy(source: Source) -> list[Any]:
    tokens = _library("spacy.tokens", "spacy", "a .spacy file", source.name)
    try:
        size = len(zlib.decompressobj().decompress(source.data, MOST_BYTES + 1))
        if size <= MOST_BYTES:
            stored = tokens.DocBin(store_user_data=True).from_bytes(source.data)
            return list(stored.get_docs(import_module("spacy.vocab").Vocab()))
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(f"it is compressed, but is not a sound .spacy file ({error})", source.name) from None
    raise _too_large(source.name)
