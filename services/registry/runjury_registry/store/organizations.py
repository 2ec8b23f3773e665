"""Organizations and their settings."""

from sqlalchemy import Connection, select, update

from runjury_base.problems import invalid_field, not_found
from runjury_contracts.access.callers import ALL_CAPABILITIES, Capability, Organization, OrganizationSettings
from runjury_contracts.access.organizations import lineage, switched_off
from runjury_kit.database.columns import now
from runjury_kit.database.statements import inserted
from runjury_registry.accounts import people
from runjury_registry.domain.judges import Bench
from runjury_registry.store import keys, models
from runjury_registry.tables.accounts import organizations
from runjury_registry.tenant import Tenant


def create(tenant: Tenant, parent: str | None = None, ceiling: list[Capability] | None = None) -> bool:
    """Says whether it is new."""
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
        off=off(tenant.connection, tenant.organization),
    )


def off(connection: Connection, identifier: str) -> dict[Capability, str]:
    column = organizations.c
    rows = connection.execute(
        select(column.organization, column.ceiling).where(column.organization.in_(lineage(identifier)))
    )
    return switched_off(identifier, {name: ALL_CAPABILITIES if given is None else given for name, given in rows})


def settings(tenant: Tenant) -> OrganizationSettings:
    query = select(organizations.c.settings).where(tenant.owns(organizations))
    stored: OrganizationSettings | None = tenant.connection.scalar(query)
    if stored is None:
        raise not_found("organization", tenant.organization)
    return stored


def save_settings(tenant: Tenant, new: OrganizationSettings) -> OrganizationSettings:
    if new.default_judge and (objection := bench(tenant).objection(new.default_judge)):
        raise invalid_field("default_judge", objection)
    # Falling back to the default could erase years of content, at the hands of a client that knows no such setting.
    if "retention_days" not in new.model_fields_set:
        new = new.model_copy(update={"retention_days": settings(tenant).retention_days})
    tenant.connection.execute(update(organizations).where(tenant.owns(organizations)).values(settings=new))
    return new


def bench(tenant: Tenant) -> Bench:
    return Bench(models.by_identifier(tenant), settings(tenant).default_judge)
