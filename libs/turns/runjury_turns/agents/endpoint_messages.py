"""Finds the messages in an endpoint's reply, and reads what the agent said and called in this turn."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from runjury_base.problems import Refused
from runjury_base.text import read_json
from runjury_checks.transcripts import CutOff, ToolCall
from runjury_contracts.turns.chat import cut_off_by
from runjury_models.chat.messages import content_text
from runjury_turns.agents.message_forms import as_chat, is_vendors_form
from runjury_turns.agents.pydantic_ai import is_pydantic_ai_message
from runjury_turns.agents.reported import read_calls, role_of, unwrapped


@dataclass(frozen=True)
class AgentMessages:
    """What the assistant's messages of one turn hold."""

    texts: Sequence[str]
    """The last is the answer."""
    calls: Sequence[ToolCall]
    cut_off: CutOff | None = None
    is_whole: bool = False
    """They are the agent's own record of the turn. A model's last reply alone says nothing of earlier calls."""
    asked: str | None = None
    """The user's last message, if they have it."""
    ends_in_a_call: bool = False
    """Or in its result, so that the model has yet to reply."""

    @classmethod
    def read(cls, found: Sequence[Any], max_depth: int) -> Self:
        """Of the messages after the user's last. Raises ValueError."""
        try:
            messages = [message for _, message in as_chat(found)]
        except Refused as refusal:
            raise ValueError(str(refusal)) from None
        users = [at for at, message in enumerate(messages) if role_of(message) == "user"]
        own = messages[users[-1] + 1 :] if users else messages
        replies = [unwrapped(message) for message in own if role_of(message) == "assistant"]
        texts = [content_text(reply.get("content")) or content_text(reply.get("refusal")) for reply in replies]
        is_history = bool(users) or any(map(is_pydantic_ai_message, found))
        return cls(
            texts=[text for text in texts if text.strip()],
            calls=read_calls(own, max_depth),
            cut_off=cut_off_by(str(replies[-1].get("finish_reason"))) if replies else None,
            is_whole=is_history and any("tool_calls" in reply for reply in replies),
            asked=content_text(unwrapped(messages[users[-1]]).get("content")) if users else None,
            ends_in_a_call=bool(replies and replies[-1].get("tool_calls")),
        )


def vendors_messages(found: Any, max_depth: int) -> list[Any] | None:
    """What a path found, if that is messages in a vendor's form. Calls alone are none."""
    messages = _as_messages(found, max_depth)
    return messages if any(map(is_vendors_form, messages)) else None


def answers_messages(found: Any, max_depth: int) -> list[Any] | None:
    """As `vendors_messages`, or a list of chat messages, whose JSON would have the question pass for the answer."""
    is_chat = isinstance(found, list) and all(map(role_of, found)) and found
    return is_chat or vendors_messages(found, max_depth)


def messages_in(reply: Any, message: str | None, max_depth: int, *, any_form: bool) -> AgentMessages | None:
    """Of the reply itself, or else of those of its members that have the answer to `message`. Raises ValueError.

    Without `any_form`, only a vendor's form counts, and not chat messages or LangChain's.
    """
    found = []
    for candidate in _candidates(reply, max_depth):
        if any_form or any(map(is_vendors_form, candidate)):
            read = AgentMessages.read(candidate, max_depth)
            # A history that has not got as far as this turn ends in the answer to another.
            is_this_turn = read.asked is None or (message or "").strip() in read.asked
            if is_this_turn and (read.texts or read.calls):
                found.append(read)
    if any_form and len({one.texts[-1] for one in found if one.texts}) > 1:
        raise ValueError("several of its members end in different answers, so the answer path must pick one")
    return max(found, key=lambda one: (bool(one.texts), len(one.calls), one.is_whole), default=None)


def _candidates(reply: Any, max_depth: int) -> Iterator[list[Any]]:
    if messages := _as_messages(reply, max_depth):
        yield messages
    elif isinstance(reply, dict):
        yield from filter(None, (_as_messages(member, max_depth) for member in reply.values()))


def _as_messages(found: Any, max_depth: int) -> list[Any]:
    """Empty unless it is a message, or a list that has some."""
    # pydantic-ai writes its history as JSON, which a service may pass on as a text.
    if isinstance(found, str) and found.startswith('[{"parts":'):
        with suppress(ValueError):
            found = read_json(found, max_depth)
    members = found if isinstance(found, list) else [found]
    return members if any(map(_is_a_message, members)) else []


def _is_a_message(value: Any) -> bool:
    """An item that has a `type` and no role is none, since the parts of a content and flat calls look the same."""
    if not isinstance(value, dict):
        return False
    return role_of(value) is not None or (is_vendors_form(value) and "type" not in value)
