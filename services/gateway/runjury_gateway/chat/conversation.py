"""A caller's messages: which of them are this turn, and which of the earlier ones the agent may see. No I/O."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from runjury_checks.deciding import decide_on_text
from runjury_contracts.base import JsonObject
from runjury_contracts.checks import BaseCheck
from runjury_contracts.limits import Limits
from runjury_contracts.live import WITHHELD
from runjury_contracts.problems import FieldError, invalid, invalid_field
from runjury_models.messages import content_text

_INSTRUCTING = ("system", "developer")
_ROLES = (*_INSTRUCTING, "user", "assistant", "tool", "function")


@dataclass
class Round:
    """What the user said between two of the assistant's replies, and all that followed until the user spoke again."""

    said: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    messages: list[JsonObject] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.said)

    def worst_reading(self, rules: Sequence[BaseCheck]) -> str:
        """Some providers run a message's parts together and some put each on a line, so the rules must allow both."""
        apart = "\n".join(self.parts)
        return apart if apart != self.text and _breaks(rules, apart) else self.text


class Conversation:
    def __init__(self, messages: Sequence[JsonObject], limits: Limits) -> None:
        """Raises Refused for messages that cannot be checked."""
        rounds = [Round()]
        self._instructions: list[str] = []
        for position, message in enumerate(messages):
            role, text = message.get("role"), _text_of(message, position)
            if role == "user":
                if rounds[-1].replies or not rounds[-1].said:
                    rounds.append(Round())
                rounds[-1].said.append(text)
                rounds[-1].parts += _parts_of(message.get("content")) or [text]
            elif role in _INSTRUCTING:
                self._instructions.append(text)
            elif role == "assistant":
                rounds[-1].replies.append(text)
                # A stream that was stopped left its clean beginning with the caller.
                message = {"role": role, "content": WITHHELD} if text.endswith(WITHHELD) else message
            rounds[-1].messages.append(message)
        if any(len(round_.text) > limits.max_text_characters for round_ in rounds):
            limit = limits.describe("max_text_characters", "characters")
            raise invalid_field("messages", f"a user's message is past {limit}")
        *self.earlier, self.current = rounds

    @property
    def instructions(self) -> str | None:
        return "\n".join(self._instructions) or None

    def history(self, rules: Sequence[BaseCheck], refused: Container[str], fallback: str | None) -> list[JsonObject]:
        """The earlier rounds, less those that a rule refuses, whose text is in `refused`, or that got `fallback`."""
        kept: list[JsonObject] = []
        for round_ in self.earlier:
            turned_away = round_.text in refused or (fallback and fallback.strip() in map(str.strip, round_.replies))
            dropped = round_.said and (turned_away or _breaks(rules, round_.worst_reading(rules)))
            kept += (message for message in round_.messages if not dropped or message["role"] in _INSTRUCTING)
        return kept


def _breaks(rules: Sequence[BaseCheck], text: str) -> bool:
    return any(decision is None or decision.status != "passed" for decision in decide_on_text(rules, text))


def _parts_of(content: object) -> list[str]:
    return [text for part in content if (text := content_text([part]))] if isinstance(content, list) else []


def _text_of(message: JsonObject, position: int) -> str:
    # A role that we do not know might be one that the provider reads as the user's, and would go unchecked.
    if message.get("role") not in _ROLES:
        raise invalid(FieldError.at(["messages", position, "role"], f"must be one of {', '.join(_ROLES)}"))
    try:
        return content_text(message.get("content"))
    except ValueError as error:
        raise invalid(FieldError.at(["messages", position, "content"], str(error))) from None
