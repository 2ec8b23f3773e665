"""Keeps a turn's record while further calls may join it, and then publishes it. Any replica may take any call."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from runjury_base.documents import JsonObject
from runjury_base.ids import new_id
from runjury_base.problems import Unavailable
from runjury_billing.charges import bills_instead_of
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.turns import Turn
from runjury_erasure.tombstones import Tombstones
from runjury_gateway.guard.domain import GuardCall, alone, as_delivered, begins_another, joined, was_not_held
from runjury_gateway.guard.tables import relayed_turns
from runjury_gateway.tables import schema
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit, GroupRead
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import among, insert_rows, lock_each
from runjury_kit.loops import repeat
from runjury_kit.service import Context
from runjury_turns.oversized import cut_event

_PUBLISHED_AT_ONCE = 32
_row = relayed_turns.c
_DUE = select(_row.digest).where(_row.due_at <= bindparam("now")).limit(_PUBLISHED_AT_ONCE)
_FOUND = select(_row.digest, _row.due_at, _row.event).where(_row.digest.in_(bindparam("digests")))
_LOCKED = _FOUND.order_by(_row.digest).with_for_update()
_REPLACE = update(relayed_turns).where(_row.digest == bindparam("of"))


class Joined(NamedTuple):
    turn_id: str
    is_first: bool
    was_not_held: bool = False


@dataclass
class _Joining:
    call: GuardCall
    is_given_up: bool = False


@dataclass
class _StoredTurn:
    event: TurnRecorded
    is_published: bool = False
    has_changed: bool = False


class RelayedTurns:
    """Nothing says whether an output will follow an input, or whether a stream has ended. So a turn is published when
    no call has come for a while. A call that comes later makes a revision, which the aggregator counts instead.
    """

    def __init__(self, context: Context) -> None:
        self._db = context.db
        self._outbox = context.outbox
        self._limits = context.settings.limits
        self._wait = context.settings.guard_wait_seconds
        self._quiet = min(self._wait / 4, 1)
        self._joins = GroupCommit(context.db, self._join_unless_given_up)
        self._reads = GroupRead(context.db, _find_each)

    async def find(self, digest: str) -> Turn | None:
        """The turn so far. While the database is down, there is none."""
        with suppress(Unavailable):
            return await self._reads.submit(digest)
        return None

    async def join(self, call: GuardCall) -> Joined:
        """Returns once the call is durable. Raises Unavailable."""
        joining = _Joining(call)
        try:
            return await self._joins.submit(joining)
        except Unavailable:
            joining.is_given_up = True
            raise

    def _join_unless_given_up(self, connection: Connection, group: Sequence[_Joining]) -> list[Joined]:
        """A slow transaction outlives the wait for it. By then each call is a turn by itself, and would count twice."""
        results = self._join_each(connection, [joining.call for joining in group])
        if any(joining.is_given_up for joining in group):
            raise Unavailable("The database took too long.")
        return results

    def _join_each(self, connection: Connection, calls: Sequence[GuardCall]) -> list[Joined]:
        digests = [call.digest for call in calls]
        # A row that is not there yet cannot be locked.
        lock_each(connection, relayed_turns.name, digests)
        rows = connection.execute(_LOCKED, {"digests": digests})
        stored = {row.digest: _StoredTurn(row.event, is_published=row.due_at is None) for row in rows}
        had_a_row = set(stored)
        results = [self._add(connection, stored, call) for call in calls]
        changed = {key: one.event for key, one in stored.items() if one.has_changed}
        if known := [{"of": key, **self._columns(event)} for key, event in changed.items() if key in had_a_row]:
            connection.execute(_REPLACE, known)
        self._insert(connection, {key: event for key, event in changed.items() if key not in had_a_row})
        return results

    def _insert(self, connection: Connection, events: dict[str, TurnRecorded]) -> None:
        """A turn whose thread or user has just been erased is only billed."""
        named = [one for one in events.values() if one.data.turn.user or one.data.turn.thread != one.data.turn.id]
        voided = Tombstones(schema).sort_out(connection, named)[1] if named else []
        self._outbox.add(connection, bills_instead_of(voided))
        rows = [
            {"organization": event.organization, "digest": key, **self._columns(event)}
            for key, event in events.items()
            if event not in voided
        ]
        insert_rows(connection, relayed_turns, rows)

    def _add(self, connection: Connection, stored: dict[str, _StoredTurn], call: GuardCall) -> Joined:
        known = stored.get(call.digest)
        if known is None or begins_another(known.event.data.turn, call):
            self._outbox.add(connection, [known.event] if known and not known.is_published else [])
            first = call.event
            if known and first.data.turn.id == known.event.data.turn.id:
                # Since it was looked up, the turn has got a thread or a user that is not this call's.
                first = first.model_copy(update={"data": alone(call, new_id("TRN"))})
            stored[call.digest] = _StoredTurn(first, has_changed=True)
            return Joined(first.data.turn.id, is_first=True)
        old = known.event.data
        data = joined(old, call)
        if flows := was_not_held(old.turn, call):
            data = as_delivered(data, call.plan)
        if data.turn != old.turn or data.all_outcomes() != old.all_outcomes():
            if known.is_published:
                revised = data.turn.model_copy(update={"revision": old.turn.revision + 1})
                data = data.model_copy(update={"turn": revised})
            event = known.event.model_copy(update={"id": new_id("EVT"), "data": data})
            stored[call.digest] = _StoredTurn(cut_event(event, self._limits), has_changed=True)
        return Joined(old.turn.id, is_first=False, was_not_held=flows)

    def _columns(self, event: TurnRecorded) -> JsonObject:
        turn = event.data.turn
        subject = subject_values(event.about)
        seconds = self._quiet if turn.attempts or turn.blocked_at else self._wait
        return {
            "thread": subject["thread"],
            "user_id": subject["user_id"],
            "happened_at": turn.time,
            "due_at": now() + timedelta(seconds=seconds),
            "event": event,
        }

    async def publish_due(self) -> None:
        await repeat(self._publish_some, self._quiet)

    async def _publish_some(self) -> bool:
        """Says whether there may be more."""
        due = {"now": now()}

        def publish(connection: Connection) -> bool:
            rows = connection.execute(_DUE.add_columns(_row.event).with_for_update(skip_locked=True), due).all()
            self._outbox.add(connection, [row.event for row in rows])
            theirs = among(connection, _row.digest, [row.digest for row in rows])
            connection.execute(update(relayed_turns).where(theirs).values(due_at=None))
            return len(rows) == _PUBLISHED_AT_ONCE

        first = await self._db.read(lambda connection: connection.scalar(_DUE, due))
        return bool(first) and await self._db.write(publish)


def _find_each(connection: Connection, digests: Sequence[str]) -> list[Turn | None]:
    rows = connection.execute(_FOUND, {"digests": list(digests)})
    turns = {row.digest: row.event.data.turn for row in rows}
    return [turns.get(digest) for digest in digests]
