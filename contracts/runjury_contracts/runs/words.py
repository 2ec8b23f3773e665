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
