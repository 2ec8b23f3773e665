"""Changes to a request that a provider has refused for its form alone."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from runjury_base.documents import JsonObject
from runjury_models.chat.fragments import ECHOED_FIELDS

ENCRYPTED_REASONING = "reasoning.encrypted_content"
# No status or code tells a refusal of a request's form from others, so it is known by the field that it names.
_UNKNOWN_FIELD = re.compile(
    r"extra[ _](?:forbidden|inputs|fields?|arguments?)|additional ?propert|unrecogni[sz]ed|unsupported|not supported"
    r"|does not support|(?:unknown|unexpected) (?:name|field|key|param|argument|property)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Adaptation:
    """A change to a request that leaves its meaning alone, made when a provider refuses it."""

    is_called_for: Callable[[str], object]
    """Given the words of a refusal."""
    apply: Callable[[JsonObject], JsonObject]


def _is_unknown(name: str, refusal: str) -> bool:
    """The name must stand as a field's does: a service that does not know the *user* is not asked again without."""
    as_a_field = rf"""["'`.]{name}\b|(?:: |field |parameter |argument ){name}\b|\b{name}["'`]"""
    return bool(_UNKNOWN_FIELD.search(refusal) and re.search(name if "_" in name else as_a_field, refusal))


def _without(name: str, fields: JsonObject) -> JsonObject:
    return {other: value for other, value in fields.items() if other != name}


def _renamed(old: str, new: str, body: JsonObject) -> JsonObject:
    return {**_without(old, body), new: body[old]} if old in body else body


def _in_replies(change: Callable[[JsonObject], JsonObject], body: JsonObject) -> JsonObject:
    messages = [change(message) if message.get("role") == "assistant" else message for message in body["messages"]]
    return {**body, "messages": messages}


def _with_reasoning(message: JsonObject) -> JsonObject:
    return {**message, "reasoning_content": message.get("reasoning_content") or ""}


def _without_encrypted_reasoning(body: JsonObject) -> JsonObject:
    included = body.get("include")
    if not isinstance(included, list):
        return body
    others = [name for name in included if name != ENCRYPTED_REASONING]
    return {**body, "include": others} if others else _without("include", body)


_WITHOUT_USER = Adaptation(partial(_is_unknown, "user"), partial(_without, "user"))

FOR_CHAT = (
    Adaptation(re.compile("stream_options|include_usage").search, partial(_without, "stream_options")),
    _WITHOUT_USER,
    # OpenAI's newer models know a token cap only by its newer name, and Mistral only by the older.
    Adaptation(partial(_is_unknown, "max_tokens"), partial(_renamed, "max_tokens", "max_completion_tokens")),
    Adaptation(partial(_is_unknown, "max_completion_tokens"), partial(_renamed, "max_completion_tokens", "max_tokens")),
    # Some send reasoning and refuse it back.
    *(Adaptation(partial(_is_unknown, name), partial(_in_replies, partial(_without, name))) for name in ECHOED_FIELDS),
    # DeepSeek wants it also of a message whose reasoning nobody has, such as a withheld answer.
    Adaptation(
        re.compile(r"reasoning_content.*(?:passed back|missing)|missing\W+reasoning_content", re.IGNORECASE).search,
        partial(_in_replies, _with_reasoning),
    ),
)
FOR_RESPONSES = (
    _WITHOUT_USER,
    # A model that does not reason refuses to be asked for its reasoning.
    Adaptation(re.compile(r"encrypted[ _]content", re.IGNORECASE).search, _without_encrypted_reasoning),
    Adaptation(partial(_is_unknown, "include"), _without_encrypted_reasoning),
    Adaptation(partial(_is_unknown, "store"), partial(_without, "store")),
)


def adapted(body: JsonObject, adaptations: Iterable[Adaptation]) -> JsonObject:
    for adaptation in adaptations:
        body = adaptation.apply(body)
    return body


def adaptation_for(refusal: str, body: JsonObject, untried: Iterable[Adaptation]) -> Adaptation | None:
    """One that answers the refusal of this body."""
    return next((one for one in untried if one.is_called_for(refusal) and one.apply(body) != body), None)
