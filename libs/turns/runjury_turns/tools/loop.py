"""The two steps of the tool loop: asking the model, and serving the tools that it calls."""

from collections.abc import Sequence
from dataclasses import replace

from runjury_base.documents import JsonObject
from runjury_checks.transcripts import ToolCall
from runjury_contracts.turns.turns import Turn
from runjury_models.chat.completion import Completion
from runjury_models.outbound import Admit, Outbound
from runjury_turns.agents.ask import ask_agent
from runjury_turns.request import AgentResult, ReplyListener, TurnRequest
from runjury_turns.tools.messages import as_the_model_knows, history_messages
from runjury_turns.tools.offer import OfferedTools, ToolCatalogue
from runjury_turns.tools.rounds import AddToTurn, RequestedCall, ToolRounds
from runjury_turns.tools.servers import ToolServers

MOST_CALLS = 128
"""In one reply. A model that is stuck can write thousands."""


class ToolLoop:
    """The tool loop of one turn, through its re-asks. The listener hears only of calls that the caller is to run."""

    def __init__(
        self,
        request: TurnRequest,
        known: Turn,
        catalogue: ToolCatalogue,
        outbound: Outbound,
        admit: Admit,
        record: AddToTurn,
    ) -> None:
        self._outbound = outbound
        self._admit = admit
        self._record = record
        callers = request.model_parameters.get("tools")
        self._offer = OfferedTools(catalogue, callers if isinstance(callers, list) else [])
        self._offer.show(name for search in known.tool_searches or [] for name in search.tools)
        self.servers = ToolServers(request, outbound, admit, known.tool_calls or [])
        self.rounds = ToolRounds(request, catalogue, self._offer, self.servers, record)
        self._played = self._requests = self._recorded = 0

    async def begin(self, request: TurnRequest) -> TurnRequest:
        """The request with its history in the form that the model gets."""
        await self.rounds.preselect(request.message)
        offer = self._offer
        ids = self.rounds.ids
        history = history_messages(request.history, offer, ids)
        offer.show(call.name for exchange in request.history for call in exchange.tool_calls)
        parameters = dict(request.model_parameters)
        if isinstance(choice := parameters.get("tool_choice"), dict):
            parameters["tool_choice"] = offer.for_the_model(choice)
        earlier = [*history, *as_the_model_knows(request.earlier, offer, ids)]
        current = as_the_model_knows(request.this_turn(), offer, ids)
        return replace(request, history=(), earlier=earlier, current=current, parameters=parameters)

    async def ask(self, request: TurnRequest, listener: ReplyListener) -> tuple[AgentResult, list[RequestedCall]]:
        """One reply, and those of its calls that are Runjury's to make. The result holds only the others."""
        self._requests += 1
        parameters = {**request.model_parameters, "tools": self._offer.definitions(real_names=False)}
        request = replace(request, parameters=parameters, number=self._requests, recorded=self._recorded)
        self._recorded = len(request.current) + 1
        self._record(AgentResult(tools=self._offer.definitions(real_names=True)))
        result = await ask_agent(request, self._outbound, self._admit, listener)
        if listener.completion is None:
            return result, []
        ours, listener.completion = self.rounds.divide(listener.completion)
        result["tool_calls"] = listener.completion.tool_calls
        if refusal := self._past_a_limit(len(ours)):
            listener.completion = None
            result.pop("answer", None)
            return {**result, "tool_calls": [], "error": refusal}, []
        return result, ours

    def by_real_names(self, ours: Sequence[RequestedCall]) -> list[ToolCall]:
        tools = (self._offer.find(call.name) for call, _ in ours)
        return [
            call.model_copy(update={"name": tool.name}) if tool else call
            for (call, _), tool in zip(ours, tools, strict=True)
        ]

    async def serve(self, request: TurnRequest, ours: Sequence[RequestedCall], reply: Completion) -> TurnRequest:
        """Makes the calls, and returns the request with them and their results. Raises as `ToolServers.serve` does."""
        self._played += 1
        messages = await self.rounds.play(ours, reply)
        return replace(request, current=[*request.current, *messages], parameters=self._unforced(request))

    def _past_a_limit(self, calls: int) -> str | None:
        limits = self._outbound.limits
        if calls and self._played == limits.max_tool_rounds:
            return f"The model was still calling tools at {limits.describe('max_tool_rounds', 'rounds')}"
        if calls > MOST_CALLS:
            return f"The model made {calls:,} tool calls in one reply, past the limit of {MOST_CALLS}"
        return None

    def _unforced(self, request: TurnRequest) -> JsonObject:
        """A model that has to call a tool in every round could never answer, unless the tool is the caller's."""
        parameters = request.model_parameters
        choice = parameters.get("tool_choice")
        if choice in ("none", "auto") or (choice == "required" and self._offer.callers_names):
            return parameters
        return {name: value for name, value in parameters.items() if name != "tool_choice"}
