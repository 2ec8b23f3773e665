"""Backtests and their progress. Whoever changes one locks its job first."""

import asyncio
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.backtests import Backtest, BacktestSummary
from runjury_contracts.runs.runs import UNFINISHED
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_kit.jobs.queue import Lease, LeaseLost, NewJob
from runjury_kit.visibility import visible_to
from runjury_kit.web import audit
from runjury_orchestrator.backtests import examples
from runjury_orchestrator.backtests.planning import Plan
from runjury_orchestrator.backtests.tally import Tally
from runjury_orchestrator.tables import backtest_jobs as jobs
from runjury_orchestrator.tables import backtests

AT_ONCE = 2
"""How many backtests of one organization a process works on."""


def create(connection: Connection, caller: Caller, plan: Plan, wake: asyncio.Event) -> Backtest:
    backtest_id, organization = new_id("BKT"), caller.organization
    connection.execute(
        insert(backtests).values(
            **_counts(Tally.empty(plan.checks)),
            organization=organization,
            id=backtest_id,
            agent=plan.preview.agent,
            draft=plan.preview.draft,
            key=plan.key,
            status="queued",
            queued_at=now(),
            preview=plan.preview,
        )
    )
    jobs.add(connection, [NewJob(backtest_id, organization, "backtests", AT_ONCE, plan)], wake)
    return get(connection, caller, backtest_id)


def get(connection: Connection, caller: Caller, backtest_id: str) -> Backtest:
    """Its examples quote real conversations, so they are left out where `threads` is off."""
    query = select(backtests).where(*visible_to(caller, backtests), backtests.c.id == backtest_id)
    if row := connection.execute(query).first():
        checks = row.checks if "threads" in caller.off else examples.added_to(connection, backtest_id, row.checks)
        return Backtest.model_validate(_fields(row) | {"checks": checks})
    raise not_found("backtest", backtest_id)


def page(connection: Connection, caller: Caller, agent: str | None, paging: Paging) -> Page[BacktestSummary]:
    columns = [column for column in backtests.c if column is not backtests.c.checks]
    wanted = [backtests.c.agent == agent] if agent else []
    query = select(*columns).where(*visible_to(caller, backtests), *wanted)
    return paging.fetch(connection, query, [backtests.c.id], lambda row: BacktestSummary.model_validate(_fields(row)))


def resume(connection: Connection, lease: Lease[Plan]) -> tuple[Tally, str | None]:
    """What has been counted, and the cursor of the page that follows. Raises LeaseLost."""
    _fenced(connection, lease, status="running")
    row = connection.execute(select(backtests).where(backtests.c.id == lease.id)).one()
    return Tally.model_validate(dict(row._mapping)), row.cursor


def advance(connection: Connection, lease: Lease[Plan], tally: Tally, cursor: str | None) -> None:
    """With no further page, it is complete. Raises LeaseLost."""
    quoted = examples.unerased(connection, lease.organization, tally.quoted)
    _fenced(connection, lease, **_counts(tally), cursor=cursor)
    examples.add(connection, lease.organization, lease.id, quoted)
    if cursor is None:
        _end(connection, lease.organization, lease.id, status="completed")


def fail(connection: Connection, lease: Lease[Plan], reason: str) -> None:
    if jobs.held(connection, [lease]):
        _end(connection, lease.organization, lease.id, status="failed", reason=reason)


def cancel(connection: Connection, caller: Caller, backtest_id: str) -> Backtest:
    _end(connection, caller.organization, get(connection, caller, backtest_id).id, status="cancelled")
    return get(connection, caller, backtest_id)


def erase(connection: Connection, caller: Caller, backtest_id: str) -> None:
    audit.note(draft=cancel(connection, caller, backtest_id).draft)
    examples.erase(connection, backtest_id)
    connection.execute(delete(backtests).where(backtests.c.id == backtest_id))


def _fenced(connection: Connection, lease: Lease[Plan], **values: Any) -> None:
    if not jobs.held(connection, [lease]):
        raise LeaseLost
    connection.execute(update(backtests).where(backtests.c.id == lease.id).values(values))


def _end(connection: Connection, organization: str, backtest_id: str, **values: str) -> None:
    """Does nothing to a backtest that has ended already."""
    job, row = jobs.table.c, backtests.c
    connection.execute(delete(jobs.table).where(job.organization == organization, job.id == backtest_id))
    unfinished = (row.organization == organization) & (row.id == backtest_id) & row.status.in_(UNFINISHED)
    connection.execute(update(backtests).where(unfinished).values(**values, finished_at=now()))


def _counts(tally: Tally) -> dict[str, Any]:
    return {"blocked": tally.blocked, "judge_usage": tally.judge_usage, "checks": tally.checks}


def _fields(row: Row[Any]) -> dict[str, Any]:
    return {**vars(row.preview), **row._mapping}
