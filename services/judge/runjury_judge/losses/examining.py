"""The second stage of an analysis: each failure is given its patterns, by rule or else by a judge."""

import asyncio
from collections.abc import Sequence
from functools import partial
from weakref import WeakValueDictionary

from runjury_base.ids import digest
from runjury_base.problems import Refused
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Usage
from runjury_judge.losses.domain.failures import Failure, Plan, Task
from runjury_judge.losses.domain.findings import Finding, merged, unclassified
from runjury_judge.losses.domain.members import placed
from runjury_judge.losses.domain.rules import Established, establish
from runjury_judge.losses.means import Means
from runjury_judge.losses.question import question_about
from runjury_judge.losses.store import analyses, findings
from runjury_judge.losses.store.findings import Examined
from runjury_judging.judge import Judge, Undecided
from runjury_judging.transcripts import fetch_turns
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.jobs.queue import Lease
from runjury_kit.loops import persist

MOST_CALLS = 8
"""To one model at once, by all the analyses of a process. A live check never waits behind more."""
MOST_MISSES = 20
"""In a row. A judge that hangs would otherwise cost each of thousands of failures its whole timeout."""

_RULES_ONLY = unclassified("No rule explains it, and no judge was to be asked")
_NO_JUDGE = unclassified(
    "No rule explains it, and there is no judge", "Name a judge model, or give the organization a default judge."
)
_GIVEN_UP = unclassified(
    "The judge was no longer asked", f"It had given no usable answer {MOST_MISSES} times in a row. Analyse again."
)
_THE_USERS = unclassified("The user's message failed the check", "That is not the agent's doing.")
_CUT = unclassified("The turn was too large to be recorded whole")


class Examiner:
    def __init__(self, means: Means) -> None:
        self._means, self._db = means, means.context.db
        self._judge = Judge(means.outbound)
        self._commits = GroupCommit(self._db, partial(findings.record, wake=means.wake))
        self._places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def examine(self, lease: Lease[Task], row: analyses.Stored, failure: Failure) -> None:
        examined = await self._examined(lease, row, failure)
        # A call is paid for, so its result waits for the database rather than being asked for again.
        await persist(lambda: self._commits.submit((lease, failure, examined)))

    async def give_up(self, lease: Lease[Task], failure: Failure, reason: str) -> None:
        await self._commits.submit((lease, failure, _only(failure, unclassified("It could not be examined", reason))))

    async def _examined(self, lease: Lease[Task], row: analyses.Stored, failure: Failure) -> Examined:
        if failure.is_the_users or failure.step.truncated:
            return _only(failure, _THE_USERS if failure.is_the_users else _CUT)
        plan: Plan = row.plan
        model, turns, unread = plan.judge_of(failure), [failure.step.turn], None
        by_rule = establish(turns, failure.taxonomy)
        if failure.spans_conversation or (model and not _settles(by_rule, failure)):
            try:
                turns = await self._conversation(lease.organization, failure)
            except Refused as refusal:
                unread = unclassified("The conversation could not be read", str(refusal))
            if failure.spans_conversation:
                by_rule = establish(turns, failure.taxonomy)
        if _settles(by_rule, failure) or model is None:
            unasked = _RULES_ONLY if plan.request.rules_only else _NO_JUDGE
            return Examined(placed(failure, turns, by_rule.findings or [unread or unasked]))
        if unread or row.misses >= MOST_MISSES:
            return Examined(placed(failure, turns, [unread or _GIVEN_UP, *by_rule.findings]))
        return await self._by_judge(lease, plan, failure, turns, model, by_rule.findings)

    async def _conversation(self, organization: str, failure: Failure) -> list[TranscriptTurn]:
        """Through the turn that failed. Raises Refused if it is gone or too long."""
        subject, last = failure.step.subject, failure.step.turn
        if subject.place and subject.place.step == 0:
            return [last]
        fetched = await fetch_turns(self._means.context, organization, subject)
        return fetched if subject.whole else [*fetched, last]

    async def _by_judge(
        self,
        lease: Lease[Task],
        plan: Plan,
        failure: Failure,
        turns: Sequence[TranscriptTurn],
        model: PinnedModel,
        by_rule: Sequence[Finding],
    ) -> Examined:
        """What rules have established stands, but does not become the main cause because the judge is away."""
        question = question_about(failure, turns, plan.about)
        asked = digest(failure.id, model.model_dump_json(), question.instructions, question.case)
        if earlier := await self._db.read(lambda connection: findings.answer_to(connection, lease.organization, asked)):
            return Examined(earlier, asked)
        inquiry, answered = None, False
        try:
            connection = await self._means.directory.model_connection(
                lease.organization, model.id, plan.private_run or lease.lane
            )
            inquiry = self._judge.inquiry(model, connection, self._means.admission(lease, plan))
            async with self._place_at(connection):
                found, answered = merged(await inquiry.ask(question), by_rule), True
        except (Undecided, Refused) as cause:
            found = [unclassified("The judge gave no usable answer", str(cause)), *by_rule]
        kept = placed(failure, turns, found, model.identifier)
        call = inquiry.call if inquiry else None
        return Examined(kept, asked if answered else None, call.usage if call else Usage(), answered if call else None)

    def _place_at(self, connection: Connection) -> asyncio.Semaphore:
        """Half of what the model allows is left to checks. A minute's limit is a queue, in which few may stand."""
        most = min(MOST_CALLS, (connection.max_concurrency or 2 * MOST_CALLS) // 2)
        places = asyncio.Semaphore(max(1, min(most, 2) if connection.requests_per_minute else most))
        return self._places.setdefault(connection.id, places)


def _settles(by_rule: Established, failure: Failure) -> bool:
    return by_rule.sufficient and failure.a_call_can_explain


def _only(failure: Failure, finding: Finding) -> Examined:
    return Examined(placed(failure, [failure.step.turn], [finding]))
