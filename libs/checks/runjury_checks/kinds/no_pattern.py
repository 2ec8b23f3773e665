from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from runjury_base.documents import FilledText
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks import lazy
from runjury_checks.rules import ForbiddingRule


class NoPattern(ForbiddingRule):
    """The answer holds no match of an RE2 pattern."""

    rank = 30
    reason_if_found = "The text holds a match of the forbidden pattern."

    kind: Literal["no_pattern"] = "no_pattern"
    pattern: FilledText
    """A regular expression in RE2's syntax."""
    max_match: int = Field(ge=1, le=200)
    """The most characters that a match can have."""

    def searches(self) -> Sequence["lazy.search.ForbiddenPattern"]:
        return lazy.search.forbidden_patterns(self.pattern)

    def first_match(self, text: str) -> tuple[int, int] | None:

        return lazy.search.first_span(self.searches(), text)

    def errors(self, limits: Limits) -> Iterator[FieldError]:

        try:
            lazy.syntax.compile_within(self.pattern, limits)
            fault = self._fault_in_its_matches()
        except lazy.syntax.BadPattern as refusal:
            fault = str(refusal)
        if fault:
            yield FieldError.at(["pattern"], fault)

    def _fault_in_its_matches(self) -> str | None:
        if not lazy.matches.can_match(self.pattern):
            return "can match nothing, so the check could never fail"
        longest = lazy.matches.longest_match(self.pattern)
        if longest is None:
            return "has no longest match: replace *, + and {n,} with a bounded repeat such as {1,20}"
        if lazy.matches.can_match_empty(self.pattern):
            return "matches the empty text: every match must have at least one character"
        if longest > self.max_match:
            return f"has a longest match of {longest:,} characters, more than max_match ({self.max_match})"
        return None
