"""Reading a run's report. A function that is given a run's id raises Refused if there is none."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sqlalchemy import Connection

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_kit.database.statements import chunks
from runjury_orchestrator.domain.reports import Reporter, plays_of, report_on
from runjury_orchestrator.store import runs, snapshots, steps, utterances


def load(connection: Connection, caller: Caller, run_id: str) -> Report:
    scenarios, report = _begin(connection, caller, run_id)
    return report(scenarios=list(scenarios))


def load_some(
    connection: Connection, run: runs.RunRow, fingerprints: Mapping[int, str]
) -> dict[int, list[ScenarioReport]]:
    """Each repeat and replay of some scenarios. They are given, and returned, by position."""
    loaded = {}
    for some in chunks(sorted(fingerprints), snapshots.ROWS_AT_ONCE):
        scripts = zip(some, snapshots.scripts_at(connection, run.run_id, some), strict=True)
        found = plays_of(scripts, steps.of_scenarios(connection, run.run_id, some), run.repeats)
        for at, (script, plays) in zip(some, found, strict=True):
            loaded[at] = [report_on(script, fingerprints[at], *play) for play in enumerate(plays, 1)]
    return loaded


def load_json(connection: Connection, caller: Caller, run_id: str) -> bytes:
    """In a quarter of the memory, since each scenario is written as soon as it is made."""
    scenarios, report = _begin(connection, caller, run_id)
    lines = [scenario.model_dump_json().encode() for scenario in scenarios]
    return report(scenarios=[]).json_around(lines)


def _begin(
    connection: Connection, caller: Caller, run_id: str
) -> tuple[Iterator[ScenarioReport], Callable[..., Report]]:
    reporter = Reporter(runs.view(runs.seen_by(connection, caller, run_id)))
    usage, terms = utterances.usage_of(connection, run_id), snapshots.terms_of(connection, run_id)
    scenarios = reporter.scenarios(snapshots.scripts_of(connection, run_id), steps.of_run(connection, run_id))
    return scenarios, partial(reporter.report, simulator_usage=usage, unmatched=terms.unmatched)
