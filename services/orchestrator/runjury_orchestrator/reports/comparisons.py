"""Pairs two runs by their overviews, and reads whole only the scenarios that are listed or fail in both."""

from collections.abc import Mapping
from typing import get_args

from sqlalchemy import Connection

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, Comparison
from runjury_orchestrator.reports import store as report_store
from runjury_orchestrator.reports.domain.overviews import RunOverview
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.plans import present_names
from runjury_orchestrator.state import State
from runjury_statistics.comparison import Kind, change_of, compare_results
from runjury_statistics.results import ComparedScenario, RunResults, scenario_of


async def compare_runs(
    state: State, caller: Caller, run: str, baseline: str, limit: int | None = None, offset: int = 0
) -> Comparison:
    names = await present_names(state.context, caller, run, baseline)

    def compare(connection: Connection) -> Comparison:
        rows = [run_store.seen_by(connection, caller, one) for one in (baseline, run)]
        sides = [(row, report_store.load_overview(connection, row)) for row in rows]
        results = [_results(connection, *side, names) for side in sides]
        failing = _failing_in_both(*results)
        for side, result in zip(sides, results, strict=True):
            result.scenarios.update(_failures(connection, *side, failing))
        bare = compare_results(*results, limit=limit, offset=offset)
        lists: dict[Kind, list[Change]] = {kind: getattr(bare, kind) for kind in get_args(Kind)}
        listed = {change.fingerprint for changes in lists.values() for change in changes}
        before, after = (_scenarios(connection, *side, listed) for side in sides)

        def with_texts(kind: Kind, change: Change) -> Change:
            key = change.fingerprint
            old = None if kind == "new_failures" else before[key]
            return change_of(kind, key, change.position, old, after[key], confirmed=change.confirmed)

        return bare.model_copy(update={kind: [with_texts(kind, one) for one in lists[kind]] for kind in lists})

    return await state.context.db.read(compare)


def _results(
    connection: Connection, row: run_store.RunRow, overview: RunOverview, names: Mapping[str, str]
) -> RunResults:
    """A run's results without texts."""
    unanswered = {scenario.id for scenario in snapshots.options_of(connection, row.run_id).unmatched}
    scenarios = dict(overview.compared)
    for scenario_id, fingerprint, _, _ in overview.scripts:
        if scenario_id in unanswered:
            scenarios[fingerprint] = scenarios[fingerprint]._replace(plays=[])
    return RunResults(
        Report(**dict(run_store.view(row, names)), checks=[], scenarios=[]), scenarios, is_undecided=False
    )


def _failing_in_both(before: RunResults, after: RunResults) -> set[str]:
    """The scenarios of which only the outcomes show whether they fail on something new."""
    # Nearly all have passed, which their first play shows.
    suspects = ((key, new) for key, new in after.scenarios.items() if new.plays and not new.plays[0].passed)
    failing = (key for key, new in suspects if key in before.scenarios and not any(play.passed for play in new.plays))
    return {key for key in failing if not all(play.passed for play in before.scenarios[key].plays)}


def _failures(
    connection: Connection, row: run_store.RunRow, overview: RunOverview, wanted: set[str]
) -> dict[str, ComparedScenario]:
    """They are kept with the overview, since every page of a comparison needs them all."""
    for key, whole in _scenarios(connection, row, overview, wanted.difference(overview.failures)).items():
        overview.failures[key] = whole.without_texts(overview.compared[key].title)
    return {key: overview.failures[key] for key in wanted}


def _scenarios(
    connection: Connection, row: run_store.RunRow, overview: RunOverview, wanted: set[str]
) -> dict[str, ComparedScenario]:
    positions = {at: fingerprint for at, fingerprint in enumerate(overview.fingerprints) if fingerprint in wanted}
    loaded = report_store.load_scenarios(connection, row, positions)
    return {positions[at]: scenario_of(plays, row.repeats) for at, plays in loaded.items()}
