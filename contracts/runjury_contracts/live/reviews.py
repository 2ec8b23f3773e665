"""Reviews: people mark a random sample of a live check's judged turns, which corrects its pass rate."""

from datetime import datetime
from typing import Literal

from runjury_base.documents import Record, Spec
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.live.checks import Where
from runjury_contracts.live.rates import CorrectedRate, Window

Mark = Literal["pass", "fail", "skip"]
MOST_DRAWN = 2000


class ReviewRequest(Spec):
    check: str
    """The name of a live check that a model decides, in the agent's newest version."""
    window: Window = "7d"
    """Turns are drawn from this period, which ends now."""


class MarkRequest(Spec):
    mark: Mark
    """Whether the turn should pass the check. A skipped turn could be either, so each widens the interval."""


class Review(Record):
    """Its period, its turns and their order are fixed when it starts."""

    id: str
    agent: str
    check: str
    where: Where
    standard: list[str]
    """What the check asks of a turn, in the kind's words and its author's."""
    since: datetime
    until: datetime
    agent_versions: list[int]
    """Those with turns in the period in which the check has this wording and this `sample`."""
    judged: int
    """How many of their outcomes passed or failed."""
    left_out: int
    """How many did in other versions."""
    drawn: int
    marks: int
    skipped: int
    """Also those that were erased, or had expired, before their time in the queue came."""
    next: int | None
    """The position of the turn to mark. Null when none is left."""
    marks_needed: int
    """How many more it takes for there to be a corrected rate."""
    corrected: CorrectedRate | None


class DrawnTurn(Record):
    """A turn as its judge read it, without any verdict or anything that followed from one."""

    position: int
    """In the queue, from 0."""
    previous: int | None
    """The position before it whose turn can still be read."""
    earlier: list[TranscriptTurn]
    """The last turns before it in its thread, oldest first, unless it has its own `history`."""
    turn: TranscriptTurn
    mark: Mark | None
