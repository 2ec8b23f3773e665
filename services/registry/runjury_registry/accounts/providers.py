"""An organization's OpenID provider. None is inherited: its admins could then sign in as anybody below."""

from typing import Any

from sqlalchemy import Row, delete, select

from runjury_base.problems import Refused
from runjury_contracts.access.openid import Provider, ProviderSpec
from runjury_registry.store import secrets
from runjury_registry.tables.accounts import identity_providers
from runjury_registry.tenant import Tenant


def get(tenant: Tenant) -> Provider:
    """The same refusal for an organization that does not exist."""
    if row := _stored(tenant):
        provider: Provider = row.provider
        return provider
    raise Refused(404, "OpenID Connect is not set up for this organization.")


def with_secret(tenant: Tenant) -> tuple[Provider, str | None]:
    row = _stored(tenant)
    return get(tenant), secrets.reveal(tenant.keyring, row.sealed_secret if row else None)


def save(tenant: Tenant, spec: ProviderSpec) -> Provider:
    old = _stored(tenant)
    moved = "issuer" if old and old.provider.issuer != spec.issuer else None
    sealed = secrets.to_store(tenant.keyring, spec, "client_secret", old.sealed_secret if old else None, moved)
    provider = Provider(**spec.model_dump(exclude={"client_secret"}), has_client_secret=sealed is not None)
    tenant.connection.execute(delete(identity_providers).where(tenant.owns(identity_providers)))
    tenant.insert(identity_providers, provider=provider, sealed_secret=sealed)
    return provider


def remove(tenant: Tenant) -> None:
    get(tenant)
    tenant.connection.execute(delete(identity_providers).where(tenant.owns(identity_providers)))


def _stored(tenant: Tenant) -> Row[Any] | None:
    return tenant.connection.execute(select(identity_providers).where(tenant.owns(identity_providers))).first()
