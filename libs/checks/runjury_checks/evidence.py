"""What a check may read of a turn."""

from functools import cached_property

from runjury_checks.catalogue import rule_module
from runjury_checks.passage import Passage
from runjury_contracts.checks import BaseCheck
from runjury_contracts.turns.outcomes import Decision
from runjury_contracts.turns.turns import ToolCall, ToolSearch, Turn


class Absent(Exception):
    """The turn lacks what a check reads. The message is the reason why the check is undecided."""


class Evidence:
    """A turn as its checks share it. Reading what the turn lacks raises `Absent`, so no check can pass on it."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn

    def decide(self, check: BaseCheck) -> Decision:
        decision: Decision = rule_module(check.kind).decide(check, self)
        return decision

    @property
    def text(self) -> str:
        return self.require_text()

    def require_text(self) -> str:
        if self._turn.answer:
            return self._turn.answer
        if self._turn.tool_calls:
            raise Absent("The agent's whole reply was a tool call, so there is no text to check.")
        raise Absent("The answer is empty, so there is no text to check.")

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.text)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return self.require_tool_calls()

    def require_tool_calls(self) -> list[ToolCall]:
        if self._turn.tool_calls is None:
            raise Absent(
                self.unfound("tool_calls")
                or "The agent's tool calls were not reported. Set `tool_calls` on its endpoint, "
                "send `tool_calls` with a published turn, or give a dataset a `tool_calls` column."
            )
        return self._turn.tool_calls

    @property
    def topics(self) -> list[str]:
        """Most agents have no such thing, so topics that are not reported are none."""
        return self._turn.topics or []

    @property
    def tool_searches(self) -> list[ToolSearch]:
        if self._turn.tool_searches is None:
            raise Absent(
                self.unfound("tool_searches")
                or "The agent's tool searches were not reported. "
                "Give it a `tool_router`, set `tool_searches` on its endpoint, "
                "or send `tool_searches` with a published turn."
            )
        return self._turn.tool_searches

    def unfound(self, field: str) -> str | None:
        """Why the endpoint's path for that field of the turn led to nothing, if it did."""
        missing = self._turn.unfound.get(field)
        return missing.reason if missing else None

    @property
    def unread_topics(self) -> list[str]:
        """What seem to be topics in the reply of an endpoint that has no path for them."""
        missing = self._turn.unfound.get("topics")
        return missing.names if missing else []

    @property
    def blocked_by(self) -> list[str]:
        return self._turn.blocked_by

    @property
    def duration_ms(self) -> int:
        if self._turn.duration_ms is None:
            raise Absent("The turn's duration was not reported. Send `duration_ms` with a published turn.")
        return self._turn.duration_ms


class TextEvidence(Evidence):
    """A text by itself, for the kinds that read nothing else. Empty is a text like any other."""

    def __init__(self, text: str) -> None:
        self._text = text

    @property
    def text(self) -> str:
        return self._text
