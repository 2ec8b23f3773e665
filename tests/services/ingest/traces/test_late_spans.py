"""Spans through the real ingest, evaluator and aggregator, with their events delivered in any order."""

import asyncio
from random import Random
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from runjury_aggregator.tables import schema as aggregators
from runjury_aggregator.turns import store
from runjury_checks.decisions import Decision
from runjury_contracts.billing.usage import Spent
from runjury_contracts.events.events import JudgementRequested, OutcomesRecorded, RecordedOutcomes, TurnWithdrawn
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_evaluator.handlers import evaluate
from runjury_ingest.rejected.tables import rejected
from runjury_ingest.traces.jobs import TraceAssembler
from runjury_ingest.traces.tables import spans as held_spans
from runjury_kit.database.columns import now
from tests.services.aggregator.traffic import Aggregator
from tests.services.hosting import DATABASES, Clock, empty, migrated_database, rows_of
from tests.services.ingest.hosted import Ingest, schema
from tests.services.ingest.traces.spans import LOOKUP, chat, invoke, lookup, span, told, tool

T = "ab" * 16
TOKENS = {"gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 3}
NAMED = {"gen_ai.agent.name": "support"}
CHECKS = [
    {"name": "no-deleting", "kind": "not_contains", "expected": "delete_account"},
    {"name": "on-its-way", "kind": "contains", "expected": "way"},
    {"name": "polite", "kind": "polite_tone"},
]
LIVE = [
    PlannedCheck(position=at, check=check, live={"mode": "review" if at == 2 else "observe", "where": "output"})
    for at, check in enumerate(CHECKS)
]
DELETING = span(T, 9, 1, (4, 5), tool("delete_account", "done", id="c9"))
CLOCK = Clock()
COUNTS = ["check_counts", "turn_counts", "trends", "failures", "judgements"]


class Pipeline:
    def __init__(self, db, random=None, **settings):
        CLOCK.time = now()
        self.db, self.random, self.under_way = db.aggregator, random, []
        self.ingest = Ingest(db.ingest, in_process=True, **settings)
        self.ingest.live = LIVE
        self.assembler = TraceAssembler(self.ingest.intake)
        self.aggregator = Aggregator(db.aggregator)
        self.aggregator.organization, self.aggregator.clock.time = "default", now()

    async def send(self, *spans):
        reply = await self.ingest.send(*spans)
        await self.settle()
        return reply

    async def settle(self):
        CLOCK.advance(seconds=3)
        await self.assembler.settle_due()
        self.under_way += await self.ingest.take_events()
        await self.deliver(self.random.randrange(4) if self.random else None)

    async def wait(self, **time):
        CLOCK.advance(**time)
        await self.settle()
        await self.assembler.let_go()

    async def deliver(self, rounds=None):
        """With `random`, some events at a time come side by side, in any order, and some come again."""
        while self.under_way and rounds != 0:
            rounds = rounds and rounds - 1
            if self.random:
                self.random.shuffle(self.under_way)
            some = self.under_way[: self.random.randint(1, 4) if self.random else 1]
            again = [event for event in some if self.random and self.random.random() < 0.2]
            self.under_way = self.under_way[len(some) :] + again
            await asyncio.gather(*map(self._handle, some))

    async def _handle(self, event):
        if isinstance(event, TurnWithdrawn):
            await self.aggregator.on_withdrawals([event])
        elif isinstance(event, JudgementRequested):
            decision = Decision(status="passed" if "way" in event.data.answer else "failed", score=0.5)
            outcomes = [event.about.outcome(planned, decision) for planned in event.data.checks]
            self.under_way.append(
                OutcomesRecorded.after(event, "judge", RecordedOutcomes(subject=event.about, outcomes=outcomes))
            )
        elif not isinstance(event, TurnRecorded):
            await self.aggregator.on_outcomes([event])
        elif event.data.checks:
            self.under_way += evaluate([event], 2**22)
        else:
            await self.aggregator.on_turns([event])

    async def turns(self):
        await self.deliver()
        ids = [row.id for row in sorted(await self._rows("stored_turns"), key=lambda row: (row.time, row.id))]
        caller = self.aggregator.caller()
        return await self.db.read(lambda connection: [store.get(connection, caller, id_) for id_ in ids])

    async def all_that_shows(self):
        turns = [turn.model_dump(exclude={"revision"}) for turn in await self.turns()]
        histories = {row.id: sorted(row.recent) for row in await self._rows("histories") if row.recent}
        bills = await self._rows("usage")
        usage = {name: total for name in Spent.model_fields if (total := sum(getattr(row, name) for row in bills))}
        counts = {name: await self._rows(name) for name in COUNTS}
        return {"turns": turns, "histories": histories, "usage": usage, **counts}

    async def _rows(self, name):
        return await rows_of(self.db, aggregators.metadata.tables[f"aggregator_{name}"])


@pytest.fixture(scope="module", params=DATABASES)
async def database(request, tmp_path_factory):
    async with (
        migrated_database(request, tmp_path_factory.mktemp("ingest"), schema) as of_ingest,
        migrated_database(request, tmp_path_factory.mktemp("aggregator"), aggregators) as of_aggregator,
    ):
        yield SimpleNamespace(ingest=of_ingest, aggregator=of_aggregator)


@pytest.fixture
async def db(database, monkeypatch):
    for module in ("jobs", "store"):
        monkeypatch.setattr(f"runjury_ingest.traces.{module}.now", CLOCK)
    await start_afresh(database)
    return database


async def start_afresh(db):
    await empty(db.ingest, schema)
    await empty(db.aggregator, aggregators)


def statuses(turn):
    return [outcome.status for outcome in turn.outcomes]


def invocation(number, parent=99, message=None):
    start = number * 10
    asked = chat(message or f"Q{number}", f"A{number}") | TOKENS
    return [
        span(T, start + 1, start, (start + 1, start + 2), asked),
        span(T, start, parent, (start, start + 5), invoke("support")),
    ]


async def test_a_forbidden_call_from_a_second_process_fails_the_turn_that_had_passed(db):
    pipeline = Pipeline(db)
    await pipeline.send(*lookup(T, "support"))
    [before] = await pipeline.turns()
    assert statuses(before) == ["passed"] * 3

    pipeline.ingest.version = 2
    await pipeline.wait(seconds=4.5)
    await pipeline.send(DELETING)
    [after] = await pipeline.turns()
    assert (after.id, after.revision, after.agent_version) == (before.id, 1, 1)
    assert statuses(after) == ["failed", "passed", "passed"]
    assert await pipeline.aggregator.rates() == {"no-deleting": (0, 1, 0), "on-its-way": (1, 0, 0), "polite": (1, 0, 0)}
    assert await pipeline.aggregator.traffic() == {"support": 1}


async def test_spans_that_change_nothing_are_no_correction(db):
    pipeline = Pipeline(db)
    await pipeline.send(*lookup(T, "support"))
    await pipeline.send(*lookup(T, "support"), span(T, 8, 3, (3, 4), {"db.system": "sqlite"}))
    assert [turn.revision for turn in await pipeline.turns()] == [0]


async def test_an_agent_that_exports_for_over_ten_minutes_is_one_whole_turn(db):
    pipeline = Pipeline(db)
    *steps, root = lookup(T, "support")
    for step in steps:
        await pipeline.send(step)
        await pipeline.wait(minutes=9)
    assert await pipeline.turns() == []
    await pipeline.send(root)
    [turn] = await pipeline.turns()
    assert (told(turn.model_dump()), turn.incomplete, turn.revision) == (LOOKUP, False, 0)


async def test_a_root_that_comes_after_the_wait_makes_the_incomplete_turn_whole(db):
    pipeline = Pipeline(db)
    first, *rest = lookup(T, "support")
    await pipeline.send(first | {"attributes": first["attributes"] + span(T, 1, 0, (0, 0), NAMED)["attributes"]})
    await pipeline.wait(minutes=11)
    assert [(turn.incomplete, "passed" in statuses(turn)) for turn in await pipeline.turns()] == [(True, False)]
    await pipeline.send(*rest)
    assert [(turn.incomplete, statuses(turn)) for turn in await pipeline.turns()] == [(False, ["passed"] * 3)]


async def test_a_rejected_turn_leaves_the_list_when_a_late_span_names_its_agent(db):
    pipeline = Pipeline(db)
    *steps, root = lookup(T, "support")
    await pipeline.send(*steps)
    await pipeline.wait(minutes=11)
    assert len(await rows_of(db.ingest, rejected)) == 1
    await pipeline.send(root)
    assert (len(await pipeline.turns()), await rows_of(db.ingest, rejected)) == (1, [])


async def test_no_pass_stands_when_the_correction_is_rejected(db):
    pipeline = Pipeline(db, max_event_bytes=20_000)
    pipeline.aggregator.registry.publishing.add("default")
    await pipeline.send(*lookup(T, "support"))
    [turn] = await pipeline.turns()
    await pipeline.send(span(T, 9, 1, (4, 5), tool("delete_account", "x" * 30_000, id="c9")))
    assert not any((await pipeline.all_that_shows()).values())
    assert ["20,000 bytes" in row.reason for row in await rows_of(db.ingest, rejected)] == [True]
    last = (await pipeline.aggregator.published())[-1]
    assert (last["turn"], last["revision"], last["outcomes"]) == (turn.id, 1, [])


async def test_no_pass_stands_when_late_spans_are_refused_for_their_number(db):
    pipeline = Pipeline(db, max_trace_spans=4)
    await pipeline.send(*lookup(T, "support"))
    assert "4 spans" in (await pipeline.send(DELETING))["partialSuccess"]["errorMessage"]
    assert [statuses(turn) for turn in await pipeline.turns()] == [["undecided"] * 3]


async def test_after_an_hour_the_spans_are_gone_a_late_one_is_refused_and_the_session_goes_on(db):
    pipeline = Pipeline(db)
    await pipeline.send(*invocation(1))
    await pipeline.wait(minutes=59)
    assert await rows_of(db.ingest, held_spans) != []
    await pipeline.wait(minutes=2)
    assert await rows_of(db.ingest, held_spans) == []

    refusal = (await pipeline.send(*invocation(1), *invocation(2)))["partialSuccess"]
    assert (refusal["rejectedSpans"], "RUNJURY_TRACE_HOLD_SECONDS" in refusal["errorMessage"]) == ("2", True)
    assert [(turn.message, turn.revision) for turn in await pipeline.turns()] == [("Q1", 0), ("Q2", 0)]


async def test_a_session_in_one_trace_may_have_more_spans_than_are_held_at_once(db):
    pipeline = Pipeline(db, max_trace_spans=8)
    for number in range(1, 9):
        assert await pipeline.send(*invocation(number)) == {}
    assert [(turn.message, turn.revision) for turn in await pipeline.turns()] == [(f"Q{n}", 0) for n in range(1, 9)]


@pytest.mark.parametrize("kind", ["user", "thread"])
async def test_an_erasure_takes_held_spans_by_any_of_their_turns(db, kind):
    pipeline = Pipeline(db)
    # A text of two letters would now and then be found in the sealed bytes too.
    spans = [*invocation(1), *invocation(2, message="Her question")]
    for one, user in ((spans[1], "bob"), (spans[3], "alice")):
        one["attributes"] += span(T, 1, 0, (0, 0), {"user.id": user})["attributes"]
    await pipeline.send(*spans)
    _, hers = await pipeline.turns()
    assert await pipeline.ingest.holding("Her question") == 1
    await pipeline.ingest.erase(kind, getattr(hers, kind))
    assert await pipeline.ingest.holding("Her question") == 0


async def test_a_late_span_of_an_erased_turn_is_not_held(db):
    pipeline = Pipeline(db)
    await pipeline.send(span(T, 1, 0, (0, 5), chat("Hi", "Hello.") | NAMED | {"user.id": "alice"}))
    await pipeline.ingest.erase("user", "alice")
    await pipeline.send(span(T, 2, 1, (1, 2), tool("find", "Her address")))
    assert await pipeline.ingest.holding("Her address") == 0


async def test_model_calls_are_cut_before_a_turn_is_too_large(db):
    pipeline = Pipeline(db, max_event_bytes=20_000)
    inner = [span(T, number, 3, (3, 4), chat(f"Summarize part {number}. " * 300, "Done.")) for number in range(10, 20)]
    await pipeline.send(*lookup(T, "support"), *inner)
    [turn] = await pipeline.turns()
    assert (told(turn.model_dump()), statuses(turn), len(turn.model_calls)) == (LOOKUP, ["passed"] * 3, 12)


async def test_held_spans_cannot_be_read_in_the_database(db):
    await Pipeline(db).send(span(T, 1, 0, (0, 1), chat("NL91ABNA0417164300", "Noted.") | NAMED))
    contents = await db.ingest.read(lambda connection: connection.scalars(select(held_spans.c.content)).all())
    assert any(contents)
    assert not any(b"NL91ABNA" in content for content in contents)


TRACES = {
    "one turn": [*lookup(T, "support"), DELETING],
    "a session": [*invocation(1), *invocation(2), *invocation(3), span(T, 99, 0, (0, 40), {"session.id": "s-1"})],
    "sub-agents": [
        *invocation(1, parent=98),
        *invocation(2, parent=98),
        span(T, 97, 98, (26, 27), chat("Where is it?", "On its way.") | TOKENS),
        span(T, 98, 0, (5, 30), chat("Where is it?", "On its way.") | invoke("support")),
    ],
}


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 30), marks=pytest.mark.long)], ids=["few", "many"])
async def test_order_batching_duplication_and_lateness_change_no_turn_and_no_count(db, name, seeds):
    at_once = Pipeline(db)
    await at_once.send(*TRACES[name])
    expected = await at_once.all_that_shows()
    assert all(expected[part] for part in ("turns", "histories", "check_counts", "trends", "usage", "judgements"))

    revisions = 0
    for random in map(Random, seeds):
        await start_afresh(db)
        pipeline = Pipeline(db, random)
        spans = TRACES[name] + random.choices(TRACES[name], k=random.randrange(3))
        random.shuffle(spans)
        while spans:
            await pipeline.send(*(spans.pop() for _ in range(min(len(spans), random.randint(1, 3)))))
            await pipeline.wait(minutes=random.choice([0, 0.1, 11, 50]))
        await pipeline.wait(minutes=11)
        assert await pipeline.all_that_shows() == expected
        revisions += sum(turn.revision for turn in await pipeline.turns())
    assert revisions > 0
