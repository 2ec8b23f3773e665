"""What a calibration found."""

from runjury_base.documents import Record
from runjury_contracts.runs.runs import Run
from runjury_contracts.turns.labels import Agreement
from runjury_contracts.turns.outcomes import Outcome
from runjury_contracts.turns.turns import Usage


class JudgedExample(Record):
    place: str
    """Such as `line 7`."""
    id: str | None
    should_pass: bool
    outcomes: list[Outcome]


class Calibration(Record):
    run: Run
    """If it did not complete, the figures are of the examples that were judged by then."""
    judge_usage: Usage
    checks: list[Agreement]
    examples: list[JudgedExample]
    warnings: list[str]
