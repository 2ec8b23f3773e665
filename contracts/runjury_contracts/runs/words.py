"""Counts, shares and conclusions, written the same way in reports and on pages."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runjury_contracts.runs.statistics import Conclusion

CONCLUSIONS: dict["Conclusion", str] = {
    "worse": "significantly worse",
    "better": "significantly better",
    "no_significant_change": "no significant change",
    "too_few_cases": "too few cases to tell",
    "nothing_paired": "nothing to compare",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(value: float) -> str:
    """Never rounded to all or nothing."""
    shown = min(max(value, 0.1), 99.9) if 0 < value < 100 else value
    return f"{round(shown, 1):g}%"


def rate(share: float) -> str:
    return percent(share * 100)


def duration(milliseconds: float) -> str:
    if round(milliseconds) < 1000:
        return f"{milliseconds:.0f} ms"
    if round(milliseconds, -2) < 60_000:
        return f"{milliseconds / 1000:.1f} s"
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    return f"{minutes} min {seconds} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def cost(amount: float) -> str:
    """In the currency of the models' prices, which Runjury does not know."""
    return f"{amount:,.2f}" if amount >= 1 or not amount else f"{float(f'{amount:.2g}'):.9f}".rstrip("0").ljust(4, "0")


def passes(passed: int, played: int) -> str:
    """How a scenario did in its decided plays."""
    if played > 1:
        return f"{passed} of {played}"
    return "passed" if passed else "failed" if played else "undecided"


def with_model(agent: str, model: str | None) -> str:
    return f"{agent} with {model}" if model else agent
