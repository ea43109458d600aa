"""A gold that has been read, meeting one run after another."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from haremeval.align.checks import count_labels, label_notices, refuse_other_tagset
from haremeval.align.gold import Gold, prepare
from haremeval.align.ladder import align
from haremeval.align.lending import with_text_from
from haremeval.align.placement import Alignment, Coverage
from haremeval.align.units import repeated_documents
from haremeval.errors import InputError, raise_first
from haremeval.formats.dialect import Marked
from haremeval.formats.options import ReadOptions, Role
from haremeval.formats.sides import labels_in
from haremeval.model.document import Collection, Entity, Origin, Tagging
from haremeval.model.labels import Labeller, Renaming, other_names, tagset_for
from haremeval.model.notices import Notice
from haremeval.model.packed import Packed, have_text, ids_of, texts_of
from haremeval.model.tagset import Tagset

if TYPE_CHECKING:
    from haremeval.align.flat import FlatPair
    from haremeval.tags.decoder import Chunks
    from haremeval.tags.strays import GoldTags
    from haremeval.tags.tagged import Settled, Tagged


class TokenCounts(NamedTuple):
    total: int
    agreeing: int


class Pair(NamedTuple):
    """A run set against the gold, and what is known of the two."""

    aligned: "Alignment | FlatPair"
    origins: tuple[Origin, Origin]
    taggings: Mapping[str, Tagging]
    notices: list[Notice]
    coverage: Coverage
    tokens: TokenCounts | None = None
    has_only_ids: bool = False
    """Whether the run has IDs, and no text to bear out how it paired."""

    @property
    def labeller(self) -> Labeller:
        return self.aligned.gold.labeller if isinstance(self.aligned, Alignment) else self.aligned.labeller


def without_pieces(gold: "Tagged") -> "Tagged":
    """A gold may have stray tags on special tokens and on a word's later pieces, and nowhere else."""
    from haremeval.tags.strays import strays_among

    strays = strays_among(gold.layers[0].names, gold.suffix) - {"0"}
    if not strays or gold.text is None:
        return gold
    from haremeval.tags.pieces import in_words

    return in_words(gold, "", strays, on_tokens=False) or gold


def decoded(marked: Marked, options: ReadOptions) -> Collection:
    """As documents. A run, with no gold at hand, may still have stray tags."""
    if not isinstance(marked, Collection):
        from haremeval.tags.documents import collection_of
        from haremeval.tags.strays import GoldTags

        tagged, gold = without_pieces(marked), GoldTags(()) if options.role == "run" else None
        marked = collection_of(tagged, tagged.settle(options.scheme, options.repair, gold))
    return marked.changed(documents=list(marked.documents))


class Pairer:
    """`rows` are the gold's documents, if they were loaded already. `describe` adds metadata to them."""

    def __init__(
        self,
        marked: Marked,
        options: ReadOptions,
        tagset: Tagset | None,
        renaming: Renaming,
        *,
        rows: Collection | None = None,
        describe: Callable[[Collection], Collection] | None = None,
    ) -> None:
        self.marked = marked if isinstance(marked, Collection) else without_pieces(marked)
        self._loaded = rows
        self._options, self._tagset, self._renaming, self._describe = options, tagset, renaming, describe

    @cached_property
    def settled(self) -> "Settled | None":
        if isinstance(self.marked, Collection):
            return None
        if not self.marked.bounds[-1] and self.marked.lines is not None:
            raise InputError("the gold holds no tokens", self.marked.name, 1)
        return self.marked.settle(self._options.scheme, self._options.repair)

    def _rows(self, marked: Marked) -> Collection:
        if not isinstance(marked, Collection):
            from haremeval.tags.documents import collection_of

            assert self.settled, "tags are settled"
            marked = collection_of(marked, self.settled)
        raise_first(repeated_documents(marked))
        return self._describe(marked) if self._describe else marked

    @cached_property
    def rows(self) -> Collection:
        return self._rows(self._loaded or self.marked)

    @cached_property
    def gold(self) -> Gold:
        return self._prepared(self.rows)

    def _prepared(self, rows: Collection) -> Gold:
        key = (self._tagset and self._tagset.name, self._renaming)
        if key not in rows.cache:
            rows.cache[key] = prepare(rows, self._tagset, self._renaming)
        gold: Gold = rows.cache[key]
        return gold

    @cached_property
    def labels(self) -> set[str]:
        """The gold's labels, under every name that a run may give them."""
        own = set(self.settled.as_gold().labels) if self.settled else labels_in(self.marked)
        return other_names(own, self._renaming)

    def _gold_tags(self) -> "GoldTags":
        from haremeval.tags.strays import GoldTags

        if self.settled:
            return self.settled.as_gold()._replace(labels=self.labels)
        return GoldTags(self.labels, self.rows.tagging and self.rows.tagging.scheme)

    def pair(self, run: Marked, options: ReadOptions, *, may_be_flat: Container[str], only_run_documents: bool) -> Pair:
        if isinstance(run, Collection):
            has_only_ids = not have_text(run.documents) and any(ids_of(run.documents))
        else:
            has_only_ids = run.text is None and any(mark.id for mark in run.marks)
        return self._pair(run, options, may_be_flat, only_run_documents)._replace(has_only_ids=has_only_ids)

    def _pair(self, run: Marked, options: ReadOptions, may_be_flat: Container[str], only_run_documents: bool) -> Pair:
        rows, rungs, tokens = None, None, None
        if not isinstance(run, Collection):
            from haremeval.tags.documents import collection_of

            run, rungs = self._laid(run)
            given = run.settle(options.scheme, options.repair, self._gold_tags())
            if rungs is not None and self.settled and not isinstance(self.marked, Collection):
                tokens = TokenCounts(int(run.bounds[-1]), self.settled.tags.agreement(given.tags))
                if "tags" in may_be_flat and (flat := self._flat(self.marked, self.settled, run, given, rungs)):
                    return flat._replace(tokens=tokens)
                if self.marked.text is None and run.text:
                    rows = self._rows(self.marked.changed(text=run.text))
            run = collection_of(run, given)
        elif not isinstance(self.marked, Collection) and self.marked.text is None:
            raise _tags_alone(self.marked.name, run.name)
        raise_first(repeated_documents(run))
        rows = rows or self.rows
        if "spans" in may_be_flat and (flat := self._flat_spans(rows, run, may_nest="nested spans" in may_be_flat)):
            return flat._replace(
                coverage=flat.coverage._replace(rungs=dict(rungs or flat.coverage.rungs)), tokens=tokens
            )
        gold = self._prepared(with_text_from(run, rows, self._options))
        alignment = align(gold, run, options, only_run_documents=only_run_documents)
        if gold.is_listed:
            from haremeval.align.mentions import as_mentions

            alignment = as_mentions(alignment, None)
        entities = [entity for marks in alignment.marks for entity in marks.entities]
        written = count_labels(entities)
        refuse_other_tagset(written, entities, gold.labeller, run.name)
        origin = alignment.run.origin._replace(failures=alignment.failures)
        if 2 * len(origin.failures) > len(run.documents) and len(origin.failures) > len(run.origin.failures):
            raise InputError(
                f"most of its replies cannot be read; of the first, {origin.failures[0].detail}",
                run.name,
                origin.failures[0].line,
            )
        notices = [*gold.notices, *origin.notices, *origin.failures, *alignment.notices]
        notices += label_notices(written, entities, gold.labeller, run.name, "run")
        coverage = alignment.coverage._replace(rungs=dict(rungs)) if rungs else alignment.coverage
        return Pair(
            alignment, (gold.collection.origin, origin), _taggings(gold.collection, run), notices, coverage, tokens
        )

    def _laid(self, run: "Tagged") -> "tuple[Tagged, Counter[str] | None]":
        """In words and, as far as it can be, on the gold's tokens. The rungs are None unless all of it is."""
        from haremeval.align.tokens import has_tokens_of, lay_on
        from haremeval.tags.pieces import in_words, with_later_pieces_continued
        from haremeval.tags.strays import run_strays

        gold = None if isinstance(self.marked, Collection) else self.marked
        strays = run_strays(run.layers[0].names, run.suffix, self._gold_tags()) - {"0"}
        if run.text is None and not gold:
            raise _tags_alone(run.name, self.marked.name)
        words = None
        if gold and gold.text and run.text and has_tokens_of(gold, run):
            run = with_later_pieces_continued(run, strays) if strays else run
        elif run.text and not (gold and gold.text is None):
            text = "\n".join(gold.sentences if gold else texts_of(self.rows.documents))
            words = in_words(run, text, strays, on_tokens=bool(gold))
        return lay_on(gold, words or run, in_pieces=bool(words or strays)) if gold else (words or run, None)

    def _flat(
        self, gold: "Tagged", wanted: "Settled", run: "Tagged", given: "Settled", rungs: Counter[str]
    ) -> Pair | None:
        """None where the shortcut does not hold, and the documents must be built."""
        from haremeval.align import flat

        sides, documents = (wanted.layers[0], given.layers[0]), flat.document_numbers(gold)
        tokens = gold if gold.text else run
        if len(wanted.layers) + len(given.layers) > 2 or documents is None or flat.has_blank_edge(tokens, *sides):
            return None
        entities = flat.entities_of(gold, sides[0]), flat.entities_of(run, sides[1])
        met = [*gold.origin.notices, *wanted.notices], [*run.origin.notices, *given.notices, *run.origin.failures]
        if not (found := self._flat_labels(sides, entities, (gold.origin, run.origin), met)):
            return None
        pair = flat.FlatPair(*sides, found[0], tokens, gold.document_starts(), documents)
        taggings = {"gold": wanted.tagging(), "run": given.tagging()}
        coverage = Coverage(pair.size, pair.size, rungs=dict(rungs))
        return Pair(pair, (gold.origin, run.origin), taggings, found[1], coverage)

    def _flat_spans(self, rows: Collection, run: Collection, *, may_nest: bool) -> Pair | None:
        if rows is self._loaded and isinstance(self.marked, Collection):
            # What `load` returns is unpacked, and what it read is not.
            rows = self.marked
        if not isinstance(rows.documents, Packed) or not isinstance(run.documents, Packed) or rows.tagset:
            return None
        import numpy as np

        from haremeval.align.flat import FlatPair
        from haremeval.align.flat_spans import flat_spans

        spans = flat_spans(rows, run)
        if not spans or (spans.is_nested and not may_nest):
            return None
        entities = [_lazily(side.spans.entities) for side in (rows.documents, run.documents)]
        origins, sides = (rows.origin, spans.sides[1].origin), (spans.gold, spans.run)
        if not (found := self._flat_labels(sides, entities, origins, [each.notices for each in origins])):
            return None
        size = len(spans.ids)
        pair = FlatPair(*sides, found[0], None, spans.starts[:-1], np.arange(size), spans)
        return Pair(pair, origins, _taggings(rows, run), found[1], Coverage(size, size, rungs=spans.rungs))

    def _flat_labels(
        self,
        sides: "Sequence[Chunks]",
        entities: Sequence[Iterable[Entity]],
        origins: Sequence[Origin],
        met: Sequence[Sequence[Notice]],
    ) -> tuple[Labeller, list[Notice]] | None:
        """With all that there is to say of the two sides, beside what was `met` in reading each."""
        from haremeval.align import flat

        counts = list(map(flat.count_labels, sides))
        labeller = Labeller(self._tagset or tagset_for(counts[0], None, self._renaming), self._renaming)
        if any(len(labeller.resolved[labels]) != 1 for written in counts for labels in written):
            return None
        refuse_other_tagset(counts[1], entities[1], labeller, origins[1].name)
        roles: tuple[Role, Role] = "gold", "run"
        return labeller, [
            notice
            for role, written, own, origin, earlier in zip(roles, counts, entities, origins, met)
            for notice in (*earlier, *label_notices(written, own, labeller, origin.name, role))
        ]


def _lazily(entities: Callable[[], Iterable[Entity]]) -> Iterator[Entity]:
    yield from entities()


def _taggings(gold: Collection, run: Collection) -> dict[str, Tagging]:
    return {role: side.tagging for role, side in (("gold", gold), ("run", run)) if side.tagging}


def _tags_alone(name: str, other: str) -> InputError:
    problem = f"tags alone cannot be placed in the text of {other}"
    return InputError(f"{problem}; give each tag its token, as in CoNLL or {{'tokens': […], 'tags': […]}}", name)
