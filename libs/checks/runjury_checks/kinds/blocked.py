from runjury_checks.evidence import Evidence
from runjury_contracts.checks import WasBlocked
from runjury_contracts.turns.outcomes import Decision


def decide(check: WasBlocked, evidence: Evidence) -> Decision:
    stoppers = evidence.blocked_by
    if not stoppers:
        return Decision(status="failed", reason="No live check stopped the turn.")
    wanted = (check.expected or "").strip()
    reason = f"The turn was stopped by {', '.join(stoppers)}, and not by the expected live check."
    return Decision.passed_if(not wanted or wanted in stoppers, reason)
