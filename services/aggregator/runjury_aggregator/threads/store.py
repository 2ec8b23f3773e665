"""The query for a page of threads. No thread is stored: they are found by their turns, and then added up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Row, Select, case, exists, func, select, tuple_

from runjury_aggregator.feedback.tables import feedback
from runjury_aggregator.search.store import narrowed, passage_in
from runjury_aggregator.turns.rows import content_of
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import outcomes, turns
from runjury_base.documents import Page, Record
from runjury_contracts.turns.threads import Thread
from runjury_kit.database.pagination import OrderedQuery, Paging
from runjury_kit.database.planner import Unindexed, plan_for_values
from runjury_kit.database.schema import thread_hash

MESSAGE_CHARACTERS = 200
_ThreadName = tuple[str, str]
"""The agent and the thread."""


class _TurnExcerpt(Record):
    message: str | None = None
    user: str | None = None


def page(connection: Connection, selection: TurnSelection, paging: Paging) -> Page[Thread]:
    """A page of the threads that have a selected turn, in the order of the newest such turn."""
    plan_for_values(connection)
    whole = TurnSelection(selection.organization, caller=selection.caller)
    listing = partial(_newest_turns, connection, whole)
    found = paging.fetch_merged(connection, listing(narrowed(connection, selection, paging, listing)), lambda row: row)
    names = [(row.agent, row.thread) for row in found.items]
    threads = _summaries(connection, whole, names) if names else []
    if selection.terms or selection.blocker:
        threads = list(_held_to_content(connection, selection, threads, [row.id for row in found.items]))
    return Page(items=threads, next=found.next)


def _newest_turns(connection: Connection, whole: TurnSelection, selection: TurnSelection) -> list[OrderedQuery]:
    """Queries for the newest selected turn of each thread."""
    later = turns.alias()
    any_turn = turns.alias()
    is_later = tuple_(later.c.time, later.c.id) > tuple_(turns.c.time, turns.c.id)
    # With `since`, SQLite would search from there, and not from the turn.
    others = replace(selection, thread=None, since=None).conditions(later, "thread")
    newest = [~exists().where(*_same_thread(later, turns), later.c.time >= turns.c.time, is_later, *others)]
    if selection.status == "passed":
        missed = *whole.conditions(any_turn, "thread"), selection.has_outcome_not_passed(any_turn)
        newest.append(~exists().where(*_same_thread(any_turn, turns), *missed))
    return [
        (query.where(*newest).add_columns(turns.c.agent, turns.c.thread), order)
        for query, order in selection.queries(connection)
    ]


def _held_to_content(
    connection: Connection, selection: TurnSelection, threads: Sequence[Thread], newest_ids: Sequence[str]
) -> Iterator[Thread]:
    """A turn may have the keys without the words, or have failed a check and been blocked by another.

    Its thread's earlier turns are then tried, or the thread left out.
    """
    contents = select(turns.c.id, turns.c.content)
    newest = {row.id: row for row in connection.execute(contents.where(turns.c.id.in_(newest_ids)))}

    def tried(thread: Thread, newest_id: str) -> Iterator[Any]:
        yield newest[newest_id]
        own = replace(selection, thread=thread.thread, agent=thread.agent).conditions(turns, "thread")
        yield from connection.execute(contents.where(*own).order_by(turns.c.time.desc(), turns.c.id.desc())).all()

    for thread, newest_id in zip(threads, newest_ids, strict=True):
        for row in tried(thread, newest_id):
            if selection.blocker and selection.blocker not in content_of(row).get("blocked_by", ()):
                continue
            if not selection.terms:
                yield thread
                break
            if passage := passage_in(row, selection.terms):
                yield thread.model_copy(update={"found_turn": row.id, "passage": passage})
                break


def _same_thread(other: FromClause, turn: FromClause) -> list[ColumnElement[bool]]:
    by_index = other.c.thread_hash == turn.c.thread_hash
    return [by_index, other.c.thread == turn.c.thread, Unindexed(other.c.agent) == turn.c.agent]


def _summaries(connection: Connection, whole: TurnSelection, names: Sequence[_ThreadName]) -> list[Thread]:
    among = turns.c.thread_hash.in_({thread_hash(thread) for _, thread in names}), *whole.conditions(turns, "thread")
    # Grouped by what no index is in the order of, or SQLite would walk that index to spare itself the sorting.
    name = Unindexed(turns.c.agent), Unindexed(turns.c.thread)
    checks: dict[_ThreadName, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    decided = select(*name, outcomes.c.status, outcomes.c.name).where(*among).distinct()
    decided = decided.join_from(turns, outcomes, outcomes.c.turn_id == turns.c.id)
    for agent, thread, status, check in connection.execute(decided):
        checks[agent, thread][status].append(check)
    counted = select(name[0].label("agent"), name[1].label("thread"), *_figures()).where(*among).group_by(*name)
    totals = {(row.agent, row.thread): row for row in connection.execute(_with_ends(counted, whole))}
    ids = {turn for key in names for turn in (totals[key].first_id, totals[key].last_id)}
    columns = (turns.c[column] for column in ("id", "agent_version", "origin", "run_id", "user_id", "content"))
    ends = {
        row.id: {**_TurnExcerpt.model_validate(content_of(row)).model_dump(), **row._mapping, "content": None}
        for row in connection.execute(select(*columns).where(turns.c.id.in_(ids)))
    }
    return [_thread(totals[key], ends, checks[key]) for key in names]


def _figures() -> list[ColumnElement[Any]]:
    turn = turns.c
    rating = select(feedback.c.rating).where(feedback.c.turn_id == turn.id).scalar_subquery()
    counted = {
        "thumbs_up": rating == "up",
        "thumbs_down": rating == "down",
        "blocked": turn.ending == "blocked",
        "refused": turn.blocked_at == "input",
        "erred": turn.ending == "erred",
        "drafts": turn.draft,
        "with_passes": turn.passed.is_not(None),
    }
    return [
        func.min(turn.thread_hash).label("thread_hash"),
        func.min(turn.time).label("first_time"),
        func.max(turn.time).label("last_time"),
        func.count().label("turns"),
        *(func.count(case((condition, 1))).label(name) for name, condition in counted.items()),
    ]


def _with_ends(counted: Select[Any], whole: TurnSelection) -> Select[Any]:
    """Adds the ids of each thread's first and last turn."""
    total = counted.subquery()
    end = turns.alias()
    its = *_same_thread(end, total), *whole.conditions(end, "thread")
    first = select(func.min(end.c.id)).where(*its, end.c.time == total.c.first_time).scalar_subquery()
    last = select(func.max(end.c.id)).where(*its, end.c.time == total.c.last_time).scalar_subquery()
    return select(total, first.label("first_id"), last.label("last_id"))


def _thread(total: Row[Any], ends: dict[str, dict[str, Any]], checks: dict[str, list[str]]) -> Thread:
    message = ends[total.first_id]["message"]
    last = ends[total.last_id]
    statuses = {*checks, "passed"} if total.with_passes else set(checks)
    derived = {
        "run": last["run_id"],
        "user": last["user"] or last["user_id"],
        "draft": bool(total.drafts),
        "message": message and message[:MESSAGE_CHARACTERS],
        "status": next((status for status in ("failed", "undecided", "passed") if status in statuses), "unchecked"),
        "failed_checks": sorted(checks.get("failed", [])),
        "undecided_checks": sorted(checks.get("undecided", [])),
    }
    return Thread.model_validate({**last, **total._mapping, **derived})
