"""Models. They have no versions: an agent's version pins what it needs of one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Text, select, type_coerce

from runjury_base.documents import Page
from runjury_base.field_errors import suggest
from runjury_base.ids import new_id
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_contracts.agents.models import Connection, ModelFields, ModelSpec, ModelView, PinnedModel
from runjury_contracts.billing.prices import Prices
from runjury_contracts.evaluations.suites import AppliedItem
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_models.addressing import with_key
from runjury_registry import credentials
from runjury_registry.agents.tables import agent_versions
from runjury_registry.equality import same
from runjury_registry.models.domain import pin
from runjury_registry.models.tables import models
from runjury_registry.suites.tables import applied_parts
from runjury_registry.tenant import Tenant


def save(tenant: Tenant, spec: ModelSpec) -> AppliedItem:
    row = tenant.row(models, tenant.names(models, spec.identifier))
    old: ModelView | None = row.content if row else None
    moved = "base_url" if old and old.base_url != spec.base_url else None
    stored_key = row.sealed_api_key if row else None
    stored_headers = row.sealed_headers if row else None
    api_key = credentials.seal(tenant.keyring, spec, "api_key", stored_key, moved)
    headers = credentials.seal(tenant.keyring, spec, "headers", stored_headers, moved)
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
        _serve_versions_of_deleted(tenant, view)
        return AppliedItem(id=view.id, identifier=view.identifier, change="created")
    tenant.update(models, models.c.id == view.id, **values)
    unchanged = same(old, view) and (api_key, headers) == (stored_key, stored_headers)
    return AppliedItem(id=view.id, identifier=view.identifier, change="unchanged" if unchanged else "updated")


def _serve_versions_of_deleted(tenant: Tenant, model: ModelView) -> None:
    """The versions that ran on a deleted model of this identifier keep its name and parameters, at the new address."""
    versions = agent_versions.c
    for row in _pinning(tenant, model.identifier):
        if row.pinned_model.identifier == model.identifier:
            served = row.pinned_model.model_copy(update={"id": model.id})
            its_row = (versions.agent_id == row.agent_id) & (versions.version == row.version)
            tenant.update(agent_versions, its_row, pinned_model=served)


def _pinning(tenant: Tenant, name: str) -> Sequence[Any]:
    """The agents' versions whose pinned model has that text anywhere."""
    versions = agent_versions.c
    query = select(versions.agent_id, versions.version, versions.pinned_model).where(tenant.owns(agent_versions))
    return tenant.connection.execute(query.where(mentions(versions.pinned_model, name))).all()


def mentions(document: Column[Any], name: str) -> ColumnElement[bool]:
    """Narrows a search to the documents in which the name is a whole string, so that no other is parsed."""
    return type_coerce(document, Text).contains(f'"{name}"', autoescape=True)


def require_existing(tenant: Tenant, model: PinnedModel | None, field: str) -> None:
    if model and not find(tenant, model.id):
        raise invalid_field(field, _deleted(model))


def _deleted(model: PinnedModel) -> str:
    return f"the model {model.identifier!r} of that version has been deleted. Add a model with that identifier again"


def find(tenant: Tenant, name: str) -> ModelView | None:
    return tenant.scalar(models.c.content, tenant.names(models, name))


def get(tenant: Tenant, name: str) -> ModelView:
    if model := find(tenant, name):
        return model
    raise not_found("model", name)


def pinned(tenant: Tenant, name: str | None) -> PinnedModel | None:
    if name is None:
        return None
    if model := find(tenant, name):
        return pin(model)
    raise invalid_field("model", f"there is no model {name!r}{suggest(name, StoredModels(tenant))}")


def by_identifier(tenant: Tenant) -> dict[str, ModelView]:
    views = tenant.connection.scalars(select(models.c.content).where(tenant.owns(models)))
    return {view.identifier: view for view in views}


class StoredModels(Mapping[str, ModelView]):
    """As `by_identifier`, but each is read only when it is asked for. It ends with its transaction."""

    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._read: dict[str, ModelView | None] = {}

    def __getitem__(self, identifier: str) -> ModelView:
        if identifier not in self._read:
            self._read[identifier] = self._tenant.scalar(models.c.content, models.c.identifier == identifier)
        if model := self._read[identifier]:
            return model
        raise KeyError(identifier)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tenant.connection.scalars(select(models.c.identifier).where(self._tenant.owns(models))).all())

    def __len__(self) -> int:
        return sum(1 for _ in self)


def prices(tenant: Tenant) -> Prices:
    return Prices.of(by_identifier(tenant).values())


def page(tenant: Tenant, paging: Paging) -> Page[ModelView]:
    return tenant.page(models, paging, lambda row: row.content)


def remove(tenant: Tenant, model: ModelView) -> None:
    tenant.delete(applied_parts, applied_parts.c.owner == model.id)
    tenant.delete(models, models.c.id == model.id)


def connection(tenant: Tenant, name: str) -> Connection:
    row = tenant.row(models, tenant.names(models, name))
    if row is None:
        for version in _pinning(tenant, name):
            if version.pinned_model.id == name:
                raise Refused(404, f"Nothing can be asked, as {_deleted(version.pinned_model)}.")
        raise not_found("model", name)
    headers = credentials.reveal(tenant.keyring, row.sealed_headers) or {}
    api_key = credentials.reveal(tenant.keyring, row.sealed_api_key)
    url = tenant.addresses.to_call(row.content.base_url)
    if api_key:
        headers = with_key(headers, api_key, url, row.content.protocol)
    return Connection.model_validate({**dict(row.content), "url": url, "headers": headers})
