"""Tokens with tags, wherever they came from, on their way to the document model."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise, repeat
from operator import add
from typing import NamedTuple
from zlib import crc32

import numpy as np

from haremeval.errors import InputError
from haremeval.formats.tag_lists import check_lengths
from haremeval.formats.tags import Chunks, Decoded, Ints, Tags
from haremeval.model.document import Collection, Document, Entity, Tagging
from haremeval.model.labels import parse_labels
from haremeval.model.notices import Notice
from haremeval.text.positions import ink_of

_MOST_LISTED = 200


class DocumentMark(NamedTuple):
    first_sentence: int
    id: str | None
    line: int
    metadata: Mapping[str, str] = {}


class Settled(NamedTuple):
    """The entities that remain once a scheme and a repair policy have had their say."""

    chunks: Chunks
    scheme: str
    repair: str
    repaired: int
    notices: list[Notice]


class Tagged:
    """An input of tags. Its words are fetched only on demand, since flat scoring needs none."""

    def __init__(
        self,
        name: str,
        format: str,
        tags: Tags,
        *,
        words_at: Callable[[Ints], list[str]] | None = None,
        lines: Ints | None = None,
        marks: Sequence[DocumentMark] = (),
        notices: Sequence[Notice] = (),
        loose_ids: bool = False,
        suffix: bool | None = None,
    ) -> None:
        self.name, self.format, self.tags = name, format, tags
        self.words_at = words_at
        self.lines = lines
        # One mark with no ID only opens the file.
        self.marks = marks if len(marks) > 1 or (marks and marks[0].id) else ()
        self.notices = notices
        self.loose_ids = loose_ids
        self._suffix = suffix

    @cached_property
    def words(self) -> list[str]:
        """Every token; where only tags were given, a stand-in for each."""
        size = int(self.tags.bounds[-1])
        return self.words_at(np.arange(size)) if self.words_at else ["w"] * size

    def take_words(self, other: "Tagged | Collection", *, is_gold: bool) -> None:
        """Tags that came alone stand for the other side's tokens, which must be as many in each sentence."""
        if isinstance(other, Tagged):
            bounds, words_at, marks = other.tags.bounds, other.words_at, other.marks
        elif other.tagging:
            sentences = [d.text[start:end].split(" ") for d in other.documents for start, end in d.paragraphs]
            words = [word for sentence in sentences for word in sentence]
            bounds, marks = np.cumsum([0, *map(len, sentences)]), []
            words_at = lambda tokens: [words[token] for token in tokens.tolist()]  # noqa: E731
        else:
            problem = f"tags alone cannot be placed in the text of {other.name}"
            raise InputError(f"{problem}; pass records such as {{'tokens': […], 'tags': […]}}", self.name)
        check_lengths(*((self.tags.bounds, bounds) if is_gold else (bounds, self.tags.bounds)))
        self.words_at, self.marks = words_at, marks or self.marks

    def has_tokens_of(self, other: "Tagged") -> bool:
        """Whether the two have the same tokens, sentences and document IDs."""
        ids = [[mark[:2] for mark in side.marks] for side in (self, other)]
        if not np.array_equal(self.tags.bounds, other.tags.bounds) or (all(ids) and ids[0] != ids[1]):
            return False
        return self.words_at == other.words_at or self.words == other.words

    def widths(self, tokens: Ints) -> list[int]:
        """The ink length of each of these tokens."""
        return [len(ink_of(word)) for word in self.words_at(tokens)] if self.words_at else [1] * len(tokens)

    def document_starts(self) -> Ints:
        """The first token of each document, or of each sentence where no document is marked."""
        bounds = self.tags.bounds
        return bounds[[mark.first_sentence for mark in self.marks]] if self.marks else bounds[:-1]

    def _notice(self, problem: str, token: int, times: int = 1) -> Notice:
        tag = self.tags.names[self.tags.codes[self.tags.positions.searchsorted(token)]]
        if self.lines is not None:
            return Notice(problem, self.name, int(self.lines[token]), tag, times)
        sentence, index = self.tags.locate(token)
        return Notice(problem, self.name, 0, f"{tag} in sentence {sentence}, token {index}", times)

    def settle(self, scheme: str | None, repair: str, gold_scheme: str | None = None) -> Settled:
        """Judge by the given scheme, else by the gold's if they use its prefixes, else by their own."""
        decoded = Decoded(self.tags, self._suffix)
        notices = list(self.notices)
        if decoded.mixes_prefixes():
            odd = self._notice("a tag has no prefix, though others do", decoded.first_without_prefix())
            if self.lines is not None:
                raise InputError(
                    f"{odd.problem}: {odd.detail!r}; outside an entity, write O", self.name, odd.line
                )
            notices.append(odd)
        scheme = scheme or decoded.best_scheme(gold_scheme)
        chunks, valid = decoded.chunks, decoded.valid(scheme)
        invalid = chunks.starts[~valid].tolist()
        problem = f"{'a predicted' if gold_scheme else 'an'} entity is not valid {scheme}"
        if invalid and repair == "error":
            first = self._notice(problem, invalid[0])
            raise InputError(f"{problem}: {first.detail}; see --repair", self.name, first.line)
        if repair == "discard":
            chunks, problem = chunks.only(valid), f"{problem}, so it is discarded"
        else:
            problem = f"{problem}, and is repaired as conlleval does"
        # Every place is listed only as far as anyone would read the list. A run's are to be expected.
        listed = [self._notice(problem, token) for token in invalid[:_MOST_LISTED]]
        listed += [
            self._notice(problem, token, len(invalid) - _MOST_LISTED) for token in invalid[_MOST_LISTED:][:1]
        ]
        is_usual = gold_scheme and (repair != "discard" or 2 * len(invalid) <= len(valid))
        notices += [notice._replace(routine=True) for notice in listed] if is_usual else listed
        return Settled(chunks, scheme, repair, len(invalid), notices)

    def tagging(self, settled: Settled) -> Tagging:
        chunks = settled.chunks
        used = np.bincount(chunks.codes) > 0
        digest = crc32(
            repr([label for label, is_used in zip(chunks.labels, used.tolist()) if is_used]).encode()
        )
        for numbers in (self.tags.bounds, chunks.starts, chunks.ends, used.cumsum()[chunks.codes]):
            digest = crc32(numbers.astype("<i4").tobytes(), digest)
        return Tagging(settled.scheme, settled.repair, settled.repaired, f"{digest:08x}")

    def collection(self, settled: Settled) -> Collection:
        """Documents whose words are parted by spaces, and whose sentences by line ends."""
        chunks, words = settled.chunks, self.words
        bounds = self.tags.bounds.tolist()
        at = array("q", accumulate(map(add, map(len, words), repeat(1)), initial=0))
        # SentencePiece writes a space as "▁".
        sentences = [" ".join(words[start:end]).replace("▁", "\xa0") for start, end in pairwise(bounds)]
        labels = [parse_labels(label) for label in chunks.labels]
        lines = [0] * len(chunks.starts) if self.lines is None else self.lines[chunks.starts].tolist()
        found = list(zip(chunks.starts.tolist(), chunks.ends.tolist(), chunks.codes.tolist(), lines))
        entities_before = chunks.starts.searchsorted(self.tags.bounds).tolist()
        marks = self.marks or self._sentence_marks()
        documents = []
        for mark, last in zip(marks, [*(mark.first_sentence for mark in marks[1:]), len(sentences)]):
            first = mark.first_sentence
            origin = at[bounds[first]]
            entities = [
                Entity(at[start] - origin, at[end] - origin - 1, labels[code], line)
                for start, end, code, line in found[entities_before[first] : entities_before[last]]
            ]
            spans = [
                (at[a] - origin, at[b] - origin - 1) for a, b in pairwise(bounds[first : last + 1]) if a < b
            ]
            text = "\n".join(filter(None, sentences[first:last]))
            documents.append(Document(mark.id, text, entities, (), (), spans, mark.metadata, mark.line))
        return Collection(
            self.name,
            documents,
            format=self.format,
            notices=settled.notices,
            tagging=self.tagging(settled),
            of_sentences=not self.marks,
            loose_ids=self.loose_ids,
        )

    def _sentence_marks(self) -> list[DocumentMark]:
        starts = self.tags.bounds[:-1]
        lines = [0] * len(starts)
        if self.lines is not None and len(self.lines):
            lines = self.lines.take(starts, mode="clip").tolist()
        return [DocumentMark(sentence, None, line) for sentence, line in enumerate(lines)]
