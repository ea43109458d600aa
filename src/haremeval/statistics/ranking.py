"""Ranking runs within each scenario and ALT mode, with intervals and significance."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, repeat

import numpy as np

from haremeval.errors import counted
from haremeval.measures.counts import Score
from haremeval.statistics.resampling import Resampler, holm
from haremeval.statistics.results import SIGNIFICANCE, Comparison, Group, Result, Scoreboard, Standing, by_group
from haremeval.statistics.seeds import p_value
from haremeval.statistics.units import Floats

_FEW_DOCUMENTS = 20


def rank(board: Scoreboard, parts: Sequence[Floats], resampler: Resampler, threads: int) -> Scoreboard:
    """`parts` holds each result's `f1_parts`. The work is NumPy's, so `threads` do run side by side."""
    parts_of = dict(zip(map(id, board.results), parts))
    ranked: dict[int, Result] = {}
    comparisons: list[Comparison] = []
    views = board.views().values()
    tables = [np.array([parts_of[id(result)] for result in results]) for results in views]
    with ThreadPoolExecutor(threads) as pool:
        each = (pool.map if threads > 1 else map)(_rank_view, views, tables, repeat(resampler))
        for results, (standing, tests) in zip(views, each):
            ranked.update(zip(map(id, results), standing))
            comparisons += tests
    of_groups = None
    if any(result.group for result in board.results):
        of_groups = [test for each in zip(views, tables) for test in _compare_groups(*each)]
    warnings = list(board.warnings)
    if resampler.documents < _FEW_DOCUMENTS:
        warnings.append(
            f"with only {counted(resampler.documents, 'document')}, intervals are too narrow and tests are weak"
        )
    pairs = len(comparisons) // len(views) if of_groups is None else 0
    if pairs / (resampler.resamples + 1) >= SIGNIFICANCE:
        warnings.append(
            f"after Holm's correction for {pairs} pairs no p can fall below {SIGNIFICANCE}; raise --resamples"
        )
    results = [ranked[id(each)] for each in board.results]
    return Scoreboard(board.gold, results, warnings, board.failures, comparisons, of_groups)


def _compare_groups(results: list[Result], parts: Floats) -> list[Comparison]:
    first, groups = results[0], by_group(results)
    own = parts[:, list(first.scores).index(first.headline)]
    means = {name: Group.of(name, [results[place] for place in places]).mean for name, places in groups.items()}
    pairs = list(combinations(groups, 2))
    p_values = [p_value(own[groups[a]], own[groups[b]]) for a, b in pairs]
    return [
        Comparison(a, b, means[a] - means[b], p, adjusted, first.scenario, first.alt, first.headline)
        for (a, b), p, adjusted in zip(pairs, p_values, holm(p_values))
    ]


def _rank_view(results: list[Result], parts: Floats, resampler: Resampler) -> tuple[list[Result], list[Comparison]]:
    first = results[0]
    intervals = iter(resampler.intervals(parts.reshape(-1, *parts.shape[2:])))
    p_values = resampler.p_values(parts[:, list(first.scores).index(first.headline)]) if len(results) > 1 else {}
    adjusted = dict(zip(p_values, holm(list(p_values.values()))))
    f1 = [result.f1 for result in results]
    comparisons = [
        Comparison(
            results[a].run, results[b].run, f1[a] - f1[b], p, adjusted[a, b], first.scenario, first.alt, first.headline
        )
        for (a, b), p in p_values.items()
    ]
    best = f1.index(max(f1))
    ranked = [
        result._replace(
            scores={
                name: Score(score, score.labels, score.details, next(intervals))
                for name, score in result.scores.items()
            },
            standing=Standing(
                1 + sum(other > f1[index] + 1e-12 for other in f1), adjusted.get((min(index, best), max(index, best)))
            ),
        )
        for index, result in enumerate(results)
    ]
    return ranked, comparisons
