"""Schedules: runs that start by the clock."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from runjury_base.documents import Identifier, Label, Record, Spec

Cron = Annotated[str, Field(min_length=1, max_length=200, examples=["0 6 * * MON-FRI"])]
TimeZone = Annotated[str, Field(min_length=1, max_length=100, examples=["Europe/Berlin"])]
Agents = Annotated[list[Identifier], Field(min_length=1, max_length=100)]
Obstacle = Literal["capability", "key", "limit", "agent", "evaluation", "fault"]
NEXT_TIMES = 5


class ScheduleSpec(Spec):
    evaluation: Label
    """An identifier or permanent id."""
    cron: Cron
    """Minute, hour, day of the month, month and day of the week; or `@hourly`, `@daily` and the like."""
    time_zone: TimeZone = "UTC"
    """A name from the IANA database."""
    agents: Agents | None = None
    """Some of the evaluation's. By default, all that it has at each tick."""
    key: Label | None = None
    """The id of the key that the runs are charged to: by default the evaluation's `run_as`. A key acts as itself."""
    paused: StrictBool = False


class ScheduleChange(Spec):
    """What is left out stays as it is. A key that does more than pause a schedule becomes its key."""

    cron: Cron | None = None
    time_zone: TimeZone | None = None
    agents: Agents | None = None
    """Null means all of the evaluation's."""
    key: Label | None = None
    """Null means the evaluation's `run_as`."""
    paused: StrictBool | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.changes:
            raise ValueError("give at least one of cron, time_zone, agents, key and paused")
        return self

    @property
    def changes(self) -> dict[str, object]:
        given = self.model_dump(exclude_unset=True)
        return {name: value for name, value in given.items() if value is not None or name in ("agents", "key")}


class Tick(Record):
    due_at: datetime
    """After downtime, the first of the times that were missed."""
    fired_at: datetime
    status: Literal["started", "skipped", "failed"]
    """`skipped` means that the runs of an earlier tick had not finished."""
    obstacle: Obstacle | None = None
    """What kept a failed tick from starting its runs."""
    reason: str | None = None
    runs: list[str] = []
    """The ids of the runs that it started."""


class Schedule(Record):
    id: str
    evaluation: str
    """Its present identifier."""
    cron: str
    time_zone: str
    agents: list[str] | None = None
    key: str
    paused: bool
    next_times: list[datetime]
    """The next five, with the zone's offset. The first is past while a tick is late. Empty while it is paused."""
    last_tick: Tick | None = None
    created_at: datetime


class MissedTick(Record):
    """It leaves out the reason, which may quote a scenario."""

    schedule: str
    evaluation: str
    due_at: datetime
    obstacle: Obstacle
