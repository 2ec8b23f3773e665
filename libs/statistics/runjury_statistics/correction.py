"""A judge's pass rate, corrected by people's marks on a random sample of what it judged.

This is prediction-powered inference (Angelopoulos, Bates, Fannjiang, Jordan and Zrnic, Science 382, 2023), with the
weight of PPI++ (Angelopoulos, Duchi and Zrnic, arXiv:2311.01453), by which a useless judge does no harm.
"""

from bisect import bisect_left
from dataclasses import astuple, dataclass, replace
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

FEWEST_MARKS = 20
_Z = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


class Estimate(NamedTuple):
    rate: float
    """It can lie a little outside 0 to 1."""
    weight: float
    """How far the judge is relied on, from 0 to 1. The papers call it lambda."""
    variance: float


@dataclass(frozen=True)
class MarkedSample:
    """Counts of a judge's verdicts. Those that were drawn are named for the verdict, and whether the mark agrees."""

    passed: int
    """This and `failed` count all verdicts, drawn or not."""
    failed: int
    true_pass: float
    false_pass: float
    true_fail: float
    false_fail: float
    skipped_pass: float = 0
    """This and `skipped_fail` were drawn, and got no mark."""
    skipped_fail: float = 0

    @property
    def marks(self) -> float:
        return self.true_pass + self.false_pass + self.true_fail + self.false_fail

    @property
    def skipped(self) -> float:
        return self.skipped_pass + self.skipped_fail

    def estimate(self) -> Estimate:
        """The PPI++ estimate of a mean, in which skipped verdicts count as never drawn."""
        judged = self.passed + self.failed
        unmarked = judged - self.marks
        weight = 0.0
        if unmarked >= 1 and self.passed and self.failed:
            spread = self.passed * self.failed / (judged * (judged - 1))
            weight = min(max(self._covariance / (spread * judged / unmarked), 0), 1)
        rate = self._by_people + weight * (self._of_unmarked - self._by_judge)
        return Estimate(rate, weight, self._variance(weight, self))

    def corrected_rate(self) -> float:
        low, high = self.interval()
        return min(max(self.estimate().rate, low), high)

    def interval(self) -> Interval:
        """At 95%, whatever the skipped would have been marked: people skip the hard cases, and not at random."""
        if not self.skipped:
            return self._interval()
        none_skipped = replace(self, skipped_pass=0, skipped_fail=0)
        all_bad = replace(
            none_skipped, false_pass=self.false_pass + self.skipped_pass, true_fail=self.true_fail + self.skipped_fail
        )
        all_good = replace(
            none_skipped, true_pass=self.true_pass + self.skipped_pass, false_fail=self.false_fail + self.skipped_fail
        )
        return all_bad._interval()[0], all_good._interval()[1]

    def interval_of_marks_alone(self) -> Interval:
        return _agresti_coull(self._by_people, self.marks)

    def marks_to_halve(self, most: int) -> int | None:
        """How many more would halve the interval, if they fall as these did. None if `most` draws in all would not."""
        wanted = _width(self.interval()) / 2

        def is_enough(more: int) -> bool:
            return _width(self._scaled(1 + more / self.marks).interval()) <= wanted

        reachable = range(int(most * self.marks / (self.marks + self.skipped) - self.marks) + 1)
        more = bisect_left(reachable, True, key=is_enough)
        return more if more in reachable else None

    def _interval(self) -> Interval:
        """That of a share, at the number of marks that would give this variance without a judge.

        The papers' normal interval holds too seldom with few marks, and has no width when they are all alike.
        """
        rate, weight, _ = self.estimate()
        # One more of each kind, so that a judge is not taken for flawless because a few marks found no flaw.
        wary = MarkedSample(self.passed, self.failed, *(count + 1 for count in astuple(self)[2:6]))
        gain = max(1, self._variance(0, wary) / self._variance(weight, wary))
        corrected = _agresti_coull(min(max(rate, 0), 1), self.marks * gain)
        return min(corrected, self.interval_of_marks_alone(), key=_width)

    def _variance(self, weight: float, shares: Self) -> float:
        """Of the estimate, with as many marks as these, if they fall as in `shares`."""
        of_marks = _spread(shares._by_people) - 2 * weight * shares._covariance + weight**2 * _spread(shares._by_judge)
        of_unmarked = weight**2 * _spread(self._of_unmarked)
        return of_marks / self.marks + of_unmarked / max(1, self.passed + self.failed - self.marks)

    def _scaled(self, factor: float) -> "MarkedSample":
        return MarkedSample(self.passed, self.failed, *(count * factor for count in astuple(self)[2:]))

    @property
    def _by_people(self) -> float:
        return (self.true_pass + self.false_fail) / self.marks

    @property
    def _by_judge(self) -> float:
        return (self.true_pass + self.false_pass) / self.marks

    @property
    def _covariance(self) -> float:
        return self.true_pass / self.marks - self._by_people * self._by_judge

    @property
    def _of_unmarked(self) -> float:
        """The judge's pass rate on those that have no mark."""
        passed = self.passed - self.true_pass - self.false_pass
        return min(max(passed / max(1, self.passed + self.failed - self.marks), 0), 1)


def _agresti_coull(share: float, size: float) -> Interval:
    """The American Statistician 52, 1998. Unlike Wilson's interval, it also holds a share that is close to 0 or 1."""
    centre = (share * size + _Z**2 / 2) / (size + _Z**2)
    reach = _Z * sqrt(_spread(centre) / (size + _Z**2))
    return max(0, centre - reach), min(1, centre + reach)


def _spread(share: float) -> float:
    return share * (1 - share)


def _width(interval: Interval) -> float:
    return interval[1] - interval[0]
