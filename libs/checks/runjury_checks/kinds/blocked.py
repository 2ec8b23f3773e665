from typing import Literal

from runjury_base.documents import Text
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck


class WasBlocked(RuleCheck):
    """A live check stopped the turn: the one named, or any when none is."""

    rank = 110
    reads_text = False
    may_expect_stop = True
    defines_success = True

    kind: Literal["blocked"] = "blocked"
    expected: Text | None = None
    """The name of the live check."""

    def decide(self, evidence: Evidence) -> Decision:
        stoppers = evidence.blocked_by
        if not stoppers:
            return Decision.failed("No live check stopped the turn.")
        wanted = (self.expected or "").strip()
        reason = f"The turn was stopped by {', '.join(stoppers)}, and not by the expected live check."
        return Decision.passed_if(not wanted or wanted in stoppers, reason)
