"""Trying one rule on a sample text."""

from runjury_base.documents import Record, Spec, Text
from runjury_base.problems import FieldError
from runjury_checks.decisions import Status
from runjury_checks.kinds import Check


class TrialRequest(Spec):
    check: Check
    """A rule that reads text alone."""
    text: Text


class Match(Record):
    """Positions count characters (code points) from 0, and `end` is past the last."""

    start: int
    end: int
    text: str


class Trial(Record):
    status: Status
    reason: str | None = None
    score: float | None = None
    match: Match | None = None
    """A pattern's first match."""
    warnings: list[FieldError] = []
    """Where the check probably does not do what its author means."""
