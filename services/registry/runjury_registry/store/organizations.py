"""Organizations and their settings."""

from sqlalchemy import select, update

from runjury_contracts.access import OrganizationSettings
from runjury_contracts.problems import invalid_field
from runjury_kit.database.columns import now
from runjury_kit.database.statements import insert_new
from runjury_registry.domain.judges import Bench
from runjury_registry.store import models
from runjury_registry.tables import organizations
from runjury_registry.tenant import Tenant


def create(tenant: Tenant) -> None:
    insert_new(tenant.connection, organizations, [{"organization": tenant.organization, "created_at": now()}])


def settings(tenant: Tenant) -> OrganizationSettings:
    judge = tenant.connection.scalar(select(organizations.c.default_judge).where(tenant.owns(organizations)))
    return OrganizationSettings(default_judge=judge)


def save_settings(tenant: Tenant, new: OrganizationSettings) -> OrganizationSettings:
    if new.default_judge and (objection := bench(tenant).objection(new.default_judge)):
        raise invalid_field("default_judge", objection)
    tenant.connection.execute(update(organizations).where(tenant.owns(organizations)).values(dict(new)))
    return new


def bench(tenant: Tenant) -> Bench:
    return Bench(models.by_identifier(tenant), settings(tenant).default_judge)
