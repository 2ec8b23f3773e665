"""Sessions and personal tokens. Only a hash of each is kept."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, select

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
from runjury_directory.client import token_hash
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry.people import store as people
from runjury_registry.people.tables import people as people_table
from runjury_registry.sessions.tables import tokens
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
    """The caller's token as it is now. A gateway remembers a caller for seconds, enough to make a lasting way in."""
    row = tenant.row(tokens, _of(tenant, caller), tokens.c.id == caller.token)
    if row is None or ("manage" in caller.scopes and people.get(tenant, row.person).role != "admin"):
        raise Refused(403, "Your role or your password has just changed. Sign in again.")
    return row


def bearer_of(tenant: Tenant, hashed: str) -> Bearer:
    """Whose token this is. It looks across organizations, as this is how a caller's organization is found."""
    query = select(people_table, tokens.c.id.label("token"), tokens.c.expires_at).where(
        tokens.c.token_hash == hashed, tokens.c.person == people_table.c.id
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
    """Delete a token. `name` is its id, or `current` for the one that the caller is using."""
    named = tokens.c.id == (caller.token if name == "current" else name)
    if not tenant.delete(tokens, _of(tenant, caller), named, _SESSION if session else ~_SESSION):
        raise no_such("session" if session else "personal token", name)


def no_such(noun: str, name: str) -> Refused:
    """A 404 for a key or token. People often name one by the secret itself, which must not be repeated."""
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
