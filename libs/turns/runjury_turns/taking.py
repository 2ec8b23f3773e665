"""Taking a turn: the same code for a run's step and for a caller's message."""

from datetime import UTC, datetime

from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from runjury_contracts.turns import Turn
from runjury_models.outbound import Admit, Outbound
from runjury_turns.endpoint_agent import ask_endpoint
from runjury_turns.listener import Listener
from runjury_turns.model_agent import ask_model
from runjury_turns.request import Exchange, TurnRequest
from runjury_turns.templates import CannotFill
from runjury_turns.variables import fill_variables

__all__ = ["Exchange", "TurnRequest", "begin_turn", "take_turn"]


def begin_turn(request: TurnRequest) -> Turn:
    """What is known of a turn before its agent is asked."""
    return Turn(
        id=request.id,
        time=datetime.now(UTC),
        origin=request.origin,
        agent=request.agent.identifier,
        agent_version=request.agent.version,
        release=request.release,
        key=request.key,
        thread=request.thread,
        user=request.user,
        message=request.message,
    )


async def take_turn(request: TurnRequest, outbound: Outbound, admit: Admit, listener: Listener | None = None) -> Turn:
    """Ask the agent once, with no check.

    Raises only what `admit` raises. The fault of the agent or of a value gives a turn with `error` and no answer.
    """
    agent, turn = request.agent, begin_turn(request)
    try:
        filled = fill_variables(agent, request.values, request.user, turn.time)
        if agent.endpoint:
            result = await ask_endpoint(request, agent.endpoint, filled, outbound, admit, _headers(request))
        elif request.model:
            result = await ask_model(
                request, request.model, filled, outbound, admit, _headers(request), listener or Listener()
            )
        else:
            result = {"error": f"The agent {agent.identifier!r} has no model or endpoint to call"}
    except CannotFill as error:
        return turn.model_copy(update={"error": str(error)})
    return turn.model_copy(update={"values": filled.typed, **result})


def _headers(request: TurnRequest) -> dict[str, str]:
    trace: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(trace)
    call = request.id if request.attempt == 1 else f"{request.id}-{request.attempt}"
    headers = {"Idempotency-Key": call, "Runjury-Run": request.run, "traceparent": trace.get("traceparent")}
    return {name: value for name, value in headers.items() if value}
