"""A 95% interval for a pass rate, with the scenario as the unit."""

from collections.abc import Sequence
from math import exp, fsum, lgamma, log, log1p

from runjury_contracts.runs.statistics import Interval

_TAIL = 0.025


def interval_of(shares: Sequence[float]) -> Interval:
    """For the mean of `shares`, which holds for each scenario the share of its plays that passed.

    Clopper and Pearson's interval (Biometrika 26, 1934) at the effective sample size, as Korn and Graubard give it
    for clustered samples (Survey Methodology 24, 1998). Where every share is 0 or 1, that size is their number.
    """
    size = len(shares) / _spread(shares)
    passed = size * (fsum(shares) / len(shares))
    return Interval(low=_lower_limit(passed, size), high=1 - _lower_limit(size - passed, size))


def _spread(shares: Sequence[float]) -> float:
    """Their variance, over the greatest that shares with their mean can have.

    A few scenarios that happen to agree prove little, so one that never passes and one that always does are added.
    """
    padded = [*shares, 0, 1]
    mean = fsum(padded) / len(padded)
    return fsum((share - mean) ** 2 for share in padded) / len(padded) / (mean * (1 - mean))


def _lower_limit(passed: float, size: float) -> float:
    if passed <= 0:
        return 0
    low, high = 0.0, passed / size
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _beta_below(middle, passed, size - passed + 1) < _TAIL else (low, middle)
    return low


def _beta_below(x: float, a: float, b: float) -> float:
    """The regularized incomplete beta function, by its hypergeometric series (DLMF 8.17.8).

    No term is negative, and they fall from the first on while `x` is at most a / (a + b - 1).
    """
    total, term, n = 0.0, 1.0, 0
    while term > total * 1e-15:
        total += term
        term *= x * (a + b + n) / (a + 1 + n)
        n += 1
    return total * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b))
