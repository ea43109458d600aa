"""The options that choose what part is counted, and what is done with the counts."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Annotated, TypedDict

from haremeval.engine import values
from haremeval.engine.options.option import MANY, WITH_GOLD, Option, Path, Strings, choice

_experiment = partial(Option, group="experiments")


class ExperimentOptions(TypedDict, total=False):
    mentions: Annotated[
        str | None,
        Option(
            "each|once",
            "count every occurrence of a name, or each name once in a document",
            choice("way to count mentions", ("each", "once")),
            "each",
            signed="always",
        ),
    ]
    only_run_documents: Annotated[
        bool | None,
        Option(
            "",
            "score only the part of the gold that the run covers",
            values.switch,
            False,
            commands=WITH_GOLD,
            signed="changed",
        ),
    ]
    by: Annotated[
        Strings | None,
        Option(
            "FIELD",
            "also slice by document, length, seen, or a field such as genre",
            values.listed,
            (),
            commands=MANY,
            repeats=True,
        ),
    ]
    train: Annotated[
        object,
        _experiment(
            "FILE",
            "training data, to slice by seen and unseen entities",
            values.inputs,
            commands=MANY,
            repeats=True,
            signed="changed",
            is_path=True,
        ),
    ]
    min_confidence: Annotated[
        float | str | None,
        _experiment(
            "X", "keep the entities whose confidence is X or more", values.number("--min-confidence"), signed="changed"
        ),
    ]
    curve: Annotated[
        bool | None,
        _experiment("", "add the score at each threshold of confidence", values.switch, False, commands=MANY),
    ]
    group: Annotated[
        Strings | Mapping[str, object] | None,
        _experiment(
            "NAME=PATTERN",
            "a system's seeds, as in 'bert=runs/bert-*.conll'",
            values.groups,
            (),
            commands=MANY,
            repeats=True,
        ),
    ]
    metadata: Annotated[
        Path | None,
        Option("FILE", "documents' fields, such as colSegundoHAREM-meta.xml", os.fspath, commands=MANY, is_path=True),
    ]
    seed: Annotated[
        int | None, Option("N", "of the resampling", values.whole("--seed", 0), 0, commands=MANY[1:], signed="always")
    ]
    resamples: Annotated[
        int | None,
        Option(
            "N",
            "for intervals and tests",
            values.whole("--resamples", 100, 1_000_000),
            10_000,
            commands=MANY[1:],
            signed="always",
        ),
    ]
    jobs: Annotated[
        int | None,
        Option(
            "N",
            "processes to use; 0 for every core (default: that, from four runs up or on a large file)",
            values.whole("--jobs", 0),
            commands=(*MANY, "explain", "convert"),
        ),
    ]
