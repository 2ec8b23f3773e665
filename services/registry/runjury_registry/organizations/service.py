"""Changing an organization's settings, and making and limiting the organizations below it."""

from runjury_contracts.access.callers import ALL_CAPABILITIES, Caller, OrganizationSettings, Role
from runjury_contracts.access.organizations import Ceiling, ChildOrganization, OrganizationSpec
from runjury_contracts.access.people import CapabilityState, Me
from runjury_kit.idempotency import Attempt
from runjury_registry.erasures.jobs import order_expiries
from runjury_registry.organizations import jobs, store
from runjury_registry.people import passwords
from runjury_registry.people import store as people
from runjury_registry.tenant import Operation, Registry, Tenant


def describe_caller(caller: Caller) -> Me:
    role: Role = "admin" if "manage" in caller.scopes else "viewer"
    return Me(
        organization=caller.organization,
        name=caller.name,
        key=caller.key or None,
        person=caller.person,
        role=None if caller.key else role,
        scopes=caller.scopes,
        agents=caller.agents,
        capabilities={
            name: CapabilityState(on=name not in caller.off, switched_on_by=caller.off.get(name))
            for name in ALL_CAPABILITIES
        },
    )


async def replace_settings(registry: Registry, caller: Caller, new: OrganizationSettings) -> OrganizationSettings:
    before = await registry.read(caller.organization, store.settings)
    operation = Operation(caller, "replace_settings", subjects=[("settings", "")])
    saved = await registry.perform(operation, store.save_settings, new)
    if saved.retention_days > before.retention_days:
        # At once, so that it overtakes an order for the former period that a service has yet to carry out.
        await order_expiries(registry.context)
    return saved


async def create_child(
    registry: Registry, caller: Caller, attempt: Attempt, spec: OrganizationSpec
) -> ChildOrganization:
    operation = Operation(caller, "create_organization")
    password_hash = await passwords.hashed(spec.admin.password)

    def create(tenant: Tenant) -> ChildOrganization:
        people.confirm_token(tenant, caller)
        made = store.create_child(tenant, caller.organization, spec, password_hash)
        operation.details = {"organization": made.identifier}
        return made

    child = await registry.perform_once(operation, attempt, ChildOrganization, create)
    await jobs.make_now(registry.context, child.identifier)
    return child


async def set_capabilities(registry: Registry, caller: Caller, name: str, ceiling: Ceiling) -> ChildOrganization:
    operation = Operation(caller, "set_capabilities", subjects=[("organization", name)])

    def save(tenant: Tenant) -> ChildOrganization:
        child = store.set_ceiling(tenant, caller.organization, name, ceiling.capabilities)
        operation.details = {"organization": child.identifier, "capabilities": " ".join(child.capabilities)}
        return child

    return await registry.perform(operation, save)
