"""People. No key may use these routes: one that could make a person could see drafts."""

from runjury_base.pages import Page
from runjury_base.problems import invalid_field
from runjury_contracts.access.people import PasswordChange, PasswordReset, Person, PersonSpec, RoleChange
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import AnAdmin, APerson, Paged, public_router
from runjury_registry.accounts import passwords, people, signing_in, tokens
from runjury_registry.tenant import Tenant, TheRegistry

router = public_router("People")


@router.post("/people", status_code=201)
async def create_person(caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, spec: PersonSpec) -> Person:
    password_hash = await passwords.hashed(spec.password) if spec.password else None

    def create(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        return people.create(tenant, spec.email, spec.role, password_hash)

    return await registry.create(attempt, Person, create)


@router.get("/people")
async def list_people(caller: AnAdmin, registry: TheRegistry, paging: Paged) -> Page[Person]:
    return await registry.read(caller.organization, lambda tenant: people.page(tenant, paging))


@router.get("/people/{person}")
async def get_person(caller: AnAdmin, registry: TheRegistry, person: str) -> Person:
    return await registry.read(caller.organization, lambda tenant: people.get(tenant, person))


@router.put("/people/{person}/role")
async def set_role(caller: AnAdmin, registry: TheRegistry, person: str, change: RoleChange) -> Person:
    """The last admin cannot become a viewer."""

    def save(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        audit.note(role=change.role)
        return people.set_role(tenant, person, change.role)

    return await registry.change(caller.organization, save)


@router.put("/people/{person}/password")
async def set_password(caller: AnAdmin, registry: TheRegistry, person: str, reset: PasswordReset) -> Person:
    """Ends the person's sessions and personal tokens, and lifts a throttle."""
    password_hash = await passwords.hashed(reset.password)

    def save(tenant: Tenant) -> Person:
        tokens.confirm(tenant, caller)
        return people.set_password(tenant, person, password_hash, keeping=caller.token)

    return await registry.change(caller.organization, save)


@router.delete("/people/{person}", status_code=204)
async def remove_person(caller: AnAdmin, registry: TheRegistry, person: str) -> None:
    """Their sessions and personal tokens end. The keys that they made go on working."""

    def remove(tenant: Tenant) -> None:
        tokens.confirm(tenant, caller)
        audit.note(person=people.get(tenant, person).id)
        people.remove(tenant, person)

    await registry.change(caller.organization, remove)


@router.put("/me/password")
async def change_own_password(caller: APerson, registry: TheRegistry, change: PasswordChange) -> Person:
    """Ends the caller's other sessions and personal tokens."""
    if not await signing_in.guess(registry, caller.organization, caller.name, change.current_password):
        raise invalid_field("current_password", "is wrong; if you have none, an admin can set one")
    password_hash = await passwords.hashed(change.password)

    def save(tenant: Tenant) -> Person:
        return people.set_password(tenant, tokens.confirm(tenant, caller).person, password_hash, keeping=caller.token)

    return await registry.change(caller.organization, save)
