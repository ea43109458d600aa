"""How often the test between groups of seeds calls two systems different, by simulation.

python benchmarks/seeds.py [TRIALS]
"""

import sys

import numpy as np

from haremeval.statistics.resampling import Resampler
from haremeval.statistics.seeds import p_value

# Documents, entities in each, and the standard deviations of F1: between seeds, and of a system's luck in a document.
WORLDS = {
    "128 documents, steady seeds": (128, 28, 0.0, 0.02),
    "128 documents, seeds ± 0.5": (128, 28, 0.005, 0.02),
    "128 documents, seeds ± 2": (128, 28, 0.02, 0.02),
    "3,500 sentences, seeds ± 0.2": (3500, 1.6, 0.002, 0.05),
}


def systems(random, world, seeds, gap):
    """Most entities are easy or hard for every run, as in real ones; a seed decides the rest."""
    documents, density, seed_spread, luck = world
    sizes = random.poisson(density * random.gamma(4, 0.25, documents))
    doubtful = random.binomial(sizes, 0.15)
    easy = random.binomial(sizes - doubtful, random.beta(18, 2, documents))

    def system(lead):
        shift = lead + random.normal(0, luck / 2, documents) + random.normal(0, seed_spread, (seeds, 1))
        correct = easy + random.binomial(doubtful, (0.5 + shift / 0.15).clip(0, 1))
        return np.stack([2.0 * correct, np.tile(2.0 * sizes, (seeds, 1))], axis=1)

    return system(gap / 2), system(-gap / 2)


def main(trials=4000):
    print("| test set | seeds | equal, called different | one point apart, found | documents alone, equal |")
    print("| :-- | --: | --: | --: | --: |")
    for name, world in WORLDS.items():
        resampler = Resampler(world[0], 500, 0)
        for seeds in (3, 5, 10):
            random = np.random.default_rng(seeds)
            equal, apart = (
                np.mean([p_value(*systems(random, world, seeds, gap)) < 0.05 for _ in range(times)])
                for gap, times in ((0, trials), (0.01, trials // 4))
            )
            pairs = (np.array([runs[0] for runs in systems(random, world, 1, 0)]) for _ in range(trials // 8))
            alone = np.mean([resampler.p_values(pair)[0, 1] < 0.05 for pair in pairs])
            print(f"| {name} | {seeds} | {equal:.1%} | {apart:.0%} | {alone:.0%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
