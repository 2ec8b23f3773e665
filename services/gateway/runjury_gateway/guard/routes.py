"""The guard route, in Runjury's form and in LiteLLM's."""

from typing import Annotated

from runjury_contracts.turns.guard import GuardReply, GuardRequest, LiteLlmReply, LiteLlmRequest
from runjury_gateway.guard import LITELLM_PATH, litellm
from runjury_gateway.guard.service import GuardService
from runjury_kit.web.dependencies import MayTakeTurns, service_state
from runjury_kit.web.parameters import IN_HEADER, Depends
from runjury_kit.web.router import Router

router = Router("Turns", capabilities=["agents"])
TheGuard = Annotated[GuardService, Depends(service_state)]


@router.post("/guard", audited=False)
async def guard_turn(caller: MayTakeTurns, service: TheGuard, asked: GuardRequest) -> GuardReply:
    """Applies an agent's live checks to the input or the output of a turn that is taken elsewhere."""
    return (await service.guard(caller, asked)).reply


@router.post(LITELLM_PATH, audited=False)
async def guard_for_litellm(
    caller: MayTakeTurns,
    service: TheGuard,
    agent: str,
    asked: LiteLlmRequest,
    runjury_streams: Annotated[str | None, IN_HEADER] = None,
) -> LiteLlmReply:
    """Guards a turn for LiteLLM's `generic_guardrail_api`. The key may come as `x-api-key`.

    If a live check blocks or masks output, the proxy must hold its streams, and say so with `Runjury-Streams: held`.
    """
    return await litellm.guard(service, caller, agent, asked, holds_streams=runjury_streams == "held")
