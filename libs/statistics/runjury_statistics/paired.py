"""The exact test of whether the same scenarios pass as often in one run as in another.

Birch, "The detection of partial association, I" (JRSS B 26, 1964), with a stratum for each scenario. If nothing
changed, chance alone decides which of a scenario's passes fall in the second run, so their number is hypergeometric,
and the total over scenarios has the convolution of those. With one play on each side this is McNemar's exact test
(Psychometrika 12, 1947), and with one scenario it is Fisher's.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import comb, fsum
from typing import NamedTuple

from runjury_contracts.runs.statistics import Conclusion

# Chances are whole multiples of 2**-96. What is rarer drops out, which keeps a sum over 10,000 scenarios short.
_BITS = 96
_SLOT = 2 * _BITS // 8 + 1


class PassCount(NamedTuple):
    passed: int
    played: int


class Tails(NamedTuple):
    """If nothing changed, the chance of at most, and of at least, as many passes as the second run has."""

    lower: float
    upper: float

    @property
    def p_value(self) -> float:
        return min(1.0, 2 * min(self))


@dataclass(frozen=True)
class _Distribution:
    least: int
    chances: list[int]
    """Of `least`, `least` + 1, and so on."""


def paired_test(pairs: Iterable[tuple[PassCount, PassCount]]) -> Tails:
    """Each pair is one scenario, before and after. The two sides need not have been played equally often."""
    strata: Counter[tuple[int, int, int]] = Counter()
    seen = 0
    for before, after in pairs:
        strata[before.passed + after.passed, before.played, after.played] += 1
        seen += after.passed
    parts = [_times(_hypergeometric(*stratum), scenarios) for stratum, scenarios in strata.items()]
    # Halving multiplies like with like, and so few of the products are long.
    while len(parts) > 1:
        parts = [reduce(_sum, parts[at : at + 2]) for at in range(0, len(parts), 2)]
    chances = parts[0].chances
    at = seen - parts[0].least
    whole = sum(chances)
    return Tails(sum(chances[: max(at + 1, 0)]) / whole, sum(chances[max(at, 0) :]) / whole)


def _hypergeometric(passes: int, before: int, after: int) -> _Distribution:
    possible = range(max(0, passes - before), min(passes, after) + 1)
    ways = (comb(after, later) * comb(before, passes - later) for later in possible)
    return _Distribution(possible.start, [(some << _BITS) // comb(before + after, passes) for some in ways])


def _times(one: _Distribution, copies: int) -> _Distribution:
    if copies == 1:
        return one
    half = _times(one, copies // 2)
    return _sum(_sum(half, half), one) if copies % 2 else _sum(half, half)


def _sum(one: _Distribution, other: _Distribution) -> _Distribution:
    """Of two independent counts. One product of long integers does the whole convolution (Kronecker substitution)."""
    length = _SLOT * (len(one.chances) + len(other.chances) - 1)
    product = (_packed(one) * _packed(other)).to_bytes(length, "little")
    chances = [int.from_bytes(product[at : at + _SLOT], "little") >> _BITS for at in range(0, length, _SLOT)]
    kept = [at for at, chance in enumerate(chances) if chance]
    return _Distribution(one.least + other.least + kept[0], chances[kept[0] : kept[-1] + 1])


def _packed(distribution: _Distribution) -> int:
    return int.from_bytes(b"".join(chance.to_bytes(_SLOT, "little") for chance in distribution.chances), "little")


SIGNIFICANCE = 0.05
ENOUGH_SCENARIOS = 30
"""Played once, it takes six breaks to be significant. Below this many scenarios, a 20-point drop is fewer."""
LARGE_DROP = 0.1
"""A fall in the pass rate that is too large to call no change, whatever the test says."""


def conclude(pairs: Sequence[tuple[PassCount, PassCount]]) -> tuple[Conclusion, float | None]:
    """With the p-value. Each pair is one scenario, before and after."""
    if not pairs:
        return "nothing_paired", None
    tails = paired_test(pairs)
    if tails.p_value <= SIGNIFICANCE:
        return "worse" if tails.lower < tails.upper else "better", tails.p_value
    drop = pass_rate([before for before, _ in pairs]) - pass_rate([after for _, after in pairs])
    too_few = len(pairs) < ENOUGH_SCENARIOS or round(drop, 9) >= LARGE_DROP
    return "too_few_cases" if too_few else "no_significant_change", tails.p_value


def pass_rate(scenarios: Sequence[PassCount]) -> float:
    return fsum(passed / played for passed, played in scenarios) / len(scenarios)
