from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck


class Equals(RuleCheck):
    """The answer is exactly the text."""

    rank = 40
    may_expect_stop = True
    from_case = "expected"
    defines_success = True

    kind: Literal["equals"] = "equals"
    expected: FilledText
    """The whole answer."""
    trim: bool = True
    """Whether outer white space is ignored."""

    def decide(self, evidence: Evidence) -> Decision:
        # The expected text is trimmed too: a YAML block ends in a line break, which no trimmed answer has.
        if evidence.text.strip() != self.expected.strip():
            return Decision.failed("The answer is not exactly the expected text.")
        return Decision.passed_if(
            self.trim or evidence.text == self.expected,
            "The answer differs from the expected text only in outer white space.",
        )
