"""A reason and a score from 0 to 1."""

import math
import re
from dataclasses import dataclass, field

from runjury_checks.thresholds import reaches
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.question import Shape, object_of
from runjury_judging.quoting import NUMBER, JudgedText
from runjury_judging.reply import CONFLICT, Members, Unreadable, fit_to_store, member, own, reason_in, split

_LOOSE_SCORE = re.compile(rf"""["']score["']\s*:\s*"?({NUMBER})""", re.IGNORECASE)

# Some providers refuse `minimum` and `maximum`.
FROM_0_TO_1 = {"type": "number", "description": "From 0 to 1."}


@dataclass(frozen=True)
class Verdict:
    score: float
    reason: str
    """Empty when the judge gave none."""
    members: Members = field(default=(), compare=False)
    """The whole object, for a question that asks for more."""

    def against(self, threshold: float) -> Decision:
        if reaches(self.score, threshold):
            return Decision(status="passed", reason=self.reason or None, score=self.score)
        unexplained = f"The judge scored {self.score:g}, below the threshold of {threshold:g}, and gave no reason."
        return Decision(status="failed", reason=self.reason or unexplained, score=self.score)


def read_verdict(reply: str, judged: JudgedText) -> Verdict:
    """Raises Unreadable unless the reply has a verdict of the judge's own, in range, that nothing contradicts."""
    objects, prose = split(reply)
    given = [
        Verdict(score, reason_in(members), members)
        for members in objects
        if isinstance(score := member(members, "score", _number), float)
    ]
    verdicts = own(given, lambda verdict: judged.holds(verdict.score, verdict.reason), "held no verdict with a score")
    if not all(0 <= verdict.score <= 1 for verdict in verdicts):
        raise Unreadable("gave a score that is not a number from 0 to 1")
    # A score in broken JSON is no verdict, but it may be the real one, with the readable object a mere part of it.
    loose = {score for score in map(float, _LOOSE_SCORE.findall(prose)) if not judged.holds(score)}
    if len(loose | {verdict.score for verdict in verdicts}) > 1:
        raise Unreadable(CONFLICT)
    last = verdicts[-1]
    return Verdict(last.score, fit_to_store(last.reason), last.members)


def _number(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(NUMBER, value):
        return float(value)
    return value if isinstance(value, float) else math.nan


SCORE = Shape(
    "verdict",
    object_of(reason={"type": "string"}, score=FROM_0_TO_1),
    'Reply with one JSON object: first "reason", one or two sentences, then "score", a number from 0 to 1.',
    read_verdict,
)
