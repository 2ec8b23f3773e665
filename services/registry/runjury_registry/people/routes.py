"""No key may use the routes of people: one that could make a person could see drafts."""

from runjury_base.documents import Page
from runjury_contracts.access import people
from runjury_kit.web.dependencies import AnAdmin, AnyCaller, APerson, Idempotent, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_registry.dependencies import TheRegistry
from runjury_registry.people import service, store

router = Router("People", capabilities=[])
sessions = Router("Signing in", capabilities=[])
internal = InternalRouter()


@router.post("/people", status_code=201)
async def create_person(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, spec: people.PersonSpec
) -> people.Person:
    return await service.create_person(registry, caller, attempt, spec)


@router.get("/people")
async def list_people(caller: AnAdmin, registry: TheRegistry, paging: Paged) -> Page[people.Person]:
    return await registry.read(caller.organization, store.page, paging)


@router.get("/people/{person}")
async def get_person(caller: AnAdmin, registry: TheRegistry, person: str) -> people.Person:
    """By id or mail address."""
    return await registry.read(caller.organization, store.get, person)


@router.put("/people/{person}/role")
async def set_role(caller: AnAdmin, registry: TheRegistry, person: str, change: people.RoleChange) -> people.Person:
    """The last admin cannot become a viewer."""
    return await service.set_role(registry, caller, person, change.role)


@router.put("/people/{person}/password")
async def set_password(
    caller: AnAdmin, registry: TheRegistry, person: str, reset: people.PasswordReset
) -> people.Person:
    """Ends the person's sessions and personal tokens, and lifts a throttle."""
    return await service.set_password(registry, caller, person, reset.password)


@router.delete("/people/{person}", status_code=204)
async def remove_person(caller: AnAdmin, registry: TheRegistry, person: str) -> None:
    """Their sessions and personal tokens end. The keys that they made go on working."""
    await service.remove_person(registry, caller, person)


@router.put("/me/password")
async def change_own_password(caller: APerson, registry: TheRegistry, change: people.PasswordChange) -> people.Person:
    """Ends the caller's other sessions and personal tokens."""
    return await service.change_own_password(registry, caller, change)


@sessions.post("/sessions", status_code=201, anonymous=True)
async def sign_in(registry: TheRegistry, asked: people.SignIn) -> people.NewSession:
    """After ten wrong passwords for an address, it answers 429 for up to 15 minutes."""
    return await service.sign_in(registry, asked)


@sessions.get("/sessions")
async def list_sessions(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[people.Session]:
    """The caller's own."""
    return await registry.read(caller.organization, store.sessions, caller, paging)


@sessions.delete("/sessions/{session}", status_code=204)
async def sign_out(caller: APerson, registry: TheRegistry, session: str) -> None:
    """`current` names the session that makes this call."""
    await service.end_token(registry, caller, session, session=True)


@sessions.post("/tokens", status_code=201)
async def create_personal_token(
    caller: APerson, registry: TheRegistry, attempt: Idempotent, spec: people.PersonalTokenSpec
) -> people.NewPersonalToken:
    """It acts as the caller, in whatever role they have at the time. The reply is the only time that it is shown."""
    return await service.create_token(registry, caller, attempt, spec)


@sessions.get("/tokens")
async def list_personal_tokens(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[people.PersonalToken]:
    """The caller's own."""
    return await registry.read(caller.organization, store.personal_tokens, caller, paging)


@sessions.delete("/tokens/{token}", status_code=204)
async def revoke_personal_token(caller: APerson, registry: TheRegistry, token: str) -> None:
    """`current` names the token that makes this call."""
    await service.end_token(registry, caller, token, session=False)


@internal.post("/tokens/lookup")
async def look_up_token(caller: AnyCaller, registry: TheRegistry, lookup: people.TokenLookup) -> people.Bearer:
    return await registry.read(caller.organization, store.bearer_of, lookup.token_hash)
