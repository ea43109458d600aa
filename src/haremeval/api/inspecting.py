"""`validate` and `stats`: looking at one file."""

import os
from typing import Unpack

from haremeval.engine.inputs import Input
from haremeval.engine.inspecting import Validation, opened, problems_in
from haremeval.engine.options import Options, check
from haremeval.errors import UsageError
from haremeval.formats.source import is_path
from haremeval.model.notices import summarise
from haremeval.statistics.description import Description, describe


def validate(file: Input, *, gold: Input | None = None, **options: Unpack[Options]) -> Validation:
    """Every problem in a file, with its line; with `gold`, also whether it lines up as a run of that gold."""
    if isinstance(file, list | tuple) and any(is_path(each) and os.path.exists(each) for each in file):
        raise UsageError("validate takes one file; call it for each")
    return problems_in([file], gold, check(options))[0]


def stats(file: Input, **options: Unpack[Options]) -> Description:
    """Count a file's documents, entities by label (to the depth of `level`), ALT, vague and omitted parts."""
    checked = check(options)
    collection, labeller = opened(file, checked)
    return describe(collection, labeller, checked["level"])._replace(
        warnings=summarise(collection.origin.notices, "warning")
    )
