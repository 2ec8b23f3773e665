"""People, their sessions and personal tokens. A token is kept as a hash."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, select

from runjury_base.documents import Page
from runjury_base.ids import digest, new_id
from runjury_base.problems import FieldError, Refused, invalid_field, not_found
from runjury_contracts.access.callers import Caller, Role
from runjury_contracts.access.people import (
    PERSONAL_PREFIX,
    SESSION_PREFIX,
    Bearer,
    NewPersonalToken,
    NewSession,
    Person,
    PersonalToken,
    PersonalTokenSpec,
    Session,
    plain_address,
)
from runjury_directory.client import token_hash
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry.people import passwords
from runjury_registry.people.tables import people, removed, tokens
from runjury_registry.tenant import Tenant

_SESSION = tokens.c.name.is_(None)


def create(tenant: Tenant, email: str, role: Role, password_hash: str | None) -> Person:
    if find(tenant, email):
        raise Refused(409, f"{email} is in this organization already.", [FieldError.at(["email"], "is taken")])
    tenant.insert(people, id=new_id("PER"), email=email, role=role, password_hash=password_hash, created_at=now())
    return get(tenant, email)


def find(tenant: Tenant, name: str) -> Row[Any] | None:
    """Look a person up by id or mail address."""
    return tenant.row(people, (people.c.id == name) | (people.c.email == plain_address(name)))


def get(tenant: Tenant, name: str) -> Person:
    if row := find(tenant, name):
        return view(row)
    raise not_found("person", name)


def page(tenant: Tenant, paging: Paging) -> Page[Person]:
    return tenant.page(people, paging, view)


def admins(tenant: Tenant) -> list[str]:
    """The mail addresses of the organization's admins."""
    query = select(people.c.email).where(tenant.owns(people), people.c.role == "admin").order_by(people.c.id)
    return list(tenant.connection.scalars(query))


def an_admin_has_a_password(tenant: Tenant, *, besides: str = "") -> bool:
    admin = (people.c.role == "admin") & (people.c.id != besides)
    return tenant.row(people, admin, people.c.password_hash.is_not(None)) is not None


def set_password(tenant: Tenant, name: str, password_hash: str, *, keeping: str | None = None) -> Person:
    """Also ends every token that the old password may have been used to get, except the one with the id `keeping`."""
    person = get(tenant, name)
    tenant.delete(tokens, tokens.c.person == person.id, tokens.c.id != (keeping or ""))
    passwords.forget_guesses(tenant, person.email)
    return change(tenant, person.id, password_hash=password_hash)


def remove(tenant: Tenant, person: Person) -> None:
    keep_an_admin(tenant, person)
    tenant.delete(tokens, tokens.c.person == person.id)
    subject = tenant.scalar(people.c.subject, people.c.id == person.id)
    tenant.insert_new(removed, ({"digest": digest(mark)} for mark in (person.email, subject) if mark))
    tenant.delete(people, people.c.id == person.id)


def was_removed(tenant: Tenant, email: str, subject: str) -> bool:
    """Whether an admin has ever removed somebody with that address, or that account at the identity provider."""
    return tenant.row(removed, removed.c.digest.in_([digest(email), digest(subject)])) is not None


def change(tenant: Tenant, person_id: str, **values: object) -> Person:
    tenant.update(people, people.c.id == person_id, **values)
    return get(tenant, person_id)


def view(row: Row[Any]) -> Person:
    return Person.model_validate({**row._mapping, "has_password": row.password_hash is not None})


def keep_an_admin(tenant: Tenant, leaving: Person) -> None:
    # `runjury run` loads this module, and nothing of single sign-on.
    from runjury_registry.openid.tables import identity_providers

    if admins(tenant) == [leaving.email]:
        raise Refused(409, f"{leaving.email} is the last admin. Make somebody else an admin first.")
    is_way_in = leaving.role == "admin" and tenant.row(identity_providers) is None
    if is_way_in and not an_admin_has_a_password(tenant, besides=leaving.id):
        raise Refused(
            409, "No other admin has a password, so none could sign in afterwards. Give one a password first."
        )


def start_session(tenant: Tenant, person: Person, method: str, seconds: float, device: str | None) -> NewSession:
    tenant.log("sign_in", person, method=method)
    made = _issue(tenant, person.id, SESSION_PREFIX, None, now() + timedelta(seconds=seconds), device=device)
    return NewSession(**made, person=change(tenant, person.id, signed_in_at=now()))


def create_token(tenant: Tenant, caller: Caller, spec: PersonalTokenSpec) -> NewPersonalToken:
    used = confirm_token(tenant, caller)
    if spec.expires_at and spec.expires_at <= now():
        raise invalid_field("expires_at", "must be in the future")
    if used.name is not None and used.expires_at and not (spec.expires_at and spec.expires_at <= used.expires_at):
        latest = used.expires_at.isoformat()
        raise invalid_field("expires_at", f"a token cannot outlive the one that makes it: {latest}")
    return NewPersonalToken(**_issue(tenant, used.person, PERSONAL_PREFIX, spec.name, spec.expires_at))


def confirm_token(tenant: Tenant, caller: Caller) -> Row[Any]:
    """The caller's token as it is now. A gateway remembers a caller for seconds, enough to make a lasting way in."""
    row = tenant.row(tokens, tokens.c.person == caller.person, tokens.c.id == caller.token)
    if row is None or ("manage" in caller.scopes and get(tenant, row.person).role != "admin"):
        raise Refused(403, "Your role or your password has just changed. Sign in again.")
    return row


def bearer_of(tenant: Tenant, hashed: str) -> Bearer:
    """Whose token this is. It looks across organizations, as this is how a caller's organization is found."""
    query = select(people, tokens.c.id.label("token"), tokens.c.expires_at).where(
        tokens.c.token_hash == hashed, tokens.c.person == people.c.id
    )
    if row := tenant.connection.execute(query).first():
        return Bearer(token=row.token, expires_at=row.expires_at, person=view(row))
    raise Refused(404, "There is no such token.")


def sessions(tenant: Tenant, caller: Caller, paging: Paging) -> Page[Session]:
    open_ones = (tokens.c.person == caller.person) & _SESSION & (tokens.c.expires_at > now())
    return tenant.page(tokens, paging, lambda row: Session(**row._asdict(), current=row.id == caller.token), open_ones)


def personal_tokens(tenant: Tenant, caller: Caller, paging: Paging) -> Page[PersonalToken]:
    own = (tokens.c.person == caller.person) & ~_SESSION
    return tenant.page(tokens, paging, lambda row: PersonalToken(**row._asdict()), own)


def end_token(tenant: Tenant, caller: Caller, name: str, session: bool) -> None:
    """Delete a token. `name` is its id, or `current` for the one that the caller is using."""
    named = tokens.c.id == (caller.token if name == "current" else name)
    if not tenant.delete(tokens, tokens.c.person == caller.person, named, _SESSION if session else ~_SESSION):
        raise no_such("session" if session else "personal token", name)


def no_such(noun: str, name: str) -> Refused:
    """A 404 for a key or token. People often name one by the secret itself, which must not be repeated."""
    if name.startswith(("rj_", SESSION_PREFIX, PERSONAL_PREFIX)):
        return Refused(404, f"That is a secret. Name the {noun} by its id.")
    return not_found(noun, name)


def _issue(
    tenant: Tenant, person: str, prefix: str, name: str | None, expires_at: datetime | None, device: str | None = None
) -> dict[str, Any]:
    token = prefix + secrets.token_urlsafe(32)
    shown = {"id": new_id("TOK"), "name": name, "created_at": now(), "expires_at": expires_at, "device": device}
    tenant.insert(tokens, person=person, token_hash=token_hash(token), **shown)
    return shown | {"token": token}
