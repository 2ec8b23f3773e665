from runjury_base.pages import Page
from runjury_contracts.access.people import (
    Bearer,
    NewPersonalToken,
    NewSession,
    PersonalToken,
    PersonalTokenSpec,
    Session,
    SignIn,
    TokenLookup,
)
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import InternalRouter, Router
from runjury_kit.web.routing import AnyCaller, APerson, Paged
from runjury_registry.dependencies import TheRegistry
from runjury_registry.sessions import service, store

router = Router("Signing in", capabilities=[])
internal = InternalRouter()


@router.post("/sessions", status_code=201, anonymous=True)
async def sign_in(registry: TheRegistry, asked: SignIn) -> NewSession:
    """After ten wrong passwords for an address, it answers 429 for up to 15 minutes."""
    return await service.sign_in(registry, asked)


@router.get("/sessions")
async def list_sessions(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[Session]:
    """The caller's own."""
    return await registry.read(caller.organization, store.sessions, caller, paging)


@router.delete("/sessions/{session}", status_code=204)
async def sign_out(caller: APerson, registry: TheRegistry, session: str) -> None:
    """`current` names the session that makes this call."""
    await service.sign_out(registry, caller, session)


@router.post("/tokens", status_code=201)
async def create_personal_token(
    caller: APerson, registry: TheRegistry, attempt: Idempotent, spec: PersonalTokenSpec
) -> NewPersonalToken:
    """It acts as the caller, in whatever role they have at the time. The reply is the only time that it is shown."""
    return await service.create_token(registry, caller, attempt, spec)


@router.get("/tokens")
async def list_personal_tokens(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[PersonalToken]:
    """The caller's own."""
    return await registry.read(caller.organization, store.personal, caller, paging)


@router.delete("/tokens/{token}", status_code=204)
async def revoke_personal_token(caller: APerson, registry: TheRegistry, token: str) -> None:
    """`current` names the token that makes this call."""
    await service.revoke_token(registry, caller, token)


@internal.post("/tokens/lookup")
async def look_up_token(caller: AnyCaller, registry: TheRegistry, lookup: TokenLookup) -> Bearer:
    return await registry.read(caller.organization, store.bearer_of, lookup.token_hash)
