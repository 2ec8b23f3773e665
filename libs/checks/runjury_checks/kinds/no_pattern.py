from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runjury_base.documents import FilledText
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.rules import ForbiddingRule

if TYPE_CHECKING:
    from runjury_checks.patterns.search import ForbiddenPattern


class NoPattern(ForbiddingRule):
    """The answer holds no match of an RE2 pattern."""

    rank = 30
    reason_if_found = "The text holds a match of the forbidden pattern."

    kind: Literal["no_pattern"] = "no_pattern"
    pattern: FilledText
    max_match: int = Field(ge=1, le=200)
    """The most characters that a match can have."""

    def searches(self) -> Sequence["ForbiddenPattern"]:
        return _searches(self.pattern)

    def first_match(self, text: str) -> tuple[int, int] | None:
        from runjury_checks.patterns.search import first_span

        return first_span(_searches(self.pattern), text)

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        from runjury_checks.patterns.matches import can_match, can_match_empty, longest_match
        from runjury_checks.patterns.syntax import BadPattern, compile_within

        try:
            compile_within(self.pattern, limits)
            if not can_match(self.pattern):
                raise BadPattern("can match nothing, so the check could never fail")
            longest = longest_match(self.pattern)
            if longest is None:
                raise BadPattern("has no longest match: replace *, + and {n,} with a bounded repeat such as {1,20}")
            if can_match_empty(self.pattern):
                raise BadPattern("matches the empty text: every match must have at least one character")
            if longest > self.max_match:
                raise BadPattern(
                    f"has a longest match of {longest:,} characters, more than max_match ({self.max_match})"
                )
        except BadPattern as refusal:
            yield FieldError.at(["pattern"], str(refusal))


@lru_cache(maxsize=256)
def _searches(pattern: str) -> list["ForbiddenPattern"]:
    from runjury_checks.patterns.search import forbidden_patterns

    return forbidden_patterns(pattern)
