"""What a draft holds besides its content, and merging it with what was published after it was begun."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

from runjury_base.addresses import Address
from runjury_base.documents import Record
from runjury_base.problems import MOST_ERRORS, FieldError, Location, Refused
from runjury_contracts.evaluations.evaluations import BOTH_CHANGED
from runjury_registry.equality import same

CLOSED_DRAFT_RETENTION = timedelta(days=7)
"""How long a run can still reach the addresses of a draft that was edited, discarded or merged."""
Piece = TypeVar("Piece")


class HeldHeaders(Record):
    """Secret headers, sealed. Null is none."""

    sealed: str | None
    replaces: str | None
    """What the published versions sent when these were entered."""


class Pending(Record):
    """What a draft holds besides its content. None of it touches a published version until the draft is one."""

    based_on: int | None
    author: str
    headers: dict[Address, HeldHeaders] = {}
    """Of tools and `http` checks, by address."""
    endpoint_headers: HeldHeaders | None = None
    description: str | None = None
    """An agent's. It belongs to no version, so the one that it replaces is kept here too."""
    description_before: str | None = None
    restores: int | None = None
    """The older version of an agent that the draft goes back to."""


class DraftMerge:
    """A three-way merge. Each method takes a piece as it was, as the draft has it, and as it is published now."""

    def __init__(self, *, ours_wins: bool = False) -> None:
        self.ours_wins = ours_wins
        """Where both have changed a piece, the draft's stands and there is no clash."""
        self.clashes: list[FieldError] = []

    def whole(self, at: Location, base: Piece, ours: Piece, theirs: Piece, what: str = "it") -> Piece:
        if same(ours, base):
            return theirs
        if not (same(theirs, base) or same(theirs, ours)):
            self.clash(at, what)
        return ours

    def named(
        self,
        field: str,
        base: Sequence[Piece],
        ours: Sequence[Piece],
        theirs: Sequence[Piece],
        name: Callable[[Piece], str],
        label: Callable[[Piece], str] | None = None,
    ) -> list[Piece]:
        """Merge a list whose items have distinct names: each item by itself, and then their order."""
        was, mine, other = ({name(item): item for item in side} for side in (base, ours, theirs))
        kept: dict[str, Piece] = {}
        for key, item in (was | other | mine).items():
            what = repr((label or name)(item))
            if (merged := self.whole([field], was.get(key), mine.get(key), other.get(key), what)) is not None:
                kept[key] = merged
        shared = was.keys() & mine.keys() & other.keys()
        orders = [[key for key in side if key in shared] for side in (was, mine, other)]
        order = self.whole([field], orders[0], orders[1], orders[2], "their order")
        first, second = (other, mine) if order == orders[2] else (mine, other)
        return [kept[key] for key in _interleaved(list(first), list(second)) if key in kept]

    def clash(self, at: Location, what: str = "it") -> None:
        if not self.ours_wins:
            self.clashes.append(FieldError.at(at, f"{BOTH_CHANGED} {what}"))

    def finish(self, draft: int, newest: int | None) -> None:
        if self.clashes:
            more = f" (and {len(self.clashes) - 1} more)" if len(self.clashes) > 1 else ""
            detail = f"Draft {draft} clashes with version {newest}. {self.clashes[0]}{more}. Nothing was published."
            raise Refused(409, detail, self.clashes[:MOST_ERRORS])


def _interleaved(first: list[str], second: list[str]) -> list[str]:
    """What only `second` has goes before the item that follows it there, or else at the end."""
    known = set(first)
    before: dict[str, list[str]] = {}
    waiting: list[str] = []
    for key in second:
        if key in known:
            before[key] = waiting
            waiting = []
        else:
            waiting.append(key)
    return [key for anchor in first for key in (*before.get(anchor, ()), anchor)] + waiting
