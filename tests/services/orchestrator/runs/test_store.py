"""A run's counters and events, under the repeats and races that delivery allows."""

import asyncio
import random
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import Text, cast

from runjury_base.limits import Limits
from runjury_base.problems import Refused, Unavailable
from runjury_checks.decisions import Decision
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationVersion, SavedFrom
from runjury_contracts.events.events import RecordedOutcomes, RunFinished
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_contracts.turns.erasures import Deletion
from runjury_contracts.turns.turns import Turn
from runjury_erasure.orders import erase
from runjury_erasure.schema import erased_by
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.columns import now
from runjury_orchestrator import tables
from runjury_orchestrator.conversations import store as conversation_store
from runjury_orchestrator.conversations.domain.steps import PlayedStep, TurnEvidence
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.domain.planner import CheckPlanner
from runjury_orchestrator.runs.domain.snapshots import RunOptions, scripts_of, take_snapshot
from runjury_orchestrator.runs.service import create_runs, get_run
from runjury_orchestrator.state import State
from tests.libs.kit.conftest import database_url, db, empty_db  # noqa: F401
from tests.libs.kit.sample import column
from tests.services.hosting import context_of
from tests.support.api import contains, scenario, step

SCENARIOS = 8
AGENT = ResolvedAgent(agent=AgentVersion(id="AGT-1", identifier="support", version=1, created_at=now()))
EVALUATION = EvaluationVersion(
    id="EVL-1",
    identifier="refunds",
    agents=["support"],
    version=1,
    created_at=now(),
    scenarios=[scenario("One", step("a", contains("a"), contains("b")), id=f"SCN-{n}") for n in range(SCENARIOS)],
)
SCRIPTS = list(scripts_of(RunPlan(evaluation=EVALUATION, casts=[AGENT])))
CHECKS = CheckPlanner(AGENT).plan(SCRIPTS[0], 0)


class StoredRun:
    def __init__(self, database):
        self.db, self.outbox = database, Outbox(tables.schema.outbox)

    async def start(self):
        caller = Caller(organization="acme", key="KEY-1", scopes=[])
        snapshot = take_snapshot(SCRIPTS, RunRequest(), Limits())
        new = run_store.NewRun(
            caller, caller.key, RunRequest(), run_store.RunEvaluation.of(EVALUATION), AGENT, snapshot, RunOptions()
        )
        context = context_of(self.db, tables.schema)
        self.id = (
            await self.db.write(lambda connection: run_store.create(connection, context, new, asyncio.Event(), None))
        ).run_id
        self.turns = await self.take_turns(lease_seconds=-1)

    async def take_turns(self, lease_seconds):
        ids, until = await column(self.db, tables.jobs.table.c.id), now() + timedelta(seconds=lease_seconds)
        return [taken(lease) for lease in await self.db.write(lambda c: tables.jobs.lease(c, ids, until))]

    async def record(self, *turns):
        return await self.db.write(partial(conversation_store.record_steps, made=turns, outbox=self.outbox))

    async def decide(self, turn, position, passed=True):
        subject = turn.events[0].about
        outcome = subject.outcome(CHECKS[position], Decision.passed_if(passed, "No."))
        recorded = [RecordedOutcomes(subject=subject, outcomes=[outcome])]
        await self.db.write(
            lambda connection: conversation_store.add_outcomes(connection, self.outbox, [self.id], recorded)
        )

    async def cancel(self):
        await self.db.write(lambda connection: run_store.finish(connection, self.outbox, "acme", self.id, "cancelled"))

    async def summary(self):
        return run_store.view(await self.db.read(lambda connection: run_store.get(connection, "acme", self.id)))

    async def sent(self, kind):
        messages = (await self.db.write(self.outbox.oldest)).messages
        return [part.read(kind) for message in messages if message.topic == kind.topic for part in message.parts(kind)]


def taken(lease):
    conversation = lease.payload()
    fields = {"origin": "run", "agent": "support", "agent_version": 1, "key": "KEY-1", "message": "a", "answer": "ab"}
    turn, place = (
        Turn(id=conversation.turn_id(0), thread=conversation.thread, time=now(), **fields),
        conversation.place(0),
    )
    data = RecordedTurn(turn=turn, place=place, checks=CHECKS)
    event = TurnRecorded(source="test", organization="acme", data=data)
    played = PlayedStep.of_turn(data, checks=2)
    return conversation_store.ConversationProgress(lease, [played], [event], last=False)


@pytest.fixture
def schema():
    return tables.schema


@pytest.fixture
async def run(db):  # noqa: F811
    stored = StoredRun(db)
    await stored.start()
    return stored


@pytest.mark.parametrize("seed", range(3))
async def test_turns_and_outcomes_that_come_twice_at_once_and_in_any_order_count_once(run, seed):
    await asyncio.gather(*(run.record(turn) for turn in run.turns * 2))
    deliveries = [(turn, position, turn is not run.turns[0]) for turn in run.turns for position in (0, 1)] * 2
    random.Random(seed).shuffle(deliveries)
    await asyncio.gather(*(run.decide(*delivery) for delivery in deliveries))

    summary = await run.summary()
    assert (summary.verdict, summary.steps_done, summary.steps_passed) == ("problems", SCENARIOS, SCENARIOS - 1)
    assert len(await run.sent(TurnRecorded)) == SCENARIOS
    assert [event.data for event in await run.sent(RunFinished)] == [summary]


async def test_the_outcomes_of_an_earlier_answer_do_not_grade_a_turn_that_was_taken_again(run):
    lost = run.turns[0]
    again = taken(lost.lease)
    await run.record(again)
    for turn, passed in ((lost, True), (again, False)):
        await run.decide(turn, 0, passed)
        await run.decide(turn, 1, passed)

    summary = await run.summary()
    assert (summary.steps_done, summary.steps_passed) == (1, 0)


async def test_a_worker_whose_lease_has_passed_on_records_nothing(run):
    current = await run.take_turns(lease_seconds=600)
    assert await run.record(run.turns[0], current[1]) == [False, True]
    assert [event.about.turn for event in await run.sent(TurnRecorded)] == [current[1].events[0].about.turn]


async def test_a_run_finishes_once_when_cancelling_races_with_its_last_outcomes(run):
    await run.record(*run.turns)
    deciding = [run.decide(turn, position) for turn in run.turns for position in (0, 1)]
    await asyncio.gather(*deciding[:-1], run.cancel(), deciding[-1], run.cancel())

    summary = await run.summary()
    assert [event.data for event in await run.sent(RunFinished)] == [summary]
    assert (summary.status == "completed") == (summary.steps_done == SCENARIOS)


async def test_instructions_and_tools_that_a_conversation_repeats_are_stored_once_and_read_at_every_step(run):
    tools = [{"name": "find"}]
    evidence = [TurnEvidence(instructions=text, tools=tools) for text in ("Be brief.", "Be brief.", "Be kind.", None)]
    opening = run.turns[0]
    conversation = opening.lease.payload()
    for at, own in enumerate(evidence):
        played = opening.steps[0].model_copy(update={"place": conversation.place(at)})
        await run.record(replace(opening, steps=[played], evidence=own.without_repeats(evidence[0] if at else None)))

    stored = str(await column(run.db, cast(tables.steps.c.evidence, Text)))
    assert (stored.count("Be brief."), stored.count("find")) == (1, 1)
    together = await run.db.read(lambda connection: conversation_store.steps_with_evidence(connection, conversation, 4))
    alone = [await run.db.read(partial(conversation_store.step_with_evidence, place=one.place)) for one, _ in together]
    assert [own for _, own in together] == evidence
    assert alone == together


async def start_saved(database, user, erasing=()):
    """A run of a scenario that was saved from the thread `t`. Says whether it started."""
    saved = SCRIPTS[0].model_copy(update={"saved_from": [SavedFrom(thread="t", user=user, time=now())]})
    caller, request = Caller(organization="acme", key="KEY-1", scopes=[]), RunRequest()
    snapshot = take_snapshot([saved], request, Limits())
    planned = [
        run_store.NewRun(
            caller, "KEY-1", request, run_store.RunEvaluation.of(EVALUATION), AGENT, snapshot, RunOptions()
        )
    ]
    for kind, named, days_later in erasing:
        deletion = Deletion(kind=kind, id=named, before=now() + timedelta(days=days_later))
        await erase(database, tables.schema, "acme", deletion)
    with suppress(Refused):
        state = State(context_of(database, tables.schema), None, SimpleNamespace(wake=asyncio.Event()), None)
        await database.write(lambda connection: create_runs(state, connection, planned, "start_runs", None))
    return bool(await column(database, tables.scenarios.c.run_id))


@pytest.mark.parametrize(
    ("erasing", "starts"),
    [
        ([("thread", "t", 1)], False),
        ([("user", "ann", 1)], False),
        ([("user", "ann", -1)], True),
        # Retention has really taken something that is later than the thread: the first tombstone.
        ([("user", "bob", 1), ("retention", "", 2)], True),
    ],
)
async def test_an_erasure_holds_back_a_run_of_a_saved_scenario_and_retention_does_not(db, erasing, starts):  # noqa: F811
    assert await start_saved(db, "ann", erasing) == starts


async def test_a_scenario_of_a_user_with_the_longest_id_is_run_and_is_found_by_their_erasure(db):  # noqa: F811
    user = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), 1000)))
    assert await start_saved(db, user)
    [theirs] = erased_by(tables.sources, "acme", Deletion(kind="user", id=user))
    assert await db.read(lambda connection: connection.execute(tables.sources.select().where(theirs)).all())


async def test_turns_that_race_with_the_deletion_of_their_run_leave_no_row(run):
    erasing = run.db.write(lambda c: tables.schema.erase(c, "acme", Deletion(kind="run", id=run.id)))
    recording = [run.record(turn) for turn in run.turns]
    await asyncio.gather(*recording[:3], erasing, *recording[3:])
    await run.decide(run.turns[0], 0)

    for table in (tables.runs, tables.steps, tables.scenarios, tables.run_agents, tables.jobs.table):
        assert await column(run.db, table.c.run_id) == []


async def test_whoever_waits_for_a_run_hears_of_its_end_at_once_and_otherwise_gets_it_as_it_is(run):
    async def is_away(*_, **__):
        raise Unavailable("The registry does not answer.")

    context = replace(context_of(run.db, tables.schema), peer=lambda _: SimpleNamespace(ask=is_away))
    state = State(context, None, None, None)
    look = partial(get_run, state, Caller(organization="acme", key="KEY-1", scopes=["read"]), run.id)
    waiting = [asyncio.create_task(look(wait=3600)) for _ in range(2)]
    assert (await look(wait=0.01)).status == "queued"

    await run.cancel()

    assert [one.status for one in await asyncio.gather(*waiting, look(wait=3600))] == ["cancelled"] * 3
