"""Tokens with tags, wherever they came from, and the entities that they mark."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np

from haremeval.errors import InputError, excerpt
from haremeval.model.document import Origin, Tagging
from haremeval.model.notices import Notice
from haremeval.model.tagset import fold
from haremeval.tags.decoder import Chunks, Decoded, Tags, same_span
from haremeval.tags.lists import sentences_of, tags_from_ids, tags_from_strings
from haremeval.tags.strays import GoldTags, run_strays, strays_among, unstacked, with_labels_continued
from haremeval.text.joined import Ints

BLANK = "\xa0"
"""Stands for white space in a token, so that only a plain space parts tokens."""
_MOST_LISTED = 200


class DocumentMark(NamedTuple):
    """`written` is the document's text, where the file has that beside its tokens."""

    first_sentence: int
    id: str | None
    line: int
    metadata: Mapping[str, str] = {}
    written: str | None = None


class Settled(NamedTuple):
    """The entities of each layer that remain once a scheme and a repair policy have had their say."""

    layers: list[Chunks]
    tags: Tags
    """The first layer's, less the strays."""
    scheme: str
    repair: str
    repaired: int
    has_prefixes: bool
    notices: list[Notice]

    def as_gold(self) -> GoldTags:
        return GoldTags([label for each in self.layers for label in each.labels], self.scheme, self.has_prefixes)

    def tagging(self) -> Tagging:
        digest = 0
        for chunks in self.layers:
            used = np.bincount(chunks.codes) > 0
            labels = [label for label, is_used in zip(chunks.labels, used.tolist()) if is_used]
            digest = crc32(repr(labels).encode(), digest)
            for numbers in (self.tags.bounds, chunks.starts, chunks.ends, used.cumsum()[chunks.codes]):
                digest = crc32(numbers.astype("<i4").tobytes(), digest)
        return Tagging(self.scheme, self.repair, self.repaired, f"{digest:08x}")


def _are_parted(text: str, gaps: int) -> bool:
    """Whether tokens that were joined by spaces have none of their own, and none is empty."""
    return text.count(" ") == gaps and "\n" not in text and "  " not in f" {text} "


def sentence_of(tokens: Sequence[str]) -> str:
    """Tokens parted by one space each."""
    text = " ".join(tokens)
    return (
        text if _are_parted(text, len(tokens) - 1) else " ".join(re.sub(r"\s", BLANK, each) or BLANK for each in tokens)
    )


def sentences_from(rows: Sequence[Sequence[str]]) -> list[str]:
    texts = list(map(" ".join, rows))
    return texts if _are_parted(" ".join(texts), sum(map(len, rows)) - 1) else list(map(sentence_of, rows))


def tags_alone(values: Any, name: str, tag_names: Sequence[str] = (), suffix: bool | None = None) -> "Tagged":
    """From Python lists, arrays or tensors."""
    rows = sentences_of(values, name)
    are_ids = tag_names and not any(isinstance(row[0], str) for row in rows if row)
    tags = tags_from_ids(rows, tag_names, name) if are_ids else tags_from_strings(rows, name)
    return Tagged(Origin(name, "tags", "tags alone"), [tags], may_have_blanks=False, suffix=suffix)


class Tagged:
    """An input of tags. Its words are fetched only on demand, since flat scoring may need none.

    Attributes:
        layers: one for flat tags; more where entities nest.
        text: gives a line of tokens for each sentence. None where the tags came alone.
        own_wording: for a run that was laid on the gold's tokens, its own words for a range of them.
        confidences: those of the tags on these lines, where the file has them.
    """

    def __init__(
        self,
        origin: Origin,
        layers: Iterable[Tags],
        *,
        text: Callable[[], str] | None = None,
        lines: Ints | None = None,
        marks: Sequence[DocumentMark] = (),
        may_have_blanks: bool = True,
        suffix: bool | None = None,
    ) -> None:
        self.origin = origin
        self.layers = [each for layer in layers for each in unstacked(with_labels_continued(layer))]
        self.text = text
        self.lines = lines
        # One mark with nothing in it only opens the file.
        self.marks = marks if len(marks) > 1 or (marks and (marks[0].id or any(marks[0][3:]))) else ()
        self.may_have_blanks = may_have_blanks
        self.suffix = suffix
        self.own_wording: Callable[[int, int], str | None] | None = None
        self.confidences: Callable[[Ints], list[float]] | None = None
        self._loose: tuple[list[Tags], list[Chunks]] | None = None

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def bounds(self) -> Ints:
        return self.layers[0].bounds

    def changed(self, **attributes: object) -> Self:
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **attributes)
        if "text" in attributes:
            vars(changed).pop("sentences", None)
        return changed

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "text": self.text and self.text().__str__}

    @cached_property
    def sentences(self) -> list[str]:
        """Where only tags were given, a stand-in for each token."""
        if self.text is None:
            return [" ".join("w" * size) for size in np.diff(self.bounds).tolist()]
        return self.text().split("\n") if len(self.bounds) > 1 else []

    def words_at(self, tokens: Ints) -> list[str]:
        rows = self.bounds.searchsorted(tokens, "right") - 1
        words = {row: self.sentences[row].split(" ") for row in set(rows.tolist())}
        return [words[row][at] for row, at in zip(rows.tolist(), (tokens - self.bounds[rows]).tolist())]

    def document_starts(self) -> Ints:
        """The first token of each document, or of each sentence where no document is marked."""
        return self.bounds[[mark.first_sentence for mark in self.marks]] if self.marks else self.bounds[:-1]

    def loose_chunks(self) -> list[Chunks]:
        """Each layer's entities, valid or not, for telling what it holds."""
        if self._loose is None or self._loose[0] is not self.layers:
            layers = (self.without_strays(tags, GoldTags(()), []) for tags in self.layers)
            self._loose = self.layers, [Decoded(tags, self.suffix).chunks for tags in layers]
        return self._loose[1]

    def shared_with(self, other: "Tagged") -> tuple[int, int]:
        """How many entities two columns of a file share, and how many the one with fewer has."""
        ours, theirs = self.loose_chunks()[0], other.loose_chunks()[0]
        partners = same_span(ours, theirs)
        names = [np.array([fold(label) for label in side.labels], object) for side in (ours, theirs)]
        alike = names[0][:, None] == names[1]
        shared = alike[ours.codes[partners >= 0], theirs.codes[partners[partners >= 0]]]
        return int(shared.sum()), min(len(ours.starts), len(theirs.starts))

    def sentence_lines(self) -> list[int]:
        if self.lines is None or not len(self.lines):
            return [0] * (len(self.bounds) - 1)
        return list(self.lines.take(self.bounds[:-1], mode="clip").tolist())

    def _notice(self, problem: str, tags: Tags, token: int, times: int = 1) -> Notice:
        tag = tags.names[tags.codes[tags.positions.searchsorted(token)]]
        if self.lines is not None:
            return Notice(problem, self.name, int(self.lines[token]), excerpt(tag), times)
        sentence, index = tags.locate(token)
        return Notice(problem, self.name, 0, f"{excerpt(tag)} in sentence {sentence}, token {index}", times)

    def without_strays(self, tags: Tags, gold: GoldTags | None, notices: list[Notice]) -> Tags:
        """In a run they mark no entity, and in a gold they are errors; but among prefixes `0` is `O`."""
        strays = run_strays(tags.names, self.suffix, gold) if gold else strays_among(tags.names, self.suffix)
        if not strays:
            return tags
        odd = tags.positions[np.array([name in strays and name != "0" for name in tags.names])[tags.codes]]
        if len(odd) and not gold:
            first = self._notice("a tag has no prefix, though others do", tags, int(odd[0]))
            raise InputError(f"{first.message}; outside an entity, write O", self.name, first.line)
        if len(odd):
            found = self._notice("a stray tag marks no entity", tags, int(odd[0]), len(odd))
            notices.append(found._replace(kind="note", topic="stray"))
        return tags.renamed(["O" if name in strays else name for name in tags.names])

    def settle(self, scheme: str | None, repair: str, gold: GoldTags | None = None) -> Settled:
        """Judge by the given scheme, else by the gold's if they use its prefixes, else by their own."""
        notices: list[Notice] = []
        layers = [self.without_strays(tags, gold, notices) for tags in self.layers]
        decoded = [Decoded(tags, self.suffix) for tags in layers]
        if scheme and (not gold or repair == "discard"):
            self._refuse_other_scheme(decoded[0], scheme, is_gold=not gold)
        scheme = scheme or decoded[0].best_scheme(gold.scheme if gold else None)
        problem = f"{'a predicted' if gold else 'an'} entity is not valid {scheme}"
        fate = ", so it is discarded" if repair == "discard" else ", and is repaired as conlleval does"
        kept, repaired = [], 0
        for tags, each in zip(layers, decoded):
            valid = each.valid(scheme)
            invalid = each.chunks.starts[~valid].tolist()
            if invalid and repair == "error":
                first = self._notice(problem, tags, invalid[0])
                raise InputError(f"{first.message}; see --repair", self.name, first.line)
            kept.append(each.chunks.only(valid) if repair == "discard" else each.chunks)
            repaired += len(invalid)
            # Every place is listed only as far as anyone would read the list.
            times = [1] * _MOST_LISTED + [len(invalid) - _MOST_LISTED]
            # A run's are to be expected. Losing a gold's, or most of a run's, is not.
            is_loss = repair == "discard" and (not gold or 2 * len(invalid) > len(valid))
            notices += [
                self._notice(problem + fate, tags, *place)._replace(kind="warning" if is_loss else "note")
                for place in zip(invalid, times)
            ]
        has_prefixes = decoded[0].prefixes != {""}
        return Settled(kept, layers[0], scheme, repair, repaired, has_prefixes, notices)

    def _refuse_other_scheme(self, decoded: Decoded, scheme: str, *, is_gold: bool) -> None:
        """Tags of which most are invalid in the scheme that was named, and valid in another.

        A weak model may write only invalid tags, so a run must also use prefixes that the scheme lacks.
        """
        valid, best = decoded.valid(scheme), decoded.best_scheme()
        is_other = decoded.prefixes_beside(scheme) or (is_gold and not valid.any())
        if is_other and 2 * valid.sum() < len(valid) and 2 * decoded.valid(best).sum() > len(valid):
            raise InputError(f"its tags are not in the scheme {scheme}; they seem to be {best}", self.name)
