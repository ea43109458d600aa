"""Testing two systems, each trained with several seeds, with both seeds and documents taken as chance.

This is the quasi-F ratio of Clark (1973), with seeds as subjects and documents as items. F1 is a ratio of
sums, so each document's part in it is taken to first order. `benchmarks/seeds.py` measures its error rates.
"""

from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from haremeval.statistics.units import Floats

_NONE = 1e-24


class _Spread(NamedTuple):
    """Of a system's mean F1: the variances that its seeds show, and each document's pull on it."""

    mean: float
    of_seeds: float
    of_seeds_by_documents: float
    freedom: int
    pulls: Floats


def _spread(parts: Floats) -> _Spread:
    seeds, _, documents = parts.shape
    sizes = np.maximum(parts[:, 1].sum(axis=1, keepdims=True), 1e-6)
    f1 = parts[:, 0].sum(axis=1, keepdims=True) / sizes
    pulls = (parts[:, 0] - f1 * parts[:, 1]) / sizes * (documents / max(documents - 1, 1)) ** 0.5
    if seeds == 1:
        return _Spread(float(f1.mean()), 0, 0, 1, pulls[0])
    variances = (float(each.var(axis=0, ddof=1).sum()) / seeds for each in (f1, pulls))
    return _Spread(float(f1.mean()), next(variances), next(variances), seeds - 1, pulls.mean(axis=0))


def _pooled(*terms: tuple[float, float]) -> tuple[float, float]:
    """A sum of variances, each with its degrees of freedom, and Satterthwaite's for the sum."""
    total = sum(variance for variance, _ in terms)
    return total, total**2 / sum(variance**2 / freedom for variance, freedom in terms) if total > _NONE else 1


def _beta_share(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its hypergeometric series."""
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_share(1 - x, b, a)
    if x <= 0:
        return 0.0
    steps = np.arange(500 + 30 * int((a + b) ** 0.5) + 40 * int(min(1 / (1 - x), 10_000)))
    series = 1 + float(np.cumprod((a + b + steps) / (a + 1 + steps) * x).sum())
    return exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b)) * series


def f_tail(ratio: float, above: float, below: float) -> float:
    """How often an F ratio with these degrees of freedom is as large."""
    return _beta_share(below / (below + above * ratio), below / 2, above / 2)


def p_value(first: Floats, second: Floats) -> float:
    """Each system is `f1_parts` of shape (seeds, 2, documents). One with a single run is taken as deterministic."""
    systems = a, b = _spread(first), _spread(second)
    documents = max(len(a.pulls) - 1, 1)
    seen, seen_freedom = _pooled(
        ((a.mean - b.mean) ** 2, 1), *((each.of_seeds_by_documents, each.freedom * documents) for each in systems)
    )
    expected, expected_freedom = _pooled(
        (float(((a.pulls - b.pulls) ** 2).sum()), documents), *((each.of_seeds, each.freedom) for each in systems)
    )
    if (a.mean - b.mean) ** 2 < _NONE or len(a.pulls) < 2:
        return 1.0
    return f_tail(seen / max(expected, _NONE), seen_freedom, expected_freedom)
