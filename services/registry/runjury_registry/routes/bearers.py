"""What other services ask about people."""

from runjury_contracts.access.people import Bearer, TokenLookup
from runjury_kit.web.routing import AnyCaller, internal_router
from runjury_registry.accounts import tokens
from runjury_registry.tenant import TheRegistry

router = internal_router()


@router.post("/tokens/lookup")
async def look_up_token(caller: AnyCaller, registry: TheRegistry, lookup: TokenLookup) -> Bearer:
    return await registry.read(caller.organization, lambda tenant: tokens.bearer_of(tenant, lookup.token_hash))
