"""Counts are kept by the minute, the hour and the day, so that a window is a sum of at most 113 of them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from runjury_contracts.live.rates import WINDOWS, Interval, Window
from runjury_contracts.turns.outcomes import Outcome

# A bucket's width, in minutes.
MINUTE, HOUR, DAY = WIDTHS = 1, 60, 1440
INTERVALS: dict[Interval, int] = {"hour": HOUR, "day": DAY}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MINUTE = timedelta(minutes=1)


def minute_of(moment: datetime) -> int:
    return (moment - _EPOCH) // _MINUTE


def start_of(minute: int, width: int) -> datetime:
    """When the bucket that holds the minute starts."""
    return _EPOCH + (minute - minute % width) * _MINUTE


def point_width(window: Window) -> int:
    """Of the points of a window's trend."""
    return HOUR if window == "24h" else DAY


def cover(window: Window, now: datetime) -> list[tuple[int, datetime, datetime | None]]:
    """Ranges of buckets, as width, start and end, that hold each minute since the window began exactly once.

    The last has no end, so a turn whose clock is a little ahead counts at once.
    """
    first = minute_of(now - WINDOWS[window])
    whole_hour = start_of(first + HOUR - 1, HOUR)
    if point_width(window) == HOUR:
        return [(MINUTE, start_of(first, MINUTE), whole_hour), (HOUR, whole_hour, None)]
    whole_day = start_of(first + DAY - 1, DAY)
    return [(MINUTE, start_of(first, MINUTE), whole_hour), (HOUR, whole_hour, whole_day), (DAY, whole_day, None)]


@dataclass
class TurnCounts:
    turns: int = 0
    erred: int = 0


@dataclass
class OutcomeCounts:
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    scored: int = 0
    score_sum: float = 0.0

    def count(self, outcome: Outcome) -> None:
        if outcome.status == "passed":
            self.passed += 1
        elif outcome.status == "failed":
            self.failed += 1
        else:
            self.undecided += 1
        if outcome.score is not None:
            self.count_score(outcome.score)

    def count_score(self, score: float) -> None:
        self.scored += 1
        self.score_sum += score

    def absorb(self, other: Self, sign: int = 1) -> None:
        for name, figure in vars(other).items():
            setattr(self, name, getattr(self, name) + sign * figure)

    @property
    def pass_rate(self) -> float | None:
        decided = self.passed + self.failed
        return self.passed / decided if decided else None

    @property
    def mean_score(self) -> float | None:
        return self.score_sum / self.scored if self.scored else None
