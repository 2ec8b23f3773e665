"""What the guarded route needs of a caller's protocol."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ValidationError

from runjury_base.documents import JsonObject
from runjury_base.field_errors import explain
from runjury_base.problems import FieldError, Refused, invalid
from runjury_contracts.agents.models import ModelProtocol
from runjury_contracts.turns.chat import ChatRequest
from runjury_gateway.chat.wire import CheckedReply

Shape = TypeVar("Shape", bound=BaseModel)
UNREAD_HISTORY = "would give the model a history that is kept at the provider, which no check can read"
as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class ReplyWriter(ABC):
    """Writes one turn's reply, whole or as events."""

    keeps_reasoning_open = False
    """Set if reasoning may still come once the answer has begun, as when its end was held back."""

    def __init__(self, turn_id: str, request: JsonObject) -> None:
        """`request` is as the caller sent it, and has been read."""
        self.turn_id = turn_id
        self._request = request

    @property
    def can_break_off(self) -> bool:
        """Whether a client can still read the reply if it is blocked when some of its text has gone."""
        return True

    @abstractmethod
    def whole(self, checked: CheckedReply) -> JsonObject:
        """Raises Refused for a reply that the protocol cannot carry, as `delta` does."""

    @abstractmethod
    def passed_on(self, document: JsonObject, checked: CheckedReply) -> JsonObject:
        """The provider's own reply, which is in this protocol."""

    @abstractmethod
    def delta(self, delta: JsonObject) -> bytes:
        """The events for a delta in the chat form. Its tool calls are whole, and come after all else."""

    def notice(self, text: str, *, follows_text: bool) -> bytes:
        """The events for Runjury's own reply to a turn that was blocked."""
        return self.delta({"content": f"\n\n{text}" if follows_text else text}) if text or follows_text else b""

    @abstractmethod
    def relayed(self, documents: Sequence[JsonObject]) -> bytes:
        """The provider's own events. Those that end the reply wait for `ending`, when the turn is durable."""

    @abstractmethod
    def ending(self, checked: CheckedReply) -> bytes: ...

    @abstractmethod
    def failure(self, error: JsonObject) -> bytes:
        """The last event of a stream that failed, given what `Inbound.error` wrote."""


class NamedEventWriter(ReplyWriter):
    """For a protocol whose events have names, and in which one delta may take several."""

    def __init__(self, turn_id: str, request: JsonObject) -> None:
        super().__init__(turn_id, request)
        self._head: JsonObject = {}
        """The fields of a reply that are Runjury's, whoever wrote the rest."""
        self._events: list[bytes] = []

    def passed_on(self, document: JsonObject, checked: CheckedReply) -> JsonObject:
        return {**document, **self._head, **checked.stamp}

    def _written(self) -> bytes:
        events = b"".join(self._events)
        self._events.clear()
        return events


class Inbound(ABC):
    protocol: ClassVar[ModelProtocol]
    shape: ClassVar[type[BaseModel]]
    writer: ClassVar[type[ReplyWriter]]
    names: ClassVar[Mapping[str, str]] = {}
    """What the caller calls the fields of the chat form that `read` has built, so that a refusal can name them."""

    @abstractmethod
    def read(self, document: Any) -> ChatRequest:
        """Raises Refused. A field that the chat form has no place for stays as it is."""

    @abstractmethod
    def error(self, refusal: Refused, turn_id: str | None = None) -> JsonObject: ...

    def credentials(self, headers: Mapping[str, str]) -> Mapping[str, str]:
        """Headers that have the caller's key as a bearer token."""
        return headers

    def providers_headers(self, headers: Mapping[str, str]) -> Mapping[str, str]:
        """Those of the caller's that go on to a model of the same protocol."""
        return {}

    def in_own_words(self, refusal: Refused) -> Refused:
        """A place within a field that was built is not the caller's, and is left out."""
        errors = refusal.problem.errors
        if not (errors and errors[0].location and (name := self.names.get(str(errors[0].location[0])))):
            return refusal
        return invalid(FieldError.at(name.split("."), errors[0].message))


def validated(shape: type[Shape], document: Any) -> Shape:
    try:
        return shape.model_validate(document)
    except ValidationError as failure:
        raise invalid(*(explain(error, shape) for error in failure.errors())) from None


def named_event(document: JsonObject) -> bytes:
    kind = document.get("type")
    name = f"event: {kind}\n" if isinstance(kind, str) and kind.isprintable() else ""
    return f"{name}data: {as_json(document)}\n\n".encode()


def wrapped(value: Any, kind: str, *names: str) -> Any:
    """`{type: K, …}` as the chat form has it, with these fields in an inner object: `{type: K, K: {…}}`."""
    if not (isinstance(value, dict) and value.get("type") == kind and value.keys() & names):
        return value
    inner = {name: value[name] for name in names if name in value}
    return {**{name: field for name, field in value.items() if name not in names}, kind: inner}
