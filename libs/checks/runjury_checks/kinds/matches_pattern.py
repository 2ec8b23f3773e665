from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from runjury_base.documents import FilledText
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck

if TYPE_CHECKING:
    from runjury_checks.patterns.search import TextPattern


class MatchesPattern(RuleCheck):
    """The answer holds a match of an RE2 pattern, of any length."""

    rank = 120
    defines_success = True

    kind: Literal["matches_pattern"] = "matches_pattern"
    pattern: FilledText

    def decide(self, evidence: Evidence) -> Decision:
        found = any(pattern.is_in(evidence.passage) for pattern in _searches(self.pattern))
        return Decision.passed_if(found, "The text holds no match of the pattern.")

    def first_match(self, text: str) -> tuple[int, int] | None:
        from runjury_checks.patterns.search import first_span

        return first_span(_searches(self.pattern), text)

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        from runjury_checks.patterns.matches import can_match
        from runjury_checks.patterns.syntax import BadPattern, compile_within

        try:
            compile_within(self.pattern, limits)
            if not can_match(self.pattern):
                raise BadPattern("can match nothing, so the check could never pass")
        except BadPattern as refusal:
            yield FieldError.at(["pattern"], str(refusal))

    def warnings(self) -> Iterator[FieldError]:
        from runjury_checks.patterns.matches import matches_every_text
        from runjury_checks.patterns.syntax import BadPattern

        with suppress(BadPattern):
            if matches_every_text(self.pattern):
                yield FieldError.at(["pattern"], "has an empty match in every text, so the check can never fail")


@lru_cache(maxsize=256)
def _searches(pattern: str) -> list["TextPattern"]:
    from runjury_checks.patterns.search import required_patterns

    return required_patterns(pattern)
