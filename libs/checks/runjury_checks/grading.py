"""From the checks that a turn is due to its outcomes."""

from collections.abc import Sequence

from runjury_checks.deciding import decide_all
from runjury_contracts.events import JudgementRequest
from runjury_contracts.outcomes import Outcome, PlannedCheck, Subject
from runjury_contracts.turns import Turn


def grade(
    subject: Subject, turn: Turn, checks: Sequence[PlannedCheck]
) -> tuple[list[Outcome], JudgementRequest | None]:
    """The outcomes that need no model, and the request for those that do."""
    decided = list(zip(checks, decide_all([planned.check for planned in checks], turn), strict=True))
    outcomes = [subject.outcome(planned.position, planned.check, decision) for planned, decision in decided if decision]
    if judged := [planned for planned, decision in decided if decision is None]:
        return outcomes, JudgementRequest(
            subject=subject, message=turn.message, answer=turn.answer or "", checks=judged
        )
    return outcomes, None
