"""Organizations, their settings and their ceilings. One with no parent is a root."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, select, update

from runjury_base.documents import Page
from runjury_base.problems import FieldError, Refused, invalid_field, not_found
from runjury_contracts.access.callers import ALL_CAPABILITIES, Capability, Organization, OrganizationSettings
from runjury_contracts.access.organizations import (
    LONGEST_IDENTIFIER,
    SEPARATOR,
    ChildOrganization,
    OrganizationSpec,
    lineage,
    switched_off,
)
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import inserted
from runjury_registry.keys import store as keys
from runjury_registry.models import store as models
from runjury_registry.models.domain import JudgePool
from runjury_registry.organizations.tables import organizations
from runjury_registry.people import store as people
from runjury_registry.tenant import Tenant


def create(tenant: Tenant, parent: str | None = None, ceiling: list[Capability] | None = None) -> bool:
    """Make the tenant's organization if it is missing, and say whether it was."""
    row = {"organization": tenant.organization, "settings": OrganizationSettings(), "created_at": now()}
    if made := inserted(tenant.connection, organizations, [row | {"parent": parent, "ceiling": ceiling}]):
        keys.create_for_ingest(tenant)
    return bool(made)


def get(tenant: Tenant) -> Organization:
    return Organization(
        identifier=tenant.organization,
        settings=settings(tenant),
        ingest_key=keys.ingest_key(tenant),
        admins=people.admins(tenant),
        off=capabilities_off(tenant, tenant.organization),
    )


def capabilities_off(tenant: Tenant, identifier: str) -> dict[Capability, str]:
    """The capabilities that an organization lacks, each with who could switch it on."""
    column = organizations.c
    query = select(column.organization, column.ceiling).where(column.organization.in_(lineage(identifier)))
    rows = tenant.connection.execute(query)
    return switched_off(identifier, {name: ALL_CAPABILITIES if given is None else given for name, given in rows})


def settings(tenant: Tenant) -> OrganizationSettings:
    stored: OrganizationSettings | None = tenant.scalar(organizations.c.settings)
    if stored is None:
        raise not_found("organization", tenant.organization)
    return stored


def save_settings(tenant: Tenant, new: OrganizationSettings) -> OrganizationSettings:
    if new.default_judge and (objection := judge_pool(tenant).objection(new.default_judge)):
        raise invalid_field("default_judge", objection)
    # Falling back to the default could erase years of content, at the hands of a client that knows no such setting.
    if "retention_days" not in new.model_fields_set:
        new = new.model_copy(update={"retention_days": settings(tenant).retention_days})
    tenant.update(organizations, settings=new)
    return new


def judge_pool(tenant: Tenant) -> JudgePool:
    return JudgePool(models.StoredModels(tenant), settings(tenant).default_judge)


def create_child(tenant: Tenant, parent: str | None, spec: OrganizationSpec, password_hash: str) -> ChildOrganization:
    identifier = f"{parent}{SEPARATOR}{spec.name}" if parent else spec.name
    if len(identifier) > LONGEST_IDENTIFIER:
        raise invalid_field("name", f"with its parents' names it would be over {LONGEST_IDENTIFIER} characters")
    child = replace(tenant, organization=identifier)
    if not create(child, parent, _grantable(tenant, parent, spec.capabilities)):
        raise Refused(409, f"The organization {identifier!r} already exists.", [FieldError.at(["name"], "is taken")])
    people.create(child, spec.admin.email, "admin", password_hash)
    return get_child(tenant, parent, identifier)


def get_child(tenant: Tenant, parent: str | None, name: str) -> ChildOrganization:
    """Find a child by its identifier, or by the name that it was made with."""
    named = organizations.c.organization.in_([name, f"{parent or ''}{SEPARATOR}{name}"])
    if row := tenant.connection.execute(select(organizations).where(organizations.c.parent == parent, named)).first():
        return _view(tenant, row)
    raise not_found("organization below this one named" if parent else "root organization", name)


def page_of_children(tenant: Tenant, paging: Paging) -> Page[ChildOrganization]:
    query = select(organizations).where(organizations.c.parent == tenant.organization)
    order = [organizations.c.created_at, organizations.c.organization]
    return paging.fetch(tenant.connection, query, order, lambda row: _view(tenant, row))


def everything(tenant: Tenant) -> list[ChildOrganization]:
    """Every organization, for the operator."""
    rows = tenant.connection.execute(select(organizations).order_by(organizations.c.organization)).all()
    return [_view(tenant, row) for row in rows]


def set_ceiling(tenant: Tenant, parent: str | None, name: str, wanted: Collection[Capability]) -> ChildOrganization:
    """Those further down keep what they were given, and so get it back when this ceiling widens again."""
    child = get_child(tenant, parent, name)
    # It may keep what it was given before the parent lost that.
    _grantable(tenant, parent, [capability for capability in wanted if capability not in child.capabilities])
    ceiling = [capability for capability in ALL_CAPABILITIES if capability in wanted]
    tenant.connection.execute(update(organizations).filter_by(organization=child.identifier).values(ceiling=ceiling))
    return get_child(tenant, parent, name)


def _grantable(tenant: Tenant, parent: str | None, wanted: Collection[Capability] | None) -> list[Capability]:
    off = capabilities_off(tenant, parent) if parent else {}
    if beyond := [capability for capability in wanted or () if capability in off]:
        raise invalid_field("capabilities", f"{beyond[0]!r} is off for this organization too; ask {off[beyond[0]]}")
    return [c for c in ALL_CAPABILITIES if c not in off and (wanted is None or c in wanted)]


def _view(tenant: Tenant, row: Row[Any]) -> ChildOrganization:
    return ChildOrganization(
        identifier=row.organization,
        parent=row.parent,
        capabilities=ALL_CAPABILITIES if row.ceiling is None else row.ceiling,
        off=capabilities_off(tenant, row.organization),
        created_at=row.created_at,
    )
