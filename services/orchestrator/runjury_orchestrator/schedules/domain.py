"""When a cron expression fires in a time zone.

cronsim only matches the wall clock. Its own handling of zones can step backwards from a repeated hour, and loses its
place in a change of half an hour.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from heapq import merge
from itertools import islice, takewhile
from zoneinfo import ZoneInfo, available_timezones

from runjury_base.problems import FieldError

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LONGEST_CHANGE = timedelta(hours=3)
_HORIZON_YEARS = 50


def timing_errors(cron: str, time_zone: str, now: datetime) -> list[FieldError]:
    errors = []
    if time_zone not in _zones():
        message = f"is not the name of a time zone, such as Europe/Berlin{_nearest_zone(time_zone)}"
        errors.append(FieldError.at(["time_zone"], message))
    if problem := _cron_error(cron, "UTC" if errors else time_zone, now):
        errors.append(FieldError.at(["cron"], problem))
    return errors


def next_tick(cron: str, time_zone: str, after: datetime) -> datetime | None:
    return next(_ticks(cron, time_zone, after), None)


def next_ticks(cron: str, time_zone: str, after: datetime, count: int) -> list[datetime]:
    return list(islice(_ticks(cron, time_zone, after), count))


def with_offset(moment: datetime, time_zone: str) -> datetime:
    """For showing. Python compares two times of one zone by their wall clocks, so never compute with it."""
    return moment.astimezone(ZoneInfo(time_zone))


def _nearest_zone(typed: str) -> str:
    """A city alone will do. There are too many zones to list."""
    spelled = {name.lower(): zone for zone in sorted(_zones()) for name in (zone, zone.rpartition("/")[2])}
    nearest = get_close_matches(typed[:100].lower(), spelled, n=1, cutoff=0.9)
    return f"; did you mean {spelled[nearest[0]]!r}?" if nearest else ""


def _cron_error(cron: str, time_zone: str, now: datetime) -> str | None:
    from cronsim import CronSimError

    if len(_fields(cron)) != 5:
        return "needs five fields: minute, hour, day of the month, month and day of the week, as in '0 6 * * MON-FRI'"
    try:
        return None if next_tick(cron, time_zone, now) else "never fires"
    except CronSimError as error:
        return f"has a {str(error).lower()}"
    except AssertionError:
        # cronsim's answer to a step after `5L`.
        return "has a bad day-of-week"


def _ticks(cron: str, time_zone: str, after: datetime) -> Iterator[datetime]:
    """The times at which the expression fires, in UTC, each later than the one before."""
    fields = _fields(cron)
    zone = ZoneInfo(time_zone)
    last = after.astimezone(UTC)
    # If the clocks are about to go back, earlier wall times are still to come.
    start = min(_wall_time(last, zone), _wall_time(last + _LONGEST_CHANGE, zone) - _LONGEST_CHANGE)
    if fields[0].startswith("*") or fields[1].startswith("*"):
        moments: Iterator[datetime] = merge(*(_whenever_shown(fields, start, zone, fold) for fold in (0, 1)))
    else:
        moments = (_first_reached(wall_time, zone) for wall_time in _matching(fields, start))
    for moment in moments:
        if moment > last:
            yield (last := moment)


def _matching(fields: list[str], start: datetime) -> Iterator[datetime]:
    from cronsim import CronSim

    return takewhile(lambda wall_time: wall_time.year <= start.year + _HORIZON_YEARS, CronSim(" ".join(fields), start))


def _whenever_shown(fields: list[str], start: datetime, zone: ZoneInfo, fold: int) -> Iterator[datetime]:
    for wall_time in _matching(fields, start):
        if moment := _moment(wall_time, zone, fold):
            yield moment


def _first_reached(wall_time: datetime, zone: ZoneInfo) -> datetime:
    while not (moment := _moment(wall_time, zone, 0)):
        wall_time += timedelta(minutes=1)
    return moment


def _moment(wall_time: datetime, zone: ZoneInfo, fold: int) -> datetime | None:
    """None if the clocks skip that time."""
    moment = wall_time.replace(tzinfo=zone, fold=fold).astimezone(UTC)
    return moment if _wall_time(moment, zone) == wall_time else None


def _wall_time(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None, fold=0)


def _fields(cron: str) -> list[str]:
    return _SHORTHANDS.get(cron.strip().lower(), cron).split()


@cache
def _zones() -> set[str]:
    # That one differs from one replica's host to the next.
    return available_timezones() - {"localtime"}
