"""What becomes of a run once its steps are graded: it replays what seems broken, and then it completes."""

import asyncio

from sqlalchemy import Connection, select

from runjury_contracts.runs.runs import UNFINISHED
from runjury_kit.outbox import Outbox
from runjury_orchestrator.domain.replays import failing_again, next_replays
from runjury_orchestrator.store import outlines, reports, runs, snapshots
from runjury_orchestrator.tables import jobs, steps
from runjury_statistics.results import scenario_of


def conclude(connection: Connection, outbox: Outbox, organization: str, run_id: str, wake: asyncio.Event) -> None:
    """For a locked run whose own plays are all graded. It is called again as its replays are graded."""
    run = runs.get(connection, organization, run_id)
    if run.status not in UNFINISHED or _is_replaying(connection, run) or _start_replays(connection, run, wake):
        return
    if run.own_failed or run.outages:
        _score_strictly(connection, run)
    runs.finish(connection, outbox, organization, run_id, "completed")


def _is_replaying(connection: Connection, run: runs.RunRow) -> bool:
    if not run.replay_count:
        return False
    waiting = select(steps.c.step).where(steps.c.run_id == run.run_id, steps.c.waiting_since.is_not(None)).limit(1)
    return jobs.has_unfinished(connection, run.organization, run.run_id) or connection.scalar(waiting) is not None


def _start_replays(connection: Connection, run: runs.RunRow, wake: asyncio.Event) -> bool:
    """Queue the next round, and say whether there is one.

    Stored answers cannot come out differently, and a script that may have been erased cannot be played.
    """
    terms = snapshots.terms_of(connection, run.run_id)
    if terms.replays is None or terms.replayed or run.content != "kept":
        return False
    outline = outlines.load(connection, run)
    loaded = reports.load_some(connection, run, failing_again(outline, terms.replays.baseline))
    failing = {position: scenario_of(played, run.repeats) for position, played in loaded.items()}
    plays = next_replays(outline, terms.replays.baseline, failing)
    if plays:
        runs.queue_plays(connection, run, terms, plays, terms.replays.concurrency, wake)
        runs.change(connection, run, replay_count=run.replay_count + len(plays))
    return bool(plays)


def _score_strictly(connection: Connection, run: runs.RunRow) -> None:
    outline = outlines.load(connection, run)
    strict = 100 * outline.strict_steps(("passed", "warned")) / run.steps_total
    best = 100 * outline.strict_steps(("passed", "warned", "outage")) / run.steps_total
    runs.change(
        connection, run, strict_score=strict if run.own_failed else None, best_score=best if run.outages else None
    )
