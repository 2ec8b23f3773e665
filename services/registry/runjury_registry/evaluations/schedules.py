"""Says which schedules a save has left with an agent that is no longer their evaluation's."""

from collections.abc import Sequence

from runjury_base.documents import Page
from runjury_base.problems import FieldError, Refused, Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.schedules import Schedule
from runjury_kit.settings import SetupError
from runjury_registry.tenant import Registry

_WAIT_SECONDS = 2


async def schedule_warnings(
    registry: Registry, caller: Caller, old: EvaluationSummary | None, agents: Sequence[str]
) -> list[FieldError]:
    """No refusal, since a suite may replace an agent before its schedule can be given the new one."""
    if old is None or not (removed := set(old.agents) - set(agents)):
        return []
    reader = Caller(organization=caller.organization, key="", scopes=["read"])
    target = f"/v1/schedules?evaluation={old.id}&limit=500"
    try:
        found = await registry.context.peer("orchestrator").ask(reader, target, Page[Schedule], wait=_WAIT_SECONDS)
    except (Refused, Unavailable, SetupError):
        doubt = f"The schedules could not be read. One that names {', '.join(sorted(removed))} will start no runs"
        return [FieldError.at(["agents"], doubt)]
    return [
        FieldError.at(["agents"], f"The schedule {one.id} names {agent}, and starts no runs until that is taken out")
        for one in found.items
        for agent in sorted(removed.intersection(one.agents or ()))
    ]
