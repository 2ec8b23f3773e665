"""The classes that a rule extends, and the evidence that it is decided on."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import ClassVar

from runjury_checks import lazy
from runjury_checks.check import BaseCheck
from runjury_checks.decisions import PASSED, Decision
from runjury_checks.transcripts import ToolCall, ToolSearch, TurnLike, Unfound

_NO_CALLS = (
    "The agent's tool calls were not reported. Set `tool_calls` on its endpoint, return them from its function, "
    "send `tool_calls` with a published turn, or give a dataset a `tool_calls` column."
)
_NO_SEARCHES = (
    "The agent's tool searches were not reported. Give it a `tool_router`, set `tool_searches` on its endpoint, "
    "or send `tool_searches` with a published turn."
)
TOO_DEEP = "The text has JSON inside JSON strings too deep for its length to be read."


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
    def passage(self) -> "lazy.passage.Passage":
        return lazy.passage.Passage(self.text)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return self.require_tool_calls()

    def require_tool_calls(self) -> list[ToolCall]:
        if self._turn.tool_calls is None:
            raise self._missing("tool_calls", _NO_CALLS)
        return self._turn.tool_calls

    def require_every_call(self) -> None:
        """Raises if another agent may have made calls beside those that are reported."""
        if unseen := self._turn.unfound.get("inner_calls"):
            raise MissingEvidence(unseen.reason)

    def require_arguments(self) -> None:
        """Raises if a trace shows that a call was made, and not with what."""
        if "arguments" in self._turn.unfound or any(call.arguments is None for call in self._turn.tool_calls or ()):
            raise self._missing("arguments", "A call's arguments were not recorded.")

    @property
    def topics(self) -> list[str]:
        """Most agents have no such thing, so topics that are not reported are none."""
        return self._turn.topics or []

    @property
    def tool_searches(self) -> list[ToolSearch]:
        if self._turn.tool_searches is None:
            raise self._missing("tool_searches", _NO_SEARCHES)
        return self._turn.tool_searches

    @property
    def unfound_topics(self) -> Unfound | None:
        """Why the endpoint may have had topics that were not read, if so."""
        return self._turn.unfound.get("topics")

    @property
    def blocked_by(self) -> list[str]:
        return self._turn.blocked_by

    @property
    def duration_ms(self) -> int:
        if self._turn.duration_ms is None:
            raise MissingEvidence("The turn's duration was not reported. Send `duration_ms` with a published turn.")
        return self._turn.duration_ms

    def _missing(self, field: str, advice: str) -> MissingEvidence:
        """Where the turn says why it lacks the field, that is the reason."""
        unfound = self._turn.unfound.get(field)
        return MissingEvidence(unfound.reason if unfound else advice)


class TextEvidence(Evidence):
    """A text by itself, for the kinds that read nothing else. Empty is a text like any other."""

    def __init__(self, text: str) -> None:
        self._text = text

    @property
    def text(self) -> str:
        return self._text


class RuleCheck(BaseCheck):
    """Decided at once, from the turn alone."""

    @abstractmethod
    def decide(self, evidence: Evidence) -> Decision:
        """A kind that reads text is called once for each text that the check reads."""

    def first_match(self, text: str) -> tuple[int, int] | None:
        """The span to mark in a sample text on which its author tries the check."""
        return None


def mask_label(rule: str, type_: str | None = None) -> str:
    return f"[{type_.upper() if type_ else rule}]"


class ForbiddingRule(RuleCheck):
    """Fails on a stretch of text of bounded length, wherever that stands."""

    may_block = True
    forbids_text = True
    reason_if_found: ClassVar[str]

    @abstractmethod
    def searches(self) -> Sequence["lazy.holdback.Search"]:
        """What it looks for, in a whole text and in a stream alike."""

    @property
    def mask_labels(self) -> list[str]:
        """What stands in a text in place of its matches, once it has masked that."""
        return [mask_label(self.label)]

    def failure(self, types: Collection[str]) -> Decision:
        """The decision on a text that holds matches. They have `types` if the kind tells those apart."""
        return Decision.failed(self.reason_if_found)

    def decide(self, evidence: Evidence) -> Decision:
        for search in self.searches():
            if search.is_in(evidence.passage):
                return self.failure(self.types_in(evidence.passage))
        return Decision.undecided(TOO_DEEP) if evidence.passage.too_deep else PASSED

    def types_in(self, passage: "lazy.passage.Passage") -> Collection[str]:
        return ()
