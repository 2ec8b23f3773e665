"""From paired counts to an answer to "is the new version worse?"."""

from collections.abc import Sequence
from math import fsum

from runjury_contracts.runs.statistics import Conclusion
from runjury_statistics.paired import Plays, paired_test

SIGNIFICANCE = 0.05
ENOUGH_SCENARIOS = 30
"""Played once, it takes six breaks to be significant. Below this many scenarios, a 20-point drop is fewer."""
LARGE_DROP = 0.1
"""A fall in the pass rate that is too large to call no change, whatever the test says."""


def conclude(pairs: Sequence[tuple[Plays, Plays]]) -> tuple[Conclusion, float | None]:
    """With the p-value. Each pair is one scenario, before and after."""
    if not pairs:
        return "nothing_paired", None
    tails = paired_test(pairs)
    if tails.p_value <= SIGNIFICANCE:
        return "worse" if tails.lower < tails.upper else "better", tails.p_value
    drop = pass_rate([before for before, _ in pairs]) - pass_rate([after for _, after in pairs])
    too_few = len(pairs) < ENOUGH_SCENARIOS or round(drop, 9) >= LARGE_DROP
    return "too_few_cases" if too_few else "no_significant_change", tails.p_value


def pass_rate(scenarios: Sequence[Plays]) -> float:
    return fsum(passed / played for passed, played in scenarios) / len(scenarios)
