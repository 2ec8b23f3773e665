"""The organizations below one, or with no parent the roots, and their ceilings."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, select, update

from runjury_base.pages import Page
from runjury_base.problems import FieldError, Refused, invalid_field, not_found
from runjury_contracts.access.callers import ALL_CAPABILITIES, Capability
from runjury_contracts.access.organizations import LONGEST_IDENTIFIER, SEPARATOR, ChildOrganization, OrganizationSpec
from runjury_kit.database.paging import Paging
from runjury_registry.accounts import people
from runjury_registry.store import organizations as store
from runjury_registry.tables.accounts import organizations
from runjury_registry.tenant import Tenant


def create(tenant: Tenant, parent: str | None, spec: OrganizationSpec, password_hash: str) -> ChildOrganization:
    identifier = f"{parent}{SEPARATOR}{spec.name}" if parent else spec.name
    if len(identifier) > LONGEST_IDENTIFIER:
        raise invalid_field("name", f"with its parents' names it would be over {LONGEST_IDENTIFIER} characters")
    child = replace(tenant, organization=identifier)
    if not store.create(child, parent, _within_reach(tenant, parent, spec.capabilities)):
        raise Refused(409, f"The organization {identifier!r} already exists.", [FieldError.at(["name"], "is taken")])
    people.create(child, spec.admin.email, "admin", password_hash)
    return get(tenant, parent, identifier)


def get(tenant: Tenant, parent: str | None, name: str) -> ChildOrganization:
    """By its identifier, or by the name that it was made with."""
    named = organizations.c.organization.in_([name, f"{parent or ''}{SEPARATOR}{name}"])
    if row := tenant.connection.execute(select(organizations).where(organizations.c.parent == parent, named)).first():
        return _view(tenant, row)
    raise not_found("organization below this one named" if parent else "root organization", name)


def page(tenant: Tenant, parent: str, paging: Paging) -> Page[ChildOrganization]:
    query = select(organizations).where(organizations.c.parent == parent)
    order = [organizations.c.created_at, organizations.c.organization]
    return paging.fetch(tenant.connection, query, order, lambda row: _view(tenant, row))


def everything(tenant: Tenant) -> list[ChildOrganization]:
    """For the operator."""
    rows = tenant.connection.execute(select(organizations).order_by(organizations.c.organization)).all()
    return [_view(tenant, row) for row in rows]


def set_ceiling(tenant: Tenant, parent: str | None, name: str, wanted: Collection[Capability]) -> ChildOrganization:
    """Those further down keep what they were given, and so get it back when this ceiling widens again."""
    child = organizations.c.organization == get(tenant, parent, name).identifier
    tenant.connection.execute(update(organizations).where(child).values(ceiling=_within_reach(tenant, parent, wanted)))
    return get(tenant, parent, name)


def _within_reach(tenant: Tenant, parent: str | None, wanted: Collection[Capability] | None) -> list[Capability]:
    off = store.off(tenant.connection, parent) if parent else {}
    if beyond := [capability for capability in wanted or () if capability in off]:
        raise invalid_field("capabilities", f"{beyond[0]!r} is off for this organization too; ask {off[beyond[0]]}")
    return [c for c in ALL_CAPABILITIES if c not in off and (wanted is None or c in wanted)]


def _view(tenant: Tenant, row: Row[Any]) -> ChildOrganization:
    return ChildOrganization(
        identifier=row.organization,
        parent=row.parent,
        capabilities=ALL_CAPABILITIES if row.ceiling is None else row.ceiling,
        off=store.off(tenant.connection, row.organization),
        created_at=row.created_at,
    )
