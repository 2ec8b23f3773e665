"""Each check's last outcomes. A row is locked while a batch passes through it, so replicas take turns."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from runjury_aggregator.thresholds.domain import FRESH, CheckHistory
from runjury_aggregator.thresholds.first_versions import Version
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

_Check = tuple[str, str, str]
"""An organization, an agent, and a check's name."""


def find_breaches(
    connection: Connection,
    new: Sequence[Decided],
    undone: Sequence[Decided],
    now: datetime,
    firsts: Mapping[Version, int],
) -> list[Event]:
    """Add the outcomes to their checks' histories one by one, and return what is to be announced.

    `firsts` has the first version of each version's agent, where that is known.
    """
    fresh = _by_check(_without_backfill(connection, new, now))
    stale = _by_check(_without_backfill(connection, undone, now))
    if not (fresh or stale):
        return []
    checks = {digest(*check): check for check in {check for check, _, _ in fresh + stale}}
    insert_new(connection, histories, [{"organization": c[0], "id": id_, "recent": ""} for id_, c in checks.items()])
    locked = select(histories).where(histories.c.id.in_(checks)).order_by(histories.c.id).with_for_update()
    history_of = {
        checks[row.id]: CheckHistory(row.recent, row.announced_at, row.first_version, row.highest_version)
        for row in connection.execute(locked)
    }
    for check, decided, outcome in stale:
        if decided.turn.agent_version >= history_of[check].first_version:
            history_of[check].forget(outcome)
    for check, version in sorted({(check, decided.turn.agent_version) for check, decided, _ in fresh}):
        if first := firsts.get((check[0], check[1], version)):
            history_of[check].meet(version, first)
    announced: list[Event] = []
    for check, decided, outcome in fresh:
        history = history_of[check]
        if decided.turn.agent_version < history.first_version:
            continue
        if found := history.observe(decided.turn, outcome, now):
            kind = ThresholdBreached if isinstance(found, Breach) else JudgeUnavailable
            announced.append(kind.after(decided.event, "aggregator", found).model_copy(update={"time": now}))
    changes = [{"digest": id_, **vars(history_of[check])} for id_, check in checks.items()]
    connection.execute(update(histories).where(histories.c.id == bindparam("digest")), changes)
    return announced


def _by_check(some: Sequence[Decided]) -> list[tuple[_Check, Decided, Outcome | PassedRule]]:
    return [
        ((decided.event.organization, decided.turn.agent, outcome.name), decided, outcome)
        for decided in some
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
