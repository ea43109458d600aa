"""Tagged tokens or word pieces, each given as an entity, as a pipeline without aggregation writes them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from haremeval.formats.conventions import unmarked
from haremeval.model.document import UNPLACED, Entity
from haremeval.model.labels import parse_labels, show
from haremeval.tags.decoder import Decoded, tags_at


def _wording(pieces: Sequence[str]) -> str:
    marks_starts = pieces[0].startswith(("▁", "Ġ"))
    are_glued = (piece.startswith("##") or (marks_starts and not piece.startswith(("▁", "Ġ"))) for piece in pieces)
    return "".join(" " * (not is_glued) + unmarked(piece) for piece, is_glued in zip(pieces, are_glued)).strip()


def joined_pieces(pieces: Sequence[Entity], indices: Mapping[int, int], text: str | None) -> list[Entity]:
    """Pieces tagged O are left out, so a gap in their indices, or else in the text, ends an entity."""

    def are_neighbours(first: Entity, second: Entity) -> bool:
        if id(first) in indices and id(second) in indices:
            return indices[id(second)] - indices[id(first)] == 1
        return not text[first.end : second.start].strip() if text else second.start - first.end <= 1

    if not pieces:
        return []
    positions = np.cumsum([0, *(1 if are_neighbours(*pair) else 2 for pair in pairwise(pieces))]).tolist()
    at = dict(zip(positions, pieces))
    tags = tags_at(
        {position: show(piece.labels) or "O" for position, piece in at.items()}, np.array([0, positions[-1] + 1])
    )
    chunks = Decoded(tags).chunks
    entities = []
    for start, end, code in zip(chunks.starts.tolist(), chunks.ends.tolist(), chunks.codes.tolist()):
        own = [at[position] for position in range(start, end)]
        scores = [piece.confidence for piece in own if piece.confidence is not None]
        words = [piece.mention or "" for piece in own]
        entities.append(
            own[0]._replace(
                end=own[-1].end,
                labels=parse_labels(chunks.labels[code]),
                mention=_wording(words) if all(words) or own[0].start == UNPLACED else None,
                confidence=sum(scores) / len(scores) if scores else None,
            )
        )
    return entities
