"""A turn with everything that a test does not care about filled in."""

from datetime import UTC, datetime

from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_turns.agents.ask import TurnRequest, ask_agent, begin_turn
from runjury_turns.request import ReplyListener
from tests.libs.models.calls import admit_all

MODEL = PinnedModel(id="MOD-1", identifier="main", name="small", parameters={"seed": 1})


async def take(outbound, url, agent, *, admit=admit_all, secrets=None, **fields):
    if "endpoint" in agent:
        agent = {**agent, "endpoint": {"url": url, **agent["endpoint"]}}
    request = {
        "id": "TRN-1",
        "origin": "run",
        "agent": AgentVersion(id="AGT-1", identifier="support", version=3, created_at=datetime.now(UTC), **agent),
        "model": None if "endpoint" in agent else MODEL,
        "connection": Connection(id="MOD-1", url=url, headers=secrets or {}),
        "key": "KEY-1",
        "thread": "THR-1",
        "message": "Where is it?",
    }
    asked = TurnRequest(**request | fields)
    return begin_turn(asked).model_copy(update=await ask_agent(asked, outbound, admit, ReplyListener()))
