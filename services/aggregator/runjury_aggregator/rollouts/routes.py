from typing import Annotated

from pydantic import Field

from runjury_aggregator.filters import Time
from runjury_aggregator.rollouts import service
from runjury_contracts.live.rollouts import Compared, Margin, Rollout, RolloutVerdict, Unit
from runjury_kit.web.dependencies import AnyCaller, MayRead, TheContext
from runjury_kit.web.router import InternalRouter, Router

router = Router("Rollouts", capabilities=["agents", "evaluations"])
internal = InternalRouter()
SideName = Annotated[
    str | None, Field(min_length=1, max_length=1000, description="The number of a version, or a release.")
]


@router.get("/agents/{agent}/rollout")
async def rollout_verdict(
    caller: MayRead,
    context: TheContext,
    agent: str,
    stable: SideName = None,
    candidate: SideName = None,
    by: Annotated[Compared | None, Field(description="By default `version` if both sides are numbers.")] = None,
    unit: Annotated[Unit | None, Field(description="Whose turns count as one. By default a user's.")] = None,
    margin: Margin | None = None,
    since: Time | None = None,
) -> RolloutVerdict:
    """Compares two versions or two releases over the time that both served. With neither, the newest rollout's.

    It may be asked as often as you like. For a rollout's versions, `unit` and `margin` default to that rollout's.
    """
    return await service.compare(
        context, caller, agent, stable=stable, candidate=candidate, by=by, unit=unit, margin=margin, since=since
    )


@internal.post("/verdicts")
async def verdict_on_rollout(caller: AnyCaller, context: TheContext, rollout: Rollout) -> RolloutVerdict:
    return await service.verdict_on(context, caller.organization, rollout)
