"""Turns and outcomes to feed the aggregator's handlers with."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import event

from runjury_aggregator.handlers import StreamHandlers
from runjury_aggregator.rates import store
from runjury_aggregator.tables import schema
from runjury_base.ids import new_id
from runjury_base.problems import Unavailable, not_found
from runjury_contracts.access.callers import Caller, Organization, OrganizationSettings
from runjury_contracts.events.events import OutcomesRecorded, RecordedOutcomes
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.live.checks import Alert
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.turns import Turn
from tests.services.hosting import Clock, context_of

STATUSES = {"p": "passed", "f": "failed", "u": "undecided"}
THIRTY_PERCENT = Alert(failure_share=0.3, over_last=50)


def outcome(status, name="polite", **fields):
    fixed = {"kind": "polite_tone", "required": False, "position": 0, "mode": "review"}
    return Outcome(id=new_id("OUT"), name=name, status=STATUSES[status], **fixed, **fields)


class Registry:
    """Stands in for the directory, and for the process's shared resources, of which it is the only one."""

    def __init__(self):
        self.publishing, self.off = set(), {}
        self.down = False
        self.first_version = 1
        self.asked = 0
        self.knows_no_agents = False
        """The registry is down, and only organizations are cached."""
        self.live = {}
        """By agent and version."""

    async def get(self, opener, context):
        return self

    async def agent(self, organization, agent, version=None, drafts=False):
        self.asked += 1
        if self.down or self.knows_no_agents:
            raise Unavailable("The registry does not answer.")
        if identifier := {"AGT-1": "support", "support": "support", "AGT-2": "sales", "sales": "sales"}.get(agent):
            live = self.live.get((identifier, version), [])
            return SimpleNamespace(
                agent=SimpleNamespace(identifier=identifier, first_version=self.first_version), live=live
            )
        raise not_found("agent", agent)

    async def organization(self, identifier):
        if self.down:
            raise Unavailable("The registry does not answer.")
        settings = OrganizationSettings(publish_outcomes=identifier in self.publishing)
        return Organization(identifier=identifier, settings=settings, ingest_key="KEY-1", off=self.off)


class Aggregator:
    """Organizations are apart in every table, so one that is made up is as good as an empty database."""

    def __init__(self, db, exporter=None):
        self.db, self.clock, self.registry, self.organization = db, Clock(), Registry(), new_id("EVT").lower()
        self.context = replace(context_of(db, schema), shared=self.registry)
        stream = StreamHandlers(self.context, self.registry, exporter, self.clock)
        self.on_turns, self.on_outcomes, self.on_usage = stream.on_turns, stream.on_outcomes, stream.on_usage
        self.on_withdrawals = stream.on_withdrawals

    def caller(self, **fields):
        return Caller(**{"organization": self.organization, "key": "KEY-1", "scopes": ["read", "manage"], **fields})

    def turn(self, **fields):
        usual = {"id": new_id("TRN"), "time": self.clock(), "origin": "published", "agent": "support"}
        turn = Turn(**{**usual, "agent_version": 1, "key": "KEY-1", "thread": "c-9", "message": "Hi", **fields})
        return TurnRecorded(source="test", organization=self.organization, data=RecordedTurn(turn=turn))

    def graded(self, *outcomes, **fields):
        """A turn that brings its outcomes."""
        bare = self.turn(**fields)
        return TurnRecorded.continuing(bare, RecordedTurn.of(bare.data.turn, None, (), outcomes))

    def checked(self, *outcomes, **fields):
        data = RecordedOutcomes(subject=Subject.of(self.turn(**fields).data.turn, None), outcomes=list(outcomes))
        return OutcomesRecorded(source="test", organization=self.organization, data=data)

    def series(self, statuses, alert=THIRTY_PERCENT, **fields):
        """A turn for each letter."""
        return [self.checked(outcome(status, alert=alert), **fields) for status in statuses]

    async def rates(self, window="24h", agent="support"):
        counts = await self.db.read(
            lambda c: store.counts_by_agent(c, self.organization, {agent: 1}, window, self.clock())
        )
        return {name: (one.passed, one.failed, one.undecided) for name, one in counts[agent].items()}

    async def traffic(self, window="24h"):
        asked = (self.organization, dict.fromkeys(["support", "sales", "deleted"], 1), window, self.clock())
        counts = await self.db.read(lambda c: store.turns_by_agent(c, *asked))
        return {agent: one.turns for agent, one in counts.items() if one.turns}

    async def plans(self, look):
        """SQLite's plan for each query that `look` makes."""

        def explain(connection):
            if connection.dialect.name != "sqlite":
                return None
            sent = []
            listener = (connection, "before_cursor_execute", lambda _c, _cursor, *call: sent.append(call[:2]))
            event.listen(*listener)
            look(connection)
            event.remove(*listener)
            return [str(connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values).all()) for sql, values in sent]

        return await self.db.read(explain) or pytest.skip("PostgreSQL's plan depends on the rows that are there.")

    async def sent(self, topic):
        """The data of the organization's events in the outbox."""
        query = schema.outbox.select().filter_by(organization=self.organization, topic=topic).order_by("id")
        return [json.loads(row.payload)["data"] for row in await self.db.read(lambda c: c.execute(query).all())]

    async def breaches(self):
        return await self.sent("internal.breaches")

    async def published(self):
        return await self.sent(f"outcomes.{self.organization}")
