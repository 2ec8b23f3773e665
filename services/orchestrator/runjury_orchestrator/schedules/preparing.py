"""All that a tick has to ask the registry before it can start its runs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import RunRequest
from runjury_contracts.runs.schedules import Obstacle
from runjury_kit.directory import Directory
from runjury_kit.service import Context
from runjury_orchestrator.schedules.store import ScheduleRow
from runjury_orchestrator.starting.saved import PlannedRuns, plan_runs

_QUOTES_A_TITLE = re.compile(r"""scenario ['"]""")
_UNQUOTED = "One of the scenarios cannot be run. Start a run by hand to learn which, and why."


class Obstructed(Exception):
    """The message is the reason that the schedule shows."""

    def __init__(self, obstacle: Obstacle, reason: str) -> None:
        super().__init__(reason)
        self.obstacle = obstacle


async def prepare(context: Context, directory: Directory, row: ScheduleRow) -> PlannedRuns:
    """Every run of the tick, or none. Raises Obstructed, or Unavailable."""
    with _refusal_is("capability"):
        (await directory.organization(row.organization)).require("agents", "evaluations")
    with _refusal_is("key"):
        await directory.admit(row.organization, row.key)
        key = await directory.key(row.organization, row.key)
    # No person, so no draft. The key's agents are tested below, since it need reach only those that are run.
    caller = Caller(organization=row.organization, key=key.id, name=key.name, scopes=["turns"])
    planned = PlannedRuns([])
    for agent in dict.fromkeys(row.agents or [None]):
        version = planned.new[0].measured.evaluation_version if planned.new else None
        with _refusal_is("evaluation"):
            more = await plan_runs(context, caller, row.evaluation_id, RunRequest(agent=agent, version=version), row.id)
        planned.new.extend(more.new)
    for agent in (new.cast.agent.identifier for new in planned.new):
        if key.agents is not None and agent not in key.agents:
            raise Obstructed("key", f"The key may not use the agent {agent!r}.")
    return planned


@contextmanager
def _refusal_is(obstacle: Obstacle) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if refusal.problem.status == 429:
            obstacle = "limit"
        elif any(error.field in ("agent", "model") for error in refusal.problem.errors):
            obstacle = "agent"
        # A scenario that was saved from a thread may have to be erased, title and all.
        raise Obstructed(obstacle, _UNQUOTED if _QUOTES_A_TITLE.search(str(refusal)) else str(refusal)) from None
