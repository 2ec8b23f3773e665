"""The runs in which a rubric metric has failed. Only those are analysed unasked, and no other run pays for that."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from runjury_contracts.checks import KINDS, Metric
from runjury_contracts.events.events import OutcomesRecorded
from runjury_judge.tables import losses
from runjury_kit.database.columns import now
from runjury_kit.database.statements import insert_new

_METRICS = {name for name, kind in KINDS.items() if issubclass(kind, Metric)}


def note(connection: Connection, events: Iterable[OutcomesRecorded]) -> None:
    """Call it in the transaction that publishes them, so that a run is due before it can finish."""
    runs = {
        (event.organization, event.about.run)
        for event in events
        for outcome in event.data.outcomes
        if event.about.run and outcome.status == "failed" and outcome.kind in _METRICS and outcome.mode is None
    }
    insert_new(connection, losses.due, [{"organization": one, "run_id": run, "created_at": now()} for one, run in runs])


def holds(connection: Connection, run: str) -> bool:
    return connection.scalar(select(losses.due.c.run_id).filter_by(run_id=run)) is not None


def take(connection: Connection, run: str) -> bool:
    """True only once, so an event that comes again does not bring back an analysis that was deleted."""
    return connection.execute(delete(losses.due).filter_by(run_id=run)).rowcount > 0
