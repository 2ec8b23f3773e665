"""Feedback finds its turn in any order, counts once, and goes when the turn does."""

import asyncio
import random
from datetime import timedelta
from functools import partial

import pytest
from pydantic import TypeAdapter
from sqlalchemy import select

from runjury_aggregator.feedback import service
from runjury_aggregator.feedback.tables import LONGEST_WAIT, feedback, waiting_feedback
from runjury_aggregator.rates.store import feedback_by_agent
from runjury_aggregator.tables import schema
from runjury_aggregator.threads.service import list_threads
from runjury_aggregator.turns.handlers import on_deletions
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.service import list_turns
from runjury_base.ids import new_id
from runjury_checks.transcripts import ToolCall
from runjury_contracts.events.events import DeletionOrdered, TurnWithdrawn
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.turns.erasures import Deletion
from runjury_contracts.turns.feedback import FeedbackRequest
from runjury_contracts.turns.turns import Continued, successor_of
from runjury_erasure.orders import erase
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.sweeps import sweep_expired
from runjury_kit.keyring import Keyring
from runjury_registry.agents.domain import plan_live
from tests.services.aggregator.traffic import outcome

TRACE = "ab" * 16
SPAN = f"00-{TRACE}-{'1' * 16}-01"


async def give(aggregator, rating, caller=None, **fields):
    request = FeedbackRequest(rating=rating, **fields)
    await service.give_feedback(aggregator.context, caller or aggregator.caller(), request)


async def listed(aggregator, lister=list_turns, **filters):
    selection = TurnSelection(aggregator.organization, **filters)
    return (await lister(aggregator.context, aggregator.caller(), selection, Paging())).items


async def ratings(aggregator, **filters):
    return {turn.id: turn.feedback and turn.feedback.rating for turn in await listed(aggregator, **filters)}


async def counted(aggregator):
    read = partial(feedback_by_agent, organization=aggregator.organization, agents={"support": 1}, window="24h")
    rate = (await aggregator.db.read(partial(read, now=aggregator.clock())))["support"]
    return rate.up, rate.down


async def comments(aggregator):
    waiting = await stored_comments(aggregator, waiting_feedback)
    return sorted([*await stored_comments(aggregator, feedback), *map(aggregator.context.keyring.unseal, waiting)])


async def stored_comments(aggregator, table):
    query = select(table.c.comment).where(table.c.comment.is_not(None))
    return await aggregator.db.read(lambda connection: connection.scalars(query).all())


async def order(aggregator, **deletion):
    ordered = DeletionOrdered(source="test", organization=aggregator.organization, data=Deletion(**deletion))
    orders = [ordered]
    while orders:
        await erase(aggregator.db, schema, aggregator.organization, orders[0].data)
        orders = await on_deletions(aggregator.db, orders)


@pytest.mark.parametrize("seed", range(6))
async def test_the_last_feedback_stands_and_counts_once_whenever_the_turn_and_its_revision_come(aggregator, seed):
    chance = random.Random(seed)
    turn = new_id("TRN")
    steps = [aggregator.turn(id=turn, span=SPAN, revision=n, release=f"r{n}") for n in (0, 0, 1)]
    steps += [chance.choice(["up", "down"]) for _ in range(4)]
    chance.shuffle(steps)
    for number, step in enumerate(steps):
        if isinstance(step, str):
            last = step, str(number)
            named = chance.choice([{"turn": turn}, {"trace_id": TRACE.upper()}])
            await give(aggregator, step, aggregator.caller(key=chance.choice("ab")), comment=str(number), **named)
        else:
            await aggregator.on_turns([step])

    [shown] = await listed(aggregator, trace_id=TRACE)
    assert (shown.feedback.rating, shown.feedback.comment) == last
    assert await counted(aggregator) == ((1, 0) if last[0] == "up" else (0, 1))
    trend = await service.feedback_trends(aggregator.context, aggregator.caller(), Paging(), "support", "hour")
    assert [(point.release, point.up_rate) for point in trend.items] == [("r1", last[0] == "up")]
    assert await comments(aggregator) == [last[1]]


async def test_feedback_that_races_its_turn_is_never_left_waiting(aggregator):
    turns = [aggregator.turn() for _ in range(8)]
    for turn in turns:
        await asyncio.gather(aggregator.on_turns([turn]), give(aggregator, "down", turn=turn.data.turn.id))

    assert list((await ratings(aggregator)).values()) == ["down"] * 8


async def test_turns_and_threads_are_found_by_their_feedback_with_any_other_filter(aggregator):
    events = [aggregator.graded(outcome(status), thread=thread) for status, thread in ("fa", "pa", "pb", "fc")]
    events.append(aggregator.turn(origin="try", thread="d"))
    await aggregator.on_turns(events)
    ids = [event.data.turn.id for event in events]
    for at, rating in {0: "down", 1: "down", 2: "up", 4: "down"}.items():
        await give(aggregator, rating, turn=ids[at])

    assert list(await ratings(aggregator, rating="down")) == [ids[4], ids[1], ids[0]]
    assert list(await ratings(aggregator, rating="down", status="failed", agent="support")) == [ids[0]]
    assert list(await ratings(aggregator, rating="up", thread="b")) == [ids[2]]
    assert list(await ratings(aggregator, rating="up", thread="a")) == []
    threads = await listed(aggregator, list_threads, rating="down")
    assert [(one.thread, one.thumbs_up, one.thumbs_down) for one in threads] == [("d", 0, 1), ("a", 0, 2)]
    assert await counted(aggregator) == (1, 2)


@pytest.mark.parametrize("early", [False, True])
async def test_feedback_reaches_only_the_turns_that_its_giver_does(aggregator, early):
    events = [aggregator.turn(), aggregator.turn(draft=True)]
    turn, draft = (event.data.turn.id for event in events)
    await aggregator.on_turns([] if early else events)
    await give(aggregator, "up", turn=turn)
    await give(aggregator, "down", aggregator.caller(key="KEY-2", agents=["sales"]), turn=turn)
    await give(aggregator, "down", aggregator.caller(organization="other"), turn=turn)
    await give(aggregator, "down", turn=draft)
    await aggregator.on_turns(events)

    standing = await aggregator.db.read(lambda c: c.execute(select(feedback.c.turn_id, feedback.c.rating)).all())
    assert standing == [(turn, "up")]


@pytest.mark.parametrize("place", range(3))
async def test_feedback_on_any_request_of_a_tool_loop_is_on_its_last(aggregator, place):
    first = new_id("TRN")
    continues = Continued(first=first, previous=first, requests=1)
    steps = [
        partial(aggregator.on_turns, [aggregator.turn(id=first, origin="live", tool_calls=[ToolCall(name="look")])]),
        partial(aggregator.on_turns, [aggregator.turn(id=successor_of(first), origin="live", continues=continues)]),
    ]
    steps.insert(place, partial(give, aggregator, "down", turn=first))
    for step in steps:
        await step()

    assert await ratings(aggregator) == {successor_of(first): "down"}
    assert await counted(aggregator) == (0, 1)


async def test_feedback_on_a_trace_moves_from_a_withdrawn_turn_to_the_one_that_takes_its_place(aggregator):
    first, second = aggregator.turn(span=SPAN), aggregator.turn(span=SPAN)
    await aggregator.on_turns([first])
    await give(aggregator, "down", trace_id=TRACE)
    withdrawn = {"turn": first.data.turn.id, "revision": 1}
    await aggregator.on_withdrawals([TurnWithdrawn(source="test", organization=first.organization, data=withdrawn)])
    assert await counted(aggregator) == (0, 0)

    await aggregator.on_turns([second])

    assert await ratings(aggregator) == {second.data.turn.id: "down"}


@pytest.mark.parametrize(("kind", "name"), [("thread", "c-9"), ("user", "ann"), ("retention", "")])
async def test_feedback_is_erased_with_its_turn_even_if_that_is_still_on_its_way(aggregator, kind, name):
    past = now() - timedelta(hours=1)
    stored, late = (aggregator.turn(user="ann", time=past) for _ in range(2))
    kept = aggregator.turn(thread="other", time=now())
    await aggregator.on_turns([stored, kept])
    for comment, event in {"stored": stored, "late": late, "kept": kept}.items():
        await give(aggregator, "down", turn=event.data.turn.id, comment=comment)

    await order(aggregator, kind=kind, id=name, before=past)
    await aggregator.on_turns([late])

    assert await comments(aggregator) == ["kept"]


@pytest.mark.parametrize(("kind", "name"), [("thread", "c-9"), ("user", "ann")])
async def test_an_erasure_takes_what_waits_and_could_be_theirs_whether_or_not_its_turn_comes(aggregator, kind, name):
    never, undated, others, later = (new_id("TRN") for _ in range(4))
    for turn in (never, undated, others):
        await give(aggregator, "down", turn=turn, comment="before")
    await give(aggregator, "down", aggregator.caller(organization="other"), turn=never, comment="elsewhere")
    erased_at = now()
    await give(aggregator, "up", turn=later, comment="after")

    await order(aggregator, kind=kind, id=name, before=erased_at)
    assert await comments(aggregator) == ["after", "elsewhere"]

    theirs = [aggregator.turn(id=turn, user="ann", time=now()) for turn in (undated, later)]
    await aggregator.on_turns([*theirs, aggregator.turn(id=others, thread="other", time=now())])
    assert await ratings(aggregator) == {undated: None, others: "down", later: "up"}


@pytest.mark.parametrize("early", [False, True])
async def test_a_comment_is_masked_as_its_turns_version_masks_and_is_never_stored_unmasked(aggregator, early):
    pii = {"name": "pii", "kind": "no_sensitive_data", "where": "input", "mode": "mask"}
    aggregator.registry.live["support", 2] = plan_live([TypeAdapter(LiveCheck).validate_python(pii)], None, None)
    events = [aggregator.turn(agent_version=2), aggregator.turn(), aggregator.turn(agent="deleted")]
    await aggregator.on_turns([] if early else events)
    for event in events:
        await give(aggregator, "down", turn=event.data.turn.id, comment="Write to ann@example.com")
    assert "ann@" not in str(await stored_comments(aggregator, waiting_feedback))
    await aggregator.on_turns(events)

    shown = {turn.id: turn.feedback.comment for turn in await listed(aggregator)}
    assert [shown[event.data.turn.id] for event in events] == ["Write to [EMAIL]", "Write to ann@example.com", None]
    assert await counted(aggregator) == (0, 2)
    assert await aggregator.traffic() == {"support": 2, "deleted": 1}


async def test_a_comment_under_a_lost_key_holds_up_no_turn(aggregator):
    event = aggregator.turn()
    await give(aggregator, "down", turn=event.data.turn.id, comment="lost")
    resealing = waiting_feedback.update().values(comment=Keyring("another key").seal("lost"))
    await aggregator.db.write(lambda connection: connection.execute(resealing))
    await aggregator.on_turns([event])

    assert await ratings(aggregator) == {event.data.turn.id: "down"}


async def test_feedback_stays_with_a_corrected_turn_whose_trace_has_gone_on(aggregator):
    rated, following = new_id("TRN"), aggregator.turn(span=SPAN, time=aggregator.clock() + timedelta(seconds=1))
    await aggregator.on_turns([aggregator.turn(id=rated, span=SPAN)])
    await give(aggregator, "down", trace_id=TRACE)
    await aggregator.on_turns([following, aggregator.turn(id=rated, span=SPAN, revision=1)])

    assert await ratings(aggregator) == {rated: "down", following.data.turn.id: None}


async def test_feedback_that_comes_in_the_middle_of_an_erasure_is_not_left_behind(aggregator):
    event = aggregator.turn(time=now())
    await aggregator.on_turns([event])
    await erase(aggregator.db, schema, aggregator.organization, Deletion(kind="thread", id="c-9", before=now()))

    await give(aggregator, "down", turn=event.data.turn.id, comment="late")

    assert await comments(aggregator) == []


async def test_feedback_whose_turn_never_comes_expires(aggregator):
    await give(aggregator, "down", trace_id=TRACE, comment="first")
    await sweep_expired(aggregator.db, schema, now() + LONGEST_WAIT - timedelta(minutes=1))
    assert await comments(aggregator) == ["first"]
    await sweep_expired(aggregator.db, schema, now() + LONGEST_WAIT)
    assert await comments(aggregator) == []

    await give(aggregator, "down", trace_id=TRACE, comment="second")
    await order(aggregator, kind="retention", id="", before=now())
    assert await comments(aggregator) == []
