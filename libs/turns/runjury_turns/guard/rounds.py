"""A caller's messages, divided at the points where the user speaks again. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_checks.message_parts import attachments_of, content_of, results_among
from runjury_checks.texts import INSTRUCTING, Text
from runjury_models.messages import content_text


@dataclass
class Round:
    """What the user said between two of the assistant's replies, and all that followed until the user spoke again."""

    messages: list[JsonObject] = field(default_factory=list)
    """As the caller sent them. Checks read these."""
    for_the_model: list[JsonObject] = field(default_factory=list)
    """The same, with whatever Runjury had sealed into them."""
    said: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    """The other texts of the user's messages, such as documents and names."""
    results: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.said)

    @property
    def question(self) -> Text:
        """All that the user brought."""
        return Text("message", "\n".join([*self.said, *self.attachments]))

    @property
    def tool_results(self) -> list[Text]:
        return [Text("tool_results", result) for result in self.results]

    @property
    def texts(self) -> list[Text]:
        """What a judge of the input passes, each by itself."""
        return [self.question, *self.tool_results]

    @property
    def judged(self) -> str:
        """All of the round that a judge of the input reads."""
        return "\n".join([*self.said, *self.attachments, *self.results])

    @property
    def instructions(self) -> list[JsonObject]:
        return [message for message in self.messages if message["role"] in INSTRUCTING]

    def add(self, message: JsonObject) -> None:
        self.messages.append(message)
        role = message["role"]
        if role == "user":
            self.said.append(content_text(message.get("content")))
            self.attachments += _attachments_of(message)
            self.results += results_among(message.get("content"))
        elif role == "assistant":
            self.replies.append(content_text(message.get("content")))
        elif role not in INSTRUCTING:
            self.results.append(content_of(message))


def rounds_of(messages: Iterable[JsonObject]) -> list[Round]:
    """There is at least one. Whatever comes before the user's first message is a round in which nothing is said."""
    rounds = [Round()]
    for message in messages:
        last = rounds[-1]
        if message["role"] == "user" and last.messages and (last.replies or not last.said):
            rounds.append(Round())
        rounds[-1].add(message)
    return rounds


def _attachments_of(message: JsonObject) -> list[str]:
    beside = content_of({"content": {name: value for name, value in message.items() if name != "content"}})
    return [*attachments_of(message.get("content")), *filter(None, [beside])]
