"""Reads turns with their outcomes, and the index of failed turns."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter

from sqlalchemy import Connection, exists, func, select

from runjury_aggregator.feedback.tables import feedback
from runjury_aggregator.filters import visible_rows
from runjury_aggregator.labels.store import labels_of
from runjury_aggregator.search.passages import passage_of
from runjury_aggregator.search.store import narrowed
from runjury_aggregator.turns.passes import passed_by, unpacked
from runjury_aggregator.turns.rows import turn_of
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import failures, outcomes, passed_rules, turns
from runjury_base.documents import Page
from runjury_base.limits import MIB
from runjury_base.problems import not_found
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.feedback import Feedback
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_kit.database.pagination import OrderedQuery, Paging

PAGE_BYTES = 8 * MIB
"""A page ends before its turns and outcomes, as they are stored, pass this size. It holds at least one turn."""
_AS_SHOWN = attrgetter("attempt", "position", "id")


def get(connection: Connection, caller: Caller, turn_id: str) -> LabelledTurn:
    if connection.scalar(select(turns.c.id).where(turns.c.id == turn_id, *visible_rows(turns, caller))):
        return _with_outcomes(connection, caller.organization, [turn_id])[0]
    raise not_found("turn", turn_id)


def page(connection: Connection, selection: TurnSelection, paging: Paging) -> Page[LabelledTurn]:
    selection = narrowed(connection, selection, paging, lambda some: some.queries(connection))
    found = _page_of(connection, selection.organization, selection.queries(connection), paging)
    if selection.blocker:
        found = Page(items=[turn for turn in found.items if selection.blocker in turn.blocked_by], next=found.next)
    if not selection.terms:
        return found
    passages = ((turn, passage_of(selection.terms, turn.message, turn.answer)) for turn in found.items)
    return Page(items=[turn.model_copy(update={"passage": one}) for turn, one in passages if one], next=found.next)


def _page_of(
    connection: Connection, organization: str, queries: Sequence[OrderedQuery], paging: Paging
) -> Page[LabelledTurn]:
    """A page of whole turns. Each query selects a turn's id and the columns of its order."""
    its = outcomes.alias()
    of_rows = select(func.sum(func.length(its.c.outcome))).where(its.c.turn_id == turns.c.id)
    of_passes = select(func.length(passed_rules.c.rules)).where(passed_rules.c.id == turns.c.passed)
    size = turns.c.size + func.coalesce(of_rows.scalar_subquery(), 0) + func.coalesce(of_passes.scalar_subquery(), 0)
    queries = [(query.add_columns(size.label("size")), order) for query, order in queries]
    rows = paging.fetch_merged(connection, queries, lambda row: row)
    fitting = sum(total <= PAGE_BYTES for total in accumulate(row.size for row in rows.items))
    if fitting < len(rows.items):
        rows = replace(paging, limit=max(1, fitting)).fetch_merged(connection, queries, lambda row: row)
    return Page(items=_with_outcomes(connection, organization, [row.id for row in rows.items]), next=rows.next)


def outcomes_of(connection: Connection, turn_ids: Collection[str]) -> dict[str, tuple[str, Outcome]]:
    """The outcomes of these turns by id, each with its thread."""
    query = select(outcomes.c.thread, outcomes.c.outcome).where(outcomes.c.turn_id.in_(turn_ids))
    packed = [(row.thread, outcome) for row in passed_by(connection, turn_ids).values() for outcome in unpacked(row)]
    return {outcome.id: (thread, outcome) for thread, outcome in [*connection.execute(query), *packed]}


def _with_outcomes(connection: Connection, organization: str, ids: Sequence[str]) -> list[LabelledTurn]:
    by_turn: dict[str, list[Outcome]] = defaultdict(list)
    query = select(outcomes.c.turn_id, outcomes.c.outcome).where(outcomes.c.turn_id.in_(ids))
    for turn_id, outcome in connection.execute(query):
        by_turn[turn_id].append(outcome)
    marked = labels_of(connection, [outcome for some in by_turn.values() for outcome in some])
    whole = select(turns, passed_rules.c.rules).outerjoin_from(turns, passed_rules, passed_rules.c.id == turns.c.passed)
    # By id alone: given the organization too, SQLite would walk the index of all its turns.
    rows = {row.id: row for row in connection.execute(whole.where(turns.c.id.in_(ids)))}
    rated = connection.execute(select(feedback).where(feedback.c.turn_id.in_(ids))).mappings()
    given = {row["turn_id"]: Feedback(**row) for row in rated}
    return [
        LabelledTurn(
            **dict(turn_of(row)),
            run=row.run_id,
            outcomes=(own := sorted([*by_turn[row.id], *unpacked(row)], key=_AS_SHOWN)),
            labels=[marked[outcome.id] for outcome in own if outcome.id in marked],
            feedback=given.get(row.id),
        )
        for row in map(rows.get, ids)
        if row and row.organization == organization
    ]


def failures_page(connection: Connection, period: TurnSelection, paging: Paging) -> Page[FailedTurn]:
    """The turns that failed a check, and those with a thumbs-down.

    A failure is listed once its turn has arrived too. A pending turn's is listed, as it counts in pass rates.
    """
    order = [failures.c.time, failures.c.turn_id]
    query = select(*order, turns.c.id).join_from(failures, turns, turns.c.id == failures.c.turn_id)
    query = query.where(failures.c.organization == period.organization, failures.c.agent == period.agent)
    query = query.where(*period.in_period(failures.c.time), turns.c.agent_version >= period.first_version)
    failed = exists().where(failures.c.turn_id == turns.c.id)
    disliked = [
        (rated.where(~failed), by) for rated, by in replace(period, traffic=True, rating="down").queries(connection)
    ]
    found = _page_of(connection, period.organization, [(query, order), *disliked], paging)
    return Page(items=[_failed_turn(turn) for turn in found.items], next=found.next)


def _failed_turn(turn: LabelledTurn) -> FailedTurn:
    return FailedTurn(
        subject=Subject.of(turn, None),
        turn=TranscriptTurn.delivered(turn),
        outcomes=[outcome for outcome in turn.outcomes if outcome.status == "failed"],
        withheld=turn.withholds,
        truncated=turn.truncated,
        thumbs_down=turn.feedback if turn.feedback and turn.feedback.rating == "down" else None,
    )
