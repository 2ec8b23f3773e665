from runjury_base.documents import Page
from runjury_contracts.live.rollouts import Rollout, RolloutChange, RolloutSpec
from runjury_kit.web.dependencies import AnyCaller, Idempotent, MayManage, MayRead, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.rollouts import service

router = Router("Rollouts", capabilities=["agents"])
internal = InternalRouter()


@router.post("/agents/{agent}/rollouts", status_code=201)
async def start_rollout(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, agent: str, spec: RolloutSpec
) -> Rollout:
    """Publishes a version to a share of the chat requests that name none. No other can be published until it ends."""
    return await service.start(registry, caller, attempt, agent, spec)


@router.get("/agents/{agent}/rollouts")
async def list_rollouts(caller: MayRead, registry: TheRegistry, agent: str, paging: Paged) -> Page[Rollout]:
    """Newest first, so one that is under way is the first."""
    return await registry.read(caller.organization, service.page, caller, agent, paging)


@router.patch("/agents/{agent}/rollouts/{rollout}")
async def change_rollout(
    caller: MayManage, registry: TheRegistry, agent: str, rollout: str, change: RolloutChange
) -> Rollout:
    """Gives the candidate another share of the traffic. The verdict goes on with the turns so far."""
    return await service.set_share(registry, caller, agent, rollout, change.share)


@router.post("/agents/{agent}/rollouts/{rollout}/promote")
async def promote_rollout(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, agent: str, rollout: str
) -> Rollout:
    """The candidate becomes the newest version, whatever the verdict is."""
    return await service.end_by_hand(registry, caller, attempt, agent, rollout, "promoted")


@router.post("/agents/{agent}/rollouts/{rollout}/roll-back")
async def roll_back_rollout(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, agent: str, rollout: str
) -> Rollout:
    """The stable version has all the traffic again. The candidate keeps its number, and its turns."""
    return await service.end_by_hand(registry, caller, attempt, agent, rollout, "rolled_back")


@internal.get("/agents/{agent}/rollout")
async def newest_rollout(
    caller: AnyCaller, registry: TheRegistry, agent: str, stable: int | None = None, candidate: int | None = None
) -> Rollout:
    return await registry.read(caller.organization, service.newest, agent, stable, candidate)
