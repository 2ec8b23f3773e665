"""What a turn is asked to be."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from runjury_base.documents import JsonObject, Value
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import AddressOf, Connection, PinnedModel
from runjury_contracts.turns.turns import Origin, ToolCall
from runjury_models.completion import Wire


@dataclass(frozen=True)
class AsWritten:
    """A turn's replies with the reasoning and signatures that their provider needs back. It is never stored."""

    rounds: Sequence[JsonObject] = ()
    """The messages of the rounds in which Runjury served tools."""
    last: Wire = field(default_factory=Wire)

    @property
    def echo(self) -> JsonObject:
        """Of the last reply. Its `<think>` block stays out, as chat templates leave it out of earlier turns."""
        return {name: value for name, value in self.last.echo.items() if name != "content"}

    def answer_message(self, answer: str) -> JsonObject:
        """What came with tool calls goes back only with those."""
        return {"role": "assistant", "content": answer, **({} if self.last.tool_calls else self.echo)}


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the thread."""

    message: str
    answer: str
    tool_calls: Sequence[ToolCall] = ()
    """A model with tools is shown them again. For an endpoint, they tell this turn's calls from the thread's."""
    as_written: AsWritten = field(default_factory=AsWritten)


@dataclass(frozen=True)
class TurnRequest:
    id: str
    origin: Origin
    agent: AgentVersion
    model: PinnedModel | None
    connection: Connection
    """The model's, or the endpoint's, whose `url` is then a template."""
    key: str
    thread: str
    message: str
    history: Sequence[Exchange] = ()
    values: Mapping[str, Value | None] = field(default_factory=dict)
    user: str | None = None
    release: str | None = None
    run: str | None = None
    draft: bool = False
    """The agent's version is a draft, or the evaluation's is."""
    tool_results: Mapping[str, Any] = field(default_factory=dict)
    """By tool name, what a call returns instead of reaching the tool's server."""
    connection_to: Callable[[AddressOf], Awaitable[Connection]] | None = None
    """Finds the secret headers of a tool's address. Without it, none are sent."""

    parameters: JsonObject | None = None
    """For a model agent's call, instead of the pinned ones."""
    earlier: Sequence[JsonObject] = ()
    """A caller's own history, in OpenAI's form."""
    current: Sequence[JsonObject] = ()
    """The messages of this turn so far, when there is more to them than the text of `message`."""
    answer_tools: Sequence[str] | None = None
    """The tools whose call is the final answer, if the caller has said which."""
    attempt: int = 1
    made: Sequence[ToolCall] = ()
    """The calls of this turn's earlier attempts."""
    number: int | None = None
    """Which of the turn's requests to the agent this is, if an attempt can take several."""
    recorded: int = 0
    """How many of this turn's messages its earlier model calls hold."""
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    """One for the whole turn, so that its prompt stays the same from round to round."""

    @property
    def model_parameters(self) -> JsonObject:
        pinned = self.model.parameters if self.model else {}
        return pinned if self.parameters is None else self.parameters

    def this_turn(self) -> list[JsonObject]:
        return list(self.current) or [{"role": "user", "content": self.message}]

    def messages(self) -> list[JsonObject]:
        """The history and then this turn, in OpenAI's form."""
        history = [
            message
            for exchange in self.history
            for message in (
                {"role": "user", "content": exchange.message},
                exchange.as_written.answer_message(exchange.answer),
            )
        ]
        return [*history, *self.earlier, *self.this_turn()]
