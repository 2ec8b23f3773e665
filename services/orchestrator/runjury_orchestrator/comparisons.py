"""Comparing two runs. They are paired by their outlines, and only what is listed or fails in both is read."""

from functools import cache
from typing import Annotated, get_args

from fastapi import Query
from sqlalchemy import Connection

from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, Comparison
from runjury_kit.web.needs import MayReadRun
from runjury_kit.web.routing import TheContext, public_router
from runjury_orchestrator.domain.outlines import DECIDED, Outline
from runjury_orchestrator.store import outlines, reports, runs, snapshots
from runjury_statistics.changes import Kind, change_of
from runjury_statistics.comparing import compare_results
from runjury_statistics.results import Play, Results, Scenario, scenario_of

router = public_router("Runs")
_PLAYS = {result: Play(passed, (), None) for result, passed in DECIDED.items()}


@router.get("/runs/{run}/comparison")
async def compare_runs(
    caller: MayReadRun,
    context: TheContext,
    run: str,
    baseline: str,
    limit: Annotated[int | None, Query(ge=1, description="The most changes in each list. By default, all.")] = None,
) -> Comparison:
    """Whether the run is worse than the run `baseline`, on the scenarios that both have unchanged and finished."""

    def compare(connection: Connection) -> Comparison:
        rows = [runs.seen_by(connection, caller, one) for one in (baseline, run)]
        sides = [(row, outlines.load(connection, row)) for row in rows]
        results = [_results(connection, *side) for side in sides]
        failing = _failing_in_both(*results)
        for side, result in zip(sides, results, strict=True):
            for key, whole in _scenarios(connection, *side, failing).items():
                result.scenarios[key] = whole._replace(title=result.scenarios[key].title)
        bare = compare_results(*results, limit=limit)
        lists: dict[Kind, list[Change]] = {kind: getattr(bare, kind) for kind in get_args(Kind)}
        listed = {change.fingerprint for changes in lists.values() for change in changes}
        before, after = (_scenarios(connection, *side, listed) for side in sides)

        def told(kind: Kind, change: Change) -> Change:
            key = change.fingerprint
            old = None if kind == "new_failures" else before[key]
            return change_of(kind, key, change.position, old, after[key], confirmed=change.confirmed)

        return bare.model_copy(update={kind: [told(kind, one) for one in lists[kind]] for kind in lists})

    return await context.db.read(compare)


def _results(connection: Connection, row: runs.RunRow, outline: Outline) -> Results:
    """Without texts. A digest stands for each title."""
    unanswered = {scenario.id for scenario in snapshots.terms_of(connection, row.run_id).unmatched}
    # Most scenarios ended alike, and share one list.
    decided = cache(lambda results: [_PLAYS[result] for result in results if result in _PLAYS])
    scenarios = {}
    for position, results in enumerate(outline.by_scenario()):
        scenario_id, fingerprint, title, _ = outline.scripts[position]
        plays = [] if scenario_id in unanswered else decided(results)
        replays = decided(tuple(outline.replays.get(position, ())))
        scenarios[fingerprint] = Scenario(title, plays, replays, outage="outage" in results)
    return Results(Report(**dict(runs.view(row)), checks=[], scenarios=[]), scenarios, is_undecided=False)


def _failing_in_both(before: Results, after: Results) -> set[str]:
    """Only their outcomes show whether they fail on something new."""
    failed = {key for key, old in before.scenarios.items() if not all(play.passed for play in old.plays)}
    failing = {key for key, new in after.scenarios.items() if new.plays and not any(play.passed for play in new.plays)}
    return failed & failing


def _scenarios(connection: Connection, row: runs.RunRow, outline: Outline, wanted: set[str]) -> dict[str, Scenario]:
    positions = {at: script[1] for at, script in enumerate(outline.scripts) if script[1] in wanted}
    loaded = reports.load_some(connection, row, positions)
    return {positions[at]: scenario_of(plays, row.repeats) for at, plays in loaded.items()}
