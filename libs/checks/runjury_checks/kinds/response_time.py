from typing import Literal

from runjury_base.documents import Count
from runjury_checks.decisions import PASSED, Decision
from runjury_checks.rules import Evidence, RuleCheck


class ResponseTime(RuleCheck):
    """The turn finished in time. Waiting in Runjury's own queues does not count."""

    rank = 60
    reads_text = False

    kind: Literal["response_time"] = "response_time"
    max_ms: Count
    """The longest that the turn may take."""

    def decide(self, evidence: Evidence) -> Decision:
        if evidence.duration_ms <= self.max_ms:
            return PASSED
        return Decision.failed(f"The turn took {evidence.duration_ms:,} ms, more than the {self.max_ms:,} ms allowed.")
