"""The three stages of an analysis: gather its failures, examine each by rule or by a judge, and group the findings."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import Connection

from runjury_base.documents import Page
from runjury_base.ids import digest
from runjury_base.problems import Refused
from runjury_checks import local_models
from runjury_checks.decisions import Undecided
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.callers import Capability
from runjury_contracts.agents.models import Connection as ModelConnection
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.runs.analyses import FailedStep
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_erasure.tombstones import Tombstones
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.clusters import Group, by_pattern, by_tool, by_wording, ranked
from runjury_judge.analyses.domain.failures import (
    NO_ANSWER,
    NOT_ASKED,
    AnalysisPlan,
    AnalysisTask,
    Failure,
    LossFinding,
    failures_of,
    locate,
    merged,
    unclassified,
)
from runjury_judge.analyses.domain.rules import RuleFindings, establish
from runjury_judge.analyses.jobs import AnalysisJobs
from runjury_judge.analyses.question import question_about
from runjury_judge.analyses.store import Examination
from runjury_judge.analyses.tables import analysis_jobs
from runjury_judge.tables import schema
from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings
from runjury_judging.embeddings.local import local_embedder_of
from runjury_judging.embeddings.remote import RemoteEmbedder
from runjury_judging.judge import JudgeSession
from runjury_judging.local import files
from runjury_judging.transcripts import fetch_turns
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.loops import until_available
from runjury_kit.peers import segment
from runjury_models.outbound import CallCharge

_STEPS_A_PAGE = 50
MOST_CALLS = 8
"""The most calls to one model at once, by all the analyses of a process. A live check never waits behind more."""
MOST_MISSES = 20
"""The most unusable answers in a row. A judge that hangs would otherwise cost every failure its whole timeout."""

_RULES_ONLY = unclassified("No rule explains it, and no judge was to be asked")
_NO_JUDGE = unclassified(
    "No rule explains it, and there is no judge", "Name a judge model, or give the organization a default judge."
)
_GIVEN_UP = unclassified(NOT_ASKED, f"It had given no usable answer {MOST_MISSES} times in a row. Analyse again.")
_THE_USERS = unclassified("The user's message failed the check", "That is not the agent's doing.")
_CUT = unclassified("The turn was too large to be recorded whole")
_NOT_INSTALLED = f"{local_models.NOT_INSTALLED} Or name an embedding model."
_NOT_AT_HAND = (
    "The local embedding model has not been downloaded, and an analysis that nobody asked for downloads nothing. "
    "`runjury analyse` does, and groups again at no further cost for the judge."
)


class AnalysisStages:
    """The work of one job, which is one stage of the analysis in `row`."""

    def __init__(self, jobs: AnalysisJobs, lease: Lease[AnalysisTask], row: store.AnalysisRow) -> None:
        self._jobs = jobs
        self._context = jobs.context
        self._db = jobs.context.db
        self._lease = lease
        self._row = row
        self._plan: AnalysisPlan = row.plan

    async def gather(self) -> None:
        """Queue a job for each failure. Each page is stored with its cursor, where another worker can take over."""
        row = self._row
        while not row.gathered:
            self._lease.ensure()
            try:
                page = await self._fetch(row.cursor)
            except Refused as refusal:
                if row.run_id and refusal.problem.status == 404:
                    await self._db.write(partial(store.erase, analysis=row.id))
                else:
                    reason = f"The failures could not be read. {refusal}"
                    await self._db.write(partial(store.end, analysis=row.id, status="failed", reason=reason))
                return
            row = await self._db.write(partial(self._store_page, page))

    async def _fetch(self, cursor: str | None) -> Page[FailedStep]:
        query = {"limit": _STEPS_A_PAGE, **({"cursor": cursor} if cursor else {})}
        if run := self._row.run_id:
            path = f"/internal/runs/{segment(run)}/failures"
        else:
            path = "/internal/failures"
            query |= self._plan.request.model_dump(mode="json", include={"agent", "since", "until"})
        owner = self._context.peer("orchestrator" if run else "aggregator")
        return await owner.ask(self._row.organization, f"{path}?{urlencode(query)}", Page[FailedStep], wait=60)

    def _store_page(self, page: Page[FailedStep], connection: Connection) -> store.AnalysisRow:
        def erasure_marks(step: FailedStep) -> tuple[str, list[Mark], datetime]:
            return self._row.organization, marks_of(step.subject.thread, step.subject.user), step.subject.happened

        steps = Tombstones(schema).surviving(connection, page.items, erasure_marks)
        if (row := store.locked_if_leased(connection, self._lease)) is None:
            raise LeaseLost
        most = self._plan.request.max_failures
        failures = [failure for step in steps for failure in failures_of(step)]
        kept = failures[: most - row.failures]
        notes = []
        if len(kept) < len(failures):
            which = "first" if row.run_id else "newest"
            notes = [f"Only the {which} {most:,} failures were analysed. There are more: raise `max_failures`."]
        gathered = page.next is None or bool(notes)
        wake = self._jobs.worker.wake
        store.add_failures(connection, row, kept, wake)
        count = row.failures + len(kept)
        row = store.advance(connection, row, wake, gathered=gathered, notes=notes, failures=count, cursor=page.next)
        if gathered:
            analysis_jobs.finish(connection, [self._lease])
        return row

    async def examine(self, failure: Failure) -> None:
        """Give the failure its patterns, by rule or else by a judge."""
        examined = await self._examined(failure)
        # A call is paid for, so its result waits for the database rather than being asked for again.
        await until_available(lambda: self._jobs.commits.submit((self._lease, failure, examined)))

    async def _examined(self, failure: Failure) -> Examination:
        if failure.is_the_users or failure.step.truncated:
            return Examination.only(failure, _THE_USERS if failure.is_the_users else _CUT)
        model = self._plan.judge_of(failure)
        turns = [failure.step.turn]
        unread = None
        by_rule = establish(turns, failure.taxonomy)
        if failure.spans_conversation or (model and not _rules_suffice(by_rule, failure)):
            try:
                turns = await self._conversation(failure.step)
            except Refused as refusal:
                unread = unclassified("The conversation could not be read", str(refusal))
            if failure.spans_conversation:
                by_rule = establish(turns, failure.taxonomy)
        if _rules_suffice(by_rule, failure) or model is None:
            unasked = _RULES_ONLY if self._plan.request.rules_only else _NO_JUDGE
            return Examination(locate(failure, turns, by_rule.findings or [unread or unasked]))
        if unread or self._row.misses >= MOST_MISSES:
            return Examination(locate(failure, turns, [unread or _GIVEN_UP, *by_rule.findings]))
        return await self._by_judge(failure, turns, model, by_rule.findings)

    async def _conversation(self, step: FailedStep) -> list[TranscriptTurn]:
        """The turns up to and including the one that failed. Raises Refused if they are gone or too long."""
        if step.subject.place and step.subject.place.step == 0:
            return [step.turn]
        fetched = (await fetch_turns(self._context, self._row.organization, step.subject)).turns
        return fetched if step.subject.whole else [*fetched, step.turn]

    async def _by_judge(
        self, failure: Failure, turns: Sequence[TranscriptTurn], model: PinnedModel, by_rule: Sequence[LossFinding]
    ) -> Examination:
        """Ask the judge. If it gives no answer, the rules' findings stay, but not as the main cause."""
        question = question_about(failure, turns, self._plan.about)
        asked = digest(failure.id, model.model_dump_json(), question.instructions, question.case)
        if earlier := await self._db.read(lambda c: store.earlier_answer(c, self._row.organization, asked)):
            return Examination(earlier, asked)
        session = None
        answered = False
        try:
            connection = await self._connection_to(model)
            session = JudgeSession(self._jobs.outbound, model, connection, self._admit)
            async with self._slots_of(connection):
                found = merged(await session.ask(question), by_rule)
                answered = True
        except (Undecided, Refused) as cause:
            found = [unclassified(NO_ANSWER, str(cause)), *by_rule]
        kept = locate(failure, turns, found, model.identifier)
        question_digest = asked if answered else None
        if session and session.call:
            return Examination(kept, question_digest, session.call.usage, answered)
        return Examination(kept, question_digest)

    def _slots_of(self, connection: ModelConnection) -> asyncio.Semaphore:
        """Bounds the calls to a model, leaving half its concurrency to checks. Under a rate limit, two may queue."""
        most = min(MOST_CALLS, (connection.max_concurrency or 2 * MOST_CALLS) // 2)
        slots = asyncio.Semaphore(max(1, min(most, 2) if connection.requests_per_minute else most))
        return self._jobs.slots.setdefault(connection.id, slots)

    async def group(self) -> None:
        """Put the findings in clusters, and complete the analysis."""
        analysis = self._row.id
        parts = by_pattern(await self._db.read(lambda connection: store.finding_entries(connection, analysis)))
        changes: dict[str, Any] = {"grouped_by": "meaning"}
        groups = parts
        # The same words mean the same, so these need no model.
        if any(len(by_wording(part)) > 1 for part in parts):
            try:
                groups = await self._by_meaning(parts, changes)
            except (NoEmbeddings, Refused) as failure:
                groups = [group for part in parts for group in by_tool(part)]
                note = f"Failures are grouped by pattern and tool, and not by meaning. {failure}"
                changes |= {"grouped_by": "tool", "notes": [*self._row.notes, note]}
        clusters = ranked(groups)

        def complete(connection: Connection) -> None:
            if store.locked_if_leased(connection, self._lease):
                store.assign_clusters(connection, analysis, clusters)
                store.end(connection, analysis, "completed", **changes)

        await until_available(lambda: self._db.write(complete))

    async def _by_meaning(self, parts: list[Group], changes: dict[str, Any]) -> list[Group]:
        """Split each part by the meaning of its summaries. What that spends is added to `changes`, even if it fails."""
        embedder = await self._embedder()
        from runjury_judge.analyses.similarity import SimilaritySplitter

        splitter = SimilaritySplitter(embedder, self._plan.request.similarity, self._lease.ensure)
        try:
            groups = [group for part in parts for group in await splitter.split(part)]
        finally:
            changes["embedding_usage"] = splitter.usage
        changes["embedding_model"] = embedder.name
        return groups

    async def _embedder(self) -> Embedder:
        settings = self._context.settings
        if model := self._plan.embedder:
            connection = await self._connection_to(model)
            piece = settings.embedding_piece_characters
            return RemoteEmbedder(self._jobs.outbound, model, connection, self._admit, piece)
        if not local_models.are_installed():
            raise NoEmbeddings(_NOT_INSTALLED)
        at_hand = await asyncio.to_thread(files.is_at_hand, settings.embedding_model)
        if not (at_hand or self._row.may_download):
            raise NoEmbeddings(_NOT_AT_HAND)
        return await local_embedder_of(self._context)

    async def _connection_to(self, model: PinnedModel) -> ModelConnection:
        run = self._plan.private_run or self._row.id
        return await self._jobs.directory.model_connection(self._row.organization, model.id, run)

    async def _admit(self) -> CallCharge:
        """Admit and charge one call to a model."""
        plan = self._plan
        needs: list[Capability] = ["evaluations"] if plan.request.run else ["evaluations", "threads"]
        charge = await self._jobs.directory.charge(self._row.organization, plan.key, plan.agent, plan.draft, needs)
        self._lease.ensure()
        return charge


def _rules_suffice(by_rule: RuleFindings, failure: Failure) -> bool:
    return by_rule.sufficient and failure.a_call_can_explain
