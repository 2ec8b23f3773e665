"""No key may use the routes of people: one that could make a person could see drafts."""

from runjury_base.pages import Page
from runjury_contracts.access.people import PasswordChange, PasswordReset, Person, PersonSpec, RoleChange
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import Router
from runjury_kit.web.routing import AnAdmin, APerson, Paged
from runjury_registry.dependencies import TheRegistry
from runjury_registry.people import service, store

router = Router("People", capabilities=[])


@router.post("/people", status_code=201)
async def create_person(caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, spec: PersonSpec) -> Person:
    return await service.create_person(registry, caller, attempt, spec)


@router.get("/people")
async def list_people(caller: AnAdmin, registry: TheRegistry, paging: Paged) -> Page[Person]:
    return await registry.read(caller.organization, store.page, paging)


@router.get("/people/{person}")
async def get_person(caller: AnAdmin, registry: TheRegistry, person: str) -> Person:
    return await registry.read(caller.organization, store.get, person)


@router.put("/people/{person}/role")
async def set_role(caller: AnAdmin, registry: TheRegistry, person: str, change: RoleChange) -> Person:
    """The last admin cannot become a viewer."""
    return await service.set_role(registry, caller, person, change.role)


@router.put("/people/{person}/password")
async def set_password(caller: AnAdmin, registry: TheRegistry, person: str, reset: PasswordReset) -> Person:
    """Ends the person's sessions and personal tokens, and lifts a throttle."""
    return await service.set_password(registry, caller, person, reset.password)


@router.delete("/people/{person}", status_code=204)
async def remove_person(caller: AnAdmin, registry: TheRegistry, person: str) -> None:
    """Their sessions and personal tokens end. The keys that they made go on working."""
    await service.remove_person(registry, caller, person)


@router.put("/me/password")
async def change_own_password(caller: APerson, registry: TheRegistry, change: PasswordChange) -> Person:
    """Ends the caller's other sessions and personal tokens."""
    return await service.change_own_password(registry, caller, change)
