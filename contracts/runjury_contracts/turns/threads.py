"""Threads: an agent's turns that share a thread's name, as a list shows them."""

from datetime import datetime
from typing import Literal

from runjury_base.documents import Record
from runjury_contracts.turns.turns import Origin

TurnStatus = Literal["passed", "failed", "undecided", "blocked", "refused", "erred"]
"""What turns and threads can be found by. The first three are about outcomes, and the others about the turn."""


class FoundPassage(Record):
    """Where a turn has the words that were searched for."""

    of: Literal["message", "answer"]
    text: str
    """About 160 characters, with `…` where they were cut out."""
    marks: list[tuple[int, int]]
    """The start and the end of each match in `text`, in Unicode code points."""


class Thread(Record):
    """The figures are of all its turns that the caller may see, whatever it was found by."""

    thread: str
    agent: str
    agent_version: int
    """This and the next three are of its last turn."""
    origin: Origin
    user: str | None = None
    run: str | None = None
    draft: bool = False
    """A turn of it was taken by a draft."""
    first_time: datetime
    last_time: datetime
    turns: int
    message: str | None = None
    """The first 200 characters of its first message."""
    status: Literal["failed", "undecided", "passed", "unchecked"]
    """The worst of its outcomes, at any attempt."""
    failed_checks: list[str] = []
    undecided_checks: list[str] = []
    blocked: int = 0
    """Turns that a live check stopped, at their question or at their answer."""
    refused: int = 0
    """Those of the blocked turns whose question never reached the agent."""
    erred: int = 0
    """Turns that ended in an error, and were not blocked."""
    thumbs_up: int = 0
    """Turns whose feedback is `up`."""
    thumbs_down: int = 0
    found_turn: str | None = None
    """With `q`: the id of its newest turn that matches."""
    passage: FoundPassage | None = None
    """Of that turn."""
