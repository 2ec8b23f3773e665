"""Signing in and out, and personal tokens."""

from runjury_base.pages import Page
from runjury_contracts.access.people import (
    NewPersonalToken,
    NewSession,
    PersonalToken,
    PersonalTokenSpec,
    Session,
    SignIn,
)
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import APerson, Paged, public_router
from runjury_registry.accounts import signing_in, tokens
from runjury_registry.tenant import TheRegistry

router = public_router("Signing in")


@router.post("/sessions", status_code=201)
async def sign_in(registry: TheRegistry, asked: SignIn) -> NewSession:
    """After ten wrong passwords for an address, it answers 429 for up to 15 minutes."""
    return await signing_in.with_password(registry, asked)


@router.get("/sessions")
async def list_sessions(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[Session]:
    """The caller's own."""
    return await registry.read(caller.organization, lambda tenant: tokens.sessions(tenant, caller, paging))


@router.delete("/sessions/{session}", status_code=204)
async def sign_out(caller: APerson, registry: TheRegistry, session: str) -> None:
    """`current` names the session that makes this call."""
    await registry.change(caller.organization, lambda tenant: tokens.end(tenant, caller, session, session=True))


@router.post("/tokens", status_code=201)
async def create_personal_token(
    caller: APerson, registry: TheRegistry, attempt: Idempotent, spec: PersonalTokenSpec
) -> NewPersonalToken:
    """It acts as the caller, in whatever role they have at the time. The reply is the only time that it is shown."""
    return await registry.create(attempt, NewPersonalToken, lambda tenant: tokens.create_personal(tenant, caller, spec))


@router.get("/tokens")
async def list_personal_tokens(caller: APerson, registry: TheRegistry, paging: Paged) -> Page[PersonalToken]:
    """The caller's own."""
    return await registry.read(caller.organization, lambda tenant: tokens.personal(tenant, caller, paging))


@router.delete("/tokens/{token}", status_code=204)
async def revoke_personal_token(caller: APerson, registry: TheRegistry, token: str) -> None:
    """`current` names the token that makes this call."""
    await registry.change(caller.organization, lambda tenant: tokens.end(tenant, caller, token, session=False))
