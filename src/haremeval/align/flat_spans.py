"""The shortcut for spans: where both sides have the same text but for its spacing, nothing need be aligned."""

from collections.abc import Sequence
from functools import cached_property
from io import BytesIO
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from haremeval.align.gold import NO_ALTS, Gold, document_digests
from haremeval.align.ids import Ids, match_ids
from haremeval.align.placement import BY_ID, BY_POSITION, SAME_TEXT, Alignment, Marks
from haremeval.align.units import in_documents
from haremeval.formats.offsets import settled_at_once
from haremeval.model.document import Collection
from haremeval.model.labels import Labeller, parse_labels, show
from haremeval.model.packed import Packed
from haremeval.tags.decoder import Chunks
from haremeval.text.joined import Ints, Joined, running_total


class FlatSpans:
    """Offsets are in the ink of all the gold's texts end to end.

    Attributes:
        starts: each document's, and the end of the last.
        ids: each document's.
    """

    def __init__(
        self,
        sides: tuple[Collection, Collection],
        gold: Chunks,
        run: Chunks,
        run_order: Ints,
        starts: Ints,
        ids: list[str | None],
        rungs: dict[str, int],
    ) -> None:
        self.sides, self.gold, self.run, self._run_order = sides, gold, run, run_order
        self.starts, self.ids, self.rungs = starts, ids, rungs

    @property
    def is_nested(self) -> bool:
        return any((side.ends[:-1] > side.starts[1:]).any() for side in (self.gold, self.run))

    @cached_property
    def digests(self) -> list[int]:
        """Of each of the gold's documents."""
        gold = self.gold
        bounds = gold.starts.searchsorted(self.starts)
        counts = np.diff(bounds)
        origins = self.starts[:-1].repeat(counts)
        starts, ends = (BytesIO((each - origins).astype("<u8").tobytes()) for each in (gold.starts, gold.ends))
        # No line end follows a document's last label.
        names = [f"{label}{end}".encode(errors="replace") for end in ("\n", "") for label in gold.labels]
        codes = gold.codes.copy()
        codes[bounds[1:][counts > 0] - 1] += len(gold.labels)
        labels = BytesIO(b"".join(map(names.__getitem__, codes.tolist())))
        sizes = np.diff(running_total(np.array(list(map(len, names))).take(codes)).take(bounds)).tolist()
        widths = (8 * counts).tolist()
        return document_digests(
            repeat(NO_ALTS), map(starts.read, widths), map(ends.read, widths), map(labels.read, sizes)
        )

    def alignment(self, wanted: Sequence[int], labeller: Labeller) -> Alignment:
        """Some documents as the ladder would have aligned them, for a step that needs their words."""
        whole, run = self.sides
        documents = (
            in_documents(whole).documents if wanted and len(self.ids) < len(whole.documents) else whole.documents
        )
        gold = Gold(whole.changed(documents=[documents[index] for index in wanted]), labeller, [], is_part=True)
        gold.numbers = wanted
        alignment = Alignment(gold, run.changed(documents=[]))
        owners = self.starts.searchsorted(self.run.starts, "right") - 1
        kept = np.isin(owners, wanted).nonzero()[0]
        kept = kept[np.lexsort((self._run_order[kept], owners[kept]))]
        origins, bounds = self.starts[owners[kept]], [*owners[kept].searchsorted(wanted).tolist(), len(kept)]
        spans = list(zip((self.run.starts[kept] - origins).tolist(), (self.run.ends[kept] - origins).tolist()))
        every = [entity for document in run.documents for entity in document.entities] if wanted else []
        entities = list(map(every.__getitem__, self._run_order[kept].tolist()))
        alignment.marks = [Marks(spans[low:high], entities[low:high]) for low, high in pairwise(bounds)]
        return alignment


def _chunks(packed: Packed, text: Joined, origins: Ints) -> tuple[Chunks, Ints] | None:
    """In order, with each one's place in its file. None unless all have one label, some ink and their own span."""
    spans = packed.spans
    names = list(map(show, spans.labels))
    if spans.quoted or any(len(each) != 1 or parse_labels(name) != each for each, name in zip(spans.labels, names)):
        return None
    labels = sorted(set(names))
    numbers = {label: number for number, label in enumerate(labels)}
    codes = np.array([numbers[name] for name in names], np.intp).take(spans.codes)
    base = spans.for_each(origins)
    chunks = Chunks(text.ink_at(spans.starts + base), text.ink_at(spans.ends + base), codes, labels)
    chunks = chunks.only(order := chunks.places().argsort(kind="stable"))
    is_flat = len(codes) and (chunks.starts < chunks.ends).all() and np.diff(chunks.places()).all()
    return (chunks, order) if is_flat else None


def _first_rows(gold: Collection, ids: Sequence[str | None]) -> Sequence[int] | None:
    """Of each document. None unless the rows of each stand together."""
    distinct = set(ids)
    if len(distinct) == len(ids) or distinct == {None}:
        return range(len(ids))
    firsts = [row for row, name in enumerate(ids) if not row or name != ids[row - 1]]
    return firsts if gold.origin.in_rows and None not in distinct and len(firsts) == len(distinct) else None


def _places(ids: Ids) -> Sequence[int] | None:
    """For each of the run's rows, the gold's with its ID. None unless they pair one to one."""
    if None in ids.run or ids.field or len(ids.gold) != len(ids.run):
        return None
    if ids.gold == ids.run:
        return range(len(ids.run))
    rows = dict(zip(ids.gold, range(len(ids.gold))))
    return list(map(rows.__getitem__, ids.run)) if len(rows) == len(ids.gold) and rows.keys() == set(ids.run) else None


def _lent(gold: Packed, run: Collection, given: Packed, places: Sequence[int]) -> Collection | None:
    texts = list(map((gold.texts or []).__getitem__, places))
    lent = given.changed(texts=texts, **({"joined": gold.joined} if isinstance(places, range) else {}))
    return settled_at_once(run.changed(documents=lent)) if gold.lends else None


def _origins(gold: Packed, run: Packed, places: Sequence[int] | None) -> tuple[Joined, Ints] | None:
    """The run's text in the gold's order, and where each of its rows starts there. None if it is another text."""
    texts, rows = run.texts or [], slice(-1) if places is None else np.asarray(places)
    if isinstance(places, list):
        texts = list(map(texts.__getitem__, np.argsort(places).tolist()))
    if texts == gold.texts:
        return gold.joined, gold.joined.origins[rows]
    ours, theirs = gold.joined, run.joined if texts is run.texts else Joined(texts)
    if not theirs.is_composed or not theirs.has_ink_of(ours):
        return None
    is_cut_alike = places is None or np.array_equal(ours.ink_at(ours.origins), theirs.ink_at(theirs.origins))
    return (theirs, theirs.origins[rows]) if is_cut_alike else None


class _Rows(NamedTuple):
    """`firsts` are the gold's rows that open a document, and `places` the gold's row for each of the run's.

    There are no places where the two texts are compared end to end.
    """

    firsts: Sequence[int]
    places: Sequence[int] | None
    rungs: dict[str, int]


def _paired_rows(gold: Collection, run: Collection, wanted: Packed, given: Packed) -> _Rows | None:
    firsts, has_text = _first_rows(gold, wanted.ids), bool(given.texts)
    if not firsts:
        return None
    is_grouped = len(firsts) < len(wanted)
    if ids := match_ids(wanted, given, has_text=has_text):
        places = _places(ids) if not is_grouped or (has_text and given.ids == wanted.ids) else None
        return _Rows(firsts, places, {BY_ID: len(firsts)}) if places else None
    if is_grouped or len(_first_rows(run, given.ids) or ()) < len(given):
        return None
    if has_text:
        return _Rows(firsts, None, {SAME_TEXT: len(given)})
    is_in_order = len(given) == len(wanted) and not any(given.ids)
    return _Rows(firsts, range(len(given)), {BY_POSITION: len(given)}) if is_in_order else None


def flat_spans(gold: Collection, run: Collection) -> FlatSpans | None:
    """None where the pairing ladder has anything to decide."""
    wanted, given = gold.documents, run.documents
    if not isinstance(wanted, Packed) or not isinstance(given, Packed) or not wanted.texts:
        return None
    is_whole = not (run.origin.failures or gold.origin.lists_only_entities or run.origin.lists_only_entities)
    rows = _paired_rows(gold, run, wanted, given) if is_whole else None
    if not rows:
        return None
    firsts, places, rungs = rows
    if places and not given.texts:
        if not (lent := _lent(wanted, run, given, places)):
            return None
        assert isinstance(lent.documents, Packed), "it was settled as columns"
        run, given = lent, lent.documents
    text = wanted.joined
    placed = _origins(wanted, given, places) if text.is_composed else None
    ours, theirs = placed and _chunks(wanted, text, text.origins[:-1]), placed and _chunks(given, *placed)
    if not ours or not theirs:
        return None
    starts = text.ink_at(text.origins.take([*firsts, -1]))
    if (starts.searchsorted(theirs[0].starts, "right") != starts.searchsorted(theirs[0].ends)).any():
        return None
    return FlatSpans((gold, run), ours[0], *theirs, starts, list(map(wanted.ids.__getitem__, firsts)), rungs)
