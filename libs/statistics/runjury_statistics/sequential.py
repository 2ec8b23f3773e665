"""Bounds on the difference between two pass rates, which hold however often they are worked out.

They are confidence sequences by betting (Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
betting"). A gambler stakes on each unit in turn. If the true difference is `d`, the wealth

    product of (1 + stake * payoff) / exp(stake * weight * d)

is a supermartingale, since the payoffs' means add up to `weight * d` and `1 + x <= exp(x)`. By Ville's inequality it
ever reaches `1 / alpha` with a chance of at most `alpha`. Each `d` for which it is that high is ruled out.

A unit is whatever is independent of the others, such as a user. It weighs 1, which is spread over its outcomes.
Units are compared only within a block of those that began one after another. The base rate then drops out of the
payoffs, so both it and the candidate's share may drift.
"""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]
Flags = NDArray[np.bool_]

BLOCK_UNITS = 50
STAKES = 2.0 ** np.arange(-4, 4)
"""The wealth is the mean of that of a gambler for each. Small stakes find small differences, and large ones early."""
MOST_LOST = 0.9
"""The share of its wealth that a gambler may lose on one unit."""


@dataclass(frozen=True)
class Contrast:
    """The candidate's pass rate less the stable one's."""

    payoffs: Numbers
    """One for each unit that has outcomes."""
    blocks: Positions
    """The block of each such unit."""
    weights: Numbers
    """For each block: the sum of its payoffs' means, if the difference were 1."""
    least: Numbers
    """For each block: the lowest payoff that could have come."""
    most: Numbers

    @classmethod
    def of(cls, units: Positions, is_candidate: Flags, passed: Numbers, failed: Numbers) -> Self:
        """Each array has an entry for each turn. Units are numbered from 0, in the order in which they began."""
        sizes = np.bincount(units, passed + failed)
        counted = sizes > 0

        def by_unit(counts: Numbers) -> Numbers:
            return np.bincount(units, counts)[counted] / sizes[counted]

        in_candidate = by_unit((passed + failed) * is_candidate)
        failures = by_unit(failed)
        candidate_failures = by_unit(failed * is_candidate)
        blocks = np.arange(len(failures)) // BLOCK_UNITS
        block_sizes = np.bincount(blocks)
        share = np.bincount(blocks, in_candidate) / block_sizes
        # A guess at the failure rate, from earlier blocks alone. It moves no mean, and lessens the variance.
        block_failures = np.bincount(blocks, failures)
        guess = (np.cumsum(block_failures) - block_failures) / np.maximum(np.cumsum(block_sizes) - block_sizes, 1)
        excess = failures - guess[blocks]
        candidate_excess = candidate_failures - guess[blocks] * in_candidate
        return cls(
            payoffs=share[blocks] * excess - candidate_excess,
            blocks=blocks,
            weights=block_sizes * share * (1 - share),
            least=-np.maximum((1 - share) * (1 - guess), share * guess),
            most=np.maximum((1 - share) * guess, share * (1 - guess)),
        )

    @property
    def estimate(self) -> float | None:
        """Mantel and Haenszel's, over the blocks. None if no block has both sides."""
        weight = self.weights.sum()
        return float(self.payoffs.sum() / weight) if weight > 0 else None

    def lower_bound(self, alpha: float) -> float:
        """The chance that this is ever above the true difference is at most `alpha`."""
        return self._least_mean(self.payoffs, -self.least, alpha)

    def upper_bound(self, alpha: float) -> float:
        return -self._least_mean(-self.payoffs, self.most, alpha)

    def _least_mean(self, payoffs: Numbers, worst_losses: Numbers, alpha: float) -> float:
        stakes = np.minimum(STAKES[:, None], MOST_LOST / np.maximum(worst_losses, 1e-9))
        gains = np.log1p(stakes[:, self.blocks] * payoffs).sum(axis=1)
        slopes = stakes @ self.weights
        if not slopes.all():
            return -1
        target = log(len(STAKES) / alpha)
        # The log of the wealth is convex and falls, so Newton's steps rise to the bound and never pass it.
        bound = float(((gains - target) / slopes).max())
        for _ in range(4):
            wealths = np.exp(gains - bound * slopes - target)
            total = wealths.sum()
            bound += float(log(total) * total / (wealths @ slopes))
        return max(bound, -1)
