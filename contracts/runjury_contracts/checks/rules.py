"""The kinds that are decided without a model."""

import json
from typing import Literal, Self

from pydantic import Field

from runjury_base.documents import Count, FilledText, JsonObject, Label, SecretHeaders, Share, Spec, Text
from runjury_contracts.agents.addresses import Address, host_of
from runjury_contracts.checks.base import RuleCheck


class Contains(RuleCheck):
    """The answer contains the text, ignoring case."""

    may_block = may_expect_stop = True
    from_case = "expected"
    kind: Literal["contains"] = "contains"
    expected: FilledText


class NotContains(RuleCheck):
    """The answer does not contain the text, ignoring case."""

    may_block = forbids_text = True
    from_case = "expected"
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

    may_expect_stop = True
    from_case = "expected"
    kind: Literal["equals"] = "equals"
    expected: FilledText
    trim: bool = True
    """Whether outer white space is ignored."""


class NearMatch(RuleCheck):
    """The answer is spelled nearly like the text, ignoring case and runs of white space."""

    from_case = "expected"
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
    from_case = "expected"
    kind: Literal["found_by_search"] = "found_by_search"
    expected: FilledText


class Keywords(RuleCheck):
    """Any, or all, of the words or phrases occur in the answer as whole words, ignoring case."""

    from_case = "keywords"
    kind: Literal["keywords"] = "keywords"
    keywords: list[FilledText] = Field(min_length=1)
    match: Literal["any", "all"] = "any"

    @property
    def about(self) -> str | None:
        return f"{self.match} of: {', '.join(self.keywords)}" if self.keywords else None


class ExpectedCall(Spec):
    name: Label
    arguments: JsonObject = {}
    """Those given must match. Others are free."""

    def __str__(self) -> str:
        return f"{self.name} {json.dumps(self.arguments, ensure_ascii=False)}" if self.arguments else self.name


class ToolUse(RuleCheck):
    """Each expected tool or topic was used, and no forbidden one."""

    reads_text, from_case = False, "tools"
    kind: Literal["tool_use"] = "tool_use"
    tools: list[Label | ExpectedCall] = []
    order: Literal["any", "in_order", "exact"] = "any"
    """`in_order` allows other calls in between. `exact` is in order too, and allows no other call."""
    forbidden: list[Label | ExpectedCall] = []

    @property
    def about(self) -> str | None:
        wanted = (", " if self.order == "any" else ", then ").join(map(str, self.tools or []))
        if self.order == "exact":
            wanted = f"only {wanted}" if wanted else "no call"
        return "; ".join(filter(None, [wanted, *(f"not {entry}" for entry in self.forbidden)])) or None

    @property
    def ban(self) -> Self | None:
        return self.model_copy(update={"tools": [], "order": "any"}) if self.forbidden else None


class WasBlocked(RuleCheck):
    """A live check stopped the turn: the one named, or any when none is."""

    reads_text = False
    may_expect_stop = True
    kind: Literal["blocked"] = "blocked"
    expected: Text | None = None
    """The name of the live check."""


class MatchesPattern(RuleCheck):
    """The answer holds a match of an RE2 pattern, of any length."""

    kind: Literal["matches_pattern"] = "matches_pattern"
    pattern: FilledText


class JsonSchema(RuleCheck):
    """The answer is JSON that fits the schema."""

    may_block = True
    kind: Literal["json_schema"] = "json_schema"
    schema_: JsonObject = Field(alias="schema")
    """A JSON Schema, without remote references."""

    @property
    def about(self) -> str:
        return json.dumps(self.schema_, ensure_ascii=False)


class Http(RuleCheck):
    """The team's own service, sent the turn, answers `{"passed": true}`."""

    reads_text, slow, sees = False, True, "turn"
    kind: Literal["http"] = "http"
    url: Address
    headers: SecretHeaders | None = Field(None, exclude=True)
    """Sent with every call, and secret. Left out, the stored ones are kept; null removes them."""

    @property
    def about(self) -> str:
        # The rest of an address can hold a token, and reports are passed around.
        return host_of(self.url)
