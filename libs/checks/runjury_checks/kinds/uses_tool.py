from runjury_checks.evidence import Evidence
from runjury_contracts.checks import UsesTool
from runjury_contracts.turns.outcomes import Decision


def decide(check: UsesTool, evidence: Evidence) -> Decision:
    called = {call.name for call in evidence.tool_calls}
    if not called:
        return Decision(status="failed", reason="The turn called no tool.")
    wanted = (check.expected or "").strip()
    return Decision.passed_if(not wanted or wanted in called, "The turn called tools, but not the expected one.")
