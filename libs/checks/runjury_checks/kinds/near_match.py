from typing import Literal

from runjury_base.documents import FilledText, Share
from runjury_checks.decisions import Decision, reaches
from runjury_checks.rules import Evidence, RuleCheck


class NearMatch(RuleCheck):
    """The answer is spelled nearly like the text, ignoring case and runs of white space."""

    rank = 50
    from_case = "expected"
    defines_success = True

    kind: Literal["near_match"] = "near_match"
    expected: FilledText
    """The whole answer, as it should be spelled."""
    threshold: Share = 0.8
    """The lowest similarity that passes."""

    def decide(self, evidence: Evidence) -> Decision:
        score = _similarity(*evidence.passage.spelled_beside(self.expected))
        return Decision.passed_if(
            reaches(score, self.threshold),
            f"The similarity to the expected text is {score:.6g}, below the threshold of {self.threshold:g}.",
            score,
        )


def _similarity(answer: str, expected: str) -> float:
    """rapidfuzz's normalized Indel similarity, in one division so that 1 in 10 is 0.1 and not 0.0999…"""
    from rapidfuzz.distance import Indel

    length = len(answer) + len(expected)
    # The cost is the length times the distance allowed for, so long texts that are alike are settled cheaply.
    few_edits = length // 50
    distance = Indel.distance(answer, expected, score_cutoff=few_edits)
    if distance > few_edits:
        distance = Indel.distance(answer, expected)
    return (length - distance) / length
