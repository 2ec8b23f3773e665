"""What an agent is asked in one turn, and what comes back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from time import monotonic
from typing import Any, NamedTuple, Self, TypedDict

from runjury_base.documents import JsonObject, Record, Value
from runjury_base.functions import GivenFunction
from runjury_base.text import text_or_empty
from runjury_base.usage import Usage
from runjury_checks.transcripts import CutOff, Remark, ToolCall, ToolSearch, Unfound
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import AddressOf, Connection, PinnedModel
from runjury_contracts.turns.turns import ModelCall, Origin
from runjury_grading.masks import Masks
from runjury_models.chat.choice import RawReply
from runjury_models.chat.completion import Completion, Delta
from runjury_models.outbound import CallFailed


@dataclass(frozen=True)
class RawReplies:
    """A turn's replies with the reasoning and signatures that their provider needs back. It is never stored."""

    rounds: Sequence[JsonObject] = ()
    """The messages of the rounds in which Runjury served tools."""
    last: RawReply = field(default_factory=RawReply)

    @property
    def echo(self) -> JsonObject:
        """Of the last reply. Its `<think>` block stays out, as chat templates leave it out of earlier turns."""
        return {name: value for name, value in self.last.echo.items() if name != "content"}

    def answer_message(self, answer: str) -> JsonObject:
        """What came with tool calls goes back only with those."""
        return {"role": "assistant", "content": answer, **({} if self.last.tool_calls else self.echo)}


class CallText(NamedTuple):
    """A call's arguments and its result, as a model is sent them."""

    arguments: str
    result: str

    @classmethod
    def of(cls, call: ToolCall) -> Self:
        """Providers refuse a history with bad arguments, even if their own model wrote them."""
        arguments = text_or_empty(call.arguments) if isinstance(call.arguments, dict) else "{}"
        result = f"Error: {call.error}" if call.error else text_or_empty(call.result) or "(No result.)"
        return cls(arguments, result)


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the thread."""

    message: str
    answer: str
    tool_calls: Sequence[ToolCall] = ()
    """A model with tools is shown them again. For an endpoint, they tell this turn's calls from the thread's."""
    as_written: RawReplies = field(default_factory=RawReplies)

    @cached_property
    def messages(self) -> tuple[JsonObject, JsonObject]:
        """In OpenAI's form. Every later turn of the thread sends them."""
        return {"role": "user", "content": self.message}, self.as_written.answer_message(self.answer)

    @cached_property
    def call_texts(self) -> list[CallText]:
        """For each of `tool_calls`. Every later turn of the thread sends these too."""
        return [CallText.of(call) for call in self.tool_calls]


@dataclass(slots=True)
class TurnRequest:
    """All that it takes to ask an agent for one turn. A changed request is a copy."""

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
    function: GivenFunction | None = None
    """That of a function agent."""

    parameters: JsonObject | None = None
    """For a model agent's call, instead of the pinned ones."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """A caller's, for a model agent's call."""
    earlier: Sequence[JsonObject] = ()
    """A caller's own history, in OpenAI's form."""
    current: Sequence[JsonObject] = ()
    """The messages of this turn so far, when there is more to them than the text of `message`."""
    masks: Masks | None = None
    """The turn's own, if a live check masks. `earlier` and `current` have been through them."""
    answer_tools: Sequence[str] | None = None
    """The tools whose call is the final answer, if the caller has said which."""
    attempt: int = 1
    made: Sequence[ToolCall] = ()
    """The calls of this turn's earlier attempts."""
    number: int | None = None
    """Which of the turn's requests to the agent this is, if an attempt can take several."""
    recorded: Sequence[JsonObject] = ()
    """The messages of this turn that its last model call was given, and then that call's reply."""
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    """One for the whole turn, so that its prompt stays the same from round to round."""
    started: float = field(default_factory=monotonic)

    def offset_of(self, duration_ms: int = 0) -> int:
        """How far into the turn something began that has just ended, and took so long."""
        return max(0, round((monotonic() - self.started) * 1000) - duration_ms)

    @property
    def model_parameters(self) -> JsonObject:
        pinned = self.model.parameters if self.model else {}
        return pinned if self.parameters is None else self.parameters

    def this_turn(self) -> list[JsonObject]:
        return list(self.current) or [{"role": "user", "content": self.message}]

    def messages(self) -> list[JsonObject]:
        """The history and then this turn, in OpenAI's form."""
        history = [message for exchange in self.history for message in exchange.messages]
        return [*history, *self.earlier, *self.this_turn()]


class AgentResult(TypedDict, total=False):
    """The fields of a turn that come from asking its agent."""

    values: dict[str, Value]
    instructions: str | None
    tools: list[JsonObject]
    answer: str
    remarks: list[Remark]
    cut_off: CutOff | None
    error: str
    outage: bool
    tool_calls: list[ToolCall]
    tool_searches: list[ToolSearch]
    topics: list[str]
    context: list[str]
    unfound: dict[str, Unfound]
    model_calls: list[ModelCall]
    usage: Usage
    duration_ms: int


class ServedRounds(Record):
    """The rounds of a turn in which Runjury answered the model's calls."""

    messages: list[JsonObject] = []
    tool_calls: list[ToolCall] = []
    tool_searches: list[ToolSearch] = []


class ReplyListener:
    """Is told of a model agent's reply as it arrives. A subclass passes it on; this one only keeps the last."""

    def __init__(self) -> None:
        self.completion: Completion | None = None
        self.unmasked: Completion | None = None
        """The last reply as the model wrote it, if live checks mask."""
        self.failure: CallFailed | None = None
        self.so_far: Callable[[], Completion] | None = None
        """Builds what a streamed reply has brought, for one that does not reach its end."""

    async def on_deltas(self, deltas: Sequence[Delta]) -> None:
        """Awaited for the chunks of a streamed reply that have arrived together. No check has read them yet."""
        self.so_far = deltas[-1].so_far

    def next_round(self) -> None:
        """The last reply was not the answer. Its tool calls have been served, and the model is asked again."""

    def passed_on(self, reply: Completion) -> Completion | None:
        """The part of the latest reply, whole or begun, that the caller has been sent."""
        return None
