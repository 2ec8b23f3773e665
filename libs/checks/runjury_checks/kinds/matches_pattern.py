from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from runjury_base.documents import FilledText
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks import lazy
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck


class MatchesPattern(RuleCheck):
    """The answer holds a match of an RE2 pattern, of any length."""

    rank = 120
    defines_success = True

    kind: Literal["matches_pattern"] = "matches_pattern"
    pattern: FilledText
    """A regular expression in RE2's syntax."""

    def decide(self, evidence: Evidence) -> Decision:
        found = any(pattern.is_in(evidence.passage) for pattern in lazy.search.required_patterns(self.pattern))
        return Decision.passed_if(found, "The text holds no match of the pattern.")

    def first_match(self, text: str) -> tuple[int, int] | None:

        return lazy.search.first_span(lazy.search.required_patterns(self.pattern), text)

    def errors(self, limits: Limits) -> Iterator[FieldError]:

        try:
            lazy.syntax.compile_within(self.pattern, limits)
            if not lazy.matches.can_match(self.pattern):
                yield FieldError.at(["pattern"], "can match nothing, so the check could never pass")
        except lazy.syntax.BadPattern as refusal:
            yield FieldError.at(["pattern"], str(refusal))

    def warnings(self) -> Iterator[FieldError]:

        with suppress(lazy.syntax.BadPattern):
            if lazy.matches.matches_every_text(self.pattern):
                yield FieldError.at(["pattern"], "has an empty match in every text, so the check can never fail")
