"""Plans, starts, reads, cancels and deletes backtests."""

from functools import partial

from sqlalchemy import Connection

from runjury_base.documents import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.live.backtests import Backtest, BacktestRequest, BacktestSummary
from runjury_contracts.live.rates import TurnCount
from runjury_kit import audit
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_orchestrator.backtests import domain, store
from runjury_orchestrator.state import State

_WAIT_SECONDS = 60


async def plan_backtest(state: State, caller: Caller, agent: str, request: BacktestRequest) -> domain.BacktestPlan:
    """Spends and stores nothing, and leaves open who pays. Raises Refused for checks that a save would refuse."""
    context = state.context
    domain.refuse_secrets(request)
    period = domain.period_of(request, now())
    asked = ResolveRequest(
        agent=agent,
        version=request.version,
        drafts=caller.sees_drafts,
        model=request.model,
        live_checks=request.live_checks,
    )
    resolved = await context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, asked, wait=_WAIT_SECONDS)
    name = resolved.agent.identifier
    tried = resolved.agent.draft and not await _is_published(state, caller, name)
    target = f"/internal/turns/count?{domain.period_query(name, *period, tried=tried)}"
    count = await context.peer("aggregator").ask(caller.organization, target, TurnCount, wait=_WAIT_SECONDS)
    previewed = domain.preview(resolved, period, count.turns, request.sample_size, tried=tried)
    return domain.BacktestPlan(preview=previewed, checks=domain.on_every_turn(resolved.live), key=caller.key)


async def _is_published(state: State, caller: Caller, agent: str) -> bool:
    asked = ResolveRequest(agent=agent, drafts=True)
    return not (await state.context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, asked)).agent.draft


async def start_backtest(
    state: State, caller: Caller, attempt: Attempt, agent: str, request: BacktestRequest
) -> Backtest:
    db = state.context.db
    caller.require("threads")
    if earlier := await db.read(lambda connection: attempt.earlier_reply(connection, Backtest)):
        return earlier
    plan = await plan_backtest(state, caller, agent, request)
    key = await state.directory.payer(caller, request.key, plan.preview.agent)
    if plan.preview.judge_calls:
        await state.directory.admit(caller.organization, key)

    def create(connection: Connection) -> Backtest:
        backtest = store.create(connection, caller, plan.model_copy(update={"key": key}), state.wake_backtester)
        _audit(state, connection, caller, "start_backtest", {}, backtest)
        return backtest

    return await db.write(lambda connection: attempt.once(connection, Backtest, partial(create, connection)))


async def list_backtests(state: State, caller: Caller, paging: Paging, agent: str | None) -> Page[BacktestSummary]:
    if agent:
        caller.require_agent(agent)
    return await state.context.db.read(lambda connection: store.page(connection, caller, agent, paging))


async def list_backtests_of_agent(state: State, caller: Caller, paging: Paging, agent: str) -> Page[BacktestSummary]:
    asked = ResolveRequest(agent=agent, drafts=caller.sees_drafts)
    resolved = await state.context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, asked)
    page = await list_backtests(state, caller, paging, resolved.agent.identifier)
    return page.only(lambda backtest: backtest.agent_version >= resolved.agent.first_version)


async def get_backtest(state: State, caller: Caller, backtest_id: str) -> Backtest:
    caller.require("threads")
    return await state.context.db.read(lambda connection: store.get(connection, caller, backtest_id))


async def cancel_backtest(state: State, caller: Caller, backtest_id: str) -> Backtest:
    def cancel(connection: Connection) -> Backtest:
        store.get(connection, caller, backtest_id)
        was_unfinished = store.end(connection, caller.organization, backtest_id, status="cancelled")
        backtest = store.get(connection, caller, backtest_id)
        if was_unfinished:
            _audit(state, connection, caller, "cancel_backtest", {"backtest": backtest_id}, backtest)
        return backtest

    return await state.context.db.write(cancel)


async def delete_backtest(state: State, caller: Caller, backtest_id: str) -> None:
    def delete(connection: Connection) -> None:
        found = store.get(connection, caller, backtest_id)
        store.erase(connection, caller.organization, backtest_id)
        target = {"agent": found.agent, "backtest": backtest_id}
        audit.record(state.context, connection, caller, "delete_backtest", target=target, draft=found.draft)

    await state.context.db.write(delete)


def _audit(
    state: State, connection: Connection, caller: Caller, action: str, target: dict[str, str], backtest: Backtest
) -> None:
    results = [audit.result("backtest", backtest)]
    target = {"agent": backtest.agent, **target}
    audit.record(state.context, connection, caller, action, target=target, results=results, draft=backtest.draft)
