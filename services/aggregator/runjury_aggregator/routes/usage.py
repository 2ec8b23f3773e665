"""Usage by key, agent and day."""

from datetime import date
from typing import Annotated, Any, get_args

from fastapi import Query
from sqlalchemy import ColumnElement, Connection, FromClause, Row, case, func, select

from runjury_aggregator.routes.parameters import AgentFilter
from runjury_aggregator.tables import usage
from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.billing.allowances import end_of, month_of
from runjury_contracts.billing.usage import Dimension, MonthOf, Spent, SpentByKey, UsageReport, UsageRow
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks
from runjury_kit.web.routing import AnyCaller, MayRead, Paged, TheContext, internal_router, public_router

router, internal = public_router("Usage"), internal_router()
_days = usage.days.c


@router.get("/usage")
async def get_usage(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    agent: AgentFilter,
    key: Annotated[str | None, Query(max_length=200, description="A key's id.")] = None,
    since: Annotated[date | None, Query(description="The first day, in UTC. By default, its month's first.")] = None,
    until: Annotated[date | None, Query(description="The last day, in UTC. By default, today.")] = None,
    by: Annotated[list[Dimension] | None, Query(description="What a row stands for. By default, all three.")] = None,
) -> UsageReport:
    """Turns, judge calls, tokens and cost, newest day first. It outlives deletion, erasure and retention."""
    first = since or (until.replace(day=1) if until else month_of(now()))
    if until and until < first:
        raise invalid_field("until", "must not be before since")
    rows = _visible(caller)
    where = [rows.c.day >= first, rows.c.day <= (until or date.max)]
    where += [rows.c.key == key] if key else []
    where += [rows.c.agent == agent] if agent else []
    order: list[Any] = [rows.c[name] for name in ("day", "key", "agent") if name in (by or get_args(Dimension))]

    def report(connection: Connection) -> UsageReport:
        page = paging.fetch(connection, select(*order, *_sums(rows)).where(*where).group_by(*order), order, _row)
        total = connection.execute(select(*_sums(rows)).where(*where)).one()
        return UsageReport(items=page.items, next=page.next, total=Spent(**_figures(total)))

    return await context.db.read(report)


@internal.post("/usage")
async def spent_in_month(caller: AnyCaller, context: TheContext, asked: MonthOf) -> SpentByKey:
    in_month = (_days.day >= asked.month) & (_days.day < end_of(asked.month).date())
    query = (
        select(_days.key, *_sums(usage.days))
        .where(_days.organization == caller.organization, in_month)
        .group_by(_days.key)
    )

    def sums(connection: Connection) -> SpentByKey:
        rows = (row for some in chunks(asked.keys) for row in connection.execute(query.where(_days.key.in_(some))))
        return SpentByKey(keys={row.key: Spent(**_figures(row)) for row in rows})

    return await context.db.read(sums)


def _visible(caller: Caller) -> FromClause:
    """To a key, an agent that has spent only as a draft has no name. Its figures stay in the totals."""
    own, agent = _days.organization == caller.organization, _days.agent.label("agent")
    if not caller.sees_drafts:
        known = select(_days.agent).where(own, ~_days.draft).correlate(None)
        agent = case((_days.agent.in_(known), _days.agent), else_="").label("agent")
    query = select(_days.day, _days.key, agent, *(_days[name] for name in Spent.model_fields)).where(own)
    return (query if caller.agents is None else query.where(_days.agent.in_(caller.agents))).subquery()


def _sums(rows: FromClause) -> list[ColumnElement[Any]]:
    return [func.coalesce(func.sum(rows.c[name]), 0).label(name) for name in Spent.model_fields]


def _row(row: Row[Any]) -> UsageRow:
    figures = _figures(row)
    return UsageRow(**{**figures, "agent": figures.get("agent") or None})


def _figures(row: Row[Any]) -> dict[str, Any]:
    # Adding up floats leaves noise in the last digits.
    return {**row._asdict(), "cost": round(row.cost, 9)}
