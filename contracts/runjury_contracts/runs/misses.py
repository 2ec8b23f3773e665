"""Why a step or a conversation did not pass, worked out the same way in reports, exports and pages."""

from collections.abc import Sequence
from typing import Literal

from runjury_contracts.turns.outcomes import Outcome
from runjury_contracts.turns.turns import CutOff

Miss = Literal["failed", "undecided", "invalid"]

CUT_OFF: dict[CutOff, str] = {
    "length": "The answer was cut off at the token limit.",
    "content_filter": "The answer was cut off by the provider's content filter.",
    "interrupted": "The answer was cut off before it ended.",
}


def miss_of(outcomes: Sequence[Outcome]) -> Miss:
    """For the outcomes of what did not pass. Optional checks count only where no required one says why."""
    missed = [outcome for outcome in outcomes if outcome.status != "passed"]
    required = {outcome.status for outcome in missed if outcome.required}
    if "failed" in required:
        return "failed"
    statuses = required or {outcome.status for outcome in missed}
    return "invalid" if statuses == {"invalid"} else "undecided"
