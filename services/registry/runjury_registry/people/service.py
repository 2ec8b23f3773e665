"""Managing people, signing in with a password, signing out, and personal tokens."""

from pydantic import SecretStr

from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access import people
from runjury_contracts.access.callers import Caller, Role
from runjury_kit.database.columns import now
from runjury_kit.idempotency import Attempt
from runjury_registry.people import passwords, store
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_person(registry: Registry, caller: Caller, attempt: Attempt, spec: people.PersonSpec) -> people.Person:
    password_hash = await passwords.hashed(spec.password) if spec.password else None

    def create(tenant: Tenant) -> people.Person:
        store.confirm_token(tenant, caller)
        return store.create(tenant, spec.email, spec.role, password_hash)

    return await registry.perform_once(
        Operation(caller, "create_person", returns="person"), attempt, people.Person, create
    )


async def set_role(registry: Registry, caller: Caller, name: str, role: Role) -> people.Person:
    def save(tenant: Tenant) -> people.Person:
        store.confirm_token(tenant, caller)
        person = store.get(tenant, name)
        if role != "admin":
            store.keep_an_admin(tenant, person)
        return store.change(tenant, person.id, role=role)

    return await registry.perform(Operation(caller, "set_role", {"person": name, "role": role}, returns="person"), save)


async def set_password(registry: Registry, caller: Caller, name: str, password: SecretStr) -> people.Person:
    password_hash = await passwords.hashed(password)

    def save(tenant: Tenant) -> people.Person:
        store.confirm_token(tenant, caller)
        return store.set_password(tenant, name, password_hash, keeping=caller.token)

    return await registry.perform(Operation(caller, "set_password", {"person": name}, returns="person"), save)


async def remove_person(registry: Registry, caller: Caller, name: str) -> None:
    operation = Operation(caller, "remove_person", subjects=[("person", name)])

    def remove(tenant: Tenant) -> None:
        store.confirm_token(tenant, caller)
        person = store.get(tenant, name)
        operation.target["person"] = person.id
        store.remove(tenant, person)

    await registry.perform(operation, remove)


async def change_own_password(registry: Registry, caller: Caller, change: people.PasswordChange) -> people.Person:
    if not await check_password(registry, caller.organization, caller.name, change.current_password):
        raise invalid_field("current_password", "is wrong; if you have none, an admin can set one")
    password_hash = await passwords.hashed(change.password)

    def save(tenant: Tenant) -> people.Person:
        token = store.confirm_token(tenant, caller)
        return store.set_password(tenant, token.person, password_hash, keeping=caller.token)

    return await registry.perform(Operation(caller, "change_own_password", returns="person"), save)


async def sign_in(registry: Registry, asked: people.SignIn) -> people.NewSession:
    """An unknown organization, an unknown address and a wrong password take the same steps to the same refusal."""

    def conclude(tenant: Tenant) -> people.NewSession | None:
        row = store.find(tenant, asked.email)
        if row is None:
            return None
        # The password may have been changed while it was being checked.
        if matched is None or matched != row.password_hash:
            tenant.log("sign_in_failed", store.view(row), method="password")
            return None
        passwords.forget_guesses(tenant, asked.email)
        seconds = registry.context.settings.session_seconds
        return store.start_session(tenant, store.view(row), "password", seconds, asked.device)

    async with passwords.place_in_line():
        matched = await check_password(registry, asked.organization, asked.email, asked.password)
        if session := await registry.change(asked.organization, conclude):
            return session
    # The gateway makes this a 401, which between services means a bad signature.
    raise Refused(403, "The address, the password or the organization is wrong.")


async def check_password(registry: Registry, organization: str, email: str, password: SecretStr) -> str | None:
    """The stored hash, if the password fits it. Raises Refused after too many guesses."""

    def begin(tenant: Tenant) -> str | None:
        passwords.count_guess(tenant, email, now())
        row = store.find(tenant, email)
        return row.password_hash if row else None

    stored = await registry.change(organization, begin)
    return stored if await passwords.matches(password, stored) else None


async def end_token(registry: Registry, caller: Caller, name: str, *, session: bool) -> None:
    """Sign a session out, or revoke a personal token."""
    action, kind = ("sign_out", "session") if session else ("revoke_personal_token", "token")
    await registry.perform(Operation(caller, action, {kind: name}), store.end_token, caller, name, session)


async def create_token(
    registry: Registry, caller: Caller, attempt: Attempt, spec: people.PersonalTokenSpec
) -> people.NewPersonalToken:
    operation = Operation(caller, "create_personal_token", returns="token")
    return await registry.perform_once(operation, attempt, people.NewPersonalToken, store.create_token, caller, spec)
