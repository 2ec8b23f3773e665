"""Reading usage."""

from collections.abc import Sequence
from datetime import date
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, FromClause, Row, case, func, select

from runjury_aggregator.filters import agent_filter
from runjury_aggregator.usage.tables import usage
from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.billing.allowances import end_of, month_of
from runjury_contracts.billing.usage import Dimension, MonthOf, Spent, SpentByKey, UsageReport, UsageRow
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import chunks
from runjury_kit.service import Context


async def get_usage(
    context: Context,
    caller: Caller,
    paging: Paging,
    agent: str | None = None,
    key: str | None = None,
    since: date | None = None,
    until: date | None = None,
    by: Sequence[Dimension] | None = None,
) -> UsageReport:
    agent = await agent_filter(context, caller, agent)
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


async def spent_in_month(context: Context, caller: Caller, asked: MonthOf) -> SpentByKey:
    in_month = (usage.c.day >= asked.month) & (usage.c.day < end_of(asked.month).date())
    query = select(usage.c.key, *_sums(usage)).where(usage.c.organization == caller.organization, in_month)

    def sums(connection: Connection) -> SpentByKey:
        queries = (query.where(usage.c.key.in_(some)).group_by(usage.c.key) for some in chunks(asked.keys))
        return SpentByKey(keys={row.key: Spent(**_figures(row)) for one in queries for row in connection.execute(one)})

    return await context.db.read(sums)


def _visible(caller: Caller) -> FromClause:
    """The caller's rows. A key gets the figures of an agent that has only spent as a draft, but not its name."""
    row = usage.c
    own = row.organization == caller.organization
    agent = row.agent.label("agent")
    if not caller.sees_drafts:
        known = select(row.agent).where(own, ~row.draft).correlate(None)
        agent = case((row.agent.in_(known), row.agent), else_="").label("agent")
    query = select(row.day, row.key, agent, *(row[name] for name in Spent.model_fields)).where(own)
    return (query if caller.agents is None else query.where(row.agent.in_(caller.agents))).subquery()


def _sums(rows: FromClause) -> list[ColumnElement[Any]]:
    return [func.coalesce(func.sum(rows.c[name]), 0).label(name) for name in Spent.model_fields]


def _row(row: Row[Any]) -> UsageRow:
    figures = _figures(row)
    return UsageRow(**{**figures, "agent": figures.get("agent") or None})


def _figures(row: Row[Any]) -> dict[str, Any]:
    # Adding up floats leaves noise in the last digits.
    return {**row._asdict(), "cost": round(row.cost, 9)}
