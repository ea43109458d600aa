"""Undoing a subword tokenizer: its markers, its special tokens, and its tags on a word's later pieces."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from haremeval.tags.decoder import Tags, split_tags, tags_at
from haremeval.tags.schemes import is_padding
from haremeval.tags.tagged import BLANK, Tagged
from haremeval.text.joined import Ints
from haremeval.text.masks import PLACEHOLDER
from haremeval.text.words import cuts_word, holds, kinds

_SPECIAL = (
    *("[CLS]", "[SEP]", "[PAD]", "[cls]", "[sep]", "[pad]", "[BOS]", "[EOS]"),
    *("<s>", "</s>", "<pad>", "<PAD>", "<bos>", "<eos>", "<cls>", "<sep>", "<|endoftext|>"),
)
_CLOSING = {"E": "S", "L": "U"}
_CONTINUING = {("", ""), *product("BIM", "IMEL")}


class _Piece(NamedTuple):
    text: str
    is_glued: bool
    """Whether no space stands between it and the piece before."""


@cache
def _byte_alphabet() -> dict[int, int]:
    """Byte-level BPE writes each byte that is not a visible Latin-1 character as one from U+0100 on."""
    hidden = [code for code in range(256) if not chr(code).isprintable() or code == 32]
    return dict(enumerate(hidden, 256))


def _is_in_bytes(text: str, gold_text: str) -> bool:
    signs = re.compile("[\u0100-\u0143]")
    if text.isascii() or not signs.search(text):
        return False
    try:
        re.sub("[ \n]", "", text).translate(_byte_alphabet()).encode("latin-1").decode()
    except UnicodeError:
        return False
    return 2 * len(signs.findall(gold_text)) < len(signs.findall(text)) or "Ġ" not in gold_text


def _marker(text: str, gold_text: str) -> str | None:
    """The marker that this file uses, and that the gold's text does not have as text."""
    for marker, sign in (("▁", "▁"), ("##", " ##"), ("@@", "@@ ")):
        if holds(text, marker) and 2 * gold_text.count(sign) < text.count(sign):
            return marker
    return "Ġ" if _is_in_bytes(text, gold_text) else None


def _pieces(words: list[str], marker: str | None, is_text: Callable[[str], bool]) -> list[_Piece]:
    if marker == "##":
        marked = [len(word) > 2 and word.startswith("##") and not is_text(word) for word in words]
        return [_Piece(word[2:] if is_marked else word, is_marked) for word, is_marked in zip(words, marked)]
    if marker == "@@":
        marked = [len(word) > 2 and word.endswith("@@") and not is_text(word) for word in words]
        return [_Piece(w[:-2] if own else w, glued) for w, own, glued in zip(words, marked, [False, *marked])]
    if marker:
        return [_Piece(word.lstrip(marker), not word.startswith(marker)) for word in words]
    return [_Piece(word, False) for word in words]


def merged_tags(tags: Tags, firsts: Ints, lasts: Ints, bounds: Ints) -> Tags:
    """One tag for each range of pieces. The first speaks for it, but the last may close its entity."""
    dense = np.full(tags.bounds[-1], -1, np.int32)
    dense[tags.positions] = tags.codes
    codes = dense.take(firsts)
    positions = (codes >= 0).nonzero()[0]
    merged = Tags(positions, codes.take(positions), tags.names, bounds)
    parts = split_tags(tags.names)
    if lasts is firsts or not any(prefix in _CLOSING for prefix, _ in parts):
        return merged
    found = merged.by_position()
    for word, first, last in zip(found, merged.codes.tolist(), dense.take(lasts[positions]).tolist()):
        (prefix, label), (closing, last_label) = parts[first], parts[last] if last >= 0 else ("", "")
        if prefix in ("B", "I", "M") and closing in _CLOSING and label == last_label and found[word].endswith(label):
            found[word] = (_CLOSING[closing] if prefix == "B" else closing) + found[word][1:]
    return tags_at(found, bounds)


def _later_tags_say_nothing(tags: dict[int, str], pieces: Sequence[_Piece], strays: Container[str]) -> bool:
    """Whether, after a tagged first piece, most later ones do not continue its entity."""
    continued = others = 0
    for at, tag in tags.items():
        if at + 1 < len(pieces) and _is_inside_word(pieces, at + 1) and not _is_inside_word(pieces, at):
            later = tags.get(at + 1, "O")
            (prefix, label), (later_prefix, later_label) = split_tags((tag, later))
            if later_prefix in "IMEL" and later_label == label:
                continued += not prefix or prefix == "B"
            elif later not in strays:
                others += 1
    return others > continued


@cache
def _continues(tag: str | None, later: str | None) -> bool:
    if tag is None or later is None:
        return tag is later
    (prefix, label), (later_prefix, later_label) = split_tags((tag, later))
    return label == later_label and (prefix, later_prefix) in _CONTINUING


def _later_pieces_of_placeholders(pieces: Sequence[_Piece]) -> Iterator[int]:
    starts = [at for at, piece in enumerate(pieces) if not piece.is_glued]
    for start, end in pairwise([*starts, len(pieces)]):
        if end > start + 1 and PLACEHOLDER.fullmatch("".join([piece.text for piece in pieces[start:end]])):
            yield from range(start + 1, end)


def _is_inside_word(pieces: Sequence[_Piece], at: int) -> bool:
    return at > 0 and pieces[at].is_glued and cuts_word(pieces[at - 1].text[-1:] + pieces[at].text[:1], 1)


def in_words(tagged: Tagged, gold_text: str, strays: Container[str], *, on_tokens: bool) -> Tagged | None:
    """Without markers and special tokens, and with each piece that has no tag of its own joined to its word.

    None if the file is not in pieces. With `on_tokens`, the gold's tokens will join the rest.
    """
    text = "\n".join(tagged.sentences)
    marker = _marker(text, gold_text)
    special = {token for token in _SPECIAL if holds(text, token) and token not in gold_text}
    if not marker and not special:
        return None
    words = " ".join(filter(None, tagged.sentences)).split(" ")
    real = set(gold_text.split()) if marker in ("##", "@@") and marker in gold_text else set()
    pieces = _pieces(words, marker, real.__contains__)
    if marker == "Ġ":
        alphabet = _byte_alphabet()
        raw = [piece.text.translate(alphabet).encode("latin-1", "replace") for piece in pieces]
        pieces = [_Piece(each.decode(errors="ignore"), piece.is_glued) for each, piece in zip(raw, pieces)]
    tags = tagged.layers[0].by_position()
    in_placeholders = set(_later_pieces_of_placeholders(pieces))
    first_speaks = _later_tags_say_nothing(tags, pieces, strays)
    later_are_strays = (
        marker == "##"
        and not on_tokens
        and all(tags.get(at) in strays for at, piece in enumerate(pieces) if piece.is_glued)
    )

    def joins(at: int) -> bool:
        piece, before = pieces[at], pieces[at - 1]
        if not piece.is_glued:
            # WordPiece puts no marker on punctuation, or on what follows it.
            edge = kinds(before.text[-1:] + piece.text[:1])
            return later_are_strays and tags.get(at) in strays and edge != "aa"
        if marker == "Ġ" and raw[at][:1] and raw[at][0] & 0xC0 == 0x80:
            return True
        if words[at - 1] == marker or tags.get(at) in strays or at in in_placeholders:
            return True
        # Whole words are easier to find in the gold, so pieces stay apart only where an entity parts them.
        if _continues(tags.get(at - 1), tags.get(at)):
            return marker in ("##", "@@") or _is_inside_word(pieces, at)
        return first_speaks and _is_inside_word(pieces, at)

    groups: list[list[int]] = []
    bounds = [0]
    for start, end in pairwise(tagged.bounds.tolist()):
        for at in range(start, end):
            if words[at] not in special:
                if len(groups) > bounds[-1] and joins(at):
                    groups[-1].append(at)
                else:
                    groups.append([at])
        bounds.append(len(groups))
    if marker == "Ġ":
        joined = [b"".join(raw[at] for at in group).decode(errors="replace") for group in groups]
    else:
        joined = ["".join([pieces[at].text for at in group]) for group in groups]
    joined = [re.sub(r"\s", BLANK, word) or BLANK if not word.isalnum() else word for word in joined]
    # A marker that stands alone speaks for its word only if it has a tag.
    firsts = np.array([g[len(g) > 1 and words[g[0]] == marker and g[0] not in tags] for g in groups], np.intp)
    lasts, edges = np.array([group[-1] for group in groups], np.intp), np.array(bounds)
    sentences = "\n".join(" ".join(joined[start:end]) for start, end in pairwise(bounds))
    told = [f"pieces marked {marker}"] * bool(marker) + ["special tokens set aside"] * bool(special)
    return tagged.changed(
        origin=tagged.origin.stating(", ".join(told)),
        layers=[merged_tags(layer, firsts, lasts, edges) for layer in tagged.layers],
        text=lambda: sentences,
        lines=None if tagged.lines is None else tagged.lines[firsts],
        may_have_blanks=True,
    )


def with_later_pieces_continued(tagged: Tagged, strays: Container[str]) -> Tagged:
    """For a run on a gold's own pieces: a stray tag on a word's later piece continues that word's entity."""
    found = tagged.layers[0].by_position()
    odd = [position for position, tag in found.items() if tag in strays]
    later = [at for at, word in zip(odd, tagged.words_at(np.array(odd, np.intp))) if word.startswith("##")]
    for at in later:
        before = found.get(at - 1, "O")
        prefix, label = split_tags((before,))[0]
        found[at] = "O" if before in strays else f"I-{label}" if prefix else label
    return tagged.changed(layers=[tags_at(found, tagged.bounds), *tagged.layers[1:]]) if later else tagged


def without_padding(tagged: Tagged) -> Tagged:
    """Tags alone, less those that stand for special tokens, padding and later pieces."""
    first = tagged.layers[0]
    is_kept = np.ones(tagged.bounds[-1], np.bool_)
    is_kept[first.positions] = np.array([not is_padding(name) for name in (*first.names, "O")])[first.codes]
    kept = is_kept.nonzero()[0]
    layers = [merged_tags(layer, kept, kept, kept.searchsorted(tagged.bounds)) for layer in tagged.layers]
    return tagged.changed(layers=layers, lines=None if tagged.lines is None else tagged.lines[kept], text=None)
