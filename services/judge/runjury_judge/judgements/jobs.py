"""Asks the judges for each queued judgement, and publishes the outcomes."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from sqlalchemy import Connection

from runjury_billing.allowances import NotAdmitted
from runjury_checks.decisions import Decision
from runjury_contracts.events.events import JudgementRequested, OutcomesRecorded, RecordedOutcomes
from runjury_contracts.turns.outcomes import Outcome
from runjury_judge.analyses.store import mark_due
from runjury_judge.judgements.domain import OutageTracker
from runjury_judge.tables import jobs
from runjury_judging.panel import Panel
from runjury_kit.database import Work
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.jobs.queue import Lease
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import until_available
from runjury_kit.service import Context
from runjury_kit.telemetry.traces import traceparent
from runjury_models.throttle.queues import calling_for

_Finished = tuple[Lease[JudgementRequested], OutcomesRecorded, bool]
"""A job, its outcomes, and whether its turn is a labelled example."""


class JudgementJobs:
    def __init__(self, context: Context, panel: Panel) -> None:
        self._context = context
        self._panel = panel
        self._live_wait = timedelta(seconds=context.settings.judge_wait_seconds)
        announce_after = timedelta(seconds=context.settings.judge_notice_seconds)
        self._outages = OutageTracker(announce_after)
        self._longest_pause = min(announce_after, self._live_wait) / 10
        self._commits = GroupCommit(context.db, self._finish)
        self.worker = Worker(context, jobs, self._judge, self._give_up, since=None if context.resume else now())

    async def _judge(self, lease: Lease[JudgementRequested]) -> None:
        event = lease.payload()
        asked_at = now()
        is_recent = asked_at - event.time < self._live_wait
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
            is_traffic = event.about.is_traffic
            if is_traffic and (outages := self._outages.observe(event, outcomes, asked_at, now())):
                await self._write(partial(self._context.outbox.add, events=outages))
            if is_traffic and is_recent and any(outcome.outage for outcome in outcomes):
                await self._write(partial(self._defer, lease, outcomes))
            else:
                await self._record(lease, event, _answer(event, outcomes))

    async def _write(self, work: Work[None]) -> None:
        await until_available(partial(self._context.db.write, work))

    def _defer(self, lease: Lease[JudgementRequested], outcomes: Sequence[Outcome], connection: Connection) -> None:
        """Record what was decided, and ask for the rest again later. The pauses grow with the wait."""
        event = lease.payload()
        pairs = zip(event.data.checks, outcomes, strict=True)
        rest = event.data.model_copy(update={"checks": [planned for planned, outcome in pairs if outcome.outage]})
        pause = min(max((now() - event.time) / 4, self._longest_pause / 10), self._longest_pause)
        decided = [outcome for outcome in outcomes if not outcome.outage]
        if jobs.defer(connection, lease, event.model_copy(update={"data": rest}), pause) and decided:
            self._context.outbox.add(connection, [_answer(event, decided)])

    async def _give_up(self, lease: Lease[JudgementRequested], reason: str, *, refused: bool = False) -> None:
        event = lease.payload()
        await self._record(lease, event, all_undecided(event, reason, refused=refused))

    async def _record(
        self, lease: Lease[JudgementRequested], cause: JudgementRequested, event: OutcomesRecorded
    ) -> None:
        # The calls are paid for, so their result waits for the database rather than being asked for again.
        await until_available(lambda: self._commits.submit((lease, event, cause.data.labelled)))

    def _finish(self, connection: Connection, judged: Sequence[_Finished]) -> list[None]:
        finished = jobs.finish(connection, [lease for lease, *_ in judged])
        kept = [(event, labelled) for lease, event, labelled in judged if lease.id in finished]
        mark_due(connection, [event for event, labelled in kept if not labelled])
        self._context.outbox.add(connection, [event for event, _ in kept])
        return [None] * len(judged)


def _answer(cause: JudgementRequested, outcomes: list[Outcome], refusal: str | None = None) -> OutcomesRecorded:
    data = RecordedOutcomes(subject=cause.about, outcomes=outcomes, refusal=refusal)
    return OutcomesRecorded(source="judge", organization=cause.organization, traceparent=traceparent(), data=data)


def all_undecided(cause: JudgementRequested, reason: str, *, refused: bool = False) -> OutcomesRecorded:
    decision = Decision.undecided(reason, outage=not refused)
    outcomes = [cause.about.outcome(planned, decision) for planned in cause.data.checks]
    return _answer(cause, outcomes, reason if refused else None)
