"""Making, replacing and deleting models."""

from collections.abc import Iterator

from runjury_base.problems import invalid_field, taken
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import ModelSpec, ModelView
from runjury_kit.idempotency import Attempt
from runjury_registry.models import store, uses
from runjury_registry.organizations import store as organizations
from runjury_registry.refusals import refuse_if_used
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_model(registry: Registry, caller: Caller, attempt: Attempt, spec: ModelSpec) -> ModelView:
    def create(tenant: Tenant) -> ModelView:
        if store.find(tenant, spec.identifier):
            raise taken("model", spec.identifier)
        return store.get(tenant, store.save(tenant, spec).id)

    return await registry.perform_once(Operation(caller, "create_model", returns="model"), attempt, ModelView, create)


async def replace_model(registry: Registry, caller: Caller, name: str, spec: ModelSpec) -> ModelView:
    def replace(tenant: Tenant) -> ModelView:
        if store.get(tenant, name).identifier != spec.identifier:
            raise invalid_field("identifier", "a model cannot be renamed")
        return store.get(tenant, store.save(tenant, spec).id)

    return await registry.perform(Operation(caller, "replace_model", {"model": name}, returns="model"), replace)


async def delete_model(registry: Registry, caller: Caller, name: str) -> None:
    def delete(tenant: Tenant) -> None:
        model = store.get(tenant, name)
        refuse_if_used(model.identifier, _uses_of(tenant, model.identifier))
        store.remove(tenant, model)

    await registry.perform(Operation(caller, "delete_model", {"model": name}), delete)


def _uses_of(tenant: Tenant, identifier: str) -> Iterator[str]:
    if organizations.settings(tenant).default_judge == identifier:
        yield "the organization, as its default judge"
    for version in uses.serving(tenant, identifier):
        kind = "agent" if isinstance(version, AgentVersion) else "evaluation"
        yield f"the {kind} {version.identifier!r}"
