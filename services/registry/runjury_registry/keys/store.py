"""API keys. Only a hash of each is kept."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, bindparam, select

from runjury_base.documents import Page
from runjury_base.ids import new_id
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_contracts.access.callers import ALL_SCOPES, Caller
from runjury_contracts.access.keys import Key, KeyChange, KeySpec, NewKey
from runjury_contracts.billing.allowances import nothing
from runjury_contracts.billing.usage import Spent
from runjury_directory.client import token_hash
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry.keys import domain
from runjury_registry.keys.tables import keys
from runjury_registry.people import store as people
from runjury_registry.tenant import Tenant


def new_token() -> str:
    return f"rj_{secrets.token_urlsafe(32)}"


def create(
    tenant: Tenant, spec: KeySpec, token: str, *, built_in: str | None = None, draws_on: list[str] | None = None
) -> NewKey:
    key_id = new_id("KEY")
    own = {"token_hash": token_hash(token), "built_in": built_in, "draws_on": draws_on or None, "created_at": now()}
    tenant.insert(keys, id=key_id, **own, **dict(spec))
    return NewKey(**dict(get(tenant, key_id)), spent=Spent(), counted=nothing(), key=token)


def grant(tenant: Tenant, caller: Caller, spec: KeySpec) -> NewKey:
    maker = _own(tenant, caller)
    return create(tenant, domain.within(spec, maker), new_token(), draws_on=domain.drawn_on(maker))


def bootstrap(tenant: Tenant, token: str) -> bool:
    """Make the first key unless there has been one, so that a revoked token never comes back. Says whether it did."""
    if tenant.connection.scalar(select(keys.c.id).where(keys.c.built_in.is_(None)).limit(1)):
        return False
    create(tenant, KeySpec(name="bootstrap", scopes=ALL_SCOPES), token)
    return True


def renew_built_in(tenant: Tenant) -> str:
    """Give the key of local runs a new token, which lives only in this process's memory."""
    token = new_token()
    if not tenant.update(keys, keys.c.built_in == "local", token_hash=token_hash(token)):
        create(tenant, KeySpec(name="local runs", scopes=ALL_SCOPES), token, built_in="local")
    return token


def create_for_ingest(tenant: Tenant) -> None:
    """Make the key that turns from Kafka are charged to. Its token is thrown away."""
    create(tenant, KeySpec(name="turns from Kafka", scopes=["publish"]), new_token(), built_in="ingest")


def ingest_key(tenant: Tenant) -> str:
    query = select(keys.c.id).where(tenant.owns(keys), keys.c.built_in == "ingest")
    return str(tenant.connection.execute(query).scalar_one())


def get(tenant: Tenant, key_id: str) -> Key:
    if row := tenant.row(keys, keys.c.id == key_id):
        return _view(row)
    raise people.no_such("key", key_id)


def with_hash(tenant: Tenant, hashed: str) -> Key:
    """The key with that token. It looks across organizations, as this is how a caller's organization is found."""
    if row := tenant.connection.execute(select(keys).where(keys.c.token_hash == hashed)).first():
        return _view(row)
    raise Refused(404, "There is no such key.")


def overseen(tenant: Tenant, caller: Caller, key_id: str) -> Key:
    key = get(tenant, key_id)
    if not domain.oversees(_own(tenant, caller), key):
        raise not_found("key", key_id)
    return key


def page(tenant: Tenant, caller: Caller, paging: Paging) -> Page[Key]:
    query = select(keys).where(tenant.owns(keys), keys.c.built_in.is_(None))
    if own := _own(tenant, caller):
        hidden = [row.id for row in tenant.connection.execute(query) if not domain.oversees(own, _view(row))]
        query = query.where(keys.c.id.not_in(bindparam("hidden", hidden, literal_execute=True)))
    return paging.fetch(tenant.connection, query, [keys.c.id], _view)


def families(tenant: Tenant, ids: Sequence[str]) -> dict[str, list[str]]:
    """For each key, its id and those of the keys that draw on it."""
    query = select(keys.c.id, keys.c.draws_on).where(tenant.owns(keys), keys.c.draws_on.is_not(None))
    drawing = tenant.connection.execute(query).all()
    return {key: [key, *(row.id for row in drawing if key in row.draws_on)] for key in ids}


def change(tenant: Tenant, caller: Caller, key_id: str, asked: KeyChange) -> Key:
    _refuse_built_in(tenant, overseen(tenant, caller, key_id), "changed")
    domain.refuse_lifting(asked, _own(tenant, caller))
    values = {name: getattr(asked, name) for name in asked.model_fields_set}
    if "name" in values and asked.name is None:
        raise invalid_field("name", "must not be null")
    if values:
        tenant.update(keys, keys.c.id == key_id, **values)
    return get(tenant, key_id)


def revoke(tenant: Tenant, caller: Caller, key_id: str) -> Key:
    _refuse_built_in(tenant, overseen(tenant, caller, key_id), "revoked")
    tenant.update(keys, keys.c.id == key_id, keys.c.revoked_at.is_(None), revoked_at=now())
    return get(tenant, key_id)


def _refuse_built_in(tenant: Tenant, key: Key, done: str) -> None:
    if tenant.scalar(keys.c.built_in, keys.c.id == key.id):
        raise Refused(409, f"A built-in key cannot be {done}. Nobody but Runjury holds it.")


def _own(tenant: Tenant, caller: Caller) -> Key | None:
    """The caller's key as it is now. A gateway remembers a caller for seconds, enough to make a key that lasts."""
    if caller.person:
        people.confirm_token(tenant, caller)
        return None
    own = get(tenant, caller.key)
    if refusal := own.refusal(now()):
        raise Refused(403, refusal)
    return own


def _view(row: Row[Any]) -> Key:
    # The first release took a name of nothing but spaces.
    name = row.name if row.name.strip() else row.id
    return Key.model_validate({**row._asdict(), "name": name, "draws_on": row.draws_on or []})
