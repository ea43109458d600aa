"""Which side a column's heading or a JSON key names, in a file that holds a gold and a prediction."""

import re

from haremeval.formats.options import Role

HOLDS_BOTH = "it holds a gold and a prediction"

_NAMES: dict[Role, str] = {
    "run": r"predict|previs|(?<![a-z])(?:preds?|outputs?|guess|hyp|hypothesis)(?![a-z])",
    "gold": r"gold|dourad|truth|(?<![a-z])(?:true|expected|actual)(?![a-z])",
}


def side_named(name: str) -> Role | None:
    return next((role for role, pattern in _NAMES.items() if re.search(pattern, name.lower())), None)
