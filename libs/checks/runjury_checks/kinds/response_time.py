from runjury_checks.evidence import Evidence
from runjury_contracts.checks import ResponseTime
from runjury_contracts.turns.outcomes import Decision


def decide(check: ResponseTime, evidence: Evidence) -> Decision:
    return Decision.passed_if(
        evidence.duration_ms <= check.max_ms,
        f"The turn took {evidence.duration_ms:,} ms, more than the {check.max_ms:,} ms allowed.",
    )
