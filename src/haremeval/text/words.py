"""Words in any script, and wording less what a tokenizer may do to it."""

import re
from functools import cache
from unicodedata import category, normalize

from haremeval.memo import Memo

# Thai to Myanmar, Khmer, and the Chinese, Japanese and Korean scripts: a name may end at any letter.
_UNSPACED = "[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff66-\uffdc\U00020000-\U0003ffff]"
_ALIKE = {**dict.fromkeys('“”„«»‘’`´"', "'"), **dict.fromkeys("–—‐‑−", "-"), "\ufffd": ""}
_ATOM = re.compile("a[am]*|[cpm]m*")


@cache
def unspaced_letters() -> re.Pattern[str]:
    return re.compile(_UNSPACED)


def _kind(code: int) -> str:
    character = chr(code)
    if character.isalnum():
        return "c" if code >= 0xE00 and unspaced_letters().match(character) else "a"
    return " " if character.isspace() else "m" if category(character)[0] == "M" else "p"


def _loose(code: int) -> str:
    if code == 10:
        return "\n"
    parts = normalize("NFKD", _ALIKE.get(chr(code), chr(code))).casefold()
    return "".join(part for part in parts if category(part) not in ("Mn", "Cf", "Cc") and not part.isspace())


_KINDS: Memo[int, str] = Memo(_kind)
_LOOSE: Memo[int, str] = Memo(_loose)
_PLAIN: Memo[str, str] = Memo(lambda c: plain if c.isalnum() and len(plain := loose(c)) == 1 and plain.isalnum() else c)
_ZEROS = str.maketrans("123456789", "0" * 9)


def kinds(text: str) -> str:
    """For each character: `a` letter or digit, `c` letter of an unspaced script, `m` mark, `p` other, or a space."""
    return text.translate(_KINDS)


def atoms(text: str) -> list[tuple[int, int]]:
    """The span of each word, each letter of an unspaced script, and each symbol."""
    return list(map(re.Match.span, _ATOM.finditer(kinds(text))))


def cuts_word(text: str, edge: int) -> bool:
    return edge > 0 and text[edge - 1 : edge + 1].translate(_KINDS) in ("aa", "am", "ma", "mm")


def is_whole_words(text: str, start: int, end: int) -> bool:
    """Whether a span lies in the text, with no space at its edges, and cuts no word."""
    found = text[start:end]
    return end <= len(text) and found == found.strip() and not cuts_word(text, start) and not cuts_word(text, end)


def holds(text: str, sign: str) -> bool:
    """For a long text. Looking for one character is many times quicker, and mostly settles it."""
    return sign[0] in text and sign in text


def lower(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer than itself.
    return text.replace("İ", "i").lower()


def loose(text: str) -> str:
    """Without case, accents, compatibility forms, kinds of quotation mark, or any spacing but line ends."""
    return text.translate(_LOOSE)


def loose_wording(text: str) -> str:
    return loose(text).replace("\n", "")


@cache
def _plain_latin() -> bytes:
    return bytes(ord(plain) if (plain := _PLAIN[chr(code)]) < "\x80" else code for code in range(256))


def plain_letters(text: str) -> str:
    """In lower case and without accents, letter for letter."""
    text = lower(text)
    try:
        return text.encode("latin-1").translate(_plain_latin()).decode("latin-1").replace("µ", "μ")
    except UnicodeEncodeError:
        for letter in set(text):
            if _PLAIN[letter] != letter:
                text = text.replace(letter, _PLAIN[letter])
        return text


def zeroed(text: str) -> str:
    return text.translate(_ZEROS)


def has_zeroed_digits(run: str, gold: str) -> bool:
    """Whether one digit stands for every digit in the run, and not in the gold."""
    used = [digit for digit in "0123456789" if digit in run]
    return used in (["0"], ["9"]) and any(digit in gold for digit in "12345678")
