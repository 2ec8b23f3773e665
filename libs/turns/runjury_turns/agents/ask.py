"""Begins a turn and asks its agent, with no check."""

from typing import Any

from runjury_contracts.turns.turns import Turn
from runjury_kit.telemetry.traces import traceparent
from runjury_models.outbound import Admit, Outbound
from runjury_turns.agents.endpoint import ask_endpoint
from runjury_turns.agents.model import ask_model
from runjury_turns.agents.variables import CannotFill, fill_variables
from runjury_turns.request import AgentResult, ReplyListener, TurnRequest


def begin_turn(request: TurnRequest, **known: Any) -> Turn:
    """What is known of a turn before its agent is asked."""
    return Turn(
        id=request.id,
        time=request.time,
        origin=request.origin,
        draft=request.draft,
        agent=request.agent.identifier,
        agent_version=request.agent.version,
        release=request.release,
        key=request.key,
        thread=request.thread,
        user=request.user,
        message=request.message,
        attempts=0,
        **known,
    )


async def ask_agent(request: TurnRequest, outbound: Outbound, admit: Admit, listener: ReplyListener) -> AgentResult:
    """Ask once, with no check. Raises only what `admit` raises: the fault of the agent or of a value is an `error`."""
    agent = request.agent
    number = request.number or request.attempt
    headers = call_headers(request, request.id if number == 1 else f"{request.id}-{number}")
    try:
        filled = fill_variables(agent, request.values, request.user, request.time)
        if agent.endpoint:
            result = await ask_endpoint(request, agent.endpoint, filled, outbound, admit, headers)
        elif request.model:
            result = await ask_model(request, request.model, filled, outbound, admit, headers, listener)
        else:
            result = {"error": f"The agent {agent.identifier!r} has no model or endpoint to call"}
    except CannotFill as error:
        return {"error": str(error)}
    result["values"] = filled.typed
    return result


def call_headers(request: TurnRequest, idempotency_key: str | None) -> dict[str, str]:
    headers = {"Idempotency-Key": idempotency_key, "Runjury-Run": request.run, "traceparent": traceparent()}
    return {name: value for name, value in headers.items() if value}
