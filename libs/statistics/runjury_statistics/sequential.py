"""Bounds on the difference between two pass rates, which hold however often they are worked out.

They are confidence sequences by betting (Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
betting"). A gambler stakes on each unit in turn. If the true difference is `d`, the wealth

    product of (1 + stake * payoff) / exp(stake * weight * d)

is a supermartingale, since the payoffs' means add up to `weight * d` and `1 + x <= exp(x)`. By Ville's inequality it
ever reaches `1 / alpha` with a chance of at most `alpha`. Each `d` for which it is that high is ruled out.

A unit is whatever is independent of the others, such as a user. It weighs 1, which is spread over its outcomes.
Turns are compared only within a block of those that came one after another. The base rate then drops out of the
payoffs, so both it and the candidate's share may drift. A unit that comes back has turns in many blocks. They are one
bet, in which each turn has the stake of its block.
"""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]
Flags = NDArray[np.bool_]

BLOCK_VISITS = 50
"""A turn begins a visit unless its unit had one of the last so many turns. So a busy unit cannot fill a block."""
STAKES = 2.0 ** np.arange(-4, 4)
"""The wealth is the mean of that of a gambler for each. Small stakes find small differences, and large ones early."""
MOST_LOST = 0.9
"""The share of its wealth that a gambler may lose on one unit."""


@dataclass(frozen=True)
class Contrast:
    """The candidate's pass rate less the stable one's."""

    payoffs: Numbers
    """One for each turn that has outcomes."""
    units: Positions
    blocks: Positions
    weights: Numbers
    """For each block: the sum of its payoffs' means, if the difference were 1."""
    least: Numbers
    """For each block: the lowest payoff that could have come, for a weight of 1."""
    most: Numbers

    @classmethod
    def of(cls, units: Positions, is_candidate: Flags, passed: Numbers, failed: Numbers) -> Self:
        """Each array has an entry for each turn, in the order of time. Units are numbered from 0."""
        outcomes = passed + failed
        counted = np.flatnonzero(outcomes)
        units = units[counted]
        is_candidate = is_candidate[counted]
        unit_outcomes = np.bincount(units, outcomes[counted])[units]
        sizes = outcomes[counted] / unit_outcomes
        failures = failed[counted] / unit_outcomes
        blocks = _blocks_of(units)
        block_sizes = np.bincount(blocks, sizes)
        share = np.bincount(blocks, sizes * is_candidate) / block_sizes
        # A guess at the failure rate, from earlier blocks alone. It moves no mean, and lessens the variance.
        block_failures = np.bincount(blocks, failures)
        guess = (np.cumsum(block_failures) - block_failures) / np.maximum(np.cumsum(block_sizes) - block_sizes, 1)
        return cls(
            payoffs=(share[blocks] - is_candidate) * (failures - guess[blocks] * sizes),
            units=units,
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
        gains = np.array([np.log1p(np.bincount(self.units, stake[self.blocks] * payoffs)).sum() for stake in stakes])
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


def _blocks_of(units: Positions) -> Positions:
    """The block of each turn. Later turns do not change it."""
    by_unit = np.argsort(units, kind="stable")
    goes_on = (np.diff(units[by_unit]) == 0) & (np.diff(by_unit) <= BLOCK_VISITS)
    begins_visit = np.ones(len(units), bool)
    begins_visit[by_unit[1:][goes_on]] = False
    return np.asarray((np.cumsum(begins_visit) - 1) // BLOCK_VISITS)
