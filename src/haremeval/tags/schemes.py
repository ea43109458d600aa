"""What a tag looks like, and the names of the schemes. This needs no NumPy."""

import re

from haremeval.errors import choose

SCHEMES = ("IOB2", "IOBES", "BILOU", "BMES", "IOE2", "IO", "IOB1", "IOE1")
REPAIRS = ("conlleval", "discard", "error")

PREFIXED = re.compile(r"([BIMELSU])(?:[-_:](.*))?", re.IGNORECASE | re.DOTALL)
SUFFIXED = re.compile(r"(?:(.*)[-_])?([BIMELSU])", re.IGNORECASE | re.DOTALL)
_STRAY = re.compile(r"X|[-_]|\[.*\]|<.*>|O[-_].*|_*(?:PAD|IGN|IGNORE|CLS|SEP)_*|-100", re.IGNORECASE)


def parse_scheme(name: object) -> str:
    synonyms = {"BIO": "IOB2", "BIOES": "IOBES", "BILUO": "BILOU"}
    return choose("scheme", synonyms.get(str(name).upper(), name), SCHEMES)


def is_outside(tag: str) -> bool:
    return tag in ("O", "o")


def has_affix(tag: str) -> bool:
    """Whether this reads as a tag with a label, such as B-PER or PER-B."""
    return (
        len(tag) > 2
        and (tag[1] in "-_:" or tag[-2] in "-_")
        and bool(PREFIXED.fullmatch(tag) or SUFFIXED.fullmatch(tag))
    )


def is_tag(field: str) -> bool:
    return is_outside(field) or field in ("B", "I") or has_affix(field)


def is_padding(tag: str) -> bool:
    """Whether this is what taggers put on padding, special tokens and later word pieces."""
    return _STRAY.fullmatch(tag) is not None


def is_tag_or_stray(field: str) -> bool:
    return is_tag(field) or field == "0" or is_padding(field)
