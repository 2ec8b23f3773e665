from runjury_checks.evidence import Evidence
from runjury_contracts.checks import Equals
from runjury_contracts.turns.outcomes import Decision


def decide(check: Equals, evidence: Evidence) -> Decision:
    # The expected text is trimmed too: a YAML block ends in a line break, which no trimmed answer has.
    if evidence.text.strip() != check.expected.strip():
        return Decision(status="failed", reason="The answer is not exactly the expected text.")
    return Decision.passed_if(
        check.trim or evidence.text == check.expected,
        "The answer differs from the expected text only in outer white space.",
    )
