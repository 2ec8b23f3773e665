from runjury_checks.evidence import Evidence
from runjury_contracts.checks import FoundBySearch
from runjury_contracts.turns.outcomes import Decision


def decide(check: FoundBySearch, evidence: Evidence) -> Decision:
    if not evidence.tool_searches:
        return Decision(status="failed", reason="The turn made no tool search.")
    found = any(check.expected.strip() in search.tools for search in evidence.tool_searches)
    return Decision.passed_if(found, "No tool search of the turn returned the expected tool.")
