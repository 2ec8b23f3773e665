"""Models: the endpoints that serve as agents and as judges."""

from datetime import datetime
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from runjury_base.addresses import Address, secrets_in, tokens_in
from runjury_base.documents import Count, Identifier, JsonObject, Label, Record, Secret, SecretHeaders, Spec

ModelProtocol = Literal["chat", "responses", "anthropic"]
"""OpenAI's chat completions, OpenAI's Responses, or Anthropic's Messages."""

_FILLED_IN: dict[ModelProtocol, set[str]] = {
    "chat": {"model", "messages"},
    "responses": {"model", "messages", "input", "instructions", "previous_response_id", "conversation"},
    "anthropic": {"model", "messages", "system"},
}


class ModelFields(Spec):
    """The part of a model that anyone who may read it can see."""

    identifier: Identifier
    """What agents and evaluations name it by. It cannot be changed."""
    base_url: Address
    """The address up to, and without, `/chat/completions`, `/responses` or `/messages`."""
    protocol: ModelProtocol = "chat"
    """What the provider speaks: OpenAI's chat completions or Responses, or Anthropic's Messages."""
    name: Label
    """The provider's name for the model."""
    parameters: JsonObject = {}
    """Sent with every call. Runjury has no default temperature, and a default token cap only for `anthropic`."""
    timeout_ms: Count = 120_000
    """The deadline of one call, retries included."""
    max_concurrency: Count | None = None
    """The most calls that one process makes to it at once."""
    requests_per_minute: Count | None = None
    """The most calls that one process makes to it in a minute."""
    input_price: float | None = Field(None, ge=0)
    """The price of a million input tokens."""
    output_price: float | None = Field(None, ge=0)
    """The price of a million output tokens."""
    router: bool = False
    """Whether the name picks a different model for each call. A router is never a judge."""

    @field_validator("parameters")
    @classmethod
    def _leave_the_call_to_runjury(cls, parameters: JsonObject, info: ValidationInfo) -> JsonObject:
        if taken := sorted(parameters.keys() & _FILLED_IN[info.data.get("protocol", "chat")]):
            raise ValueError(f"must not set {taken[0]!r}, which Runjury fills in")
        return parameters


class ModelSpec(ModelFields):
    api_key: Secret | None = None
    """Sent in the header that the provider expects. Left out, the stored one is kept; null removes it."""
    headers: SecretHeaders | None = None
    """Sent with every call, and secret. Left out, the stored ones are kept; null removes them."""


class ModelView(ModelFields):
    id: str
    has_api_key: bool
    header_names: list[str]
    created_at: datetime


class ModelUse(Record):
    """An agent or an evaluation that calls a model."""

    kind: Literal["agent", "evaluation"]
    identifier: str
    serving: bool
    """Its newest version calls the model, or one that is being rolled out does. The model cannot be deleted."""
    versions: list[int]
    """The published versions that call it, newest first."""
    drafts: list[int]
    """Only people are told of these."""


class ModelUses(Record):
    default_judge: bool
    uses: list[ModelUse]


class ModelTest(Record):
    """What came of one small call to a model."""

    works: bool
    does: Literal["chat", "embeddings"] | None = None
    """Which of the two it answered."""
    duration_ms: int | None = None
    """Of a chat model's answer."""
    cause: str | None = None
    """Why the call failed, with the provider's own words."""
    advice: str | None = None
    """What to change, where that can be told."""


class PinnedModel(Record):
    """What a version fixes about a model. Its address and secrets stay rotatable, and are looked up by `id`."""

    id: str
    identifier: str
    name: str
    parameters: JsonObject = {}
    router: bool = False


class AddressOf(Spec):
    """The address of a tool or of an `http` check, whose secret headers belong to an agent or to an evaluation."""

    url: str
    agent: str | None = None
    """An identifier."""
    evaluation: str | None = None
    """A permanent id."""
    draft: int | None = None
    """The owner's version, if that may be a draft. A draft's own headers go before those of the published versions."""


class Connection(Record):
    """How to reach a model or an endpoint now. It holds secrets, so it travels only on signed internal routes."""

    id: str
    """Concurrency and rate limits are shared by the calls that have the same id."""
    url: str
    headers: dict[str, str] = Field({}, repr=False)
    """Every value is a secret. A model's key is here too."""
    protocol: ModelProtocol = "chat"
    timeout_ms: int = 120_000
    max_concurrency: int | None = None
    requests_per_minute: int | None = None
    input_price: float | None = None
    output_price: float | None = None

    @property
    def secrets(self) -> list[str]:
        """What no error may quote."""
        return [*self.headers.values(), *secrets_in(self.url)]

    @property
    def tokens(self) -> list[str]:
        """Those of its secrets that cannot be mistaken for data."""
        return [*self.headers.values(), *tokens_in(self.url)]
