"""JSON text that is safe to print and to store."""

import json
import re
from typing import Any

# Legal in JSON, but they would end a line for some readers, act on a terminal, or not be UTF-8.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_ON_ONE_LINE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def to_json(value: Any, indent: int | None = None) -> str:
    text = _ON_ONE_LINE(value) if indent is None else json.dumps(value, ensure_ascii=False, indent=indent)
    return text if text.isascii() and "\x7f" not in text else re.sub(_UNSAFE, lambda c: f"\\u{ord(c[0]):04x}", text)
