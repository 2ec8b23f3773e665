"""A turn: one user message and all that follows, up to the final answer."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Self

from runjury_base.documents import JsonObject, Record, Value
from runjury_base.ids import derived_id
from runjury_contracts.live.checks import Where

Origin = Literal["live", "published", "run", "try"]
CutOff = Literal["length", "content_filter", "interrupted"]
"""Why a reply is not whole: the token cap, the provider's filter, or a caller or server that stopped midway."""


class Remark(Record):
    """Text that the agent said in a turn, other than its answer."""

    kind: Literal["aside", "choice", "reasoning", "annotation", "refused"]
    """Said beside a tool call, in a further choice, as reasoning, as a citation, or in a call that was refused."""
    text: str
    tool: str | None = None
    """The remark is a call of this tool that was never made, and the text is its arguments."""
    attempt: int = 1
    withheld: bool = False
    """A live check kept it from the caller. Only a key that may manage reads it."""


class ToolCall(Record):
    id: str | None = None
    name: str
    arguments: Any = {}
    """Parsed JSON, or the text as the model wrote it when that is not JSON."""
    result: Any = None
    error: str | None = None

    def as_remark(self, attempt: int = 1) -> Remark:
        """How a turn keeps a call that a live check refused, and that is therefore none of its calls."""
        text = self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments, ensure_ascii=False)
        return Remark(kind="refused", tool=self.name, text=text, attempt=attempt, withheld=True)


class ToolSearch(Record):
    query: str | None = None
    tools: list[str] = []
    preselection: bool = False


class Usage(Record):
    """A figure that the provider did not report, or that has no price, is null rather than zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    @classmethod
    def total(cls, usages: Iterable[Self]) -> Self:
        sums: dict[str, float] = {}
        for usage in usages:
            for name, figure in vars(usage).items():
                if figure is not None:
                    sums[name] = sums.get(name, 0) + figure
        return cls.model_validate(sums)


class ModelCall(Record):
    """One request to a model, and its reply."""

    model: str
    parameters: JsonObject = {}
    earlier_messages: int = 0
    """How many messages came before `messages`: the instructions and the history, which are not stored again."""
    messages: list[JsonObject] = []
    reply: JsonObject | None = None
    finish_reason: str | None = None
    usage: Usage = Usage()
    duration_ms: int = 0


class EventName(Record):
    """The two attributes that identify a CloudEvent."""

    source: str
    id: str


class Unfound(Record):
    """A path of an endpoint that led to nothing in its reply, which leaves that part of the turn unknown."""

    reason: str
    """What to tell the author of a check that needs the part."""
    elsewhere: bool = False
    """The reply seems to hold the part under another path, so it was not left out for being empty."""
    names: list[str] = []
    """Where the endpoint has no path for topics, those that its reply seems to name. Only they are in doubt."""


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
    key: str
    """The id of the key that the turn is charged to."""
    thread: str
    user: str | None = None
    values: dict[str, Value] = {}
    instructions: str | None = None
    tools: list[JsonObject] | None = None
    """The definitions of the tools that the agent had."""
    history: list[JsonObject] | None = None
    """The earlier messages that a chat request brought and the agent was given, in OpenAI's form."""
    message: str | None = None
    """Null only when a trace did not hold it."""
    attachments: list[str] = []
    """The other texts that came with the message, such as documents."""
    unread: list[str] = []
    """The media types of the parts of the message that no check can read, such as `application/pdf`."""
    answer: str | None = None
    """What the caller got. Null if the turn erred or a trace lacked it; empty if the whole reply was a tool call."""
    remarks: list[Remark] = []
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
    unfound: dict[str, Unfound] = {}
    """By the name of one of those four fields, why it is null although the endpoint has a path for it."""
    model_calls: list[ModelCall] = []
    attempts: int = 1
    duration_ms: int | None = None
    usage: Usage = Usage()
    blocked_by: list[str] = []
    blocked_at: Where | None = None
    withheld: list[str] = []
    """The answer of each attempt that a live check refused, in order. Only a key that may manage reads them."""
    pending: bool = False
    """The reply asked for tools and the turn went on, so a later record replaces this one."""
    continues: Continued | None = None
    """The request brought the results of calls that an earlier reply left to the caller."""
    replayed: bool = False
    """No agent was called: the answer is a recorded one, which a run checks. It is on no bill."""
    should_pass: bool | None = None
    """For a labelled example: what a person says that its judged checks should decide."""
    incomplete: bool = False
    """It was put together from a trace whose root span never came."""
    metadata: JsonObject = {}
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
