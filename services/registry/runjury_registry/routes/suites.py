"""A whole suite: applying one, planning its private runs, and writing the published state as one."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import JSONResponse

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError, errors_under, refuse_any
from runjury_contracts.agents.addresses import rewritten, writing
from runjury_contracts.evaluations.suites import Applied, Suite
from runjury_contracts.runs.private import PlannedSuite, SuiteToPlan
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.web.addresses import Restored
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import AnyCaller, MayManage, internal_router, public_router
from runjury_registry.domain.suites import suite_errors
from runjury_registry.store import applied, documents, private_plans
from runjury_registry.tenant import Registry, Tenant, TheRegistry
from runjury_registry.uploads import Uploads

router = public_router("Suites")
internal = internal_router()


@router.post("/apply")
async def apply_suite(
    caller: MayManage,
    registry: TheRegistry,
    attempt: Idempotent,
    suite: Suite,
    force: Annotated[bool, Query(description="Also undo what was added or edited on the server.")] = False,
    dry_run: Annotated[bool, Query(description="Change nothing, and list the `differences`.")] = False,
) -> Applied:
    """All or nothing. Only what changed gets a new version, and what the suite leaves out is left alone.

    It is refused with a 409 if it would undo what was added or edited on the server since the last suite.
    """
    if suite.agents or suite.evaluations:
        caller.require("agents")
    if suite.evaluations:
        caller.require("evaluations")
    async with _checked(registry, suite) as (whole, warnings):
        if dry_run:
            done = await registry.rehearse(
                caller.organization, partial(applied.with_differences, caller=caller, suite=whole)
            )
        else:
            done = await registry.create(
                attempt, Applied, partial(applied.publish, caller=caller, suite=whole, force=force)
            )
    return done.model_copy(update={"warnings": [*done.warnings, *warnings]})


@router.get("/suite", response_model=Suite)
async def pull_suite(caller: MayManage, registry: TheRegistry) -> Response:
    """The published models, agents and evaluations, as a suite that holds no secret and applies with no change."""

    def write(tenant: Tenant) -> JsonObject:
        with rewritten(writing, tenant.addresses.without_secrets):
            return documents.suite_for(tenant, caller)

    return JSONResponse(await registry.read(caller.organization, write))


@internal.post("/suites/plan")
async def plan_suite(
    caller: AnyCaller,
    registry: TheRegistry,
    restored: Restored,
    body: SuiteToPlan,
    evaluation: str | None = None,
    agent: str | None = None,
    model: str | None = None,
    models_only: bool = False,
) -> PlannedSuite:
    """Of all its evaluations, or of the one named."""
    names = [evaluation] if evaluation else [spec.identifier for spec in body.suite.evaluations]
    request = RunRequest(agent=agent, model=model)
    with errors_under("suite"):
        async with _checked(registry, body.suite) as (whole, warnings):
            planned = await registry.on_a_copy(
                caller.organization,
                {*(spec.identifier for spec in whole.agents), (agent or "").partition("@")[0]},
                {*(spec.identifier for spec in whole.evaluations), *names},
                lambda tenant: private_plans.plan(
                    tenant, caller, whole, [] if models_only else names, request, restored
                ),
            )
    return planned.model_copy(update={"warnings": [*planned.warnings, *warnings]})


@asynccontextmanager
async def _checked(registry: Registry, suite: Suite) -> AsyncIterator[tuple[Suite, list[FieldError]]]:
    """The suite with its files read, and their warnings. What the block refuses of a case is said of its row."""
    uploads = Uploads(registry.limits)
    read = [await uploads.with_cases(spec, "evaluations", at) for at, spec in enumerate(suite.evaluations)]
    whole = suite.model_copy(update={"evaluations": read})
    with uploads.errors_in_rows():
        await to_thread(refuse_any, suite_errors(whole, registry.limits))
        yield whole, uploads.warnings
