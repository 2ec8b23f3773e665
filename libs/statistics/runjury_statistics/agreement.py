"""How well a judge's verdicts agree with people's."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

_Z = NormalDist().inv_cdf(0.975)
_SAME_SCORE = 1e-6
"""Scores that are closer than this differ by arithmetic, and no threshold should part them."""


class LabelledVerdict(NamedTuple):
    should_pass: bool
    passed: bool
    score: float | None = None


@dataclass(frozen=True)
class ConfusionMatrix:
    """A judge's verdicts against people's. With one class of label alone, which says nothing, figures are None."""

    true_pass: int
    false_pass: int
    true_fail: int
    false_fail: int

    @classmethod
    def of(cls, counts: Mapping[LabelledVerdict, int]) -> Self:
        cells: Counter[tuple[bool, bool]] = Counter()
        for judged, count in counts.items():
            cells[judged.should_pass, judged.passed] += count
        return cls(cells[True, True], cells[False, True], cells[False, False], cells[True, False])

    @property
    def good(self) -> int:
        """How many should pass."""
        return self.true_pass + self.false_fail

    @property
    def bad(self) -> int:
        return self.true_fail + self.false_pass

    @property
    def balanced_accuracy(self) -> float | None:
        if not (self.good and self.bad):
            return None
        # One division, so that equal accuracies are equal floats.
        return (self.true_pass * self.bad + self.true_fail * self.good) / (2 * self.good * self.bad)

    @property
    def interval(self) -> tuple[float, float] | None:
        """At 95%, for the balanced accuracy, which is the mean of two independent shares.

        Their Wilson intervals are combined as in Newcombe's method 10 (Statistics in Medicine 17, 1998). Unlike the
        normal approximation, it keeps a width when the judge got every example right.
        """
        if (accuracy := self.balanced_accuracy) is None:
            return None
        below, above = zip(_margins(self.true_pass, self.good), _margins(self.true_fail, self.bad), strict=True)
        return max(0, accuracy - hypot(*below) / 2), min(1, accuracy + hypot(*above) / 2)

    @property
    def kappa(self) -> float | None:
        """Cohen's (Educational and Psychological Measurement 20, 1960)."""
        if not (self.good and self.bad):
            return None
        passed = self.true_pass + self.false_pass
        failed = self.true_fail + self.false_fail
        surplus = self.true_pass * self.true_fail - self.false_pass * self.false_fail
        return 2 * surplus / (passed * self.bad + failed * self.good)


def best_threshold(counts: Mapping[LabelledVerdict, int]) -> tuple[float, float] | None:
    """The lowest passing score with the highest balanced accuracy, and that accuracy. None if none beats chance.

    It lies well between two scores, and among equals in the widest gap. A verdict without a score stays as it is.
    """
    scored = sorted(
        (judged.score, judged.should_pass, count) for judged, count in counts.items() if judged.score is not None
    )
    unscored = ConfusionMatrix.of({judged: count for judged, count in counts.items() if judged.score is None})
    whole = ConfusionMatrix.of(counts)
    true_pass = whole.good - unscored.false_fail
    true_fail = unscored.true_fail
    cuts = []
    for (score, should_pass, count), (following, _, _) in pairwise(scored):
        if should_pass:
            true_pass -= count
        else:
            true_fail += count
        matrix = ConfusionMatrix(true_pass, whole.bad - true_fail, true_fail, whole.good - true_pass)
        accuracy = matrix.balanced_accuracy
        if following - score > _SAME_SCORE and accuracy is not None and accuracy > 0.5:
            cuts.append((accuracy, following - score, score))
    if not cuts:
        return None
    accuracy, gap, score = max(cuts)
    middle = score + gap / 2
    roundest = next(rounded for digits in range(1, 9) if abs((rounded := round(middle, digits)) - middle) < gap / 3)
    return roundest, accuracy


def _margins(right: int, total: int) -> tuple[float, float]:
    """How far Wilson's interval reaches below and above the share."""
    share = right / total
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(right * (1 - share) + _Z**2 / 4) / (total + _Z**2)
    return share - (centre - reach), centre + reach - share
