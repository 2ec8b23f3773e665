"""Signing in with a password, signing out, and personal tokens."""

from datetime import timedelta
from functools import partial

from pydantic import SecretStr

from runjury_base.problems import Refused
from runjury_contracts.access.audit import Action
from runjury_contracts.access.callers import Caller
from runjury_contracts.access.people import NewPersonalToken, NewSession, Person, PersonalTokenSpec, SignIn
from runjury_kit.database.columns import now
from runjury_kit.idempotency import Attempt
from runjury_registry.people import guesses, passwords
from runjury_registry.people import store as people
from runjury_registry.sessions import store
from runjury_registry.tenant import Operation, Registry, Tenant


async def sign_in(registry: Registry, asked: SignIn) -> NewSession:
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
        return start_session(registry, tenant, people.view(row), "password")

    async with passwords.place_in_line():
        matched = await check_password(registry, asked.organization, asked.email, asked.password)
        if session := await registry.change(asked.organization, conclude):
            return session
    raise Refused(403, "The address, the password or the organization is wrong.")


async def check_password(registry: Registry, organization: str, email: str, password: SecretStr) -> str | None:
    """The stored hash, if the password fits it. Raises Refused after too many guesses."""

    def begin(tenant: Tenant) -> str | None:
        guesses.count(tenant, email, now())
        row = people.find(tenant, email)
        return row.password_hash if row else None

    stored = await registry.change(organization, begin)
    return stored if await passwords.matches(password, stored) else None


def start_session(registry: Registry, tenant: Tenant, person: Person, method: str) -> NewSession:
    log(tenant, person, "sign_in", method)
    return store.start_session(tenant, person.id, timedelta(seconds=registry.context.settings.session_seconds))


def log(tenant: Tenant, person: Person, action: str, method: str) -> None:
    tenant.audit(Action(actor=person.id, actor_name=person.email, action=action, target={"method": method}))


async def sign_out(registry: Registry, caller: Caller, name: str) -> None:
    await registry.perform(Operation(caller, "sign_out", {"session": name}), store.end, caller, name, session=True)


async def create_token(
    registry: Registry, caller: Caller, attempt: Attempt, spec: PersonalTokenSpec
) -> NewPersonalToken:
    operation = Operation(caller, "create_personal_token", returns="token")
    create = partial(store.create_personal, caller=caller, spec=spec)
    return await registry.perform_once(operation, attempt, NewPersonalToken, create)


async def revoke_token(registry: Registry, caller: Caller, name: str) -> None:
    operation = Operation(caller, "revoke_personal_token", {"token": name})
    await registry.perform(operation, store.end, caller, name, session=False)
