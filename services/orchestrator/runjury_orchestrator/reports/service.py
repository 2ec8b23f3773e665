"""Reads a run's report, its summary, or a page of its scenarios."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from sqlalchemy import Connection

from runjury_base.documents import Page
from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.report_parts import MOST_LISTED, PlacedScenario, PlayCounts, PlayResult, RunSummary
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_contracts.runs.statistics import Statistics
from runjury_kit.database.pagination import Paging
from runjury_orchestrator.reports import store
from runjury_orchestrator.reports.domain.overviews import RunOverview
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.plans import present_names
from runjury_orchestrator.runs.service import with_wait_reason
from runjury_orchestrator.state import State


async def get_report(state: State, caller: Caller, run: str) -> Report:
    names = await present_names(state.context, caller, run)

    def load(connection: Connection) -> Report:
        scenarios: list[ScenarioReport] = []
        report = store.load_report(connection, caller, run, lambda one: scenarios.append(one.slimmed()), names)
        return report.model_copy(update={"scenarios": scenarios})

    return await state.context.db.read(load)


async def get_report_json(state: State, caller: Caller, run: str) -> bytes:
    """The report in a quarter of the memory, since each scenario is written as soon as it is made."""
    names = await present_names(state.context, caller, run)

    def load(connection: Connection) -> bytes:
        lines: list[bytes] = []
        report = store.load_report(
            connection, caller, run, lambda one: lines.append(one.model_dump_json().encode()), names
        )
        return report.json_around(lines)

    return await state.context.db.read(load)


async def get_summary(state: State, caller: Caller, run: str) -> RunSummary:
    names = await present_names(state.context, caller, run)

    def load(connection: Connection) -> RunSummary:
        row = run_store.seen_by(connection, caller, run)
        overview = store.load_overview(connection, row)
        unmatched = snapshots.options_of(connection, run).unmatched
        statistics, flaky_count = _statistics(connection, run, overview)
        return RunSummary(
            **dict(run_store.view(row, names)),
            **overview.totals,
            simulator_usage=store.simulator_usage(connection, run),
            plays=PlayCounts.model_validate(Counter(overview.results)),
            statistics=statistics,
            flaky_count=flaky_count,
            unmatched=unmatched[:MOST_LISTED],
            unmatched_count=len(unmatched),
        )

    return await with_wait_reason(state.context, caller.organization, await state.context.db.read(load))


async def list_run_scenarios(
    state: State,
    caller: Caller,
    paging: Paging,
    run: str,
    result: Sequence[PlayResult] | None = None,
    position: int | None = None,
    repeat: int | None = None,
    turn: str | None = None,
    replays: bool = False,
) -> Page[PlacedScenario]:
    cursor = paging.cursor or "0"
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise invalid_field("cursor", "is not a position in the run")

    def load(connection: Connection) -> Page[PlacedScenario]:
        row = run_store.seen_by(connection, caller, run)
        of_turn = store.play_of(connection, run, turn) if turn else None
        if turn and not of_turn:
            return Page(items=[], next=None)
        only = of_turn[0] if of_turn else position
        start = int(cursor)
        span = (start // row.repeats, None) if only is None else (only, only + 1)
        if replays or (of_turn and of_turn[1] > row.repeats):
            plays = store.load_overview(connection, row).replayed()
        elif result and row.status == "completed":
            # Few plays may have that result, so all are looked at.
            plays = store.load_overview(connection, row).plays()
        else:
            plays = (play for part in store.overview_in_parts(connection, row, *span) for play in part.plays())
        wanted = (
            play
            for play in plays
            if play.number >= start
            and (not result or play.result in result)
            and position in (None, play.position)
            and repeat in (None, play.repeat)
            and of_turn in (None, (play.position, play.repeat))
        )
        found = list(islice(wanted, paging.limit + 1))
        shown = found[: paging.limit]
        loaded = store.load_scenarios(connection, row, (play.position for play in shown))
        items = [
            PlacedScenario(**dict(loaded[play.position][play.repeat - 1]), position=play.position, result=play.result)
            for play in shown
        ]
        return Page(items=items, next=str(found[-1].number) if len(found) > len(shown) else None)

    return await state.context.db.read(load)


def _statistics(connection: Connection, run: str, overview: RunOverview) -> tuple[Statistics | None, int]:
    """The run's statistics with its first flaky scenarios, and the number of all flaky ones."""
    ids = [script[0] for script in overview.scripts]
    if (statistics := overview.statistics) is None:
        return None, 0
    flaky = [
        one.model_copy(update={"title": snapshots.script_at(connection, run, ids.index(one.id)).title})
        for one in statistics.flaky[:MOST_LISTED]
    ]
    return statistics.model_copy(update={"flaky": flaky}), len(statistics.flaky)
