"""Gives steps their outcomes: those that arrive, and `undecided` for those that never do."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection

from runjury_base.problems import Unavailable
from runjury_contracts.events.events import OutcomesRecorded, RecordedOutcomes
from runjury_contracts.runs.runs import JudgeQueue
from runjury_kit.database.columns import now
from runjury_kit.loops import repeat
from runjury_kit.service import Context
from runjury_orchestrator.domain.scripts import undecided
from runjury_orchestrator.playing.deferred import settle
from runjury_orchestrator.store import runs, snapshots, steps


class Outcomes:
    def __init__(self, context: Context, wake: asyncio.Event) -> None:
        """`wake` is the player's, since a run's last outcome can call for replays."""
        self._wake = wake
        self._db, self._outbox, self._judge = context.db, context.outbox, context.peer("judge")
        self._patience = timedelta(seconds=context.settings.outcome_timeout_seconds)
        self._since = None if context.resume else now()

    async def on_recorded(self, events: Sequence[OutcomesRecorded]) -> None:
        """No tombstone is needed: an outcome only ever changes a step that is there."""
        run_ids = {event.about.run for event in events if event.about.run}
        decided = [event.data for event in events if event.about.run and not event.data.refusal]
        refusals = {
            (event.organization, event.about.run): event.data.refusal
            for event in events
            if event.about.run and event.data.refusal
        }

        def record(connection: Connection) -> None:
            steps.add_outcomes(connection, self._outbox, run_ids, decided, self._wake)
            for (organization, run_id), refusal in refusals.items():
                runs.finish(connection, self._outbox, organization, run_id, "failed", refusal)

        if run_ids:
            await self._db.write(record)

    async def watch(self) -> None:
        # After downtime, the missing outcomes are most likely on their way, so they get the whole time again.
        await asyncio.sleep(self._patience.total_seconds())
        await repeat(self._look, min(30, self._patience.total_seconds() / 8))

    async def _look(self) -> None:
        # Asking at half time keeps a step in a moving queue far from its deadline, even as its outcome is in transit.
        for organization, run_id in await self._db.read(lambda c: steps.runs_waiting(c, now() - self._patience / 2)):
            await self._look_at(organization, run_id)

    async def _look_at(self, organization: str, run_id: str) -> None:
        if self._since:
            run = await self._db.read(lambda connection: runs.find(connection, organization, run_id))
            if run and run.queued_at < self._since:
                return
        deadline = now() - self._patience
        if await self._queue_moved(organization, run_id, since=deadline):
            await self._db.write(lambda connection: steps.restart_waiting(connection, run_id))
        else:
            await self._db.write(lambda connection: self._give_up(connection, organization, run_id, deadline))

    async def _queue_moved(self, organization: str, run_id: str, since: datetime) -> bool:
        try:
            queue = await self._judge.ask(organization, f"/internal/runs/{run_id}/queue", JudgeQueue)
        except Unavailable:
            return False
        return queue.waiting and queue.last_moved_at is not None and queue.last_moved_at > since

    def _give_up(self, connection: Connection, organization: str, run_id: str, deadline: datetime) -> None:
        if not runs.lock(connection, [run_id]):
            return
        # An erasure may have ended the run's last conversation.
        settle(connection, self._outbox, organization, run_id, self._wake)
        reason = f"No outcome came within {self._patience.total_seconds():g} s (RUNJURY_OUTCOME_TIMEOUT_SECONDS)."
        given_up = []
        for step in steps.waiting(connection, run_id, deadline):
            came = {outcome.position for outcome in step.outcomes}.union(step.deferred)
            script = snapshots.script_at(connection, run_id, step.place.scenario)
            due = undecided(step.subject, step.checks_in(script), reason, outage=True)
            if missing := [outcome for outcome in due if outcome.position not in came]:
                given_up.append(RecordedOutcomes(subject=step.subject, outcomes=missing))
        steps.add_outcomes(connection, self._outbox, [run_id], given_up, self._wake)
        # So that the stored turn says what the report does.
        self._outbox.add(
            connection,
            [OutcomesRecorded(source="orchestrator", organization=organization, data=one) for one in given_up],
        )
