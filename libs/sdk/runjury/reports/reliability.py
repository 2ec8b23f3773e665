"""A run's statistics, as text for any format."""

from collections.abc import Iterator

from runjury.reports.text import count, excerpt, rate
from runjury_contracts.runs.statistics import Statistics

_MOST_FLAKY = 5
_SHOWN_K = (1, 2, 3, 4, 5, 10)


def figures_of(statistics: Statistics) -> Iterator[tuple[str, str]]:
    """Labelled lines, which hold nobody else's text."""
    repeats, interval = statistics.repeats, statistics.interval
    plays = count(statistics.scenarios, "scenario") + (f" played {repeats} times" if repeats > 1 else "")
    bounds = f"95% interval {rate(interval.low)} to {rate(interval.high)}"
    unfinished = f"; {statistics.unfinished:,} unfinished counted as not passed" if statistics.unfinished else ""
    yield "Pass rate", f"{rate(statistics.pass_rate)} of {plays} ({bounds}){unfinished}"
    if repeats > 1:
        for label, by_k in (("pass^k", statistics.pass_hat_k), ("pass@k", statistics.pass_at_k)):
            yield label, ", ".join(f"k={k} {rate(chance)}" for k, chance in by_k.items() if k in (*_SHOWN_K, repeats))


def flaky_of(statistics: Statistics) -> tuple[list[str], int]:
    """A line for each of those that passed least, and the number left out."""
    flaky = sorted(statistics.flaky, key=lambda one: one.passed)
    lines = [f"{one.passed} of {one.played} passed: {excerpt(one.title, 100)}" for one in flaky[:_MOST_FLAKY]]
    return lines, len(flaky) - len(lines)
