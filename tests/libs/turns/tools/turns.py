"""A guarded turn of an agent with tools, with everything that a test does not care about filled in."""

from datetime import UTC, datetime

from runjury_base.ids import new_id
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import Connection
from runjury_registry.agents.domain import plan_live
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.request import ReplyListener, TurnRequest
from tests.libs.models.calls import admit_all
from tests.libs.turns.agents import MODEL


def version(*tools, **fields):
    made = {"id": new_id("AGT"), "identifier": "support", "version": 1, "created_at": datetime.now(UTC)}
    return AgentVersion(**made, model="main", tools=list(tools), **fields)


def guarded(url, agent, *, secrets=None, message="Where is it?", **fields):
    async def connection_to(address):
        return Connection(id=address.url, url=address.url, headers=secrets or {})

    connection = Connection(id="MOD-1", url=url)
    request = TurnRequest(
        "TRN-1", "run", agent, MODEL, connection, "KEY-1", "THR-1", message, connection_to=connection_to, **fields
    )
    return GuardedTurn("default", request, GuardPlan(plan_live(agent.live_checks, MODEL, None)))


async def play(outbound, url, agent, **fields):
    turn = guarded(url, agent, **fields)
    await turn.play(outbound, None, admit_all, ReplyListener())
    return turn.turn
