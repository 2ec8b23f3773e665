"""Counts are kept by the minute, the hour and the day, so that a window is a sum of at most 113 of them."""

from datetime import UTC, datetime, timedelta

from runjury_contracts.live.rates import WINDOWS, Interval, Window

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


def cover(window: Window, now: datetime) -> list[tuple[int, datetime, datetime | None]]:
    """Ranges of buckets, as width, start and end, that hold each minute since the window began exactly once.

    The last has no end, so a turn whose clock is a little ahead counts at once.
    """
    first = minute_of(now - WINDOWS[window])
    whole_hour, whole_day = start_of(first + HOUR - 1, HOUR), start_of(first + DAY - 1, DAY)
    return [(MINUTE, start_of(first, MINUTE), whole_hour), (HOUR, whole_hour, whole_day), (DAY, whole_day, None)]
