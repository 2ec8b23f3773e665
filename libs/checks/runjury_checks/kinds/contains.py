from runjury_checks.evidence import Evidence
from runjury_checks.folding import occurs
from runjury_checks.phrases import readings_for, spellings
from runjury_contracts.checks import Contains
from runjury_contracts.turns.outcomes import Decision


def decide(check: Contains, evidence: Evidence) -> Decision:
    readings = readings_for(check.expected, evidence.passage)
    found = any(occurs(spelling, reading) for spelling in spellings(check.expected) for reading in readings)
    return Decision.passed_if(found, "The text does not contain what was expected.")
