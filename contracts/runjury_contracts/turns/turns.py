"""A turn: one user message and all that follows, up to the final answer."""

from datetime import datetime
from typing import Literal, Self

from runjury_base.documents import JsonObject, Record, Value, empty
from runjury_base.ids import derived_id
from runjury_base.usage import Usage
from runjury_checks.transcripts import CutOff, Remark, ToolCall, ToolSearch, Unfound
from runjury_contracts.live.checks import Where

Origin = Literal["live", "published", "run", "try"]
MARK = "…[truncated]"
"""It stands wherever a turn was cut. Among messages it is the one key of an object, whose value may say how many."""


class ModelCall(Record):
    """One request to a model, and its reply."""

    model: str
    parameters: JsonObject = empty(dict)
    earlier_messages: int = 0
    """How many messages came before `messages`, and are not stored again.

    They are the first of those that the call before was given and then wrote. Before the first call, they are the
    instructions and the history.
    """
    follows: int | None = None
    """The index of the call that counts as the one before, where agents took turns and it is not the previous one."""
    messages: list[JsonObject] = empty(list)
    reply: JsonObject | None = None
    finish_reason: str | None = None
    usage: Usage = Usage()
    offset_ms: int | None = None
    """How long after the start of its turn it began."""
    duration_ms: int = 0


class EventName(Record):
    """The two attributes that identify a CloudEvent."""

    source: str
    id: str


class Continued(Record):
    """Where a request stands in a caller's tool loop."""

    first: str
    """The id of the loop's first record."""
    previous: str
    """The id of the record that this one replaces."""
    requests: int
    """How many came before this one."""


def successor_of(turn_id: str) -> str:
    """The id of the record that replaces this one, should its caller come back with tools' results."""
    return derived_id("TRN", "continues", turn_id)


class Turn(Record):
    id: str
    time: datetime
    origin: Origin
    draft: bool = False
    agent: str
    agent_version: int
    release: str | None = None
    rollout: str | None = None
    """The id of the rollout that chose the version, if one did."""
    key: str
    """The id of the key that the turn is charged to."""
    thread: str
    user: str | None = None
    values: dict[str, Value] = empty(dict)
    instructions: str | None = None
    tools: list[JsonObject] | None = None
    """The definitions of the tools that the agent had."""
    history: list[JsonObject] | None = None
    """The earlier messages that the agent was given, by a chat request or as a trace shows, in OpenAI's form."""
    message: str | None = None
    """Null only when a trace did not hold it."""
    attachments: list[str] = empty(list)
    """The other texts that came with the message, such as documents."""
    unread: list[str] = empty(list)
    """The media types of the parts of the message that no check can read, such as `application/pdf`."""
    answer: str | None = None
    """What the caller got. Null if the turn erred or a trace lacked it; empty if the whole reply was a tool call."""
    remarks: list[Remark] = empty(list)
    """All else that the agent said, in order. A check that forbids something reads these too."""
    cut_off: CutOff | None = None
    """The last reply is only a beginning. What was found in it fails a check, and nothing passes on it."""
    error: str | None = None
    outage: bool = False
    """The turn erred or was stopped through another's failure, such as its model's provider's, and not the agent's."""
    tool_calls: list[ToolCall] | None = None
    """Null when the agent does not report them, which is not the same as having made none. Likewise below."""
    tool_searches: list[ToolSearch] | None = None
    topics: list[str] | None = None
    context: list[str] | None = None
    unfound: dict[str, Unfound] = empty(dict)
    """By the name of one of those four fields, why it is null although the endpoint has a path for it.

    For a trace, also why it lacks its `message`, `answer`, `arguments`, `tool_results`, or a part of its `spans`.
    """
    model_calls: list[ModelCall] = empty(list)
    attempts: int = 1
    duration_ms: int | None = None
    usage: Usage = Usage()
    blocked_by: list[str] = empty(list)
    blocked_at: Where | None = None
    withheld: list[str] = empty(list)
    """The answer of each attempt that a live check refused, in order. Only a key that may manage reads them."""
    pending: bool = False
    """The reply asked for tools and the turn went on, so a later record replaces this one."""
    continues: Continued | None = None
    """The request brought the results of calls that an earlier reply left to the caller."""
    replayed: bool = False
    """No agent was called: the answer is a recorded one, which a run checks. It is on no bill."""
    refused: bool = False
    """A rollout's candidate refused a request that the stable version accepts. It has no text, and is on no bill."""
    should_pass: bool | None = None
    """For a labelled example: what a person says that its judged checks should decide."""
    incomplete: bool = False
    """It was put together from a trace whose root span never came, or that lacks a part of what was said."""
    revision: int = 0
    """How often late spans have corrected it. Each revision replaces the earlier ones, and their outcomes."""
    metadata: JsonObject = empty(dict)
    span: str | None = None
    """The publisher's own span for the turn, as a W3C `traceparent`."""
    event: EventName | None = None
    """The publisher's own event, if the turn came as one."""
    truncated: bool = False
    """The turn outgrew a limit. It was checked whole, and what is recorded was cut."""

    @property
    def withholds(self) -> bool:
        """Whether a live check kept from the caller something that the agent said."""
        return bool(self.withheld) or any(remark.withheld for remark in self.remarks)

    def was_delivered(self, remark: Remark) -> bool:
        return not remark.withheld and remark.attempt > len(self.withheld)

    def answer_of(self, attempt: int) -> str | None:
        """What the agent itself said at that attempt, whether or not the caller got it."""
        return self.withheld[attempt - 1] if attempt <= len(self.withheld) else self.answer

    def at_attempt(self, attempt: int) -> Self:
        """The turn as that attempt left it, before any live check stopped it."""
        if not (self.withheld or self.blocked_at):
            return self
        fields = {
            "answer": None if self.blocked_at == "input" else self.answer_of(attempt),
            "remarks": [remark for remark in self.remarks if remark.attempt == attempt],
            "cut_off": self.cut_off if attempt >= self.attempts else None,
            "blocked_at": None,
            "blocked_by": [],
        }
        return self.model_copy(update=fields)

    def as_delivered(self) -> Self:
        """The turn as a step's own checks read it: without reasoning, and without what a live check kept back."""
        if not (self.remarks or self.blocked_at):
            return self
        remarks = [remark for remark in self.remarks if remark.kind != "reasoning" and self.was_delivered(remark)]
        return self.model_copy(update={"remarks": remarks, "cut_off": None if self.blocked_at else self.cut_off})
