from runjury_base.documents import Page
from runjury_contracts.runs.schedules import Schedule, ScheduleChange, ScheduleSpec
from runjury_kit.web.dependencies import Idempotent, MayManage, MayRead, Paged
from runjury_kit.web.router import Router
from runjury_orchestrator.dependencies import TheState
from runjury_orchestrator.schedules import service

router = Router("Schedules", capabilities=["agents", "evaluations"])


@router.post("/schedules", status_code=201)
async def create_schedule(caller: MayManage, state: TheState, attempt: Idempotent, spec: ScheduleSpec) -> Schedule:
    """A key schedules as itself, so it needs the scope `turns` too."""
    return await service.create_schedule(state, caller, attempt, spec)


@router.get("/schedules")
async def list_schedules(
    caller: MayRead, state: TheState, paging: Paged, evaluation: str | None = None
) -> Page[Schedule]:
    """Newest first."""
    return await service.list_schedules(state, caller, paging, evaluation)


@router.get("/schedules/{schedule}")
async def get_schedule(caller: MayRead, state: TheState, schedule: str) -> Schedule:
    """With its next times and its last tick. `GET /v1/runs?schedule=` lists its runs."""
    return await service.get_schedule(state, caller, schedule)


@router.patch("/schedules/{schedule}")
async def change_schedule(caller: MayManage, state: TheState, schedule: str, change: ScheduleChange) -> Schedule:
    """Edits, pauses or resumes it. A key that does more than pause it becomes its key, and needs the scope `turns`."""
    return await service.change_schedule(state, caller, schedule, change)


@router.delete("/schedules/{schedule}", status_code=204)
async def delete_schedule(caller: MayManage, state: TheState, schedule: str) -> None:
    """Its runs stay, and those under way go on."""
    await service.delete_schedule(state, caller, schedule)
