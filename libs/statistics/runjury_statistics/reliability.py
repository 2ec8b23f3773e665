"""How reliably a run's scenarios pass: the pass rate with its 95% interval, pass^k and pass@k."""

from collections import Counter
from collections.abc import Sequence
from math import comb, exp, fsum, lgamma, log, log1p
from typing import NamedTuple

from runjury_contracts.runs.runs import ScenarioReport
from runjury_contracts.runs.statistics import FlakyScenario, Interval, Statistics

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
    low = 0.0
    high = passed / size
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _beta_below(middle, passed, size - passed + 1) < _TAIL else (low, middle)
    return low


def _beta_below(x: float, a: float, b: float) -> float:
    """The regularized incomplete beta function, by its hypergeometric series (DLMF 8.17.8).

    No term is negative, and they fall from the first on while `x` is at most a / (a + b - 1).
    """
    total = 0.0
    term = 1.0
    n = 0
    while term > total * 1e-15:
        total += term
        term *= x * (a + b + n) / (a + 1 + n)
        n += 1
    return total * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b))


class PlayResult(NamedTuple):
    """As much of a report's scenario as counts here."""

    id: str
    title: str
    passed: bool | None
    outage: bool = False


def summarize(scenarios: Sequence[ScenarioReport | PlayResult]) -> Statistics | None:
    """`scenarios` has each repeat of each scenario, played or not. None until one of them is finished."""
    unfinished = sum(play.passed is None for play in scenarios)
    if unfinished == len(scenarios):
        return None
    times = Counter(play.id for play in scenarios)
    hits = Counter(play.id for play in scenarios if play.passed)
    # Reversed, so that a scenario has the title of its first play.
    titles = {play.id: play.title for play in reversed(scenarios)}
    mixed = {play.id for play in scenarios if play.passed is False and not play.outage and play.id in hits}
    counts = [(hits.get(scenario, 0), played) for scenario, played in times.items()]
    passes = Counter(counts)
    misses = Counter((played - passed, played) for passed, played in counts)
    repeats = min(played for _, played in counts)
    return Statistics(
        scenarios=len(counts),
        repeats=repeats,
        unfinished=unfinished,
        pass_rate=_all_of(1, passes),
        interval=interval_of([passed / played for passed, played in counts]),
        # Yao et al., "τ-bench" (2024), for pass^k; Chen et al., "Evaluating Large Language Models Trained on Code"
        # (2021), for pass@k.
        pass_hat_k={k: _all_of(k, passes) for k in range(1, repeats + 1)},
        pass_at_k={k: 1 - _all_of(k, misses) for k in range(1, repeats + 1)},
        flaky=[
            FlakyScenario(id=scenario, title=titles[scenario], passed=hits[scenario], played=played)
            for scenario, played in times.items()
            if scenario in mixed
        ],
    )


def _all_of(k: int, counts: Counter[tuple[int, int]]) -> float:
    """The chance that k plays of a scenario, drawn without replacement, are all hits. `counts` is by (hits, plays)."""
    chances = (comb(hits, k) / comb(plays, k) * scenarios for (hits, plays), scenarios in counts.items())
    return fsum(chances) / counts.total()
