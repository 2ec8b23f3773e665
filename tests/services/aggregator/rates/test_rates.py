"""Windows and trends, held to a naive count."""

import asyncio
import random
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from runjury_aggregator.rates.domain import WINDOWS, cover
from runjury_aggregator.rates.service import agent_trends, pass_rates
from runjury_aggregator.rates.tables import check_counts
from runjury_aggregator.tables import schema
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_kit.database.pagination import Paging
from runjury_kit.database.sweeps import sweep_expired
from tests.services.aggregator.traffic import Aggregator, outcome

DAY = 86_400
moments = st.datetimes(datetime(2026, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
near_an_edge = st.builds(
    lambda days, off: days * DAY + off, st.sampled_from([1, 7, 30]), st.integers(-90, 90) | st.integers(-DAY, DAY)
)
ages = near_an_edge | st.integers(-300, 32 * DAY)


def in_window(time, window, now):
    return time >= (now - WINDOWS[window]).replace(second=0, microsecond=0)


async def trend(aggregator, interval, limit=500, **options):
    cursor, points = None, []
    while True:
        paging = Paging(cursor, limit)
        page = await agent_trends(aggregator.context, aggregator.caller(), paging, "support", interval, **options)
        points += page.items
        if not (cursor := page.next):
            return points


@pytest.mark.long
@settings(max_examples=30)
@given(now=moments, turns=st.lists(st.tuples(ages, st.sampled_from("pfu")), max_size=25), data=st.data())
async def test_windows_equal_a_naive_count_however_events_are_batched_and_repeated(db, now, turns, data):
    aggregator = Aggregator(db)
    aggregator.clock.time = now
    timed = [(now - timedelta(seconds=age), status) for age, status in turns]
    pairs = [(aggregator.turn(time=time), aggregator.checked(outcome(status), time=time)) for time, status in timed]
    delivered = data.draw(st.permutations(pairs + pairs[::2]))
    cut = data.draw(st.integers(0, len(delivered)))
    for batch in (delivered[:cut], delivered[cut:]):
        await aggregator.on_outcomes([checked for _, checked in batch])
        await aggregator.on_turns([turn for turn, _ in batch])

    for window in WINDOWS:
        naive = Counter(status for time, status in timed if in_window(time, window, now))
        assert await aggregator.rates(window) == ({"polite": tuple(naive[s] for s in "pfu")} if naive else {})
        assert await aggregator.traffic(window) == ({"support": naive.total()} if naive else {})
    by_hour = Counter(time.replace(minute=0, second=0, microsecond=0) for time, _ in timed)
    assert {p.start: p.passed + p.failed + p.undecided for p in await trend(aggregator, "hour")} == by_hour


@given(now=moments, window=st.sampled_from(list(WINDOWS)))
def test_a_window_reads_at_most_113_buckets(now, window):
    ranges = [((end or now) - start) / timedelta(minutes=width) for width, start, end in cover(window, now)]
    assert min(ranges) >= 0
    assert sum(ranges) <= 113


async def test_more_turns_make_no_more_buckets(aggregator):
    async def buckets():
        return await aggregator.db.read(lambda c: c.scalar(select(func.count()).select_from(check_counts)))

    await aggregator.on_outcomes(aggregator.series("p"))
    before = await buckets()
    await aggregator.on_outcomes([aggregator.checked(outcome("f"), release=f"build-{n}") for n in range(100)])
    assert await buckets() == before


async def test_replicas_that_get_the_same_events_at_once_count_each_once(aggregator):
    chance = random.Random(1)
    times = [aggregator.clock() - timedelta(minutes=chance.randrange(50)) for _ in range(300)]
    turns = [aggregator.turn(time=time) for time in times]
    events = [aggregator.checked(outcome("p", "a"), outcome("f", "b"), time=time) for time in times]

    async def replica(handle, own):
        for start in range(0, len(own), 50):
            await handle(own[start : start + 50])

    work = [(aggregator.on_outcomes, events), (aggregator.on_turns, turns)] * 3
    await asyncio.gather(*(replica(handle, chance.sample(all_, len(all_))) for handle, all_ in work))
    assert await aggregator.rates() == {"a": (300, 0, 0), "b": (0, 300, 0)}
    assert await aggregator.traffic() == {"support": 300}


async def test_every_attempt_counts_and_so_does_the_new_part_of_a_repeated_event(aggregator):
    first, second = outcome("f", attempt=1), outcome("p", attempt=2)
    await aggregator.on_outcomes([aggregator.checked(first, id="TRN-1")])
    await aggregator.on_outcomes([aggregator.checked(first, second, id="TRN-1")])
    assert await aggregator.rates() == {"polite": (1, 1, 0)}


@pytest.mark.parametrize("fields", [{"origin": "run"}, {"origin": "try"}, {"origin": "live", "draft": True}])
async def test_runs_tries_and_drafts_stay_out_of_rates_traffic_and_alerts(aggregator, fields):
    await aggregator.on_turns([aggregator.turn(**fields)])
    await aggregator.on_outcomes(aggregator.series("f" * 50, **fields))
    assert (await aggregator.rates(), await aggregator.traffic(), await aggregator.breaches()) == ({}, {}, [])


async def test_agents_and_organizations_are_counted_apart(aggregator):
    other = Aggregator(aggregator.db)
    await aggregator.on_outcomes(aggregator.series("p") + aggregator.series("ff", agent="sales") + other.series("uuu"))
    assert await aggregator.rates() == {"polite": (1, 0, 0)}
    assert await aggregator.rates(agent="sales") == {"polite": (0, 2, 0)}
    assert await other.rates() == {"polite": (0, 0, 3)}


async def test_trends_give_rate_and_mean_score_by_version_and_release(aggregator):
    scored = [outcome("p", score=1), outcome("p", score=0.75), outcome("f", score=0.5), outcome("f", score=0.25)]
    await aggregator.on_outcomes([aggregator.checked(*scored[:2]), aggregator.checked(outcome("u"), release="b")])
    await aggregator.on_outcomes([aggregator.checked(*scored[2:], outcome("u"))])
    await aggregator.on_outcomes(aggregator.series("f", agent_version=2))
    points = await trend(aggregator, "day", limit=1)
    assert [(p.agent_version, p.release, p.pass_rate, p.mean_score, p.undecided) for p in points] == [
        (2, None, 0, None, 0),
        (1, "b", None, None, 1),
        (1, None, 0.5, 0.625, 1),
    ]


async def test_a_trend_has_the_days_in_utc_that_overlap_its_period(aggregator):
    sydney = timezone(timedelta(hours=11))
    times = [datetime(2026, 12, day, 9, tzinfo=sydney) for day in (21, 22, 23, 24)]
    await aggregator.on_outcomes([aggregator.checked(outcome("p"), outcome("f", "other"), time=t) for t in times])
    period = {"since": datetime(2026, 12, 21, 15, tzinfo=UTC), "until": datetime(2026, 12, 23, tzinfo=UTC)}
    assert [point.start.day for point in await trend(aggregator, "day", check="polite", **period)] == [22, 21]


async def test_expiry_spares_the_longest_window_and_every_trend(aggregator):
    now = aggregator.clock()
    for days in (30, 400):
        await aggregator.on_outcomes(aggregator.series("p", time=now - timedelta(days=days)))
    await sweep_expired(aggregator.db, schema, now)
    assert await aggregator.rates("30d") == {"polite": (1, 0, 0)}
    assert len(await trend(aggregator, "hour")) == 2
    assert (now - await aggregator.db.read(lambda c: c.scalar(select(func.min(check_counts.c.start))))).days == 30


async def test_a_windows_trend_holds_nothing_from_before_it_and_sums_to_its_totals(aggregator):
    aggregator.registry.agent = agent_with_checks("polite")
    now = aggregator.clock.time = datetime.now(UTC)
    for window, length in WINDOWS.items():
        for statuses, age in (("f" * 90, timedelta(minutes=15)), ("p", timedelta(minutes=-15))):
            await aggregator.on_outcomes(aggregator.series(statuses, time=now - length - age, agent=f"of-{window}"))
        await aggregator.on_outcomes(aggregator.series("p" * 9, agent=f"of-{window}", agent_version=2))

        found = await pass_rates(aggregator.context, aggregator.caller(), f"of-{window}", window, trend=True)

        assert [(check.passed, check.failed) for check in found.checks] == [(10, 0)]
        assert [(point.agent_version, point.passed, point.failed) for point in found.trend] == [(1, 1, 0), (2, 9, 0)]


def agent_with_checks(*names):
    async def resolve(organization, agent, number=None):
        checks = [{"name": name, "kind": "polite_tone", "mode": "review"} for name in names]
        version = AgentVersion(
            id="AGT-1", identifier=agent, version=2, created_at=datetime.now(UTC), live_checks=checks
        )
        return ResolvedAgent(agent=version)

    return resolve


async def test_a_new_agent_does_not_go_on_with_the_failures_of_a_deleted_one(aggregator):
    await aggregator.on_outcomes(aggregator.series("f" * 49))
    aggregator.registry.first_version = 2
    await aggregator.on_outcomes(aggregator.series("f") + aggregator.series("p" * 35 + "f" * 14, agent_version=2))
    assert await aggregator.breaches() == []

    await aggregator.on_outcomes(aggregator.series("f", agent_version=2))
    assert [(one["failed"], one["first_version"]) for one in await aggregator.breaches()] == [(15, 2)]
