"""Makes turns durable, and keeps track of those that wait for the results of the caller's tools."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, bindparam, delete, select, update

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_base.problems import Unavailable
from runjury_base.text import text_or_empty
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.turns.turns import Continued
from runjury_erasure.tombstones import Tombstones
from runjury_gateway.chat.sealed_calls import CallOwner
from runjury_gateway.chat.tables import open_turns
from runjury_gateway.storage import Storage
from runjury_gateway.tables import schema
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import among, insert_new
from runjury_kit.loops import repeat
from runjury_kit.service import Context
from runjury_kit.telemetry.traces import traceparent
from runjury_models.chat.messages import function_of
from runjury_turns.guard.history import MessageRound

_PUBLISHED_AT_ONCE = 20
_row = open_turns.c
# Building a statement takes longer than running it, and these are run all the time.
_NEWEST_WAITING = (
    select(_row.id, _row.first, _row.requests, _row.due_at, _row.held)
    .where(_row.digest.in_(bindparam("digests")), ~_row.taken)
    .order_by(_row.happened_at.desc())
    .limit(1)
    .with_for_update(skip_locked=True)
)
_OVERDUE = select(_row.id).where(_row.due_at <= bindparam("now")).limit(_PUBLISHED_AT_ONCE)
_TAKE = update(open_turns).where(_row.id == bindparam("turn")).values(taken=True, due_at=bindparam("due"))


@dataclass(frozen=True)
class ResumedTurn:
    continues: Continued
    held: TurnRecorded | None
    """What would have been published had the caller stayed away, unless that has happened."""


@dataclass(frozen=True)
class PendingCalls:
    """A reply's calls, by which the next request is known."""

    digest: str
    held: TurnRecorded | None


@dataclass(frozen=True)
class _Resumption:
    digests: list[str]
    user_spoke: bool


class OpenTurns:
    """The turns whose last reply left tool calls to the caller. The request that brings the results resumes one.

    Nothing in OpenAI's protocol says whether a caller will come back: a call may itself be the answer.
    """

    def __init__(self, context: Context) -> None:
        self._db = context.db
        self._outbox = context.outbox
        self._keyring = context.keyring
        self._wait = context.settings.tool_results_seconds
        self._resumptions = GroupCommit(context.db, self._take_each)

    def digests_of(self, owner: CallOwner, message: str, call: JsonObject) -> list[str]:
        """One for each secret key. The message counts too, because some providers give every call the same id."""
        function = function_of(call)
        name = text_or_empty(function.get("name")) if isinstance(function, dict) else ""
        plain = digest(owner.model_dump_json(), message, text_or_empty(call.get("id")), name)
        return [mac.hex() for mac in self._keyring.macs("open turns", plain.encode())]

    async def resume(self, owner: CallOwner, rounds: Sequence[MessageRound], *, must_call: bool) -> ResumedTurn | None:
        """The turn that these messages go on with. It is given out once, so sending them again makes a new turn.

        Some clients add a user's message to the results, such as a screenshot. But if the calls were the answer, or
        the model `must_call` a tool even to answer, such a message begins the next turn.
        """
        round_ = next((round_ for round_ in reversed(rounds) if round_.replies), None)
        if round_ is None or not (calls := _last_calls(round_.for_the_model)):
            return None
        user_spoke = round_ is not rounds[-1]
        if user_spoke and must_call:
            return None
        # A call that came with no id has been given one since.
        forms = (one for call in calls for one in (call, {**call, "id": ""}))
        digests = [one for form in forms for one in self.digests_of(owner, round_.text, form)]
        with suppress(Unavailable):
            return await self._resumptions.submit(_Resumption(list(dict.fromkeys(digests)), user_spoke))
        return None

    def _take_each(self, connection: Connection, wanted: Sequence[_Resumption]) -> list[ResumedTurn | None]:
        return [self._take(connection, one) for one in wanted]

    def _take(self, connection: Connection, wanted: _Resumption) -> ResumedTurn | None:
        row = connection.execute(_NEWEST_WAITING, {"digests": wanted.digests}).first()
        if row is None or (wanted.user_spoke and row.held is None):
            return None
        # The row stays until the next record is durable, so a gateway that dies loses no check.
        due_at = row.due_at and now() + timedelta(seconds=self._wait)
        connection.execute(_TAKE, {"turn": row.id, "due": due_at})
        return ResumedTurn(Continued(first=row.first, previous=row.id, requests=row.requests), row.held)

    async def put_back(self, resumed: ResumedTurn | None) -> None:
        """Undo `resume`, for a request that was refused before it became a turn."""
        if resumed is None:
            return
        statement = update(open_turns).where(_row.id == resumed.continues.previous).values(taken=False)
        with suppress(Unavailable):
            await self._db.write(lambda connection: connection.execute(statement).rowcount)

    def track(self, connection: Connection, records: Sequence[tuple[TurnRecorded, PendingCalls | None]]) -> None:
        """Close the turns that these go on with, and open those that leave calls. It joins the turns' transaction."""
        if ended := [event.data.turn.continues.previous for event, _ in records if event.data.turn.continues]:
            connection.execute(delete(open_turns).where(among(connection, _row.id, ended)))
        if pending_by_event := {event.id: pending for event, pending in records if pending}:
            alive = Tombstones(schema).alive(connection, [event for event, pending in records if pending])
            insert_new(connection, open_turns, [self._as_row(event, pending_by_event[event.id]) for event in alive])

    async def publish_overdue(self) -> None:
        await repeat(self._publish_some, min(self._wait / 4, 5))

    async def _publish_some(self) -> bool:
        """Publishes the remaining checks of the turns whose callers stayed away. Says whether there may be more."""
        due = {"now": now()}

        def end(connection: Connection) -> bool:
            rows = connection.execute(_OVERDUE.add_columns(_row.held).with_for_update(skip_locked=True), due).all()
            self._outbox.add(connection, [row.held for row in rows])
            theirs = among(connection, _row.id, [row.id for row in rows])
            connection.execute(update(open_turns).where(theirs).values(held=None, due_at=None))
            return len(rows) == _PUBLISHED_AT_ONCE

        first = await self._db.read(lambda connection: connection.scalar(_OVERDUE, due))
        return bool(first) and await self._db.write(end)

    def _as_row(self, event: TurnRecorded, pending: PendingCalls) -> JsonObject:
        turn = event.data.turn
        subject = subject_values(event.about)
        return {
            "organization": event.organization,
            "id": turn.id,
            "digest": pending.digest,
            "first": turn.continues.first if turn.continues else turn.id,
            "requests": turn.continues.requests + 1 if turn.continues else 1,
            "taken": False,
            "thread": subject["thread"],
            "user_id": subject["user_id"],
            "happened_at": turn.time,
            "due_at": now() + timedelta(seconds=self._wait) if pending.held else None,
            "held": pending.held,
        }


def _last_calls(messages: Sequence[JsonObject]) -> list[JsonObject]:
    reply = next(message for message in reversed(messages) if message["role"] == "assistant")
    if isinstance(older_form := reply.get("function_call"), dict):
        return [{"function": older_form}]
    calls = reply.get("tool_calls")
    return [call for call in calls if isinstance(call, dict)] if isinstance(calls, list) else []


def event_of(organization: str, data: RecordedTurn) -> TurnRecorded:
    return TurnRecorded(source="gateway", organization=organization, traceparent=traceparent(), data=data)


class TurnRecorder:
    """Writes turns to the outbox, or straight to Kafka while the database is down."""

    def __init__(self, context: Context, storage: Storage, open_turns: OpenTurns) -> None:
        self.ensure_ready = storage.ensure_ready
        """Raises Unavailable if a turn could not be recorded now, so that no agent is called for nothing."""
        self._storage = storage
        self._open_turns = open_turns
        self._outbox = context.outbox
        self._commits = GroupCommit(storage.db, self._add)
        self._patient_commits = GroupCommit(context.db, self._add)

    async def record(self, event: TurnRecorded, pending: PendingCalls | None = None) -> None:
        """Raises Unavailable if the turn is not durable."""
        try:
            await self._commits.submit((event, pending))
        except Unavailable:
            if not await self._storage.bypass(event):
                # The database may be back, or have been only slow.
                await self._patient_commits.submit((event, pending))

    def _add(self, connection: Connection, records: Sequence[tuple[TurnRecorded, PendingCalls | None]]) -> list[bool]:
        self._open_turns.track(connection, records)
        self._outbox.add(connection, [event for event, _ in records])
        return [True] * len(records)
