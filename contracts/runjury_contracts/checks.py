"""Every kind of check. The API, the suite file's schema and the events follow from these models."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from runjury_contracts.base import Count, FilledText, Identifier, Label, Share, Spec, Text
from runjury_contracts.descriptions import describe_fields


def _require_kind(schema: dict[str, Any], model: type) -> None:
    describe_fields(schema, model)
    schema["required"] = sorted({"kind", *schema.get("required", [])})


class BaseCheck(Spec):
    # Code need not repeat a class's kind, but a document must give it.
    model_config = ConfigDict(json_schema_extra=_require_kind)

    reads_text: ClassVar[bool] = True
    """Otherwise it reads what the turn did, and so cannot be applied to the input."""
    may_block: ClassVar[bool] = False
    forbids_text: ClassVar[bool] = False
    """It fails on a stretch of bounded length wherever that stands, so it can be applied while a reply streams."""

    kind: str
    name: Label | None = None
    """What reports call the check. By default, its kind."""
    required: bool = True
    """A check that is not required gives a warning instead of failing its step."""

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def about(self) -> str | None:
        """What its author gave it to look for, if anything."""
        return getattr(self, "expected", None) or getattr(self, "pattern", None)


class RuleCheck(BaseCheck):
    """Decided from the turn alone, by the module of the kind's name in `runjury_checks.kinds`."""


class JudgedCheck(BaseCheck):
    """Decided by a model, prompted by the module of the kind's name in `runjury_judging.kinds`."""

    judge_model: Identifier | None = None
    threshold: Share = 0.7
    """The lowest score that passes."""


class Contains(RuleCheck):
    """The answer contains the text, ignoring case."""

    may_block = True
    kind: Literal["contains"] = "contains"
    expected: FilledText


class NotContains(RuleCheck):
    """The answer does not contain the text, ignoring case."""

    may_block = forbids_text = True
    kind: Literal["not_contains"] = "not_contains"
    expected: FilledText


class NoPattern(RuleCheck):
    """The answer holds no match of an RE2 pattern."""

    may_block = forbids_text = True
    kind: Literal["no_pattern"] = "no_pattern"
    pattern: FilledText
    max_match: int = Field(ge=1, le=200)
    """The most characters that a match can have."""


class Equals(RuleCheck):
    """The answer is exactly the text."""

    kind: Literal["equals"] = "equals"
    expected: FilledText
    trim: bool = True
    """Whether outer white space is ignored."""


class NearMatch(RuleCheck):
    """The answer is spelled nearly like the text, ignoring case and runs of white space."""

    kind: Literal["near_match"] = "near_match"
    expected: FilledText
    threshold: Share = 0.8


class ResponseTime(RuleCheck):
    """The turn finished in time. Waiting in Runjury's own queues does not count."""

    reads_text = False
    kind: Literal["response_time"] = "response_time"
    max_ms: Count


class UsesTool(RuleCheck):
    """The turn called the tool, or any tool when none is named."""

    reads_text, may_block = False, True
    kind: Literal["uses_tool"] = "uses_tool"
    expected: Text | None = None


class FoundBySearch(RuleCheck):
    """A tool search of the turn, or its preselection, returned the tool."""

    reads_text = False
    kind: Literal["found_by_search"] = "found_by_search"
    expected: FilledText


class Format(JudgedCheck):
    """The answer follows the format described."""

    may_block = True
    kind: Literal["format"] = "format"
    expected: FilledText


class PoliteTone(JudgedCheck):
    """The tone is professional, helpful and polite."""

    may_block = True
    kind: Literal["polite_tone"] = "polite_tone"
    expected: Text | None = None
    """A further rule about tone."""


class NoHallucination(JudgedCheck):
    """Nothing in the answer is made up."""

    may_block = True
    kind: Literal["no_hallucination"] = "no_hallucination"
    expected: Text | None = None
    """A further rule, or the facts to hold the answer to."""


class LlmJudge(JudgedCheck):
    """The answer meets the rule written in `expected`."""

    may_block = True
    kind: Literal["llm_judge"] = "llm_judge"
    expected: FilledText


Check = Annotated[
    Contains
    | NotContains
    | NoPattern
    | Equals
    | NearMatch
    | ResponseTime
    | UsesTool
    | FoundBySearch
    | Format
    | PoliteTone
    | NoHallucination
    | LlmJudge,
    Field(discriminator="kind"),
]
