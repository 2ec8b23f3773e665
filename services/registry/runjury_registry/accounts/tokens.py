"""Sessions and personal tokens. Only a hash of each is kept."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, select

from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.people import (
    PERSONAL_PREFIX,
    SESSION_PREFIX,
    Bearer,
    NewPersonalToken,
    NewSession,
    PersonalToken,
    PersonalTokenSpec,
    Session,
)
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_kit.directory import token_hash
from runjury_registry.accounts import people
from runjury_registry.tables import accounts
from runjury_registry.tables.accounts import tokens
from runjury_registry.tenant import Tenant

_SESSION = tokens.c.name.is_(None)


def start_session(tenant: Tenant, person_id: str, lasting: timedelta) -> NewSession:
    made = _issue(tenant, person_id, SESSION_PREFIX, None, now() + lasting)
    return NewSession(**made, person=people.change(tenant, person_id, signed_in_at=now()))


def create_personal(tenant: Tenant, caller: Caller, spec: PersonalTokenSpec) -> NewPersonalToken:
    used = confirm(tenant, caller)
    if spec.expires_at and spec.expires_at <= now():
        raise invalid_field("expires_at", "must be in the future")
    if used.name is not None and used.expires_at and not (spec.expires_at and spec.expires_at <= used.expires_at):
        raise invalid_field(
            "expires_at", f"a token cannot outlive the one that makes it: {used.expires_at.isoformat()}"
        )
    return NewPersonalToken(**_issue(tenant, used.person, PERSONAL_PREFIX, spec.name, spec.expires_at))


def confirm(tenant: Tenant, caller: Caller) -> Row[Any]:
    """A gateway remembers a caller for seconds. That must not be time enough to get a way in that lasts."""
    row = tenant.connection.execute(select(tokens).where(_of(tenant, caller), tokens.c.id == caller.token)).first()
    if row is None or ("manage" in caller.scopes and people.get(tenant, row.person).role != "admin"):
        raise Refused(403, "Your role or your password has just changed. Sign in again.")
    return row


def bearer_of(tenant: Tenant, hashed: str) -> Bearer:
    """Looks across organizations: it is how a caller's organization is found."""
    query = select(accounts.people, tokens.c.id.label("token"), tokens.c.expires_at).where(
        tokens.c.token_hash == hashed, tokens.c.person == accounts.people.c.id
    )
    if row := tenant.connection.execute(query).first():
        return Bearer(token=row.token, expires_at=row.expires_at, person=people.view(row))
    raise Refused(404, "There is no such token.")


def sessions(tenant: Tenant, caller: Caller, paging: Paging) -> Page[Session]:
    query = select(tokens).where(_of(tenant, caller), _SESSION, tokens.c.expires_at > now())
    return paging.fetch(tenant.connection, query, [tokens.c.id], lambda row: Session(**row._asdict()))


def personal(tenant: Tenant, caller: Caller, paging: Paging) -> Page[PersonalToken]:
    query = select(tokens).where(_of(tenant, caller), ~_SESSION)
    return paging.fetch(tenant.connection, query, [tokens.c.id], lambda row: PersonalToken(**row._asdict()))


def end(tenant: Tenant, caller: Caller, name: str, *, session: bool) -> None:
    """`name` is an id, or `current` for the one that the caller is using."""
    named = tokens.c.id == (caller.token if name == "current" else name)
    ending = delete(tokens).where(_of(tenant, caller), named, _SESSION if session else ~_SESSION)
    if not tenant.connection.execute(ending).rowcount:
        raise unknown("session" if session else "personal token", name)


def unknown(noun: str, name: str) -> Refused:
    """Whoever wants to revoke a secret is apt to give the secret itself, which must not be repeated."""
    if name.startswith(("rj_", SESSION_PREFIX, PERSONAL_PREFIX)):
        return Refused(404, f"That is a secret. Name the {noun} by its id.")
    return not_found(noun, name)


def _of(tenant: Tenant, caller: Caller) -> ColumnElement[bool]:
    return tenant.owns(tokens) & (tokens.c.person == caller.person)


def _issue(tenant: Tenant, person: str, prefix: str, name: str | None, expires_at: datetime | None) -> dict[str, Any]:
    token = prefix + secrets.token_urlsafe(32)
    shown = {"id": new_id("TOK"), "name": name, "created_at": now(), "expires_at": expires_at}
    tenant.insert(tokens, person=person, token_hash=token_hash(token), **shown)
    return shown | {"token": token}
