"""Adding and removing people, and changing their roles and passwords."""

from pydantic import SecretStr

from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller, Role
from runjury_contracts.access.people import PasswordChange, Person, PersonSpec
from runjury_kit.idempotency import Attempt
from runjury_registry.people import passwords, store
from runjury_registry.sessions import store as tokens
from runjury_registry.sessions.service import check_password
from runjury_registry.tenant import Operation, Registry, Tenant


async def create_person(registry: Registry, caller: Caller, attempt: Attempt, spec: PersonSpec) -> Person:
    password_hash = await passwords.hashed(spec.password) if spec.password else None

    def create(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        return store.create(tenant, spec.email, spec.role, password_hash)

    return await registry.perform_once(Operation(caller, "create_person", returns="person"), attempt, Person, create)


async def set_role(registry: Registry, caller: Caller, name: str, role: Role) -> Person:
    def save(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        return store.set_role(tenant, name, role)

    return await registry.perform(Operation(caller, "set_role", {"person": name, "role": role}, returns="person"), save)


async def set_password(registry: Registry, caller: Caller, name: str, password: SecretStr) -> Person:
    password_hash = await passwords.hashed(password)

    def save(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        return store.set_password(tenant, name, password_hash, keeping=caller.token)

    return await registry.perform(Operation(caller, "set_password", {"person": name}, returns="person"), save)


async def remove_person(registry: Registry, caller: Caller, name: str) -> None:
    operation = Operation(caller, "remove_person")

    def remove(tenant: Tenant) -> None:
        tokens.confirm(tenant, caller)
        operation.target["person"] = store.get(tenant, name).id
        store.remove(tenant, name)

    await registry.perform(operation, remove)


async def change_own_password(registry: Registry, caller: Caller, change: PasswordChange) -> Person:
    if not await check_password(registry, caller.organization, caller.name, change.current_password):
        raise invalid_field("current_password", "is wrong; if you have none, an admin can set one")
    password_hash = await passwords.hashed(change.password)

    def save(tenant: Tenant) -> Person:
        return store.set_password(tenant, tokens.confirm(tenant, caller).person, password_hash, keeping=caller.token)

    return await registry.perform(Operation(caller, "change_own_password", returns="person"), save)
