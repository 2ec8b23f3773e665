"""Finds the ids under which a user is stored, from one that was typed in another case or with spaces around it."""

from collections.abc import Iterator

from sqlalchemy import Connection, Select, select

from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import turns
from runjury_contracts.access.callers import Caller
from runjury_kit.database.schema import indexable


def spellings_of(connection: Connection, caller: Caller, typed: str) -> list[str]:
    """An id that is stored as it was typed, on a turn that the caller may see, is the only one."""
    user = typed.strip()
    for exact in dict.fromkeys(map(indexable, (typed, user))):
        own = TurnSelection(caller.organization, user_id=exact, caller=caller)
        if connection.scalar(select(turns.c.id).where(*own.conditions()).limit(1)):
            return [exact]
    stored = select(turns.c.user_id).where(turns.c.organization == caller.organization)
    return list(_letter_by_letter(connection, stored, user))


def _letter_by_letter(connection: Connection, stored: Select[str], user: str) -> Iterator[str]:
    """Follows only the beginnings that some id has, each by one look into the index, however many users there are."""
    beginnings = [("", user)]
    while beginnings:
        begun, rest = beginnings.pop()
        first = connection.scalar(stored.where(turns.c.user_id >= begun).order_by(turns.c.user_id).limit(1))
        if first is None or not first.startswith(begun):
            continue
        if rest:
            beginnings += [(begun + letter, rest[1:]) for letter in {rest[0], rest[0].lower(), rest[0].upper()}]
        elif first == begun:
            yield first
        if rest in (user, ""):
            beginnings.append((f"{begun} ", rest))
