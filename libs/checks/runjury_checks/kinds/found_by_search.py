from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck


class FoundBySearch(RuleCheck):
    """A tool search of the turn, or its preselection, returned the tool."""

    rank = 80
    reads_text = False
    from_case = "expected"
    about_tools = True

    kind: Literal["found_by_search"] = "found_by_search"
    expected: FilledText
    """The tool's exact name."""

    def decide(self, evidence: Evidence) -> Decision:
        if not evidence.tool_searches:
            return Decision.failed("The turn made no tool search.")
        found = any(self.expected.strip() in search.tools for search in evidence.tool_searches)
        return Decision.passed_if(found, "No tool search of the turn returned the expected tool.")
