"""Works on conversations' jobs."""

from asyncio import to_thread
from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection

from runjury_base.problems import Refused
from runjury_contracts.events.events import TurnRecorded
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit, GroupRead
from runjury_kit.directory import Directory
from runjury_kit.jobs.queue import Lease
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import persist
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_models.throttle import calling_for
from runjury_orchestrator.domain.conversations import Conversation
from runjury_orchestrator.playing.closing import close
from runjury_orchestrator.playing.deferred import settle
from runjury_orchestrator.playing.stage import Stage, Troupe, load
from runjury_orchestrator.playing.turns import Turns
from runjury_orchestrator.playing.user import User
from runjury_orchestrator.store import runs, steps
from runjury_orchestrator.tables import jobs

_REMEMBERED_RUNS = 32


class Player:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._context, self._directory = context, directory
        self._user, self._turns = User(context, outbound, directory), Turns(context, outbound, directory)
        self._beginnings = GroupCommit(context.db, runs.begin)
        self._troupes: dict[str, Troupe] = {}
        self._stages = GroupRead(context.db, partial(load, known=self._troupes))
        self.worker = Worker(context, jobs, self._play, self._fail, since=None if context.resume else now())
        self._commits = GroupCommit(context.db, self._commit)

    async def _play(self, lease: Lease[Conversation]) -> None:
        stage = await self._stages.submit(lease)
        if stage is None:
            return
        self._remember(lease.lane, stage.troupe)
        calling_for.set(stage.run.run_id)
        if stage.run.status == "queued":
            await self._beginnings.submit(stage.run.run_id)
        try:
            while step := await self._user.next_step(stage):
                with self._context.spans.under(None, "take turn", turn=stage.conversation.turn_id(len(stage.played))):
                    progress = await self._turns.take(stage, step)
                    if not await self._record(progress) or progress.last:
                        return
                stage.add(progress.steps)
        except Refused as refusal:
            await self._fail(lease, str(refusal))
        else:
            await self._close(stage)

    async def _record(self, progress: steps.Progress) -> bool:
        """Says whether the conversation may go on. If not, its run may be gone, and the turn is billed all the same."""
        kept = False
        try:
            # The agent has acted, so the record waits for the database rather than the turn being retaken.
            kept = await persist(partial(self._commits.submit, progress))
        finally:
            for event in () if kept else progress.events:
                if isinstance(event, TurnRecorded) and not event.data.turn.replayed:
                    self._directory.till.add_instead_of(event)
        return kept

    def _commit(self, connection: Connection, made: Sequence[steps.Progress]) -> list[bool]:
        outbox = self._context.outbox
        kept = steps.record(connection, made, outbox, self.worker.wake)
        ended = {(one.lease.organization, one.lease.lane) for one in made if one.last and one.of_endpoint}
        for organization, run_id in sorted(ended):
            settle(connection, outbox, organization, run_id, self.worker.wake)
        return kept

    async def _close(self, stage: Stage) -> None:
        stored = await self._context.db.read(lambda c: steps.with_evidence(c, stage.conversation, len(stage.played)))
        await self._commits.submit(await to_thread(close, stage, stored, self._context.settings.limits))

    async def _fail(self, lease: Lease[Conversation], reason: str) -> None:
        outbox = self._context.outbox
        await self._context.db.write(lambda c: runs.finish(c, outbox, lease.organization, lease.lane, "failed", reason))
        self.worker.abandon(lease.lane)

    def _remember(self, run_id: str, troupe: Troupe) -> None:
        """An agent with many tools takes longer to parse than a one-step case takes to play."""
        self._troupes[run_id] = troupe
        if len(self._troupes) > _REMEMBERED_RUNS:
            del self._troupes[next(iter(self._troupes))]
