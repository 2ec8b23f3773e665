"""The plans that have to be checked, off the event loop, before they are made."""

from asyncio import to_thread
from collections.abc import Collection

from sqlalchemy import Connection

from runjury_base.problems import errors_under, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.evaluations.evaluations import Unsaved
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.runs.private import PlannedSuite
from runjury_contracts.runs.runs import RunPlan, RunRequest
from runjury_grading.validation import live_check_errors
from runjury_registry.plans import planner, private_runs
from runjury_registry.refusals import warned
from runjury_registry.suites.service import checked_suite
from runjury_registry.tenant import Registry
from runjury_registry.test_sets import domain as test_set_rules


async def plan_unsaved(registry: Registry, caller: Caller, unsaved: Unsaved) -> RunPlan:
    await to_thread(refuse_any, test_set_rules.content_errors(unsaved.test_set, registry.limits))
    return await registry.read(caller.organization, planner.plan_unsaved, caller, unsaved)


async def resolve_agent(registry: Registry, caller: Caller, request: ResolveRequest) -> ResolvedAgent:
    if request.live_checks:
        await to_thread(refuse_any, live_check_errors(request.live_checks, registry.limits))
    return await registry.read(caller.organization, planner.resolve_agent, caller, request)


async def plan_suite(
    registry: Registry,
    caller: Caller,
    suite: Suite,
    request: RunRequest,
    *,
    evaluation: str | None = None,
    models_only: bool = False,
    restored: Collection[str] = (),
) -> PlannedSuite:
    """Plan private runs of the suite's evaluations, or of one. It works on a copy, and so takes no database lock."""
    from runjury_registry.plans import scratch

    names = [evaluation] if evaluation else [spec.identifier for spec in suite.evaluations]
    agent_names = {*(spec.identifier for spec in suite.agents), (request.agent or "").partition("@")[0]}
    evaluation_names = {*(spec.identifier for spec in suite.evaluations), *names}

    def copy(connection: Connection) -> scratch.Rows:
        return scratch.rows_for(connection, caller.organization, agent_names, evaluation_names)

    def plan(rows: scratch.Rows, whole: Suite) -> PlannedSuite:
        with scratch.holding(rows) as connection, registry.tenant(connection, caller.organization) as tenant:
            return private_runs.plan(tenant, caller, whole, [] if models_only else names, request, restored)

    with errors_under("suite"):
        async with checked_suite(suite, registry.limits) as (whole, warnings), registry.copying:
            rows = await registry.context.db.read(copy)
            return warned(await to_thread(plan, rows, whole), warnings)
