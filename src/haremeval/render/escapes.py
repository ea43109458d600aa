"""Users' text stays text, wherever it is written."""

import re

_ACTIVE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_MARKDOWN = r"[\\`*_\[\]<>|&~$!#@]"
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "†": r"\textsuperscript{\dag}",
    "–": "--",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "·": r"\textperiodcentered{}",
}


_LATEX_BY_CODE = str.maketrans(_LATEX)


def for_terminal(text: str) -> str:
    """Control characters, and those that reorder text, spelt out."""
    return text if text.isprintable() else re.sub(_ACTIVE, lambda found: ascii(found[0])[1:-1], text)


def for_csv(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = for_terminal(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    return re.sub(_MARKDOWN, r"\\\g<0>", for_terminal(text))


def for_latex(text: str) -> str:
    return for_terminal(text).translate(_LATEX_BY_CODE)
