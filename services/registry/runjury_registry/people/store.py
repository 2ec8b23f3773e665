"""An organization's people."""

from typing import Any

from sqlalchemy import Row, select

from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import FieldError, Refused, not_found
from runjury_contracts.access.callers import Role
from runjury_contracts.access.people import Person, plain_address
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_registry.people import guesses
from runjury_registry.people.tables import people
from runjury_registry.sessions.tables import tokens
from runjury_registry.tenant import Tenant


def create(tenant: Tenant, email: str, role: Role, password_hash: str | None) -> Person:
    if find(tenant, email):
        raise Refused(409, f"{email} is in this organization already.", [FieldError.at(["email"], "is taken")])
    tenant.insert(people, id=new_id("PER"), email=email, role=role, password_hash=password_hash, created_at=now())
    return get(tenant, email)


def find(tenant: Tenant, name: str) -> Row[Any] | None:
    """Look a person up by id or mail address."""
    named = (people.c.id == name) | (people.c.email == plain_address(name))
    return tenant.row(people, named)


def get(tenant: Tenant, name: str) -> Person:
    if row := find(tenant, name):
        return view(row)
    raise not_found("person", name)


def page(tenant: Tenant, paging: Paging) -> Page[Person]:
    return paging.fetch(tenant.connection, select(people).where(tenant.owns(people)), [people.c.id], view)


def admins(tenant: Tenant) -> list[str]:
    """The mail addresses of the organization's admins."""
    query = select(people.c.email).where(tenant.owns(people), people.c.role == "admin").order_by(people.c.id)
    return list(tenant.connection.scalars(query))


def set_role(tenant: Tenant, name: str, role: Role) -> Person:
    person = get(tenant, name)
    if role != "admin":
        _keep_an_admin(tenant, person)
    return change(tenant, person.id, role=role)


def set_password(tenant: Tenant, name: str, password_hash: str, *, keeping: str | None = None) -> Person:
    """Also ends every token that the old password may have been used to get, except the one with the id `keeping`."""
    person = get(tenant, name)
    tenant.delete(tokens, tokens.c.person == person.id, tokens.c.id != (keeping or ""))
    guesses.forget(tenant, person.email)
    return change(tenant, person.id, password_hash=password_hash)


def remove(tenant: Tenant, name: str) -> None:
    person = get(tenant, name)
    _keep_an_admin(tenant, person)
    tenant.delete(tokens, tokens.c.person == person.id)
    tenant.delete(people, people.c.id == person.id)


def change(tenant: Tenant, person_id: str, **values: object) -> Person:
    tenant.update(people, people.c.id == person_id, **values)
    return get(tenant, person_id)


def view(row: Row[Any]) -> Person:
    return Person.model_validate({**row._mapping, "has_password": row.password_hash is not None})


def _keep_an_admin(tenant: Tenant, leaving: Person) -> None:
    if admins(tenant) == [leaving.email]:
        raise Refused(409, f"{leaving.email} is the last admin. Make somebody else an admin first.")
