"""The longest common subsequence of two lists of words, in time that grows with their length."""

from collections.abc import Iterator, Sequence

Match = tuple[int, int, int]
"""A stretch that two sequences share: its start in the first, its start in the second, its length."""

# The exact method needs a bit for each cell of the table, so larger problems are first cut in two.
_MOST_CELLS = 3000 * 3000
_PROBE_WORDS = 5
_PROBES = 64
_VOTES = 5


def exact_matches(first: Sequence[str], second: Sequence[str], *, replacing: bool = False) -> list[Match]:
    """With `replacing`, one item in the place of another is preferred to one lost and one added."""
    from rapidfuzz.distance import LCSseq, Levenshtein

    blocks = (Levenshtein.editops if replacing else LCSseq.editops)(first, second).as_matching_blocks()
    return [(block.a, block.b, block.size) for block in blocks if block.size]


def common_stretches(first: list[str], second: list[str], *, replacing: bool = False) -> list[Match]:
    """The shared stretches, in order."""
    if len(first) * len(second) <= _MOST_CELLS:
        return exact_matches(first, second, replacing=replacing)
    # One character a word lets the search for a cut use the fast string methods.
    codes = {word: chr(index % 0x110000) for index, word in enumerate(dict.fromkeys(first + second))}
    coded = ["".join(map(codes.__getitem__, words)) for words in (first, second)]
    return list(_by_halves(coded[0], coded[1], 0, 0, replacing))


def _by_halves(first: str, second: str, first_at: int, second_at: int, replacing: bool) -> Iterator[Match]:
    if len(first) * len(second) <= _MOST_CELLS:
        for a, b, size in exact_matches(first, second, replacing=replacing):
            yield first_at + a, second_at + b, size
        return
    if len(first) <= len(second):
        a, b = _cut(first, second)
    else:
        b, a = _cut(second, first)
    yield from _by_halves(first[:a], second[:b], first_at, second_at, replacing)
    yield from _by_halves(first[a:], second[b:], first_at + a, second_at + b, replacing)


def _cut(short: str, long: str) -> tuple[int, int]:
    """A place near the middle of `short` and the same place in `long`.

    Each probe votes with a phrase that both texts hold equally often; the median outvotes moved text.
    """
    votes = []
    for probe in range(_PROBES):
        side = 1 if probe % 2 else -1
        at = len(short) // 2 + side * probe * len(short) // (4 * _PROBES)
        phrase = short[at : at + _PROBE_WORDS]
        times = long.count(phrase)
        if times and times == short.count(phrase):
            skipped = min(short.count(phrase, 0, at), times - 1)
            rest = long.split(phrase, skipped + 1)[-1]
            votes.append((at, len(long) - len(rest) - len(phrase)))
            if len(votes) == _VOTES:
                break
    if not votes:
        return len(short) // 2, len(long) // 2
    return sorted(votes, key=lambda vote: vote[1] - vote[0])[len(votes) // 2]
