"""Erasing a thread or a user, and the orders by which anything is deleted from every service."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from runjury_base.documents import AS_TYPED, Record, Spec

Erasable = Literal["evaluation", "run", "thread", "user", "retention"]
Mark = tuple[Erasable | Literal["userless", "expired"], str]
"""Something that can be deleted, and its id.

`userless` stands for those turns of a thread that name no user, and `expired` for what retention has really taken.
"""
_Id = Annotated[str, Field(min_length=1, max_length=1000), AS_TYPED]


def marks_of(thread: str | None, user: str | None) -> list[Mark]:
    """The deletions that void a conversation's text, if it is from before them."""
    marks: list[Mark] = [("retention", ""), ("expired", ""), ("user", user) if user else ("userless", thread or "")]
    return [*marks, ("thread", thread)] if thread else marks


class Deletion(Record):
    kind: Erasable
    id: str
    """Empty for `retention`, which concerns every turn of the organization."""
    before: datetime | None = None
    """For a thread, a user and retention: what happened later stays."""
    threads: list[str] = []
    """For a user: threads that they took part in. The turns of these that name no user are erased as theirs."""
    of_a_run: bool = False
    """For a thread: a run made it, so what was published without a thread is none of its."""
    erasure: str | None = None
    """The erasure that this is a part of, to which every service reports."""

    @property
    def marks(self) -> list[Mark]:
        return [(self.kind, self.id), *(("userless", thread) for thread in self.threads)]


class Progress(Record):
    erasure: str
    order: str
    """The id of the event that gave the order."""
    service: str
    further: list[str] = []
    """The ids of the orders that this one led the service to give."""
    turns_found: int | None = None
    """With this, the report only says how many turns the service is about to erase, and its part is not yet done."""


class ErasureRequest(Spec):
    """One of the two. An id with white space around it is erased both with and without that."""

    thread: _Id | None = None
    user: _Id | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.thread is None) == (self.user is None):
            raise ValueError("give either `thread` or `user`")
        return self


class Erasure(Record):
    """It does not say whom or what it erased."""

    id: str
    kind: Literal["thread", "user"]
    status: Literal["erasing", "erased"]
    waiting_for: list[str]
    """The services that have yet to finish."""
    turns: int | None = None
    """How many stored turns it matched. Null until it is `erased`, and if the first release did the erasing."""
    requested_by: str
    """The id of the key or the person."""
    requested_at: datetime
    """What happened up to this moment is erased."""
    finished_at: datetime | None = None
