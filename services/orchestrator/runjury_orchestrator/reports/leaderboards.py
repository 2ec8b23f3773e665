"""The leaderboard of the runs of one evaluation that were started together."""

from datetime import datetime
from functools import lru_cache

from sqlalchemy import Connection

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.runs import UNFINISHED
from runjury_orchestrator.reports import store as report_store
from runjury_orchestrator.reports.domain.overviews import DECIDED
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.state import State
from runjury_statistics.leaderboard import Entrant, TurnTotals, entrant_of, leaderboard_of, unfinished_entrant
from runjury_statistics.paired import PassCount

_RUNS_KEPT = 16


async def get_leaderboard(state: State, caller: Caller, run: str, limit: int) -> Leaderboard:
    def load(connection: Connection) -> Leaderboard:
        row = run_store.seen_by(connection, caller, run)
        together = run_store.started_with(connection, caller, row)
        entrants = [_entrant(connection, one) for one in together] if len(together) > 1 else []

        def title_at(position: int) -> str:
            return snapshots.script_at(connection, run, position).title

        return leaderboard_of(run_store.view(row), entrants, title_at, limit)

    return await state.context.db.read(load)


def _entrant(connection: Connection, row: run_store.RunRow) -> Entrant:
    """It takes reading every step, so those of the last few ended runs are cached. They hold no conversation."""
    if row.status in UNFINISHED:
        return unfinished_entrant(run_store.view(row))
    cached = _cache_slot(row.run_id, row.finished_at)
    if not cached:
        cached.append(_read_entrant(connection, row))
    return cached[0]


@lru_cache(_RUNS_KEPT)
def _cache_slot(run_id: str, finished_at: datetime) -> list[Entrant]:
    return []


def _read_entrant(connection: Connection, row: run_store.RunRow) -> Entrant:
    totals = TurnTotals()
    for step in report_store.own_steps(connection, row):
        totals.add_outcomes(step.outcomes)
        if not step.whole:
            totals.add_turn(step.result)
    overview = report_store.load_overview(connection, row)
    decided = ([DECIDED[result] for result in results if result in DECIDED] for results in overview.by_scenario())
    passes = [PassCount(sum(plays), len(plays)) for plays in decided]
    return entrant_of(run_store.view(row), overview.statistics(), totals, passes)
