"""Backtests, their progress and their examples. Whoever changes a backtest locks its job first."""

import asyncio
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from runjury_base.documents import Page
from runjury_base.ids import new_id
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.backtests import Backtest, BacktestSummary, CheckResult, Example
from runjury_contracts.runs.runs import UNFINISHED
from runjury_contracts.turns.erasures import marks_of
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.database.statements import insert_new
from runjury_kit.jobs.queue import Lease, LeaseLost, NewJob
from runjury_kit.visibility import visible_to
from runjury_orchestrator.backtests.domain import BacktestCounts, BacktestPlan
from runjury_orchestrator.backtests.tables import backtests, examples, jobs
from runjury_orchestrator.tables import schema

AT_ONCE = 2
"""How many backtests of one organization a process works on."""


def create(connection: Connection, caller: Caller, plan: BacktestPlan, wake: asyncio.Event) -> Backtest:
    backtest_id = new_id("BKT")
    organization = caller.organization
    connection.execute(
        insert(backtests).values(
            **_columns(BacktestCounts.empty(plan.checks)),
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
        checks = row.checks if "threads" in caller.off else _with_examples(connection, backtest_id, row.checks)
        return Backtest.model_validate(_fields(row) | {"checks": checks})
    raise not_found("backtest", backtest_id)


def page(connection: Connection, caller: Caller, agent: str | None, paging: Paging) -> Page[BacktestSummary]:
    columns = [column for column in backtests.c if column is not backtests.c.checks]
    wanted = [backtests.c.agent == agent] if agent else []
    query = select(*columns).where(*visible_to(caller, backtests), *wanted)
    return paging.fetch(connection, query, [backtests.c.id], lambda row: BacktestSummary.model_validate(_fields(row)))


def resume(connection: Connection, lease: Lease[BacktestPlan]) -> tuple[BacktestCounts, str | None]:
    """What has been counted, and the cursor of the page that follows. Raises LeaseLost."""
    _fenced(connection, lease, status="running")
    row = connection.execute(select(backtests).where(backtests.c.id == lease.id)).one()
    return BacktestCounts.model_validate(dict(row._mapping)), row.cursor


def advance(connection: Connection, lease: Lease[BacktestPlan], counts: BacktestCounts, cursor: str | None) -> None:
    """Saves a page's counts and examples. With no further page, the backtest is complete. Raises LeaseLost."""
    unerased = Tombstones(schema).surviving(
        connection,
        counts.examples,
        lambda one: (lease.organization, marks_of(one.thread, one.user_id), one.happened_at),
    )
    _fenced(connection, lease, **_columns(counts), cursor=cursor)
    owner = {"organization": lease.organization, "backtest_id": lease.id}
    insert_new(connection, examples, [vars(example) | owner for example in unerased])
    if cursor is None:
        end(connection, lease.organization, lease.id, status="completed")


def fail(connection: Connection, lease: Lease[BacktestPlan], reason: str) -> None:
    if jobs.held(connection, [lease]):
        end(connection, lease.organization, lease.id, status="failed", reason=reason)


def end(connection: Connection, organization: str, backtest_id: str, **values: str) -> bool:
    """Returns False, and changes nothing, if the backtest has ended already."""
    whose = {"organization": organization, "id": backtest_id}
    connection.execute(delete(jobs.table).filter_by(**whose))
    unfinished = update(backtests).filter_by(**whose).where(backtests.c.status.in_(UNFINISHED))
    return connection.execute(unfinished.values(**values, finished_at=now())).rowcount > 0


def erase(connection: Connection, organization: str, backtest_id: str) -> None:
    end(connection, organization, backtest_id, status="cancelled")
    connection.execute(delete(examples).filter_by(backtest_id=backtest_id))
    connection.execute(delete(backtests).filter_by(id=backtest_id))


def _fenced(connection: Connection, lease: Lease[BacktestPlan], **values: Any) -> None:
    if not jobs.held(connection, [lease]):
        raise LeaseLost
    connection.execute(update(backtests).where(backtests.c.id == lease.id).values(values))


def _columns(counts: BacktestCounts) -> dict[str, Any]:
    return {"blocked": counts.blocked, "judge_usage": counts.judge_usage, "checks": counts.checks}


def _fields(row: Row[Any]) -> dict[str, Any]:
    return {**vars(row.preview), **row._mapping}


def _with_examples(connection: Connection, backtest_id: str, checks: Sequence[CheckResult]) -> list[CheckResult]:
    query = select(examples).filter_by(backtest_id=backtest_id).order_by(examples.c.time.desc(), examples.c.turn.desc())
    found: list[list[Example]] = [[] for _ in checks]
    for row in connection.execute(query):
        found[row.check_number].append(Example.model_validate(dict(row._mapping)))
    return [check.model_copy(update={"examples": some}) for check, some in zip(checks, found, strict=True)]
