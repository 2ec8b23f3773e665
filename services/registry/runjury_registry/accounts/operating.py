"""What the operator does, straight on the database."""

from collections.abc import Collection

from runjury_contracts.access.audit import Action
from runjury_contracts.access.callers import Capability
from runjury_contracts.access.organizations import ChildOrganization, OrganizationSpec
from runjury_contracts.access.people import Person
from runjury_registry.accounts import people, tree
from runjury_registry.store import organizations
from runjury_registry.tenant import Tenant


def create_root(tenant: Tenant, spec: OrganizationSpec, password_hash: str) -> ChildOrganization:
    root = tree.create(tenant, None, spec, password_hash)
    log(tenant, "create_organization", organization=root.identifier)
    return root


def set_ceiling(tenant: Tenant, wanted: Collection[Capability]) -> ChildOrganization:
    root = tree.set_ceiling(tenant, None, tenant.organization, wanted)
    log(tenant, "set_capabilities", organization=root.identifier, capabilities=" ".join(root.capabilities))
    return root


def reset_password(tenant: Tenant, email: str, password_hash: str) -> Person:
    # For its refusal, which tells a mistyped organization from a mistyped address.
    organizations.settings(tenant)
    person = people.set_password(tenant, email, password_hash)
    log(tenant, "set_password", person=person.id)
    return person


def log(tenant: Tenant, action: str, **target: str) -> None:
    tenant.audit(Action(actor="operator", actor_name="operator", action=action, target=target))
