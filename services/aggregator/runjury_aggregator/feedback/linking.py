"""Links feedback to its turn, whichever of the two comes first, and moves it along when the turn is replaced."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from runjury_aggregator.feedback.comments import Comments, MaskingVersion
from runjury_aggregator.feedback.tables import feedback, feedback_counts, waiting_feedback
from runjury_aggregator.rates.domain import WIDTHS, minute_of, start_of
from runjury_aggregator.tables import schema
from runjury_aggregator.turns.intake import lock_arrivals
from runjury_aggregator.turns.rows import trace_hash, trace_of, turn_of
from runjury_aggregator.turns.tables import revisions, turns
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.erasures import marks_of
from runjury_contracts.turns.outcomes import is_traffic
from runjury_contracts.turns.turns import successor_of
from runjury_erasure.tombstones import Tombstones, is_published
from runjury_kit.database.planner import EqualsUnindexed
from runjury_kit.database.statements import add_to, among, delete_emptied, lock

Given = Mapping[str, Any]
"""The columns of `waiting_feedback`, its comment unencrypted. If it was taken off a turn, those of `feedback`."""
_OF_THE_TURN = ("time", "agent", "agent_version", "origin", "draft", "happened_at")
_ANY_WAITING = select(waiting_feedback.c.target).limit(1)
_ERASED_BY = ("run_id", "evaluation_id", "thread", "user_id")


def give(connection: Connection, comments: Comments, given: Given) -> None:
    """Puts feedback on its turn, or keeps it until a turn comes that its giver reaches."""
    organization = given["organization"]
    # In the order in which the intake takes them.
    lock(connection, schema.tombstones.name, shared=True)
    lock(connection, revisions.name, organization, shared=True)
    if _turn_for(connection, given) is None:
        lock_arrivals(connection, [organization])
    lock(connection, feedback.name, organization)
    _settle(connection, comments, [given])


def follow_turns(
    connection: Connection,
    comments: Comments,
    new: Sequence[TurnRecorded],
    outdated: Sequence[TurnRecorded],
    voided: Sequence[TurnRecorded] = (),
) -> None:
    """Call it with `lock_arrivals`, once the `new` turns are stored and the `outdated` revisions are deleted."""
    left = {event.data.turn.id for event in outdated}
    left.update(event.data.turn.continues.previous for event in new if event.data.turn.continues)
    if not left and connection.scalar(_ANY_WAITING) is None:
        return
    arrived = _targets([*new, *voided])
    waited_for = among(connection, waiting_feedback.c.target, {target for _, target in arrived})
    owners = set(connection.scalars(select(waiting_feedback.c.organization).where(waited_for)))
    if left:
        owners.update(connection.scalars(select(feedback.c.organization).where(_on(connection, left))))
    if not owners:
        return
    ours = {event.organization for event in [*new, *outdated, *voided]}
    for organization in sorted(owners & ours):
        lock(connection, feedback.name, organization)
    found = connection.execute(select(waiting_feedback).where(waited_for)).mappings()
    waiting: list[Given] = [dict(one) for one in found if (one["organization"], one["target"]) in arrived]
    _stop_waiting(connection, waiting)
    erased = _targets(voided) - _targets(new)
    kept = [one for one in waiting if (one["organization"], one["target"]) not in erased]
    opened = [{**one, "comment": comments.opened(one["comment"])} for one in kept]
    _settle(connection, comments, opened, _take_off(connection, left))


def erase_waiting_comments(connection: Connection, organization: str, before: datetime) -> None:
    """One that names nobody could be an erased user's, whose turn is dropped on its way and never tells."""
    lock(connection, feedback.name, organization)
    own = waiting_feedback.c
    unnamed = own.organization == organization, own.thread.is_(None), own.given_at <= before, own.comment.is_not(None)
    connection.execute(update(waiting_feedback).where(*unnamed).values(comment=None))


def _targets(events: Iterable[TurnRecorded]) -> set[tuple[str, str]]:
    """The names by which feedback can wait for these turns, each after its organization."""
    return {
        (event.organization, target)
        for event in events
        for target in (event.data.turn.id, trace_of(event.data.turn))
        if target
    }


def _settle(
    connection: Connection, comments: Comments, given: Sequence[Given], taken_off: Sequence[Given] = ()
) -> None:
    """Puts each on its turn, unless later feedback stands there, or else has it wait. All counts move at the end."""
    added: list[Given] = []
    removed = list(taken_off)
    placed = [(one, _turn_for(connection, one)) for one in sorted([*given, *taken_off], key=itemgetter("given_at"))]
    comments.require(_version_of(turn) for one, turn in placed if turn and _needs_masking(one, turn))
    for one, turn in placed:
        if turn is None:
            _wait(connection, {**one, "comment": comments.sealed(one["comment"])})
        elif not _is_erased(connection, one, turn):
            standing = _take_off(connection, [turn.id])
            last = max([_linked(comments, one, turn), *standing], key=itemgetter("given_at"))
            connection.execute(insert(feedback), [last])
            removed += standing
            added.append(last)
    _count(connection, added, removed)


def _turn_for(connection: Connection, given: Given) -> Row[Any] | None:
    """The turn that it stood on, as corrected, even if its trace now has a newer one. Or else the one that it names."""
    stood_on = _turn_named(connection, given, given["turn_id"]) if "turn_id" in given else None
    return stood_on or _turn_named(connection, given, given["target"])


def _turn_named(connection: Connection, given: Given, target: str) -> Row[Any] | None:
    """The newest that the giver reaches. Of a caller's tool loop, the last record."""
    turn = turns.c
    reached = select(turns).where(EqualsUnindexed(turn.organization, given["organization"]))
    named = turn.id == target if target.startswith("TRN-") else turn.trace_hash == trace_hash(target)
    rows = [row for row in connection.execute(reached.where(named)) if _reaches(given, row)]
    row = max(rows, key=lambda one: (one.time, one.id), default=None)
    while row and row.pending and (later := connection.execute(reached.where(turn.id == successor_of(row.id))).first()):
        row = later
    return row


def _reaches(given: Given, turn: Row[Any]) -> bool:
    return (given["agents"] is None or turn.agent in given["agents"]) and (given["sees_drafts"] or not turn.draft)


def _is_erased(connection: Connection, given: Given, turn: Row[Any]) -> bool:
    """Turns are erased after their feedback, so feedback that came in between would be left behind.

    And a turn that is dated after an erasure stays, but what was said of it before the erasure does not.
    """
    marks = marks_of(turn.thread, turn_of(turn).user)
    if turn.run_id:
        marks += [("run", turn.run_id), ("evaluation", turn.evaluation_id)]
    about = turn.organization, marks, min(turn.happened_at or turn.time, given["given_at"])
    return not Tombstones(schema).surviving(connection, [turn], lambda _: about, is_published)


def _version_of(turn: Row[Any]) -> MaskingVersion:
    return MaskingVersion(turn.organization, turn.agent, turn.agent_version)


def _needs_masking(given: Given, turn: Row[Any]) -> bool:
    masked_as = given.get("agent"), given.get("agent_version")
    return bool(given["comment"]) and masked_as != (turn.agent, turn.agent_version)


def _linked(comments: Comments, given: Given, turn: Row[Any]) -> Given:
    comment = given["comment"]
    return {
        **{column.name: given[column.name] for column in waiting_feedback.c},
        **{name: getattr(turn, name) for name in (*_OF_THE_TURN, *_ERASED_BY)},
        "turn_id": turn.id,
        "comment": comments.masked(comment, _version_of(turn)) if _needs_masking(given, turn) else comment,
        "release": turn_of(turn).release,
    }


def _on(connection: Connection, turn_ids: Collection[str]) -> Any:
    return among(connection, feedback.c.turn_id, turn_ids)


def _take_off(connection: Connection, turn_ids: Collection[str]) -> list[Given]:
    """Deletes and returns the feedback on these turns. It is still in the counts."""
    deleting = delete(feedback).where(_on(connection, turn_ids)).returning(feedback)
    return [dict(row) for row in connection.execute(deleting).mappings().all()]


def _wait(connection: Connection, given: Given) -> None:
    own = {column.name: given[column.name] for column in waiting_feedback.c}
    last = max([own, *_stop_waiting(connection, [given])], key=itemgetter("given_at"))
    connection.execute(insert(waiting_feedback), [last])


def _stop_waiting(connection: Connection, given: Sequence[Given]) -> list[Given]:
    key = waiting_feedback.primary_key.columns
    deleted: list[Given] = []
    for one in given:
        deleting = delete(waiting_feedback).where(*(column == one[column.name] for column in key))
        deleted += map(dict, connection.execute(deleting.returning(waiting_feedback)).mappings().all())
    return deleted


def _count(connection: Connection, added: Iterable[Given], removed: Iterable[Given]) -> None:
    buckets: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for sign, some in ((1, added), (-1, removed)):
        for one in (one for one in some if is_traffic(one["origin"], one["draft"])):
            for width in WIDTHS:
                start = start_of(minute_of(one["time"]), width)
                key = one["organization"], one["agent"], width, start, one["agent_version"], one["release"] or ""
                buckets[key][one["rating"]] += sign
    names = feedback_counts.primary_key.columns.keys()
    rows = [
        {**dict(zip(names, key, strict=True)), "up": counts["up"], "down": counts["down"]}
        for key, counts in buckets.items()
    ]
    add_to(connection, feedback_counts, rows)
    delete_emptied(connection, feedback_counts, rows)
