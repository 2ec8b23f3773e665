"""Orchestrators that share only a database, on a clock that the test moves."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import select, update

from runjury_base.problems import Refused, Unavailable, invalid_field, not_found
from runjury_contracts.access.callers import Organization, OrganizationSettings
from runjury_contracts.access.keys import Key
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationVersion, Scenario
from runjury_contracts.events.events import ActionAudited, TickMissed
from runjury_contracts.runs.runs import RunPlan
from runjury_contracts.runs.schedules import ScheduleSpec
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.orders import erase
from runjury_orchestrator.schedules import store
from runjury_orchestrator.schedules.jobs import fire_due, run_schedules
from runjury_orchestrator.state import State
from runjury_orchestrator.tables import runs, schema
from tests.services.hosting import DATABASES, Clock, context_of, empty, migrated_database

BERLIN = "Europe/Berlin"


class Registry:
    """Both the peer and the directory. `before_plan` runs while a tick is being prepared."""

    def __init__(self, now):
        self.now, self.off, self.refusal, self.key_agents, self.before_plan = now, {}, None, None, None
        self.agents, self.identifier, self.down = ["support", "sales"], "smoke", False
        self.scenarios = [Scenario(id="SCN-1", title="Greets", steps=[{"message": "Hello"}])]

    async def ask(self, asker, target, answer, body=None, wait=5):
        if self.down:
            raise Unavailable("The registry does not answer.")
        if not self.identifier:
            raise not_found("evaluation", "EVL-1")
        stored = {"id": "EVL-1", "identifier": self.identifier, "version": 1, "created_at": self.now}
        evaluation = EvaluationVersion(**stored, agents=self.agents, scenarios=self.scenarios)
        if answer is not RunPlan:
            return evaluation
        if self.before_plan:
            await self.before_plan()
        if body.agent and body.agent not in self.agents:
            raise invalid_field("agent", f"{body.agent!r} is not an agent of this evaluation")
        names = [body.agent] if body.agent else self.agents
        versions = [AgentVersion(id=name, identifier=name, version=1, created_at=self.now) for name in names]
        return RunPlan(evaluation=evaluation, casts=[ResolvedAgent(agent=version) for version in versions])

    async def organization(self, identifier):
        return Organization(identifier=identifier, settings=OrganizationSettings(), ingest_key="", off=self.off)

    async def admit(self, organization, key):
        if self.refusal:
            raise self.refusal

    async def key(self, organization, key):
        named = {"id": key, "organization": organization, "name": "nightly"}
        # The first release let an admin give a schedule a key of any scope.
        return Key(**named, scopes=["read"], agents=self.key_agents, created_at=self.now)


class Orchestrators:
    def __init__(self, db):
        self.db, self.clock = db, Clock()
        self.registry = Registry(self.clock())
        self.context = replace(context_of(db, schema), peer=lambda name: self.registry)

    async def replica_fires(self, ahead=0):
        """The replica remembers nothing, like a process after a restart."""
        state = State(self.context, self.registry, SimpleNamespace(wake=asyncio.Event()), asyncio.Event())
        return await fire_due(state, lambda: self.clock() + timedelta(seconds=ahead))

    async def schedule(self, cron="0 * * * *", **fields):
        spec = ScheduleSpec(evaluation="EVL-1", cron=cron, key="KEY-1", **{"agents": ["support"], **fields})
        self.id = (await self.db.write(lambda c: store.create(c, "default", spec, self.clock()))).id

    async def change(self, **changes):
        await self.db.write(lambda c: store.change(c, "default", self.id, changes, self.clock()))

    async def after(self, **time):
        """Lets time pass, has two replicas look, and returns the last tick."""
        self.clock.advance(**time)
        await asyncio.gather(self.replica_fires(), self.replica_fires())
        return (await self.db.read(lambda c: store.get(c, "default", self.id))).last_tick

    async def finish_runs(self):
        await self.db.write(lambda c: c.execute(update(runs).values(status="completed")))

    async def runs(self):
        return await self.db.read(lambda c: c.execute(select(runs).order_by(runs.c.run_id)).all())

    async def events(self, kind):
        query = select(schema.outbox.c.payload).filter_by(topic=kind.topic)
        return [kind.model_validate_json(one).data for one in await self.db.read(lambda c: c.scalars(query).all())]


@pytest.fixture(scope="module", params=DATABASES)
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("schedules"), schema) as database:
        yield database


@pytest.fixture
async def both(db):
    await empty(db, schema)
    return Orchestrators(db)


@pytest.mark.parametrize(
    ("cron", "start", "expected"),
    [
        ("30 1,2,3 * * *", "2026-03-28T23:50Z", ["00:30", "01:00", "01:30"]),
        ("30 1,2,3 * * *", "2026-10-24T22:50Z", ["23:30", "00:30", "02:30"]),
        ("30 * * * *", "2026-10-24T22:50Z", ["23:30", "00:30", "01:30", "02:30"]),
    ],
)
async def test_two_orchestrators_fire_each_tick_once_across_a_change_of_clocks_and_a_restart(
    both, cron, start, expected
):
    both.clock.time = datetime.fromisoformat(start)
    await both.schedule(cron, time_zone=BERLIN)
    fired, preparing, never = [], asyncio.Event(), asyncio.Event()

    async def hang():
        preparing.set()
        await never.wait()

    for _ in range(23):
        both.clock.advance(minutes=10)
        if len(fired) == 1 and not preparing.is_set() and await both.db.read(lambda c: store.any_due(c, both.clock())):
            both.registry.before_plan = hang
            dying = asyncio.create_task(both.replica_fires())
            await preparing.wait()
            dying.cancel()
            both.registry.before_plan = None
            both.clock.advance(seconds=20)
        tick = await both.after(seconds=0)
        fired += [tick] if tick and tick not in fired else []
        await both.finish_runs()
    assert preparing.is_set()
    assert [f"{tick.due_at:%H:%M}" for tick in fired] == expected
    assert [[run.run_id] for run in await both.runs()] == [tick.runs for tick in fired]
    assert len(await both.events(ActionAudited)) == len(expected)


async def test_of_two_that_prepare_one_tick_because_a_hold_ran_out_one_fires(both):
    await both.schedule()
    both.clock.advance(hours=1)
    first_there, together = asyncio.Event(), asyncio.Barrier(2)

    async def meet():
        first_there.set()
        await together.wait()

    both.registry.before_plan = meet
    slow = asyncio.create_task(both.replica_fires())
    await first_there.wait()
    await asyncio.gather(slow, both.replica_fires(ahead=60))
    assert (len(await both.runs()), (await both.after(seconds=0)).status) == (1, "started")


async def test_a_start_is_the_keys_and_is_audited_under_the_evaluations_present_name(both):
    await both.schedule(agents=None)
    both.registry.identifier = "renamed"
    tick = await both.after(hours=1)
    assert [(run.agent, run.key, run.schedule, run.evaluation) for run in await both.runs()] == [
        (agent, "KEY-1", both.id, "renamed") for agent in ("support", "sales")
    ]
    [action] = await both.events(ActionAudited)
    assert (action.actor, action.target) == ("KEY-1", {"evaluation": "renamed", "schedule": both.id})
    assert [result.id for result in action.results] == tick.runs


async def test_a_tick_is_skipped_while_an_earlier_run_goes_on(both):
    await both.schedule()
    [first] = (await both.after(hours=1)).runs
    skipped = await both.after(hours=1)
    assert (skipped.status, first in skipped.reason, await both.events(TickMissed)) == ("skipped", True, [])
    await both.finish_runs()
    assert await both.after(minutes=1) == skipped
    assert ((await both.after(hours=1)).status, len(await both.runs())) == ("started", 2)


async def test_after_downtime_one_tick_stands_for_all_that_were_missed(both):
    await both.schedule()
    tick = await both.after(days=3)
    await both.finish_runs()
    assert await both.after(minutes=1) == tick
    assert (f"{tick.due_at:%d %H:%M}", len(await both.runs())) == ("25 11:00", 1)


async def test_a_registry_outage_delays_a_tick(both):
    await both.schedule()
    both.registry.down = True
    both.clock.advance(hours=1)
    with pytest.raises(Unavailable):
        await both.replica_fires()
    both.registry.down = False
    tick = await both.after(minutes=1)
    assert (tick.status, f"{tick.due_at:%H:%M}", await both.events(TickMissed)) == ("started", "11:00", [])


async def broken():
    raise KeyError


@pytest.mark.parametrize(
    ("obstacle", "state", "words"),
    [
        ("key", {"refusal": Refused(401, "The key was revoked.")}, "revoked"),
        ("key", {"key_agents": ["support"]}, "'sales'"),
        ("limit", {"refusal": Refused(429, "The key is past its limit.")}, "limit"),
        ("capability", {"off": {"evaluations": "the operator"}}, "Ask the operator"),
        ("agent", {"agents": ["support"]}, "'sales'"),
        ("evaluation", {"scenarios": []}, "scenario"),
        ("evaluation", {"scenarios": [Scenario(id="S", title="Private", simulate={"goal": "Ask"})]}, "by hand"),
        ("fault", {"before_plan": broken}, "KeyError"),
    ],
)
async def test_a_tick_that_cannot_start_all_its_runs_starts_none_and_says_so_once(both, obstacle, state, words):
    await both.schedule(agents=["support", "sales"])
    sound = dict(vars(both.registry))
    vars(both.registry).update(state)
    tick = await both.after(hours=1)
    assert (tick.status, tick.obstacle, words in tick.reason, await both.runs()) == ("failed", obstacle, True, [])
    vars(both.registry).update(sound)
    assert (await both.after(hours=1)).status == "started"
    [missed] = await both.events(TickMissed)
    assert (missed.schedule, missed.obstacle, missed.due_at) == (both.id, obstacle, tick.due_at)


async def test_a_pause_voids_a_tick_that_is_being_prepared_and_nothing_is_made_up_for(both):
    await both.schedule()
    both.registry.before_plan = lambda: both.change(paused=True)
    assert await both.after(hours=1) is None
    both.registry.before_plan = None
    assert await both.after(hours=5) is None
    await both.change(paused=False)
    assert await both.after(minutes=1) is None
    assert f"{(await both.after(hours=1)).due_at:%H:%M}" == "17:00"


async def test_an_edit_on_a_slow_clock_does_not_bring_a_tick_back(both):
    await both.schedule()
    tick = await both.after(minutes=43)
    await both.finish_runs()
    both.clock.advance(minutes=-2)
    await both.change(cron="@hourly")
    assert await both.after(minutes=5) == tick


async def test_deleting_the_evaluation_stops_its_schedule_without_a_notice(both):
    await both.schedule()
    both.registry.identifier = None
    assert (await both.after(hours=1), await both.events(TickMissed)) == (None, [])
    await erase(both.db, schema, "default", Deletion(kind="evaluation", id="EVL-1"))
    with pytest.raises(Refused, match="no schedule"):
        await both.after(hours=1)


async def test_a_process_that_is_there_for_one_run_fires_nothing(both):
    both.clock.time = datetime.fromisoformat("2020-01-01T00:00Z")
    await both.schedule()
    context = replace(both.context, resume=False)
    state = State(context, both.registry, SimpleNamespace(wake=asyncio.Event()), asyncio.Event())
    async with asyncio.timeout(30):
        await run_schedules(state)
    assert await both.runs() == []
