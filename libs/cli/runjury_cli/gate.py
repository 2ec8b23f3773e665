"""Whether a run lets a release through."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from runjury_cli.exits import ExitCode

if TYPE_CHECKING:
    from runjury_contracts.runs import Run


class FailOn(StrEnum):
    PROBLEMS = "problems"
    WARNING = "warning"


@dataclass(frozen=True)
class Ruling:
    code: ExitCode
    reason: str


@dataclass(frozen=True)
class Gate:
    """A minimum score takes the place of the verdict, unless `fail_on` asks for the verdict as well."""

    fail_on: FailOn | None = None
    min_score: float | None = None

    def rule(self, run: "Run") -> Ruling:
        if run.status != "completed":
            return Ruling(
                ExitCode.UNFINISHED, "the run failed" if run.status == "failed" else f"the run is {run.status}"
            )
        min_score = run.min_score if self.min_score is None else self.min_score
        if min_score is not None:
            if run.score < min_score:
                return Ruling(ExitCode.PROBLEMS, f"the score of {run.score:g} is below the minimum of {min_score:g}")
            if self.fail_on is None:
                return Ruling(ExitCode.OK, f"the score of {run.score:g} reaches the minimum of {min_score:g}")
        passing = ("ok",) if self.fail_on is FailOn.WARNING else ("ok", "warning")
        return Ruling(ExitCode.OK if run.verdict in passing else ExitCode.PROBLEMS, f"the verdict is {run.verdict}")
