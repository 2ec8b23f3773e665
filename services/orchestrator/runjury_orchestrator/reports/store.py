"""Reads a run's report, or its overview, from its stored scripts and steps."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, func, select, true

from runjury_base.usage import Usage
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_kit.database.statements import chunks
from runjury_orchestrator.conversations.domain.steps import PlayedStep
from runjury_orchestrator.reports.domain.overviews import RunOverview, read_summaries, summarize_step
from runjury_orchestrator.reports.domain.reports import build_report, plays_of, report_on
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.store import RunRow
from runjury_orchestrator.tables import scenarios, steps, utterances

_FIRST_PART = 100
_GROWTH = 8
_RUNS_KEPT = 4


def load_report(
    connection: Connection,
    caller: Caller,
    run_id: str,
    take: Callable[[ScenarioReport], None],
    names: Mapping[str, str] | None = None,
) -> Report:
    """The report without its scenarios, each of which goes to `take`."""
    run = run_store.view(run_store.seen_by(connection, caller, run_id), names)
    usage = simulator_usage(connection, run_id)
    unmatched = snapshots.options_of(connection, run_id).unmatched
    scripts = snapshots.scripts_of(connection, run_id)
    return build_report(run, scripts, _steps(connection, run_id), take, simulator_usage=usage, unmatched=unmatched)


def load_scenarios(connection: Connection, run: RunRow, positions: Iterable[int]) -> dict[int, list[ScenarioReport]]:
    """By position, each repeat and replay of some scenarios."""
    loaded = {}
    for some in chunks(sorted(set(positions)), snapshots.ROWS_AT_ONCE):
        scripts = zip(some, snapshots.scripts_at(connection, run.run_id, some), strict=True)
        found = plays_of(scripts, _steps(connection, run.run_id, steps.c.scenario.in_(some)), run.repeats)
        for at, (script, plays) in zip(some, found, strict=True):
            loaded[at] = [report_on(script, *play) for play in enumerate(plays, 1)]
    return loaded


def load_overview(connection: Connection, run: RunRow) -> RunOverview:
    """The last few completed runs' overviews are cached: they hold no conversation, and nothing changes them."""
    cached = _cache_slot(run.run_id, run.finished_at) if run.status == "completed" else []
    if not cached:
        cached.append(_read_overview(connection, run))
    return cached[0]


@lru_cache(_RUNS_KEPT)
def _cache_slot(run_id: str, finished_at: datetime) -> list[RunOverview]:
    return []


def overview_in_parts(connection: Connection, run: RunRow, start: int, stop: int | None) -> Iterator[RunOverview]:
    """Overviews of a range of scenarios. The parts grow, so that a reader who soon has enough reads little."""
    last = connection.scalar(select(func.max(scenarios.c.position)).where(scenarios.c.run_id == run.run_id))
    count = 0 if last is None else last + 1
    start = max(start, 0)
    stop = count if stop is None else min(stop, count)
    size = _FIRST_PART
    while start < stop:
        yield _read_overview(connection, run, range(start, min(start + size, stop)))
        start += size
        size *= _GROWTH


def play_of(connection: Connection, run_id: str, turn_id: str) -> tuple[int, int] | None:
    """The scenario and the repeat in which the turn was taken."""
    rows = connection.execute(select(steps.c.run_id, steps.c.scenario, steps.c.repeat).filter_by(turn_id=turn_id))
    return next(((row.scenario, row.repeat) for row in rows if row.run_id == run_id), None)


def simulator_usage(connection: Connection, run_id: str) -> Usage:
    said = connection.scalars(select(utterances.c.content).where(utterances.c.run_id == run_id))
    return Usage.total(utterance.usage for utterance in said)


def own_steps(connection: Connection, run: RunRow) -> Iterable[PlayedStep]:
    """A run's steps without those of its replays."""
    return _steps(connection, run.run_id, steps.c.repeat <= run.repeats)


def _steps(connection: Connection, run_id: str, *only: ColumnElement[bool]) -> Iterable[PlayedStep]:
    """Steps in order of place. Each is parsed only when it is reached."""
    query = select(steps.c.content).where(steps.c.run_id == run_id, *only)
    return connection.scalars(query.order_by(*steps.primary_key))


def _read_overview(connection: Connection, run: RunRow, positions: range | None = None) -> RunOverview:
    """Reads some scenarios, or all. A step that is not graded has no summary, and is read whole."""
    wanted = _among(steps.c.scenario, positions)
    query = select(steps.c.scenario, steps.c.repeat, steps.c.step, steps.c.brief).filter_by(run_id=run.run_id)
    rows = connection.execute(query.where(wanted).order_by(*steps.primary_key)).all()
    places = [(scenario, repeat, step) for scenario, repeat, step, _ in rows]
    played = [row[3] for row in rows]
    if not all(played):
        ungraded = iter(list(_steps(connection, run.run_id, wanted, steps.c.brief.is_(None))))
        played = [summary or summarize_step(next(ungraded)) for summary in played]
    of_scripts = select(scenarios.c.brief).filter_by(run_id=run.run_id).where(_among(scenarios.c.position, positions))
    scripts = read_summaries(connection.scalars(of_scripts.order_by(scenarios.c.position)).all())
    return RunOverview(run.repeats, scripts, places, played, positions.start if positions else 0)


def _among(position: ColumnElement[int], positions: range | None) -> ColumnElement[bool]:
    return position.between(positions.start, positions.stop - 1) if positions else true()
