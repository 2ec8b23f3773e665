"""The turns of real traffic that failed a check, found without reading those that did not."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from runjury_aggregator.store.selection import Selection
from runjury_aggregator.store.turns import page_of
from runjury_aggregator.tables import failures, turns
from runjury_base.pages import Page
from runjury_contracts.events.events import OutcomesRecorded
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.outcomes import CheckedTurn, Subject
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import insert_new


def add(connection: Connection, events: Sequence[OutcomesRecorded]) -> None:
    rows = [
        {"organization": e.organization, "turn_id": e.about.turn, "agent": e.about.agent, "time": e.about.time}
        for e in events
        if any(outcome.status == "failed" for outcome in e.data.outcomes)
    ]
    insert_new(connection, failures, rows)


def page(connection: Connection, period: Selection, paging: Paging) -> Page[FailedTurn]:
    """A failure is listed once its turn has arrived too. That of a pending turn is, as it counts in pass rates."""
    order = [failures.c.time, failures.c.turn_id]
    query = select(*order, turns.c.id).join_from(failures, turns, turns.c.id == failures.c.turn_id)
    query = query.where(failures.c.organization == period.organization, failures.c.agent == period.agent)
    found = page_of(connection, period.organization, query.where(*period.holds(failures.c.time)), order, paging)
    return Page(items=[_failed(turn) for turn in found.items], next=found.next)


def _failed(turn: CheckedTurn) -> FailedTurn:
    return FailedTurn(
        subject=Subject.of(turn, None),
        turn=TranscriptTurn.delivered(turn),
        outcomes=[outcome for outcome in turn.outcomes if outcome.status == "failed"],
        withheld=turn.withholds,
        truncated=turn.truncated,
    )
