"""The leaderboard of the runs of one evaluation that were started together."""

from datetime import datetime
from functools import lru_cache

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Connection, select, update

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.leaderboards import Leaderboard, LeaderboardRow
from runjury_contracts.runs.runs import UNFINISHED
from runjury_orchestrator.reports import store as report_store
from runjury_orchestrator.reports.domain.overviews import DECIDED
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.plans import present_names
from runjury_orchestrator.state import State
from runjury_orchestrator.tables import run_agents
from runjury_statistics.leaderboard import Entrant, TurnTotals, entrant_of, leaderboard_of, unfinished_entrant
from runjury_statistics.paired import PassCount

_RUNS_KEPT = 64
_STORED = TypeAdapter(tuple[LeaderboardRow, list[tuple[int, int]]], config={"defer_build": True})


async def get_leaderboard(state: State, caller: Caller, run: str, limit: int) -> Leaderboard:
    names = await present_names(state.context, caller, run)

    def load(connection: Connection) -> Leaderboard:
        row = run_store.seen_by(connection, caller, run)
        together = run_store.started_with(connection, caller, row)
        entrants = [_entrant(connection, one) for one in together] if len(together) > 1 else []

        def title_at(position: int) -> str:
            return snapshots.script_at(connection, run, position).title

        return leaderboard_of(run_store.view(row, names), entrants, title_at, limit)

    return await state.context.db.read(load)


def store_entrant(connection: Connection, row: run_store.RunRow) -> None:
    """Call it as a run completes: the figures take reading every step, which a page has no time for."""
    stored = to_json(_read_entrant(connection, row)).decode()
    connection.execute(update(run_agents).filter_by(run_id=row.run_id).values(entrant=stored))


def _entrant(connection: Connection, row: run_store.RunRow) -> Entrant:
    """Those of the last few ended runs are cached. They hold no conversation."""
    if row.status in UNFINISHED:
        return unfinished_entrant(run_store.view(row))
    cached = _cache_slot(row.run_id, row.finished_at)
    if not cached:
        cached.append(_stored_entrant(connection, row) or _read_entrant(connection, row))
    return cached[0]


@lru_cache(_RUNS_KEPT)
def _cache_slot(run_id: str, finished_at: datetime) -> list[Entrant]:
    return []


def _stored_entrant(connection: Connection, row: run_store.RunRow) -> Entrant | None:
    """A run that was stopped has none."""
    if not (stored := connection.scalar(select(run_agents.c.entrant).filter_by(run_id=row.run_id))):
        return None
    figures, passes = _STORED.validate_json(stored)
    shared = {count: PassCount(*count) for count in set(passes)}
    return Entrant(figures, [shared[count] for count in passes])


def _read_entrant(connection: Connection, row: run_store.RunRow) -> Entrant:
    totals = TurnTotals()
    for step in report_store.own_steps(connection, row):
        totals.add_outcomes(step.outcomes)
        if not step.whole:
            totals.add_turn(step.result)
    overview = report_store.load_overview(connection, row)
    decided = ([DECIDED[result] for result in results if result in DECIDED] for results in overview.by_scenario())
    passes = [PassCount(sum(plays), len(plays)) for plays in decided]
    return entrant_of(run_store.view(row), overview.statistics, totals, passes)
