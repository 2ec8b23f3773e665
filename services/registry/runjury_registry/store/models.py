"""Models. They have no versions: an agent's version pins what it needs of one."""

from typing import Any

from sqlalchemy import Row, delete, select, update

from runjury_base.field_errors import suggest
from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import invalid_field, not_found
from runjury_contracts.agents.models import Connection, ModelFields, ModelSpec, ModelView, PinnedModel
from runjury_contracts.evaluations.suites import AppliedItem
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_registry.domain.judges import pin
from runjury_registry.domain.sameness import same
from runjury_registry.store import secrets
from runjury_registry.tables.versions import applied_parts, models
from runjury_registry.tenant import Tenant


def save(tenant: Tenant, spec: ModelSpec) -> AppliedItem:
    row = _find(tenant, spec.identifier)
    old: ModelView | None = row.content if row else None
    moved = "base_url" if old and old.base_url != spec.base_url else None
    stored_key, stored_headers = (row.sealed_api_key, row.sealed_headers) if row else (None, None)
    api_key = secrets.to_store(tenant.keyring, spec, "api_key", stored_key, moved)
    headers = secrets.to_store(tenant.keyring, spec, "headers", stored_headers, moved)
    view = ModelView(
        **{name: getattr(spec, name) for name in ModelFields.model_fields},
        id=old.id if old else new_id("MOD"),
        has_api_key=api_key is not None,
        header_names=old.header_names if old and headers == stored_headers else sorted(spec.headers or {}),
        created_at=old.created_at if old else now(),
    )
    values = {"content": view, "sealed_api_key": api_key, "sealed_headers": headers}
    if old is None:
        tenant.insert(models, id=view.id, identifier=view.identifier, **values)
        return AppliedItem(id=view.id, identifier=view.identifier, change="created")
    tenant.connection.execute(update(models).where(models.c.id == view.id).values(values))
    unchanged = same(old, view) and (api_key, headers) == (stored_key, stored_headers)
    return AppliedItem(id=view.id, identifier=view.identifier, change="unchanged" if unchanged else "updated")


def exists(tenant: Tenant, name: str) -> bool:
    return _find(tenant, name) is not None


def get(tenant: Tenant, name: str) -> ModelView:
    view: ModelView = _get(tenant, name).content
    return view


def pinned(tenant: Tenant, name: str | None) -> PinnedModel | None:
    if name is None:
        return None
    if not exists(tenant, name):
        raise invalid_field("model", f"there is no model {name!r}{suggest(name, by_identifier(tenant))}")
    return pin(get(tenant, name))


def by_identifier(tenant: Tenant) -> dict[str, ModelView]:
    views = tenant.connection.scalars(select(models.c.content).where(tenant.owns(models)))
    return {view.identifier: view for view in views}


def page(tenant: Tenant, paging: Paging) -> Page[ModelView]:
    return paging.fetch(
        tenant.connection, select(models).where(tenant.owns(models)), [models.c.id], lambda r: r.content
    )


def remove(tenant: Tenant, model: ModelView) -> None:
    tenant.connection.execute(delete(applied_parts).where(applied_parts.c.owner == model.id))
    tenant.connection.execute(delete(models).where(models.c.id == model.id))


def connection(tenant: Tenant, name: str) -> Connection:
    row = _get(tenant, name)
    headers = secrets.reveal(tenant.keyring, row.sealed_headers) or {}
    api_key = secrets.reveal(tenant.keyring, row.sealed_api_key)
    if api_key and "authorization" not in map(str.lower, headers):
        headers["Authorization"] = f"Bearer {api_key}"
    url = tenant.addresses.to_call(row.content.base_url)
    return Connection.model_validate({**dict(row.content), "url": url, "headers": headers})


def _find(tenant: Tenant, name: str) -> Row[Any] | None:
    return tenant.connection.execute(select(models).where(tenant.names(models, name))).first()


def _get(tenant: Tenant, name: str) -> Row[Any]:
    if row := _find(tenant, name):
        return row
    raise not_found("model", name)
