"""The JSON or Python value in a reply. One that was cut off is never repaired."""

import json
import re
from collections.abc import Iterator
from typing import Any

from haremeval.formats.replies.lists import listed_in

MOST_CHARACTERS = 1_000_000
"""Of one Python literal."""
_THOUGHTS = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
_FENCED = re.compile(r"```[\w-]*[ \t]*\r?\n?(.*?)(?:```|\Z)", re.DOTALL)
_OPENING = re.compile(r"""\{\s*(?:["'}]|\Z)|\[\s*(?:[\[\]{("']|-?\d+[\s,]+[-\d]|\Z)|\(\s*["']""")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_PART = re.compile(rf"{_STRING}|[\[\]{{}}()]")
_NUMPY_LIST = re.compile(rf"\[(?:\s*+(?:{_STRING}|-?\d++))++\s*\]")
_PYTHON = re.compile(r"[\[{\s]*+[(']")
_CONSTANTS = {"true": True, "false": False, "null": None, "nan": None}
_decode = json.JSONDecoder(strict=False).raw_decode


class Unreadable(ValueError):
    """Why a reply gives no entities."""


def _python_value(text: str) -> Any:
    """As Python prints it, with NumPy's wrappers and its lists without commas; or JSON with a comma too many."""
    import ast
    import warnings

    class Plain(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return ast.Constant(_CONSTANTS[node.id]) if node.id in _CONSTANTS else node

        def visit_Call(self, node: ast.Call) -> Any:
            is_numpy = re.fullmatch(r"(?:np|numpy)\.\w+|array", ast.unparse(node.func))
            return self.visit(node.args[0]) if is_numpy and node.args else node

    if len(text) > MOST_CHARACTERS:
        raise Unreadable(f"it is a Python literal of over {MOST_CHARACTERS:,} characters")
    if _NUMPY_LIST.fullmatch(text):
        text = f"[{','.join(re.findall(_STRING + '|-?[0-9]+', text))}]"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval")
        has_names = re.search(r"\b(?:true|false|null|nan|np|numpy|array)\b", text)
        return ast.literal_eval(Plain().visit(tree) if has_names else tree)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise Unreadable("it is neither JSON nor a Python literal") from None


def value_at(text: str, start: int) -> tuple[Any, int]:
    """The value that opens here, and where it ends."""
    try:
        if not _PYTHON.match(text, start):
            return _decode(text, start)
    except (ValueError, RecursionError):
        pass
    depth = 0
    for part in _PART.finditer(text, start):
        depth += (part[0] in "[{(") - (part[0] in "]})")
        if not depth:
            return _python_value(text[start : part.end()]), part.end()
    raise Unreadable("it is cut off")


def _values(text: str) -> Iterator[Any]:
    at = 0
    while opening := _OPENING.search(text, at):
        value, at = value_at(text, opening.start())
        if not isinstance(value, str):
            yield value


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply).rpartition("</think>")[2] if "<" in reply else reply


def unfenced(reply: str) -> list[str]:
    """What its code fences hold, or all of it."""
    return _FENCED.findall(reply) if "```" in reply else [reply]


def value_in(reply: str, *, may_be_listed: bool = False) -> Any:
    """The one value that a reply gives. Several objects or tuples, as on lines of their own, are a list."""
    text = without_thoughts(reply).strip()
    if text.startswith('"') and text.endswith('"') and '\\"' in text:
        text = str(value_at(text, 0)[0])
    values = [value for block in unfenced(text) for value in _values(block)]
    if not values and may_be_listed and (listed := listed_in("\n".join(unfenced(text)).strip())) is not None:
        return listed
    if not values:
        raise Unreadable("it holds no JSON" if text else "it is empty")
    if all(
        isinstance(v, tuple) or (isinstance(v, dict) and v and not any(isinstance(x, list | dict) for x in v.values()))
        for v in values
    ):
        return values if len(values) > 1 or isinstance(values[0], tuple) else values[0]
    if any(value != values[0] for value in values):
        raise Unreadable("it holds several different answers")
    return values[0]
