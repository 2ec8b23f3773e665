"""Signing in with a password."""

from datetime import timedelta

from pydantic import SecretStr

from runjury_base.problems import Refused
from runjury_contracts.access.audit import Action
from runjury_contracts.access.people import NewSession, Person, SignIn
from runjury_kit.database.columns import now
from runjury_kit.web import audit
from runjury_registry.accounts import guesses, passwords, people, tokens
from runjury_registry.tenant import Registry, Tenant


async def with_password(registry: Registry, asked: SignIn) -> NewSession:
    """An unknown organization, an unknown address and a wrong password take the same steps to the same refusal."""

    def conclude(tenant: Tenant) -> NewSession | None:
        row = people.find(tenant, asked.email)
        if row is None:
            return None
        # The password may have been changed while it was being checked.
        if matched is None or matched != row.password_hash:
            log(tenant, people.view(row), "sign_in_failed", "password")
            return None
        guesses.forget(tenant, asked.email)
        return let_in(registry, tenant, people.view(row), "password")

    async with passwords.place_in_line():
        matched = await guess(registry, asked.organization, asked.email, asked.password)
        if session := await registry.change(asked.organization, conclude):
            return session
    raise Refused(403, "The address, the password or the organization is wrong.")


async def guess(registry: Registry, organization: str, email: str, password: SecretStr) -> str | None:
    """The stored hash, if the password fits it. Raises Refused after too many guesses."""

    def begin(tenant: Tenant) -> str | None:
        guesses.count(tenant, email, now())
        row = people.find(tenant, email)
        return row.password_hash if row else None

    with audit.aside():
        stored = await registry.change(organization, begin)
    return stored if await passwords.matches(password, stored) else None


def let_in(registry: Registry, tenant: Tenant, person: Person, method: str) -> NewSession:
    log(tenant, person, "sign_in", method)
    return tokens.start_session(tenant, person.id, timedelta(seconds=registry.context.settings.session_seconds))


def log(tenant: Tenant, person: Person, action: str, method: str) -> None:
    tenant.audit(Action(actor=person.id, actor_name=person.email, action=action, target={"method": method}))
