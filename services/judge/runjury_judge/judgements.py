"""A requested judgement becomes a job, and a finished job becomes outcomes."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from sqlalchemy import Connection

from runjury_base.ids import derived_id
from runjury_contracts.events.events import (
    Deletion,
    JudgementRequested,
    JudgeUnavailable,
    OutcomesRecorded,
    RecordedOutcomes,
    RunFinished,
)
from runjury_contracts.turns.outcomes import Decision, Outcome
from runjury_judge.losses.store import due
from runjury_judge.outages import Outages
from runjury_judge.tables import jobs, schema
from runjury_judging.panel import Panel
from runjury_kit import metrics
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.directory import NotAdmitted
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import persist
from runjury_kit.schema import subject_values
from runjury_kit.service import Context
from runjury_kit.telemetry import traceparent
from runjury_kit.tombstones import Tombstones
from runjury_models.throttle import calling_for

LANE_LIMIT = 32
"""How many turns of one run, or of one organization's live traffic, a process judges at once."""
LIVE = "live"
TOO_FAR_BEHIND = "The judge is too far behind to take this turn (RUNJURY_MAX_WAITING_JUDGEMENTS)."

Job = NewJob[JudgementRequested]
Judged = tuple[Lease[JudgementRequested], OutcomesRecorded, bool]
"""The last says whether the turn is a labelled example."""


class Judgements:
    def __init__(self, context: Context, panel: Panel) -> None:
        self._context, self._panel = context, panel
        self._live_patience = timedelta(seconds=context.settings.judge_wait_seconds)
        announce_after = timedelta(seconds=context.settings.judge_notice_seconds)
        self._outages = Outages(announce_after)
        self._longest_pause = min(announce_after, self._live_patience) / 10
        self._commits = GroupCommit(context.db, self._finish)
        self.worker = Worker(context, jobs, self._judge, self._give_up, since=None if context.resume else now())

    async def on_requests(self, events: Sequence[JudgementRequested]) -> None:
        def store(connection: Connection) -> int:
            wanted = [_job(event) for event in Tombstones(schema).alive(connection, events)]
            shed = self._without_room(connection, wanted)
            jobs.add(connection, [job for job in wanted if job.id not in shed], self.worker.wake)
            self._context.outbox.add(connection, [_undecided(job.payload, TOO_FAR_BEHIND) for job in shed.values()])
            return len(shed)

        if count := await self._context.db.write(store):
            metrics.overload_refusals.add(count, {"reason": "waiting_judgements"})

    def _without_room(self, connection: Connection, wanted: Sequence[Job]) -> dict[str, Job]:
        """Live turns never stop coming, so their lane has an end. A run's is as long as the run.

        Leaving them in Kafka instead would hold up every other organization and run behind them.
        """
        most = self._context.settings.max_waiting_judgements
        live = [job for job in wanted if job.lane == LIVE]
        full = {one for one in {job.organization for job in live} if jobs.holds(connection, one, LIVE, most)}
        shed = {job.id: job for job in live if job.organization in full}
        # A request that comes again already has its place, or its verdict.
        known = jobs.known(connection, list(shed)) if shed else set()
        return {id_: job for id_, job in shed.items() if id_ not in known}

    async def on_runs_finished(self, events: Sequence[RunFinished]) -> None:
        """Nobody waits for the judgements of a run that has stopped, so they are dropped and no more are taken."""
        for event in (event for event in events if event.data.status != "completed"):
            self.worker.abandon(event.data.id)
            stopped = Deletion(kind="run", id=event.data.id)
            await self._context.db.write(
                partial(Tombstones(schema).bury, organization=event.organization, deletion=stopped)
            )
            await self._context.db.write(partial(jobs.drop_run, run_id=stopped.id))

    async def _judge(self, lease: Lease[JudgementRequested]) -> None:
        event = lease.payload()
        asked_at = now()
        is_recent = asked_at - event.time < self._live_patience
        can_wait = event.about.place is not None or is_recent
        # A run with steps that nobody may grade would get a verdict that says nothing of the agent.
        grades_a_step = any(planned.live is None for planned in event.data.checks)
        calling_for.set(event.about.run)
        with self._context.spans.under(event.traceparent, "judge turn", turn=event.about.turn):
            try:
                outcomes = await self._panel.decide(
                    event.organization, event.data, lease.ensure, can_wait=can_wait, must_admit=grades_a_step
                )
            except NotAdmitted as refusal:
                await self._give_up(lease, str(refusal), refused=True)
                return
            if event.about.is_traffic:
                await self._announce(self._outages.observe(event, outcomes, asked_at, now()))
            if event.about.is_traffic and is_recent and any(outcome.outage for outcome in outcomes):
                await persist(partial(self._context.db.write, partial(self._defer, lease, event, outcomes)))
            else:
                await self._record(lease, event, _answer(event, outcomes))

    async def _announce(self, outages: Sequence[JudgeUnavailable]) -> None:
        if outages:
            await persist(partial(self._context.db.write, partial(self._context.outbox.add, events=outages)))

    def _defer(
        self,
        lease: Lease[JudgementRequested],
        event: JudgementRequested,
        outcomes: Sequence[Outcome],
        connection: Connection,
    ) -> None:
        """Record what was decided, and ask for the rest again later. The pauses grow with the wait."""
        pairs = zip(event.data.checks, outcomes, strict=True)
        rest = event.data.model_copy(update={"checks": [planned for planned, outcome in pairs if outcome.outage]})
        pause = min(max((now() - event.time) / 4, self._longest_pause / 10), self._longest_pause)
        decided = [outcome for outcome in outcomes if not outcome.outage]
        if jobs.defer(connection, lease, event.model_copy(update={"data": rest}), pause) and decided:
            self._context.outbox.add(connection, [_answer(event, decided)])

    async def _give_up(self, lease: Lease[JudgementRequested], reason: str, *, refused: bool = False) -> None:
        event = lease.payload()
        await self._record(lease, event, _undecided(event, reason, refused=refused))

    async def _record(
        self, lease: Lease[JudgementRequested], cause: JudgementRequested, event: OutcomesRecorded
    ) -> None:
        # The calls are paid for, so their result waits for the database rather than being asked for again.
        await persist(lambda: self._commits.submit((lease, event, cause.data.labelled)))

    def _finish(self, connection: Connection, judged: Sequence[Judged]) -> list[None]:
        finished = jobs.finish(connection, [lease for lease, *_ in judged])
        kept = [(event, labelled) for lease, event, labelled in judged if lease.id in finished]
        due.note(connection, [event for event, labelled in kept if not labelled])
        self._context.outbox.add(connection, [event for event, _ in kept])
        return [None] * len(judged)


def _answer(cause: JudgementRequested, outcomes: list[Outcome], refusal: str | None = None) -> OutcomesRecorded:
    data = RecordedOutcomes(subject=cause.about, outcomes=outcomes, refusal=refusal)
    return OutcomesRecorded(source="judge", organization=cause.organization, traceparent=traceparent(), data=data)


def _undecided(cause: JudgementRequested, reason: str, *, refused: bool = False) -> OutcomesRecorded:
    decision = Decision.undecided(reason, outage=not refused)
    outcomes = [cause.about.outcome(planned, decision) for planned in cause.data.checks]
    return _answer(cause, outcomes, reason if refused else None)


def _job(event: JudgementRequested) -> Job:
    subject = event.about
    # A run that is restored from a backup takes a turn again under the same id.
    taken = [subject.time.isoformat()] if subject.run else []
    job_id = derived_id("JOB", subject.outcome_id(event.data.checks[0]), *taken)
    return NewJob(job_id, event.organization, subject.run or LIVE, LANE_LIMIT, event, **subject_values(subject))
