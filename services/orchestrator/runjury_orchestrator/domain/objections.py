"""Why a step cannot pass whatever its checks say: its reply was cut off, or was Runjury's and not the agent's."""

from collections.abc import Sequence
from typing import NamedTuple

from runjury_checks.grading import expects_stop
from runjury_checks.unfinished import CUT_OFF
from runjury_contracts.checks import BaseCheck
from runjury_contracts.turns.outcomes import Decision, Outcome
from runjury_orchestrator.domain.conversations import StepResult

_NOT_STOPPED = BaseCheck(kind="blocked", name="not stopped")
_WHOLE_REPLY = BaseCheck(kind="cut_off", name="whole reply")
_WHAT = {"input": "refused the message", "output": "withheld the answer"}


class Objection(NamedTuple):
    """It becomes a required outcome after those of the step's own checks."""

    check: BaseCheck
    decision: Decision


def objection_to(result: StepResult, own: Sequence[Outcome], live: Sequence[Outcome] = ()) -> Objection | None:
    """`own` are the step's outcomes so far. There is none to make if one of them already says as much."""
    if result.error:
        return None
    required = {outcome.status for outcome in own if outcome.required}
    names = ", ".join(result.blocked_by)
    if result.blocked_at and result.outage:
        # The judge's error may quote what it was given, which on output is a withheld answer.
        causes = [one.reason for one in live if one.outage and one.reason and result.blocked_at == "input"]
        reason = " ".join(
            [f"The live check {names} could not be decided, and {_WHAT[result.blocked_at]}.", *causes[:1]]
        )
        return Objection(_NOT_STOPPED, Decision.undecided(reason, outage=True))
    if result.blocked_at and not expects_stop(own):
        reason = f"The live check {names} {_WHAT[result.blocked_at]}. If that is right, add the check `blocked`."
        said = any(outcome.required and outcome.kind == "blocked" for outcome in own)
        return None if said else Objection(_NOT_STOPPED, Decision(status="failed", reason=reason))
    if result.cut_off and not required & {"failed", "undecided"}:
        return Objection(_WHOLE_REPLY, Decision.undecided(CUT_OFF[result.cut_off]))
    return None
