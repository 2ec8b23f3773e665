"""Applying a suite, and pulling one."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from runjury_base.addresses import rewritten, writing
from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.suites import Applied, Suite
from runjury_kit import audit
from runjury_kit.idempotency import Attempt
from runjury_registry.refusals import errors_moved, warned
from runjury_registry.suites import store
from runjury_registry.suites.domain import suite_errors
from runjury_registry.tenant import Operation, Registry, Tenant
from runjury_registry.test_sets.uploads import Uploads


async def apply_suite(
    registry: Registry, caller: Caller, attempt: Attempt, suite: Suite, *, force: bool = False, dry_run: bool = False
) -> Applied:
    operation = Operation(caller, "apply_suite")

    def apply(tenant: Tenant) -> Applied:
        applied = store.apply(tenant, caller, whole, force=force)
        sections = {"model": applied.models, "agent": applied.agents, "evaluation": applied.evaluations}
        operation.results = [
            audit.result(kind, item) for kind, items in sections.items() for item in items if item.change != "unchanged"
        ]
        return applied

    if suite.agents or suite.evaluations:
        caller.require("agents")
    if suite.evaluations:
        caller.require("evaluations")
    async with checked_suite(suite, registry.limits) as (whole, warnings):
        if dry_run:
            rehearsal = partial(store.apply_by_force, caller=caller, suite=whole)
            return warned(await registry.rehearse(caller.organization, rehearsal), warnings)
        return warned(await registry.perform_once(operation, attempt, Applied, apply), warnings)


async def pull_suite(registry: Registry, caller: Caller) -> JsonObject:
    def write(tenant: Tenant) -> JsonObject:
        with rewritten(writing, tenant.addresses.without_secrets):
            return store.published_suite(tenant, caller)

    return await registry.read(caller.organization, write)


@asynccontextmanager
async def checked_suite(suite: Suite, limits: Limits) -> AsyncIterator[tuple[Suite, list[FieldError]]]:
    """The valid suite with its files read, and their warnings. What the block refuses of a case names its row."""
    uploads = Uploads(limits)
    read = [await uploads.with_cases(spec, "evaluations", at) for at, spec in enumerate(suite.evaluations)]
    whole = suite.model_copy(update={"evaluations": read})
    with errors_moved(uploads.placed):
        await to_thread(refuse_any, suite_errors(whole, limits))
        yield whole, uploads.warnings
