from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck


class Contains(RuleCheck):
    """The answer contains the text, ignoring case."""

    rank = 10
    may_block = True
    may_expect_stop = True
    from_case = "expected"
    defines_success = True

    kind: Literal["contains"] = "contains"
    expected: FilledText
    """The text to find."""

    def decide(self, evidence: Evidence) -> Decision:
        found = evidence.passage.has_phrase(self.expected)
        return Decision.passed_if(found, "The text does not contain what was expected.")
