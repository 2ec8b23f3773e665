"""Saving, publishing and discarding drafts, each in its transaction."""

from asyncio import to_thread
from functools import partial

from runjury_base.problems import refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.evaluations.drafts import EvaluationDraftSpec
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_kit.idempotency import Attempt
from runjury_registry.agents.domain import version_errors
from runjury_registry.drafts import agents, evaluations
from runjury_registry.evaluations import versions
from runjury_registry.evaluations.service import checked
from runjury_registry.evaluations.store import get_draft
from runjury_registry.refusals import warned
from runjury_registry.tenant import Operation, Registry, Tenant


async def save_agent_draft(
    registry: Registry,
    caller: Caller,
    attempt: Attempt,
    name: str,
    spec: AgentSpec,
    *,
    based_on: int | None = None,
    replacing: int | None = None,
) -> AgentVersion:
    """Begin a draft from a published version, or make one that takes the place of the draft `replacing`."""

    def save(tenant: Tenant) -> AgentVersion:
        agents.require_same_agent(tenant, name, spec)
        if replacing:
            return agents.replace(tenant, spec, replacing)
        return agents.begin(tenant, spec, based_on, caller.actor)

    await to_thread(refuse_any, version_errors(spec, registry.limits))
    operation = _operation(caller, "replace" if replacing else "create", "agent", name, replacing)
    return await registry.perform_once(operation, attempt, AgentVersion, save)


async def publish_agent_draft(
    registry: Registry, caller: Caller, attempt: Attempt, name: str, version: int
) -> AgentVersion:
    operation = _operation(caller, "publish", "agent", name, version)
    publish = partial(agents.publish, name=name, version=version)
    return await registry.perform_once(operation, attempt, AgentVersion, publish)


async def discard_agent_draft(registry: Registry, caller: Caller, name: str, version: int) -> None:
    await registry.perform(_operation(caller, "discard", "agent", name, version), agents.discard, name, version)


async def save_evaluation_draft(
    registry: Registry,
    caller: Caller,
    attempt: Attempt,
    name: str,
    spec: EvaluationDraftSpec,
    *,
    based_on: int | None = None,
    replacing: int | None = None,
) -> EvaluationVersion:
    """As `save_agent_draft`. The fields that the spec leaves out stay as they were."""

    def save(tenant: Tenant) -> EvaluationVersion:
        old = get_draft(tenant, name, replacing) if replacing else evaluations.base_of_new(tenant, name, based_on)
        return evaluations.save(tenant, caller, old, {field: getattr(whole, field) for field in spec.model_fields_set})

    operation = _operation(caller, "replace" if replacing else "create", "evaluation", name, replacing)
    async with checked(EvaluationSpec.model_construct(**dict(spec)), registry.limits) as (whole, warnings):
        return warned(await registry.perform_once(operation, attempt, EvaluationVersion, save), warnings)


async def publish_evaluation_draft(
    registry: Registry, caller: Caller, attempt: Attempt, name: str, version: int
) -> EvaluationVersion:
    operation = _operation(caller, "publish", "evaluation", name, version)
    publish = partial(evaluations.publish, caller=caller, name=name, version=version)
    return await registry.perform_once(operation, attempt, EvaluationVersion, publish)


async def discard_evaluation_draft(registry: Registry, caller: Caller, name: str, version: int) -> None:
    def discard(tenant: Tenant) -> None:
        versions.close_draft(tenant, get_draft(tenant, name, version))

    await registry.perform(_operation(caller, "discard", "evaluation", name, version), discard)


def _operation(caller: Caller, verb: str, kind: str, name: str, version: int | None) -> Operation:
    target: dict[str, object] = {kind: name, "version": version} if version else {kind: name}
    return Operation(caller, f"{verb}_{kind}_draft", target, returns=None if verb == "discard" else kind, draft=True)
