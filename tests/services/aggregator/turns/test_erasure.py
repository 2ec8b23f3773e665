"""Erasure and retention, through the consumer that every service has."""

from datetime import timedelta
from functools import partial
from itertools import permutations

import pytest

from runjury_aggregator.labels.tables import judgements
from runjury_aggregator.tables import schema
from runjury_aggregator.threads.service import transcript_before
from runjury_aggregator.turns import handlers
from runjury_aggregator.turns.tables import failures, outcomes, turns
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_contracts.events.events import DeletionOrdered, OutcomesRecorded, RecordedOutcomes
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure import orders as erasure_orders
from runjury_erasure.orders import ErasingConsumer
from runjury_kit.bus.messages import Message
from runjury_kit.database import sweeps
from runjury_kit.database.sweeps import sweep_expired
from runjury_kit.service import Service
from tests.libs.kit.sample import column
from tests.services.aggregator.traffic import outcome

HOLDING = (turns.c.id, outcomes.c.turn_id, judgements.c.turn_id)


def failed_turn(aggregator, turn_id, **fields):
    """A turn that came at the clock's time, and its failed outcome, which came an hour later."""
    turn = aggregator.turn(id=turn_id, **fields).model_copy(update={"time": aggregator.clock()})
    checked = OutcomesRecorded.after(turn, "test", RecordedOutcomes(subject=turn.about, outcomes=[outcome("f")]))
    return turn, checked.model_copy(update={"time": aggregator.clock() + timedelta(hours=1)})


async def deliver(aggregator, *pairs):
    await aggregator.on_turns([turn for turn, _ in pairs])
    await aggregator.on_outcomes([checked for _, checked in pairs])


async def order(aggregator, kind, id_="", before=None, organization=None):
    """Carries it out, with all that it leads to, and returns how many orders that took."""
    service = Service(handlers={DeletionOrdered: partial(handlers.on_deletions, aggregator.db)})
    consumer, outbox = ErasingConsumer(schema, aggregator.context, service, None), aggregator.context.outbox
    deletion = Deletion(kind=kind, id=id_, before=before or aggregator.clock())
    first = DeletionOrdered(source="test", organization=organization or aggregator.organization, data=deletion)
    orders, taken = [Message.of(first)], 0
    while orders:
        await consumer.consume(DeletionOrdered.topic, orders)
        waiting, taken = await aggregator.db.read(outbox.oldest), taken + len(orders)
        await aggregator.db.write(partial(outbox.remove, ids=waiting.ids))
        orders = [message for message in waiting.messages if message.topic == DeletionOrdered.topic]
    return taken


async def kept(aggregator):
    ids, *others = ["".join(await column(aggregator.db, one)) for one in HOLDING]
    assert others == [ids, ids]
    return ids


async def test_a_user_goes_with_the_unattributed_turns_of_their_threads_and_counts_stay(aggregator):
    talk = [
        failed_turn(aggregator, "a", user="ann", thread="shared"),
        failed_turn(aggregator, "b", thread="shared"),
        failed_turn(aggregator, "c", user="bob", thread="shared"),
        failed_turn(aggregator, "d", user="ann", thread="own"),
        failed_turn(aggregator, "e", thread="nobody's"),
    ]
    await deliver(aggregator, *talk)
    await order(aggregator, "user", "ann", organization="another")
    assert await kept(aggregator) == "abcde"

    await order(aggregator, "user", "ann")
    await deliver(aggregator, *talk)
    assert (await kept(aggregator), await column(aggregator.db, failures.c.turn_id)) == ("ce", ["c", "e"])
    assert (await aggregator.traffic(), await aggregator.rates()) == ({"support": 5}, {"polite": (0, 5, 0)})


@pytest.mark.parametrize(("kind", "origin"), [("thread", "published"), ("user", "published"), ("retention", "live")])
async def test_nothing_comes_back_whichever_topic_is_ahead(aggregator, kind, origin):
    for number, steps in enumerate(permutations(range(3))):
        aggregator.clock.advance(seconds=1)
        name = "" if kind == "retention" else str(number)
        turn, checked = failed_turn(aggregator, str(number), thread=str(number), user=str(number), origin=origin)
        do = partial(aggregator.on_turns, [turn]), partial(aggregator.on_outcomes, [checked])
        for step in steps:
            await (*do, partial(order, aggregator, kind, name))[step]()
        assert await kept(aggregator) == "", steps


@pytest.mark.parametrize("kind", ["thread", "user"])
async def test_what_is_said_after_an_erasure_is_kept_even_if_the_order_is_late_and_goes_with_the_next(aggregator, kind):
    asked_at, old = aggregator.clock(), failed_turn(aggregator, "a", thread="x", user="x")
    aggregator.clock.advance(microseconds=1)
    new = failed_turn(aggregator, "b", thread="x", user="x"), failed_turn(aggregator, "c", thread="x")
    await deliver(aggregator, old, new[0])
    await order(aggregator, kind, "x", asked_at)
    await deliver(aggregator, old, *new)
    assert await kept(aggregator) == "bc"

    await order(aggregator, kind, "x")
    await order(aggregator, kind, "x", asked_at)
    await deliver(aggregator, old, *new)
    assert await kept(aggregator) == ""


async def test_a_publishers_clock_that_runs_ahead_saves_no_turn_from_an_erasure(aggregator):
    ahead = failed_turn(aggregator, "a", user="ann", time=aggregator.clock() + timedelta(minutes=4))
    await deliver(aggregator, ahead)
    await order(aggregator, "user", "ann")
    await deliver(aggregator, ahead)
    assert await kept(aggregator) == ""


async def test_a_user_with_the_longest_id_is_stored_and_erased_apart_from_one_that_starts_alike(aggregator):
    long = "".join(chr(0x20000 + number * 7919 % 40_000) for number in range(999))
    await deliver(
        aggregator, failed_turn(aggregator, "a", user=f"{long}a"), failed_turn(aggregator, "b", user=f"{long}b")
    )
    await order(aggregator, "user", f"{long}a")
    assert await kept(aggregator) == "b"


@pytest.mark.parametrize("kind", ["user", "retention"])
async def test_more_than_one_order_can_take_is_ordered_again_until_all_is_gone(aggregator, monkeypatch, kind):
    monkeypatch.setattr(sweeps, "BATCH_ROWS", 2)
    monkeypatch.setattr(erasure_orders, "MOST_BATCHES", 2)
    monkeypatch.setattr(handlers, "THREADS_IN_AN_ORDER", 4)
    await deliver(aggregator, *(failed_turn(aggregator, str(n), user="ann", thread=str(n)) for n in range(9)))
    assert await order(aggregator, kind, "ann" if kind == "user" else "") == {"user": 3 + 3, "retention": 3}[kind]
    assert await kept(aggregator) == ""


async def test_an_expired_turn_is_neither_restored_nor_counted_again_even_after_the_period_is_lengthened(aggregator):
    def ago(days):
        return aggregator.clock() - timedelta(days=days)

    expired, recent = failed_turn(aggregator, "a", time=ago(20)), failed_turn(aggregator, "b", time=ago(1))
    backfilled = failed_turn(aggregator, "c", time=ago(10))
    await deliver(aggregator, expired, recent)
    await order(aggregator, "retention", before=ago(5))
    await deliver(aggregator, expired, recent)
    assert (await kept(aggregator), await aggregator.traffic("30d")) == ("b", {"support": 2})

    await order(aggregator, "retention", before=ago(365))
    await deliver(aggregator, expired, backfilled)
    assert (await kept(aggregator), await aggregator.rates("30d")) == ("bc", {"polite": (0, 3, 0)})


async def test_history_that_overtakes_the_order_of_a_longer_period_is_kept_until_an_order_takes_it(aggregator):
    start = aggregator.clock() - timedelta(days=5)
    await order(aggregator, "retention", before=start)

    old = failed_turn(aggregator, "a", time=start - timedelta(days=5))
    earlier = partial(transcript_before, organization=aggregator.organization, subject=old[0].about, limits=Limits())
    assert await aggregator.db.read(earlier) is None
    await deliver(aggregator, old)
    assert (await kept(aggregator), await aggregator.rates("30d")) == ("a", {"polite": (0, 1, 0)})

    await order(aggregator, "retention", before=start)
    assert await kept(aggregator) == ""


async def test_history_that_comes_while_retention_sweeps_counts_once(aggregator, monkeypatch):
    start = aggregator.clock() - timedelta(days=5)
    history = failed_turn(aggregator, "b", time=start - timedelta(days=1))
    await deliver(aggregator, failed_turn(aggregator, "a", time=start - timedelta(days=2)))

    async def sweep_after_a_delivery(*arguments):
        await deliver(aggregator, history)
        return await sweeps.sweep(*arguments)

    monkeypatch.setattr(erasure_orders, "sweep", sweep_after_a_delivery)
    await order(aggregator, "retention", before=start)
    await deliver(aggregator, history)

    assert (await kept(aggregator), await aggregator.traffic("30d")) == ("b", {"support": 2})


async def test_a_users_tombstones_go_once_retention_has_passed_them_and_their_turns_stay_void(aggregator):
    turn = failed_turn(aggregator, "a", user="ann")
    await deliver(aggregator, turn)
    await order(aggregator, "user", "ann")
    theirs = set(await column(aggregator.db, schema.tombstones.c.digest))
    await sweep_expired(aggregator.db, schema, aggregator.clock() + timedelta(days=89))
    assert set(await column(aggregator.db, schema.tombstones.c.digest)) == theirs != set()

    for days in (1, -365):
        await order(aggregator, "retention", before=aggregator.clock() + timedelta(days=days))
    await deliver(aggregator, turn)
    assert theirs.isdisjoint(await column(aggregator.db, schema.tombstones.c.digest))
    assert await kept(aggregator) == ""


async def test_a_judge_does_not_wait_for_a_turn_that_will_never_be_stored(aggregator):
    subject = failed_turn(aggregator, "a", origin="live")[0].about
    earlier = partial(transcript_before, organization=aggregator.organization, subject=subject, limits=Limits())
    assert await aggregator.db.read(earlier) is None
    await order(aggregator, "retention")
    with pytest.raises(Refused, match="erased, or is past the retention period"):
        await aggregator.db.read(earlier)
