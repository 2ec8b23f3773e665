from rapidfuzz.distance import Indel

from runjury_checks.evidence import Evidence
from runjury_checks.forms import FOLDED_CERTAIN, FOLDED_LITERAL
from runjury_checks.passage import Passage
from runjury_checks.thresholds import reaches
from runjury_contracts.checks import NearMatch
from runjury_contracts.turns.outcomes import Decision


def decide(check: NearMatch, evidence: Evidence) -> Decision:
    expected = Passage(check.expected)
    # An expected text that reads as nothing is about the very characters that it has.
    form = FOLDED_CERTAIN if expected.in_form(FOLDED_CERTAIN, expected.text).strip() else FOLDED_LITERAL
    answer, wanted = (" ".join(text.in_form(form, text.levels[-1]).split()) for text in (evidence.passage, expected))
    score = _similarity(answer, wanted)
    return Decision.passed_if(
        reaches(score, check.threshold),
        f"The similarity to the expected text is {score:.6g}, below the threshold of {check.threshold:g}.",
        score,
    )


def _similarity(answer: str, expected: str) -> float:
    """rapidfuzz's normalized Indel similarity, in one division so that 1 in 10 is 0.1 and not 0.0999…"""
    length = len(answer) + len(expected)
    # The cost is the length times the distance allowed for, so long texts that are alike are settled cheaply.
    few_edits = length // 50
    distance = Indel.distance(answer, expected, score_cutoff=few_edits)
    if distance > few_edits:
        distance = Indel.distance(answer, expected)
    return (length - distance) / length
