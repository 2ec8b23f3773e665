"""A run's report in parts: its totals, its scenarios a page at a time, and why each did not pass."""

from collections.abc import Sequence
from typing import Literal

from runjury_base.documents import Record
from runjury_base.usage import Usage
from runjury_checks.transcripts import CutOff
from runjury_contracts.runs.runs import CheckSummary, Run, ScenarioReport, Unmatched
from runjury_contracts.runs.statistics import Statistics
from runjury_contracts.turns.outcomes import Outcome

PlayResult = Literal["passed", "warned", "failed", "outage", "unfinished"]
"""A warned play has passed, though an optional check did not.

One with an undecided required check has failed, unless all that kept it from passing was an outage.
"""

MOST_LISTED = 20


class PlayCounts(Record):
    """A play is one repeat of one scenario. Each counts in one of these."""

    passed: int = 0
    warned: int = 0
    failed: int = 0
    outage: int = 0
    unfinished: int = 0


class PartCounts(Record):
    """The verdicts on what one check decided separately: rubrics, claims or criteria."""

    name: str
    kind: str
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    not_applicable: int = 0


class RunSummary(Run):
    usage: Usage = Usage()
    """Of the agent's turns."""
    judge_usage: Usage = Usage()
    simulator_usage: Usage = Usage()
    """Of the models that played users."""
    checks: list[CheckSummary]
    parts: list[PartCounts] = []
    """For the checks that have any."""
    plays: PlayCounts
    statistics: Statistics | None = None
    """Null until a scenario has finished. Its `flaky` has the first 20."""
    flaky_count: int = 0
    unmatched: list[Unmatched] = []
    """The first 20."""
    unmatched_count: int = 0


class PlacedScenario(ScenarioReport):
    position: int
    """In its run, from 0. A loss cluster's member has it as `scenario`."""
    result: PlayResult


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
