"""Agents and their numbered, immutable versions."""

import re
from datetime import datetime
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from runjury_base.addresses import Address
from runjury_base.documents import (
    AS_TYPED,
    Count,
    Description,
    Identifier,
    Record,
    SecretHeaders,
    Spec,
    Text,
    Value,
    pattern_in_words,
)
from runjury_base.functions import FunctionReference
from runjury_base.problems import FieldError
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.agents.tools import Tool, ToolRouter
from runjury_contracts.live.checks import LiveCheck

VARIABLE_NAME = r"[A-Za-z_][A-Za-z0-9_]*"


class Variable(Spec):
    name: Annotated[
        str,
        Field(pattern=f"^{VARIABLE_NAME}$", max_length=64),
        pattern_in_words("use only letters, digits and _, and do not start with a digit"),
    ]
    """As the prompt names it."""
    type: Literal["text", "number", "integer", "boolean", "choice"] = "text"
    """What values it accepts."""
    description: Description | None = None
    """For people."""
    choices: list[Text] = []
    """The values that the type `choice` accepts."""
    default: Value | None = None
    """The value when none is given."""
    auto: Literal["today", "now", "user"] | None = None
    """A default that is filled in at each turn."""

    @model_validator(mode="before")
    @classmethod
    def _accept_auto_under_default(cls, fields: Any) -> Any:
        if (
            isinstance(fields, dict)
            and isinstance(default := fields.get("default"), dict)
            and list(default) == ["auto"]
        ):
            return {**fields, "default": None, **default}
        return fields

    @property
    def required(self) -> bool:
        return self.default is None and self.auto is None


class Endpoint(Spec):
    """The team's own service. Each turn is one POST; the five paths are JMESPath into its reply, or its events."""

    url: Address
    """Each turn is one POST to it."""
    timeout_ms: Count = 120_000
    """The deadline of one call."""
    max_concurrency: Count | None = None
    """The most calls that one process makes to it at once."""
    body: Any = {"message": "{{ message }}", "messages": "{{ messages }}", "thread": "{{ thread }}"}
    """A JSON template. Its placeholders are `message`, `messages`, `thread`, `user` and `values`."""
    answer: str = "answer"
    """A JMESPath path to the answer in the reply."""
    tool_calls: str | None = None
    """A path to the calls that the agent made."""
    tool_searches: str | None = None
    """A path to its tool searches, each with a `query` and `tools`."""
    topics: str | None = None
    """A path to the names of the turn's topics."""
    context: str | None = None
    """A path to the passages that it retrieved."""


class EndpointSpec(Endpoint):
    headers: SecretHeaders | None = None
    """Sent with every call, and secret. Left out, the stored ones are kept; null removes them."""


class AgentContent(Spec):
    """What a version holds. With no model, prompt, endpoint or function, the agent is only observed."""

    model: Identifier | None = None
    """The identifier of the model that answers."""
    prompt: Text | None = None
    """The system message. It may name variables."""
    variables: list[Variable] = []
    """The values that a caller or a scenario can give it."""
    tools: list[Tool] = []
    """The tools that the model may call."""
    tool_router: bool | ToolRouter = False
    """`true` switches it on with its defaults."""
    endpoint: Endpoint | None = None
    function: FunctionReference | None = Field(None, exclude_if=not_)
    """A Python function, as `shop.agent:answer`. It runs only in your own process, and cannot be published."""
    timeout_ms: Count | None = Field(None, exclude_if=not_)
    """How long the function may take for a turn. By default 120,000."""
    live_checks: list[LiveCheck] = []
    """The checks on every real turn."""
    fallback_reply: Annotated[str, Field(max_length=1000), AS_TYPED] | None = None
    """What a caller gets when an input check blocks."""
    reask_attempts: Annotated[Count, Field(le=3)] = 2
    """How many further tries the model gets when a check with `reask` fails."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.endpoint and (self.model or self.prompt):
            raise ValueError("an agent has either an endpoint, or a model and prompt, not both")
        if self.function and (self.endpoint or self.model or self.prompt):
            raise ValueError("an agent with a function has no endpoint, model or prompt")
        if self.timeout_ms and not self.function:
            raise ValueError("`timeout_ms` stands here only for a function; a model and an endpoint have their own")
        return self

    @property
    def answers_by_itself(self) -> bool:
        """It is an endpoint or a function, which runs its own tools and reports what it did."""
        return bool(self.endpoint or self.function)

    @property
    def form(self) -> Literal["model", "endpoint", "function", "observed"]:
        if self.function:
            return "function"
        if self.endpoint:
            return "endpoint"
        return "model" if self.model or self.prompt else "observed"


class AgentSpec(AgentContent):
    identifier: Identifier
    """What evaluations and callers name it by. It cannot be changed."""
    description: Description | None = None
    """For people. It belongs to no version."""
    endpoint: EndpointSpec | None = None
    """A service of your own that answers, in place of a model and a prompt."""


class AgentVersion(AgentContent):
    id: str
    """The agent's permanent id, the same in every version."""
    identifier: str
    description: str | None = None
    version: int
    first_version: int = Field(1, exclude_if=lambda number: number == 1)
    """Lower numbers belong to a deleted agent that had this identifier."""
    draft: bool = False
    """Only people see a draft."""
    pinned_model: PinnedModel | None = None
    created_at: datetime
    warnings: list[FieldError] = []
    """Where a live check probably does not do what its author means."""


class VersionSummary(Record):
    version: int
    draft: bool = False
    created_at: datetime


def split_version(reference: str) -> tuple[str, int | None]:
    """`support@3` is version 3 of `support`. Anything else is taken as a name."""
    numbered = re.fullmatch(r"(.+)@([0-9]{1,9})", reference)
    return (numbered[1], int(numbered[2])) if numbered else (reference, None)
