"""Each check's last outcomes. A row is locked while a batch passes through it, so replicas take turns."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from runjury_aggregator.thresholds.domain import FRESH, CheckHistory
from runjury_aggregator.thresholds.tables import histories
from runjury_aggregator.turns.domain import Decided
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.tables import turns
from runjury_base.ids import digest
from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import JudgeUnavailable, ThresholdBreached
from runjury_contracts.live.rates import Breach
from runjury_contracts.turns.outcomes import Outcome
from runjury_contracts.turns.packed import PassedRule
from runjury_kit.database.statements import insert_new

FirstVersions = Mapping[tuple[str, str], int]
"""By organization and agent. A new agent does not go on with the history of a deleted one that had its identifier."""
_Check = tuple[str, str, str, int]
"""An organization, an agent, a check's name, and the agent's first version."""


def find_breaches(
    connection: Connection, new: Sequence[Decided], undone: Sequence[Decided], now: datetime, firsts: FirstVersions
) -> list[Event]:
    """Add the outcomes to their checks' histories one by one, and return what is to be announced."""
    fresh = _by_check(_without_backfill(connection, new, now), firsts)
    stale = _by_check(_without_backfill(connection, undone, now), firsts)
    if not (fresh or stale):
        return []
    checks = {_id_of(check): check for check in {check for check, _, _ in fresh + stale}}
    insert_new(connection, histories, [{"organization": c[0], "id": id_, "recent": ""} for id_, c in checks.items()])
    locked = select(histories).where(histories.c.id.in_(checks)).order_by(histories.c.id).with_for_update()
    history_of = {checks[row.id]: CheckHistory(row.recent, row.announced_at) for row in connection.execute(locked)}
    for check, _, outcome in stale:
        history_of[check].forget(outcome)
    announced = []
    for check, decided, outcome in fresh:
        if found := history_of[check].observe(decided.turn, outcome, now):
            kind: type[Event] = JudgeUnavailable
            if isinstance(found, Breach):
                kind = ThresholdBreached
                found = found.model_copy(update={"first_version": check[-1]})
            announced.append(kind.after(decided.event, "aggregator", found).model_copy(update={"time": now}))
    changes = [{"digest": id_, **vars(history_of[check])} for id_, check in checks.items()]
    connection.execute(update(histories).where(histories.c.id == bindparam("digest")), changes)
    return announced


def _id_of(check: _Check) -> str:
    organization, agent, name, first = check
    return digest(organization, agent if first == 1 else f"{agent}@{first}", name)


def _by_check(some: Sequence[Decided], firsts: FirstVersions) -> list[tuple[_Check, Decided, Outcome | PassedRule]]:
    """Without the late outcomes of a deleted agent."""
    return [
        ((decided.event.organization, decided.turn.agent, outcome.name, first), decided, outcome)
        for decided in some
        if decided.turn.agent_version >= (first := firsts.get(_agent_of(decided), 1))
        for outcome in decided.in_order()
    ]


def _without_backfill(connection: Connection, new: Sequence[Decided], now: datetime) -> Sequence[Decided]:
    late = {_agent_of(decided) for decided in new if now - decided.turn.time > FRESH}
    if not late:
        return new
    newest = {agent: _newest_turn(connection, *agent) for agent in late}
    # An outcome may arrive before its turn.
    for decided in new:
        agent = _agent_of(decided)
        newest[agent] = max(decided.turn.time, newest.get(agent) or decided.turn.time)
    return [
        decided
        for decided in new
        if decided.turn.origin == "live" or min(now, newest[_agent_of(decided)] or now) - decided.turn.time <= FRESH
    ]


def _agent_of(decided: Decided) -> tuple[str, str]:
    return decided.event.organization, decided.turn.agent


def _newest_turn(connection: Connection, organization: str, agent: str) -> datetime | None:
    query = select(turns.c.time).where(*TurnSelection(organization, agent, traffic=True).conditions())
    return connection.scalars(query.order_by(turns.c.time.desc()).limit(1)).first()
