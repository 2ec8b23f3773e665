"""Trying a check before it is saved."""

from asyncio import to_thread

from runjury_checks.trying import try_rule
from runjury_contracts.live.trials import Trial, TrialRequest
from runjury_kit.web import audit
from runjury_kit.web.routing import MayManage, public_router
from runjury_registry.tenant import TheRegistry

router = public_router("Agents")


@router.post("/checks/try")
@audit.unaudited
async def try_check(caller: MayManage, registry: TheRegistry, request: TrialRequest) -> Trial:
    """Applies one rule to a sample text. A check that could not be saved is refused likewise. Stores nothing."""
    return await to_thread(try_rule, request, registry.limits)
