from typing import Literal

from runjury_base.documents import Text
from runjury_checks.decisions import PASSED, Decision
from runjury_checks.rules import Evidence, RuleCheck


class UsesTool(RuleCheck):
    """The turn called the tool, or any tool when none is named."""

    rank = 70
    reads_text = False
    may_block = True
    about_tools = True
    defines_success = True

    kind: Literal["uses_tool"] = "uses_tool"
    expected: Text | None = None
    """The tool's exact name."""

    def decide(self, evidence: Evidence) -> Decision:
        called = {call.name for call in evidence.tool_calls}
        if not called:
            return Decision.failed("The turn called no tool.")
        wanted = (self.expected or "").strip()
        if not wanted or wanted in called:
            return PASSED
        evidence.require_every_call()
        return Decision.failed("The turn called tools, but not the expected one.")
