"""Each check's last outcomes. A row is locked while a batch passes through it, so replicas take turns."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from runjury_aggregator.thresholds.domain import FRESH, CheckHistory
from runjury_aggregator.thresholds.tables import histories
from runjury_aggregator.turns.tables import turns
from runjury_base.ids import digest
from runjury_contracts.events.events import Event, JudgeUnavailable, OutcomesRecorded, ThresholdBreached
from runjury_contracts.live.rates import Breach
from runjury_kit.database.statements import insert_new


def find_breaches(connection: Connection, events: Sequence[OutcomesRecorded], now: datetime) -> list[Event]:
    """Add the outcomes to their checks' histories one by one, and return what is to be announced."""
    fresh = [
        ((event.organization, event.about.agent, outcome.name), event, outcome)
        for event in _without_backfill(connection, events, now)
        for outcome in event.data.outcomes
    ]
    if not fresh:
        return []
    checks = {digest(*check): check for check in {check for check, _, _ in fresh}}
    insert_new(connection, histories, [{"organization": c[0], "id": id_, "recent": ""} for id_, c in checks.items()])
    locked = select(histories).where(histories.c.id.in_(checks)).order_by(histories.c.id).with_for_update()
    history_of = {checks[row.id]: CheckHistory(row.recent, row.announced_at) for row in connection.execute(locked)}
    announced = []
    for check, event, outcome in fresh:
        if found := history_of[check].observe(event.about, outcome, now):
            kind: type[Event] = ThresholdBreached if isinstance(found, Breach) else JudgeUnavailable
            announced.append(kind.after(event, "aggregator", found).model_copy(update={"time": now}))
    changes = [{"digest": id_, **vars(history_of[check])} for id_, check in checks.items()]
    connection.execute(update(histories).where(histories.c.id == bindparam("digest")), changes)
    return announced


def _without_backfill(
    connection: Connection, events: Sequence[OutcomesRecorded], now: datetime
) -> Sequence[OutcomesRecorded]:
    late = {_agent_of(event) for event in events if now - event.about.time > FRESH}
    if not late:
        return events
    newest = {agent: _newest_turn(connection, *agent) for agent in late}
    # An outcome may arrive before its turn.
    for event in events:
        agent = _agent_of(event)
        newest[agent] = max(event.about.time, newest.get(agent) or event.about.time)
    return [
        event
        for event in events
        if event.about.origin == "live" or min(now, newest[_agent_of(event)] or now) - event.about.time <= FRESH
    ]


def _agent_of(event: OutcomesRecorded) -> tuple[str, str]:
    return event.organization, event.about.agent


def _newest_turn(connection: Connection, organization: str, agent: str) -> datetime | None:
    query = select(turns.c.time).filter_by(organization=organization, agent=agent, traffic=True)
    return connection.scalars(query.order_by(turns.c.time.desc()).limit(1)).first()
