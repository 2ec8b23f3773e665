"""Runs of the same scenarios by several agents or models, side by side."""

from runjury_base.documents import Record
from runjury_base.usage import Usage
from runjury_contracts.runs.runs import RunStatus
from runjury_contracts.runs.statistics import Interval
from runjury_contracts.runs.words import with_model


class LeaderboardRow(Record):
    """One run, without its replays. What is not known is null, as is every figure of a run that has not ended."""

    run: str
    agent: str
    agent_version: int
    model: str | None = None
    """The one that the run was asked to use."""
    status: RunStatus
    outages: int = 0
    pass_rate: float | None = None
    """As in the run's statistics, from 0 to 1."""
    interval: Interval | None = None
    behind: bool = False
    """It passes less often than the first row by more than chance, allowing for every pair of rows."""
    median_ms: float | None = None
    """Of the turns that were answered, and that no live check stopped."""
    p95_ms: int | None = None
    usage: Usage = Usage()
    """The agent's in all its turns. A figure is null unless each answered turn has it."""
    judges: list[str] = []
    """The models that graded it."""

    @property
    def label(self) -> str:
        return with_model(self.agent, self.model)


class ScenarioPasses(Record):
    passed: int
    played: int
    """The plays that were finished, and that no outage left undecided."""


class DifferingScenario(Record):
    title: str
    position: int
    """In each of the runs, from 0."""
    results: list[ScenarioPasses]
    """One for each row."""


class Leaderboard(Record):
    evaluation: str
    evaluation_version: int
    rows: list[LeaderboardRow]
    """The highest pass rate first."""
    differing: list[DifferingScenario]
    """The scenarios that one run passes more often than another, the widest gap first."""
    differing_count: int
    """Of them all, even where a limit has cut the list."""

    @property
    def notes(self) -> list[str]:
        """What a reader must know to choose. They hold no text but identifiers."""
        notes = [
            f"{row.label}: the run is {row.status}, and what it has not played counts as not passed."
            for row in self.rows
            if row.status in ("failed", "cancelled")
        ]
        notes += [
            f"{row.label}: an outage left results undecided, which count as not passed."
            for row in self.rows
            if row.outages
        ]
        if len({tuple(row.judges) for row in self.rows if row.judges}) > 1:
            notes.append("Different judges graded these runs. Set the evaluation's judge_model to grade them alike.")
        if behind := [row.label for row in self.rows if row.behind]:
            notes.append(f"{self.rows[0].label} is ahead of {' and '.join(behind)} by more than chance.")
        elif sum(row.pass_rate is not None for row in self.rows) > 1:
            notes.append("The first is ahead of no other by more than chance.")
        return notes
