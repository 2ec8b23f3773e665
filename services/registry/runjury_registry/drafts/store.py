"""What the drafts of agents and of evaluations have in common. `owner` is the column with the permanent id."""

from typing import Any

from sqlalchemy import Column, ColumnElement, Row, Select, Table, select

from runjury_base.documents import Page
from runjury_base.problems import Refused, not_found
from runjury_contracts.evaluations.evaluations import DraftSummary
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry.drafts.domain import Pending
from runjury_registry.tenant import Tenant


def visible(versions: Table, drafts: bool) -> ColumnElement[bool]:
    return versions.c.closed_at.is_(None) if drafts else versions.c.pending.is_(None)


def history(owner: Column[Any], owner_id: str, drafts: bool) -> Select[Any]:
    """The query for a list of versions."""
    versions = owner.table.c
    columns: list[Any] = [versions.version, versions.created_at, versions.pending.is_not(None).label("draft")]
    return select(*columns).where(owner == owner_id, visible(owner.table, drafts))


def pending(tenant: Tenant, owner: Column[Any], owner_id: str, version: int) -> Pending | None:
    """What a draft holds. A closed one still does, as a run may be playing it."""
    return tenant.scalar(owner.table.c.pending, _row(owner, owner_id, version))


def require_open(tenant: Tenant, owner: Column[Any], owner_id: str, version: int) -> Pending:
    """What an open draft holds. Only for people: the refusals tell a draft that was from one that never was."""
    versions = owner.table.c
    query = select(versions.pending, versions.closed_at).where(tenant.owns(owner.table), _row(owner, owner_id, version))
    if (row := tenant.connection.execute(query).first()) is None:
        raise not_found("draft", version)
    if row.pending is None:
        raise Refused(409, f"Version {version} is published, and not a draft.")
    if row.closed_at:
        raise Refused(409, f"Draft {version} has since been edited, discarded or published under another number.")
    found: Pending = row.pending
    return found


def promote(tenant: Tenant, owner: Column[Any], owner_id: str, version: int) -> None:
    tenant.update(owner.table, _row(owner, owner_id, version), pending=None, created_at=now())


def close(tenant: Tenant, owner: Column[Any], owner_id: str, version: int, **emptied: object) -> None:
    tenant.update(owner.table, _row(owner, owner_id, version), closed_at=now(), **emptied)


def page(tenant: Tenant, owner: Column[Any], owner_id: str, newest: int | None, paging: Paging) -> Page[DraftSummary]:
    def view(row: Row[Any]) -> DraftSummary:
        return DraftSummary(
            version=row.version,
            based_on=row.pending.based_on,
            overtaken=row.pending.based_on != newest,
            author=row.pending.author,
            created_at=row.created_at,
        )

    versions = owner.table.c
    query = history(owner, owner_id, drafts=True).add_columns(versions.pending).where(versions.pending.is_not(None))
    return paging.fetch(tenant.connection, query, [versions.version], view)


def _row(owner: Column[Any], owner_id: str, version: int) -> ColumnElement[bool]:
    return (owner == owner_id) & (owner.table.c.version == version)
