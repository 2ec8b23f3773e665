"""What becomes of a run once its steps are graded: it replays what seems broken, and then it completes."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import Connection, select

from runjury_contracts.runs.report_parts import PlayResult
from runjury_contracts.runs.runs import UNFINISHED
from runjury_contracts.runs.statistics import BaselineCounts
from runjury_kit.bus.outbox import Outbox
from runjury_orchestrator.reports import store as report_store
from runjury_orchestrator.reports.domain.overviews import DECIDED
from runjury_orchestrator.reports.leaderboards import store_entrant
from runjury_orchestrator.runs import snapshots, store
from runjury_orchestrator.tables import jobs, steps
from runjury_statistics.paired import PassCount
from runjury_statistics.replays import ScenarioHistory, due_for_replay
from runjury_statistics.results import scenario_of


def conclude(connection: Connection, outbox: Outbox, organization: str, run_id: str, wake: asyncio.Event) -> None:
    """Replays or completes a locked run whose own plays are all graded. It is called again as replays are graded."""
    run = store.get(connection, organization, run_id)
    if run.status not in UNFINISHED or _is_replaying(connection, run) or _start_replays(connection, run, wake):
        return
    if run.own_failed or run.outages:
        _score_strictly(connection, run)
    store.finish(connection, outbox, organization, run_id, "completed")
    if run.batch:
        store_entrant(connection, store.get(connection, organization, run_id))


def _is_replaying(connection: Connection, run: store.RunRow) -> bool:
    if not run.replay_count:
        return False
    waiting = select(steps.c.step).where(steps.c.run_id == run.run_id, steps.c.waiting_since.is_not(None)).limit(1)
    return jobs.has_unfinished(connection, run.organization, run.run_id) or connection.scalar(waiting) is not None


def _start_replays(connection: Connection, run: store.RunRow, wake: asyncio.Event) -> bool:
    """Queue the next round, and say whether there is one.

    Stored answers cannot come out differently, and a script that may have been erased cannot be played.
    """
    options = snapshots.options_of(connection, run.run_id)
    if options.replays is None or options.replayed or run.content != "kept":
        return False
    plays = _next_replays(connection, run, options.replays.baseline)
    if plays:
        store.queue_plays(connection, run, options, plays, options.replays.concurrency, wake)
        store.change(connection, run, replay_count=run.replay_count + len(plays))
    return bool(plays)


def _score_strictly(connection: Connection, run: store.RunRow) -> None:
    overview = report_store.load_overview(connection, run)
    strict = 100 * overview.strict_steps(("passed", "warned")) / run.steps_total
    best = 100 * overview.strict_steps(("passed", "warned", "outage")) / run.steps_total
    store.change(
        connection, run, strict_score=strict if run.own_failed else None, best_score=best if run.outages else None
    )


def _next_replays(connection: Connection, run: store.RunRow, baseline: BaselineCounts) -> list[tuple[int, int]]:
    """The repeat and position of each replay that is due. A scenario whose last replay met an outage gets no more."""
    overview = report_store.load_overview(connection, run)
    histories = {}
    passing_before = {}
    for position, (fingerprint, results) in enumerate(zip(overview.fingerprints, overview.by_scenario(), strict=True)):
        before = baseline.get(fingerprint)
        after = _count(results)
        if before and after.played:
            replays = _count(overview.replays.get(position, ()))
            histories[position] = ScenarioHistory(PassCount(*before[:2]), after, replays)
            # A known failure may have a new fault. Once replays begin, only those that are replayed are read.
            is_read = position in overview.replays or not overview.replays
            if len(before) == 3 and before[2] and not after.passed and is_read:
                passing_before[position] = before[2]
    for position, played in report_store.load_scenarios(connection, run, passing_before).items():
        faults = scenario_of(played, run.repeats).faults_among(passing_before[position])
        histories[position] = histories[position]._replace(new_faults=faults)
    so_far = {position: overview.replays.get(position, []) for position in due_for_replay(histories)}
    return [
        (overview.repeats + len(results) + 1, position)
        for position, results in so_far.items()
        if all(result in DECIDED for result in results)
    ]


def _count(results: Sequence[PlayResult]) -> PassCount:
    decided = [DECIDED[result] for result in results if result in DECIDED]
    return PassCount(sum(decided), len(decided))
