"""Reads a caller's request: its messages, and the parameters that the agent's model is sent. No I/O."""

from collections.abc import Sequence

from pydantic_core import to_json

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, invalid, invalid_field
from runjury_base.text import text_or_empty
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.live.checks import WITHHELD
from runjury_contracts.turns.chat import ROLES, ChatRequest
from runjury_grading.masks import Masks
from runjury_grading.message_parts import strings_of, unread_of, without_pictures
from runjury_models.chat.conversation import TOKEN_CAPS
from runjury_models.chat.messages import content_text
from runjury_turns.guard.clean_memory import found_in_each
from runjury_turns.guard.history import MessageRound, rounds_of
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.long_texts import offload_if_long, weight_of


class ChatMessages:
    """A request's messages, as the `earlier` rounds and the `current` one."""

    def __init__(self, messages: Sequence[JsonObject], limits: Limits, *, masked: bool = False) -> None:
        """Raises Refused for messages that cannot be checked. Once `masked`, their labels may have made them longer."""
        self.all = [_valid(message, position) for position, message in enumerate(messages)]
        rounds = rounds_of(self.all)
        if not masked and any(len(round_.text) > limits.max_text_characters for round_ in rounds):
            limit = limits.describe("max_text_characters", "characters")
            raise invalid_field("messages", f"a user's message is past {limit}")
        self._limits = limits
        self.unmasked: list[JsonObject] = []
        """What the request brings besides its earlier rounds, as it came, if a mask has found something."""
        *self.earlier, self.current = rounds
        contents = enumerate(message.get("content") for message in self.all)
        self._unread = {position: unread_of(content) for position, content in contents if isinstance(content, list)}

    @property
    def instructions(self) -> str | None:
        return "\n".join(content_text(message.get("content")) for message in self.instructing) or None

    @property
    def instructing(self) -> list[JsonObject]:
        return [message for round_ in (*self.earlier, self.current) for message in round_.instructions]

    @property
    def unread(self) -> list[str]:
        """The media types of the pictures and files that no check can read."""
        return list(dict.fromkeys(kind for kinds in self._unread.values() for kind in kinds))

    def refuse_unread(self, check: str) -> None:
        """Raises Refused if any message has such a file, other than a picture."""
        for position, unread in self._unread.items():
            if kinds := without_pictures(unread):
                why = f"holds a file ({kinds[0]}) that the live check {check!r} cannot read: send its text instead"
                raise invalid(FieldError.at(["messages", position, "content"], why))

    async def masked(self, masks: Masks, reader: str) -> "ChatMessages":
        """These themselves if nothing is found. `reader` names the masks' rules and whose they are."""

        def changed(round_: list[JsonObject]) -> list[JsonObject]:
            masked = masks.messages(round_)
            return [] if masked == round_ else masked

        rounds = [round_.messages for round_ in (*self.earlier, self.current)]
        changes = await found_in_each(reader, rounds, list(map(to_json, rounds)), changed)
        if not any(changes):
            return self
        messages = [message for round_, change in zip(rounds, changes, strict=True) for message in change or round_]
        result = ChatMessages(messages, self._limits, masked=True)
        for own, round_, change in zip(self.earlier, result.earlier, changes, strict=False):
            round_.unmasked = own if change else None
        return result

    def history(self, fallback: str | None) -> list[MessageRound]:
        """The earlier rounds. Of one that got `fallback`, and so was refused, only the instructions are left."""
        ending = (fallback or "").strip()
        return [_emptied(round_) if ending and _was_refused(round_, ending) else round_ for round_ in self.earlier]


def _was_refused(round_: MessageRound, fallback: str) -> bool:
    """A stream may have brought some text before the fallback."""
    replies = map(str.strip, round_.as_sent.replies)
    return any(reply == fallback or reply.endswith(f"\n\n{fallback}") for reply in replies)


def _emptied(round_: MessageRound) -> MessageRound:
    return MessageRound(messages=round_.instructions)


def _valid(message: JsonObject, position: int) -> JsonObject:
    # A role that we do not know might be one that the provider reads as the user's, and would go unchecked.
    if message.get("role") not in ROLES:
        raise invalid(FieldError.at(["messages", position, "role"], f"must be one of {', '.join(ROLES)}"))
    try:
        text = content_text(message.get("content"))
    except ValueError as error:
        raise invalid(FieldError.at(["messages", position, "content"], str(error))) from None
    # A stream that was stopped left its clean beginning with the caller.
    was_stopped = message["role"] == "assistant" and text.endswith(WITHHELD)
    return {"role": "assistant", "content": WITHHELD} if was_stopped else message


async def masked_request(
    request: ChatRequest, messages: ChatMessages, masks: Masks, organization: str, plan: GuardPlan
) -> tuple[ChatRequest, ChatMessages]:
    """With all that it brings to the model masked. Tool definitions, schemas and variables count as instructions."""
    extras = request.model_extra or {}
    masked = await messages.masked(masks, f"{organization} {plan.name} masks")

    def mask() -> ChatRequest:
        fields = {name: masks.value(value, "instructions") for name, value in extras.items() if _is_composite(value)}
        if "prediction" in fields:
            fields["prediction"] = masks.strings(fields["prediction"], "message")
        values = {name: masks.value(value, "instructions") for name, value in request.runjury.values.items()}
        options = request.runjury.model_copy(update={"values": values})
        return request.model_copy(update={**fields, "messages": masked.all, "runjury": options})

    result = await offload_if_long(weight_of(strings_of(extras)), mask)
    if masks.has_found and plan.forbidding_input:
        prediction = {"role": "user", "content": extras.get("prediction")}
        setup = [*messages.instructing, *program_texts(request)] if plan.reads_instructions else []
        masked.unmasked = [*messages.current.messages, prediction, *setup]
    return result, masked


def program_texts(request: ChatRequest) -> list[JsonObject]:
    """What else a caller's program tells the model: tool definitions, a schema, the values of variables."""
    given = (*filter(_is_composite, (request.model_extra or {}).values()), request.runjury.values)
    return [{"role": "system", "content": text_or_empty(value)} for value in given if value]


def _is_composite(value: object) -> bool:
    return isinstance(value, dict | list)


def parameters_for(request: ChatRequest, model: PinnedModel | None) -> JsonObject:
    """The pinned parameters, and over them the caller's. Only the caller decides whether the reply streams."""
    pinned = model.parameters if model else {}
    asked = request.model_extra or {}
    if any(asked.get(name) is not None for name in TOKEN_CAPS):
        pinned = {name: value for name, value in pinned.items() if name not in TOKEN_CAPS}
    parameters = {**pinned, **asked}
    if request.stream:
        return {**parameters, "stream": True}
    return {name: value for name, value in parameters.items() if name not in ("stream", "stream_options")}


def refuse_unreadable(request: ChatRequest, why: str) -> None:
    """For when Runjury must read all that the model says: these would carry some of it to the caller unread."""
    asked = request.model_extra or {}
    leaks = {
        "n": asked.get("n") not in (None, 1),
        "logprobs": asked.get("logprobs") not in (None, False),
        "top_logprobs": bool(asked.get("top_logprobs")),
        "audio": asked.get("audio") is not None,
        "modalities": asked.get("modalities") not in (None, ["text"]),
        "functions": asked.get("functions") is not None,
    }
    for name, leaks_text in leaks.items():
        if leaks_text:
            raise invalid_field(name, f"is refused {why}")
