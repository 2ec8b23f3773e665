"""Applying a whole suite."""

from asyncio import to_thread

from runjury_contracts.problems import refuse_any
from runjury_contracts.suite import Applied, Suite
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, public_router
from runjury_registry.domain.suites import suite_errors
from runjury_registry.store import suites
from runjury_registry.tenant import TheRegistry

router = public_router("Suites")


@router.post("/apply")
async def apply_suite(caller: MayManage, registry: TheRegistry, attempt: Idempotent, suite: Suite) -> Applied:
    """All or nothing. Only what changed gets a new version, and what the suite leaves out is left alone."""
    await to_thread(refuse_any, suite_errors(suite, registry.limits))
    return await registry.create(attempt, Applied, lambda tenant: suites.apply(tenant, suite))
