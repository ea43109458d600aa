"""The options that say how to read the files."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Annotated, TypedDict

from haremeval.engine import values
from haremeval.engine.options.option import ALL, WITH_GOLD, Columns, Option, Path, Strings, choice
from haremeval.model.labels import parse_map
from haremeval.tags.schemes import REPAIRS, parse_scheme

_reading = partial(Option, group="reading", commands=ALL)


class ReadingOptions(TypedDict, total=False):
    tagset: Annotated[
        Path | None,
        _reading(
            "FILE",
            "a harem.conf, or harem2, harem1 or miniharem (default: the gold's)",
            os.fspath,
            signed="changed",
            is_path=True,
        ),
    ]
    map: Annotated[
        Strings | Mapping[str, str] | None,
        _reading("A=B", "rename a label, on both sides", parse_map, (), repeats=True, signed="changed"),
    ]
    scheme: Annotated[
        str | None,
        _reading(
            "NAME",
            "IOB1, IOB2, IOE1, IOE2, IOBES, BILOU, BMES or IO (default: the gold's)",
            parse_scheme,
            signed="always",
        ),
    ]
    repair: Annotated[
        str | None,
        _reading(
            "POLICY",
            "for invalid tags: conlleval, discard or error",
            choice("repair policy", REPAIRS),
            "conlleval",
            signed="always",
        ),
    ]
    gold_format: Annotated[
        str | None,
        _reading(
            "NAME",
            "one that `haremeval formats` lists (default: from the content)",
            values.dialect,
            commands=WITH_GOLD,
        ),
    ]
    run_format: Annotated[str | None, _reading("NAME", "the same for the run", values.dialect)]
    gold_column: Annotated[
        Columns | None,
        _reading(
            "N|NAME",
            "the column, from 1, or the key to read; several, as in 3,4, nest",
            values.columns,
            (),
            commands=WITH_GOLD,
        ),
    ]
    run_column: Annotated[Columns | None, _reading("N|NAME", "the same for the run", values.columns, ())]
    offsets: Annotated[
        Strings | None,
        _reading(
            "KIND",
            "the run's: characters, tokens, utf16 or utf8; inclusive; from-1; or ignore (default: as the text shows)",
            values.offsets,
        ),
    ]
    gold_offsets: Annotated[
        Strings | None, _reading("KIND", "the same for the gold", values.offsets, commands=WITH_GOLD)
    ]
    tag_names: Annotated[
        Strings | None, _reading("O,B-PER,…", "what the tags 0, 1, 2… stand for", values.tag_names, ())
    ]
    raw: Annotated[
        bool | None,
        _reading(
            "",
            "CoNLL tags have no prefixes, and each marks one token",
            values.switch,
            False,
            signed="changed",
            short="-r",
        ),
    ]
    outside: Annotated[
        str | None, _reading("TAG", "the CoNLL tag for no entity", values.symbol, "O", signed="changed", short="-o")
    ]
    delimiter: Annotated[
        str | None, _reading("TEXT", "what parts CoNLL columns (default: as they show)", values.symbol, short="-d")
    ]
    encoding: Annotated[
        Strings | None,
        _reading(
            "[FILE=]NAME",
            "of every input, or of one (default: Unicode or Windows-1252)",
            values.several,
            (),
            repeats=True,
        ),
    ]
