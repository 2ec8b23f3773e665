"""When an expression fires, held to a clock watcher that shares no code with the product."""

from datetime import UTC, datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_orchestrator.schedules.domain import next_tick, next_ticks, timing_errors, with_offset

MINUTE, NOW = timedelta(minutes=1), datetime(2026, 12, 25, tzinfo=UTC)
# Forwards and back: by an hour, at midnight, by half an hour, by two hours, and by a whole day.
CHANGES = [
    ("Europe/Berlin", "2026-03-29T01:00Z"),
    ("Europe/Berlin", "2026-10-25T01:00Z"),
    ("America/Havana", "2026-03-08T05:00Z"),
    ("America/Havana", "2026-11-01T05:00Z"),
    ("America/Santiago", "2026-04-05T03:00Z"),
    ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
    ("Australia/Lord_Howe", "2026-10-03T15:30Z"),
    ("Antarctica/Troll", "2026-03-29T01:00Z"),
    ("Antarctica/Troll", "2026-10-25T01:00Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),
]


def field(whole, listed):
    """A field as it is written, with the values that it means."""
    stepped = st.sampled_from([2, 3, 20]).map(lambda step: (f"*/{step}", set(whole[::step])))
    some = st.sets(st.sampled_from(listed), min_size=1).map(lambda values: (",".join(map(str, values)), values))
    return st.one_of(some, st.just(("*", set(whole))), stepped)


def watched(minutes, hours, weekdays, zone, start, end):
    """Looks at the wall clock once a minute."""
    at_set_times = "*" not in minutes[0] + hours[0]
    moment, furthest = start, start.astimezone(zone).replace(tzinfo=None)
    while (moment := moment + MINUTE) <= end:
        shown = moment.astimezone(zone).replace(tzinfo=None)
        newly_passed = [furthest + MINUTE * n for n in range(1, (shown - furthest) // MINUTE + 1)]
        furthest = max(furthest, shown)
        if any(
            one.minute in minutes[1] and one.hour in hours[1] and one.isoweekday() % 7 in weekdays[1]
            for one in (newly_passed if at_set_times else [shown])
        ):
            yield moment


@pytest.mark.parametrize(("zone", "change"), CHANGES)
@settings(max_examples=30)
@given(
    minutes=field(range(60), [0, 15, 30, 59]),
    hours=field(range(24), [0, 1, 2, 3, 23]),
    weekdays=st.just(("*", range(7))) | field(range(7), [0, 1, 5, 6]),
    seconds=st.integers(-16, 12).map(lambda quarters: quarters * 900) | st.integers(-14_400, 10_800),
)
def test_ticks_are_those_that_a_watcher_of_the_clock_sees(zone, change, minutes, hours, weekdays, seconds):
    change, cron = datetime.fromisoformat(change), f"{minutes[0]} {hours[0]} * * {weekdays[0]}"
    assert (change - MINUTE).astimezone(ZoneInfo(zone)).utcoffset() != change.astimezone(ZoneInfo(zone)).utcoffset()
    after, end = change + timedelta(seconds=seconds), change + timedelta(hours=4)
    seen = watched(minutes, hours, weekdays, ZoneInfo(zone), change - timedelta(hours=5), end)
    expected = [moment for moment in seen if moment > after]
    assert list(takewhile(end.__ge__, next_ticks(cron, zone, after, len(expected) + 1))) == expected
    assert [next_tick(cron, zone, moment) for moment in expected[:-1:17]] == expected[1::17]


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("30 2 * * *", "2026-03-28T12:00Z", ["03-29 03:00+0200", "03-30 02:30+0200"]),
        ("30 2 * * *", "2026-10-24T12:00Z", ["10-25 02:30+0200", "10-26 02:30+0100"]),
        ("30 * * * *", "2026-03-29T00:00Z", ["03-29 01:30+0100", "03-29 03:30+0200"]),
        ("30 * * * *", "2026-10-25T00:00Z", ["10-25 02:30+0200", "10-25 02:30+0100"]),
        ("0 6 L * *", "2026-02-01T00:00Z", ["02-28 06:00+0100", "03-31 06:00+0200"]),
        ("0 6 3 * MON", "2026-02-01T00:00Z", ["02-02 06:00+0100", "02-03 06:00+0100"]),
        (" @Weekly", "2026-02-01T00:00Z", ["02-08 00:00+0100", "02-15 00:00+0100"]),
    ],
)
def test_the_cases_that_the_manual_describes(cron, after, expected):
    ticks = next_ticks(cron, "Europe/Berlin", datetime.fromisoformat(after), 2)
    assert [f"{with_offset(tick, 'Europe/Berlin'):%m-%d %H:%M%z}" for tick in ticks] == expected


@pytest.mark.parametrize(
    ("cron", "zone", "refused", "words"),
    [
        ("* * * * * *", "UTC", "cron", "five fields"),
        ("60 * * * *", "UTC", "cron", "bad minute"),
        ("0 0 * * 5#2/2", "UTC", "cron", "bad day-of-week"),
        ("0 0 30 2 *", "UTC", "cron", "day-of-month"),
        ("0 0 */31 2 MON#5", "UTC", "cron", "never fires"),
        ("*/30 2 * 3 0L", "Europe/Berlin", "cron", "never fires"),
        ("@daily", "Europe/Berln", "time_zone", "mean 'Europe/Berlin'"),
        ("@daily", "Kolkata", "time_zone", "mean 'Asia/Kolkata'"),
        ("@daily", "Europe", "time_zone", "not the name"),
        ("@daily", "localtime", "time_zone", "not the name"),
    ],
)
def test_what_cannot_fire_is_refused_under_its_field(cron, zone, refused, words):
    [error] = timing_errors(cron, zone, NOW)
    assert (error.field, words in error.message) == (refused, True)


@given(st.integers(0, 4), st.lists(st.sampled_from([*"*/,-#LW0157²", "31", "MON", "FEB"]), min_size=1, max_size=5))
@settings(max_examples=300)
def test_any_field_is_either_refused_or_fires(place, parts):
    cron = " ".join("".join(parts) if at == place else "*" for at in range(5))
    assert timing_errors(cron, "UTC", NOW) or next_tick(cron, "UTC", NOW) > NOW
