"""Each check's last outcomes. A row is locked while a batch passes through it, so replicas take turns."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from runjury_aggregator.domain.thresholds import FRESH, History
from runjury_aggregator.tables import histories
from runjury_contracts.events import OutcomesRecorded, ThresholdBreached
from runjury_contracts.ids import digest
from runjury_kit.database.statements import insert_new


def breaches(connection: Connection, events: Sequence[OutcomesRecorded], now: datetime) -> list[ThresholdBreached]:
    """Add the outcomes to their checks' histories one by one, and return what is to be announced."""
    fresh = [
        ((event.organization, event.about.agent, outcome.name), event, outcome)
        for event in events
        if now - event.about.time <= FRESH
        for outcome in event.data.outcomes
    ]
    if not fresh:
        return []
    checks = {digest(*check): check for check in {check for check, _, _ in fresh}}
    insert_new(connection, histories, [{"organization": c[0], "id": id_, "recent": ""} for id_, c in checks.items()])
    locked = select(histories).where(histories.c.id.in_(checks)).order_by(histories.c.id).with_for_update()
    history_of = {checks[row.id]: History(row.recent, row.announced_at) for row in connection.execute(locked)}
    announced = [
        ThresholdBreached.after(event, "aggregator", breach).model_copy(update={"time": now})
        for check, event, outcome in fresh
        if (breach := history_of[check].observe(event.about, outcome, now))
    ]
    changes = [{"digest": id_, **vars(history_of[check])} for id_, check in checks.items()]
    connection.execute(update(histories).where(histories.c.id == bindparam("digest")), changes)
    return announced
