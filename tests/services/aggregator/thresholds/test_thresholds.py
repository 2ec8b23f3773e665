"""Last-N thresholds."""

import asyncio
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_aggregator.thresholds.domain import failures_needed
from runjury_contracts.live.checks import Alert
from tests.services.aggregator.traffic import THIRTY_PERCENT, Aggregator, outcome


def test_every_whole_percentage_of_every_count_is_exact():
    assert (failures_needed(0.3, 50), failures_needed(0.07, 100), failures_needed(1e-9, 1000)) == (15, 7, 1)
    for percent in range(1, 101):
        for last in range(1, 1001):
            assert failures_needed(percent / 100, last) == -(-percent * last // 100)


@pytest.mark.long
@settings(max_examples=40)
@given(batches=st.lists(st.text("ppfu", max_size=10), max_size=5), percent=st.integers(1, 100), last=st.integers(1, 12))
async def test_each_batch_announces_the_first_breach_that_a_naive_count_finds_in_it(db, batches, percent, last):
    aggregator, seen, expected = Aggregator(db), "", []
    for batch in batches:
        events = aggregator.series(batch, Alert(failure_share=percent / 100, over_last=last))
        await aggregator.on_outcomes(events + events)
        aggregator.clock.advance(minutes=1)
        await aggregator.on_outcomes(events)
        windows = [(seen + batch[: end + 1])[-last:] for end in range(len(batch))]
        breached = [w for w in windows if len(w) == last and (last - w.count("p")) * 100 >= percent * last]
        expected += [(w.count("f"), w.count("u")) for w in breached[:1]]
        seen += batch
    assert [(breach["failed"], breach["undecided"]) for breach in await aggregator.breaches()] == expected


@pytest.mark.parametrize(
    ("statuses", "fires"),
    [
        pytest.param("p" * 35 + "f" * 15, True, id="15 of 50"),
        pytest.param("p" * 36 + "f" * 14, False, id="14 of 50"),
        pytest.param("p" * 35 + "f" * 14 + "u", True, id="undecided counts"),
        pytest.param("f" * 49, False, id="fewer than 50"),
        pytest.param("f" * 15 + "p" * 35, True, id="the 50th passes"),
        pytest.param("f" + "p" * 36 + "f" * 14, False, id="one has left the window"),
        pytest.param("p" * 50 + "f" * 15 + "p" * 100, True, id="recovered by the end of the batch"),
    ],
)
async def test_three_tenths_over_fifty_fires_at_fifteen(aggregator, statuses, fires):
    await aggregator.on_outcomes(aggregator.series(statuses))
    assert len(await aggregator.breaches()) == fires


async def test_the_longest_history_is_kept_whole(aggregator):
    every = Alert(failure_share=1, over_last=1000)
    await aggregator.on_outcomes(aggregator.series("p" + "f" * 999, every))
    assert await aggregator.breaches() == []
    await aggregator.on_outcomes(aggregator.series("f", every))
    assert [breach["failed"] for breach in await aggregator.breaches()] == [1000]


async def test_a_backfill_counts_in_rates_but_neither_alerts_nor_makes_a_fresh_turn_alert(
    aggregator,
):
    old = aggregator.clock() - timedelta(hours=1, seconds=1)
    await aggregator.on_outcomes(aggregator.series("f" * 60, time=old) + aggregator.series("f"))
    assert (await aggregator.rates(), await aggregator.breaches()) == ({"polite": (0, 61, 0)}, [])
    await aggregator.on_outcomes(aggregator.series("f" * 49, time=old + timedelta(seconds=1)))
    assert len(await aggregator.breaches()) == 1


@pytest.mark.parametrize("late", [timedelta(minutes=65), timedelta(days=3)])
async def test_an_agents_newest_turns_alert_however_late(aggregator, late):
    await aggregator.on_turns([aggregator.turn(agent="sales"), aggregator.turn(origin="run")])
    await aggregator.on_outcomes(aggregator.series("f" * 60, time=aggregator.clock() - late))
    assert len(await aggregator.breaches()) == 1


@pytest.mark.parametrize(("origin", "alerts"), [("published", 0), ("live", 1)])
async def test_behind_a_stored_turn_only_what_was_published_is_a_backfill(aggregator, origin, alerts):
    await aggregator.on_turns([aggregator.turn()])
    old = aggregator.clock() - timedelta(minutes=65)
    await aggregator.on_outcomes(aggregator.series("f" * 60, time=old, origin=origin))
    assert len(await aggregator.breaches()) == alerts


async def test_a_judges_outage_is_announced_as_that_and_does_not_count_against_the_agent(aggregator):
    await aggregator.on_outcomes(aggregator.series("p" * 36 + "f" * 14))
    await aggregator.on_outcomes(
        [aggregator.checked(outcome("u", alert=THIRTY_PERCENT, outage=True)) for _ in range(60)]
    )
    assert [one["check"] for one in await aggregator.sent("internal.outages")] == ["polite"]
    aggregator.clock.advance(minutes=1)
    await aggregator.on_outcomes(aggregator.series("p"))
    assert await aggregator.breaches() == []
    await aggregator.on_outcomes(aggregator.series("f"))
    assert [(one["failed"], one["undecided"]) for one in await aggregator.breaches()] == [(15, 0)]


async def test_an_alert_that_a_later_version_adds_sees_the_earlier_outcomes(aggregator):
    await aggregator.on_outcomes(aggregator.series("f" * 60, alert=None))
    assert await aggregator.breaches() == []
    await aggregator.on_outcomes(aggregator.series("u", agent_version=2))
    counted = {"failed": 49, "undecided": 1, "over_last": 50, "failure_share": 0.3}
    assert await aggregator.breaches() == [{"agent": "support", "agent_version": 2, "check": "polite", **counted}]


async def test_agents_do_not_share_a_history(aggregator):
    await aggregator.on_outcomes(aggregator.series("f" * 25) + aggregator.series("f" * 25, agent="sales"))
    assert await aggregator.breaches() == []


async def test_a_check_that_keeps_failing_is_announced_once_a_minute_and_so_also_a_day_later(aggregator):
    announced = []
    for seconds in (0, 1, 58, 1, 86_400):
        aggregator.clock.advance(seconds=seconds)
        await aggregator.on_outcomes(aggregator.series("f" * 100))
        announced.append(len(await aggregator.breaches()))
    assert announced == [1, 1, 1, 2, 3]


async def test_concurrent_replicas_lose_no_outcome_and_announce_once(aggregator):
    await asyncio.gather(*(aggregator.on_outcomes(aggregator.series("f" * 7)) for _ in range(7)))
    assert await aggregator.breaches() == []
    await asyncio.gather(*(aggregator.on_outcomes(aggregator.series("f")) for _ in range(5)))
    assert len(await aggregator.breaches()) == 1


async def test_the_registry_is_asked_once_about_a_version_and_its_outage_loses_no_outcome(aggregator):
    registry = aggregator.registry
    registry.first_version = 3
    for _ in range(5):
        await aggregator.on_outcomes(aggregator.series("p" * 7, agent_version=3))
    assert registry.asked == 1

    registry.knows_no_agents = True
    for version in (3, 4, 5):
        await aggregator.on_outcomes(aggregator.series("f" * 5, agent_version=version))

    assert registry.asked == 2
    assert await aggregator.rates() == {"polite": (35, 15, 0)}
    assert [(one["failed"], one["first_version"]) for one in await aggregator.breaches()] == [(15, 3)]


async def test_a_late_outcome_of_a_deleted_agent_is_not_the_new_ones(aggregator):
    aggregator.registry.first_version = 2
    await aggregator.on_outcomes(aggregator.series("p" * 35 + "f" * 14, agent_version=2) + aggregator.series("f"))
    assert await aggregator.breaches() == []
