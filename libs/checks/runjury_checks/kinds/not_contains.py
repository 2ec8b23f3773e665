from runjury_checks.evidence import Evidence
from runjury_checks.folding import fold, occurs
from runjury_contracts.checks import NotContains
from runjury_contracts.outcomes import Decision


def decide(check: NotContains, evidence: Evidence) -> Decision:
    found = occurs(fold(check.expected), evidence.folded)
    return Decision.passed_if(not found, "The text contains what it must not.")
