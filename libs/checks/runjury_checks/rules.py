"""The classes that a rule extends, and the evidence that it is decided on."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, ClassVar

from runjury_checks.check import BaseCheck
from runjury_checks.decisions import Decision
from runjury_checks.transcripts import ToolCall, ToolSearch, TurnLike

if TYPE_CHECKING:
    from runjury_checks.text.holdback import Search
    from runjury_checks.text.passage import Passage

PASSED = Decision(status="passed")


class MissingEvidence(Exception):
    """The turn lacks what a check reads. The message is the reason why the check is undecided."""


class Evidence:
    """A turn as its rules share it. Reading what it lacks raises `MissingEvidence`, so no rule passes on it."""

    def __init__(self, turn: TurnLike) -> None:
        self._turn = turn

    @property
    def text(self) -> str:
        return self.require_text()

    def require_text(self) -> str:
        if self._turn.answer:
            return self._turn.answer
        if self._turn.tool_calls:
            raise MissingEvidence("The agent's whole reply was a tool call, so there is no text to check.")
        raise MissingEvidence("The answer is empty, so there is no text to check.")

    @cached_property
    def passage(self) -> "Passage":
        return _passage_class()(self.text)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return self.require_tool_calls()

    def require_tool_calls(self) -> list[ToolCall]:
        if self._turn.tool_calls is None:
            raise MissingEvidence(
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
            raise MissingEvidence(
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
            raise MissingEvidence("The turn's duration was not reported. Send `duration_ms` with a published turn.")
        return self._turn.duration_ms


class TextEvidence(Evidence):
    """A text by itself, for the kinds that read nothing else. Empty is a text like any other."""

    def __init__(self, text: str) -> None:
        self._text = text

    @property
    def text(self) -> str:
        return self._text


@cache
def _passage_class() -> type["Passage"]:
    """Its tables are slow to build, and a program that only reads or writes checks does not need them."""
    from runjury_checks.text.passage import Passage

    return Passage


class RuleCheck(BaseCheck):
    """Decided at once, from the turn alone."""

    @abstractmethod
    def decide(self, evidence: Evidence) -> Decision:
        """A kind that reads text is called once for each text that the check reads."""

    def first_match(self, text: str) -> tuple[int, int] | None:
        """The span to mark in a sample text on which its author tries the check."""
        return None


class ForbiddingRule(RuleCheck):
    """Fails on a stretch of text of bounded length, wherever that stands."""

    may_block = True
    forbids_text = True
    reason_if_found: ClassVar[str]

    @abstractmethod
    def searches(self) -> Sequence["Search"]:
        """What it looks for, in a whole text and in a stream alike."""

    def decide(self, evidence: Evidence) -> Decision:
        for search in self.searches():
            if search.is_in(evidence.passage):
                return Decision(status="failed", reason=self.reason_if_found)
        if evidence.passage.too_deep:
            return Decision.undecided("The text has JSON inside JSON strings too deep for its length to be read.")
        return PASSED
