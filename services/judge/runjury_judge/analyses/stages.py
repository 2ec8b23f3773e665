"""The three stages of an analysis: gather its failures, examine each by rule or by a judge, and group the findings."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlencode
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from runjury_base.ids import digest
from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_base.usage import Usage
from runjury_checks.decisions import Undecided
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.agents.models import Connection as ModelConnection
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.runs.analyses import FailedStep
from runjury_contracts.turns.erasures import Mark, marks_of
from runjury_erasure.tombstones import Tombstones
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.clusters import Group, by_pattern, by_tool, by_wording, ranked
from runjury_judge.analyses.domain.failures import AnalysisPlan, AnalysisTask, Failure, failures_of
from runjury_judge.analyses.domain.findings import LossFinding, locate, merged, unclassified
from runjury_judge.analyses.domain.rules import RuleFindings, establish
from runjury_judge.analyses.question import question_about
from runjury_judge.analyses.resources import AnalysisResources
from runjury_judge.analyses.store import Examination
from runjury_judge.analyses.tables import analysis_jobs
from runjury_judge.tables import schema
from runjury_judging.embeddings import files
from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings
from runjury_judging.embeddings.local import local_embedder_of
from runjury_judging.embeddings.remote import RemoteEmbedder
from runjury_judging.judge import Judge
from runjury_judging.transcripts import fetch_turns
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.loops import until_available
from runjury_kit.peers import segment

_STEPS_A_PAGE = 50


async def gather(resources: AnalysisResources, lease: Lease[AnalysisTask], row: store.AnalysisRow) -> None:
    """Queue a job for each failure. Each page is stored with its cursor, where another worker can take over."""
    db = resources.context.db
    while not row.gathered:
        lease.ensure()
        try:
            page = await _fetch(resources, row)
        except Refused as refusal:
            if row.run_id and refusal.problem.status == 404:
                await db.write(partial(store.erase, analysis=row.id))
            else:
                reason = f"The failures could not be read. {refusal}"
                await db.write(partial(store.end, analysis=row.id, status="failed", reason=reason))
            return
        row = await db.write(partial(_store_page, resources, lease, page))


async def _fetch(resources: AnalysisResources, row: store.AnalysisRow) -> Page[FailedStep]:
    plan: AnalysisPlan = row.plan
    query = {"limit": _STEPS_A_PAGE, **({"cursor": row.cursor} if row.cursor else {})}
    if row.run_id:
        path = f"/internal/runs/{segment(row.run_id)}/failures"
    else:
        path = "/internal/failures"
        query |= plan.request.model_dump(mode="json", include={"agent", "since", "until"})
    owner = resources.context.peer("orchestrator" if row.run_id else "aggregator")
    return await owner.ask(row.organization, f"{path}?{urlencode(query)}", Page[FailedStep], wait=60)


def _erasure_marks(organization: str, step: FailedStep) -> tuple[str, list[Mark], datetime]:
    return organization, marks_of(step.subject.thread, step.subject.user), step.subject.happened


def _store_page(
    resources: AnalysisResources, lease: Lease[AnalysisTask], page: Page[FailedStep], connection: Connection
) -> store.AnalysisRow:
    steps = Tombstones(schema).surviving(connection, page.items, partial(_erasure_marks, lease.organization))
    if (row := store.locked_if_leased(connection, lease)) is None:
        raise LeaseLost
    most = row.plan.request.max_failures
    failures = [failure for step in steps for failure in failures_of(step)]
    kept = failures[: most - row.failures]
    notes = []
    if len(kept) < len(failures):
        which = "first" if row.run_id else "newest"
        notes = [f"Only the {which} {most:,} failures were analysed. There are more: raise max_failures."]
    gathered = page.next is None or bool(notes)
    store.add_failures(connection, row, kept, resources.wake)
    counts = {"failures": row.failures + len(kept), "cursor": page.next}
    store.advance(connection, row, resources.wake, gathered=gathered, notes=notes, **counts)
    if gathered:
        analysis_jobs.finish(connection, [lease])
    return store.get(connection, row.organization, row.id)


MOST_CALLS = 8
"""The most calls to one model at once, by all the analyses of a process. A live check never waits behind more."""
MOST_MISSES = 20
"""The most unusable answers in a row. A judge that hangs would otherwise cost every failure its whole timeout."""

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
    """Gives each failure its patterns, by rule or else by a judge."""

    def __init__(self, resources: AnalysisResources) -> None:
        self._resources = resources
        self._db = resources.context.db
        self._judge = Judge(resources.outbound)
        self._commits = GroupCommit(self._db, partial(store.record_findings, wake=resources.wake))
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def examine(self, lease: Lease[AnalysisTask], row: store.AnalysisRow, failure: Failure) -> None:
        examined = await self._examined(lease, row, failure)
        # A call is paid for, so its result waits for the database rather than being asked for again.
        await until_available(lambda: self._commits.submit((lease, failure, examined)))

    async def give_up(self, lease: Lease[AnalysisTask], failure: Failure, reason: str) -> None:
        await self._commits.submit((lease, failure, _only(failure, unclassified("It could not be examined", reason))))

    async def _examined(self, lease: Lease[AnalysisTask], row: store.AnalysisRow, failure: Failure) -> Examination:
        if failure.is_the_users or failure.step.truncated:
            return _only(failure, _THE_USERS if failure.is_the_users else _CUT)
        plan: AnalysisPlan = row.plan
        model = plan.judge_of(failure)
        turns = [failure.step.turn]
        unread = None
        by_rule = establish(turns, failure.taxonomy)
        if failure.spans_conversation or (model and not _rules_suffice(by_rule, failure)):
            try:
                turns = await self._conversation(lease.organization, failure)
            except Refused as refusal:
                unread = unclassified("The conversation could not be read", str(refusal))
            if failure.spans_conversation:
                by_rule = establish(turns, failure.taxonomy)
        if _rules_suffice(by_rule, failure) or model is None:
            unasked = _RULES_ONLY if plan.request.rules_only else _NO_JUDGE
            return Examination(locate(failure, turns, by_rule.findings or [unread or unasked]))
        if unread or row.misses >= MOST_MISSES:
            return Examination(locate(failure, turns, [unread or _GIVEN_UP, *by_rule.findings]))
        return await self._by_judge(lease, plan, failure, turns, model, by_rule.findings)

    async def _conversation(self, organization: str, failure: Failure) -> list[TranscriptTurn]:
        """The turns up to and including the one that failed. Raises Refused if they are gone or too long."""
        subject = failure.step.subject
        last = failure.step.turn
        if subject.place and subject.place.step == 0:
            return [last]
        fetched = await fetch_turns(self._resources.context, organization, subject)
        return fetched if subject.whole else [*fetched, last]

    async def _by_judge(
        self,
        lease: Lease[AnalysisTask],
        plan: AnalysisPlan,
        failure: Failure,
        turns: Sequence[TranscriptTurn],
        model: PinnedModel,
        by_rule: Sequence[LossFinding],
    ) -> Examination:
        """Ask the judge. If it gives no answer, the rules' findings stay, but not as the main cause."""
        question = question_about(failure, turns, plan.about)
        asked = digest(failure.id, model.model_dump_json(), question.instructions, question.case)
        if earlier := await self._db.read(
            lambda connection: store.earlier_answer(connection, lease.organization, asked)
        ):
            return Examination(earlier, asked)
        session = None
        answered = False
        try:
            connection = await self._resources.directory.model_connection(
                lease.organization, model.id, plan.private_run or lease.lane
            )
            session = self._judge.session(model, connection, self._resources.admission(lease, plan))
            async with self._slots_of(connection):
                found = merged(await session.ask(question), by_rule)
                answered = True
        except (Undecided, Refused) as cause:
            found = [unclassified("The judge gave no usable answer", str(cause)), *by_rule]
        kept = locate(failure, turns, found, model.identifier)
        call = session.call if session else None
        return Examination(
            kept, asked if answered else None, call.usage if call else Usage(), answered if call else None
        )

    def _slots_of(self, connection: ModelConnection) -> asyncio.Semaphore:
        """Bounds the calls to a model, leaving half its concurrency to checks. Under a rate limit, two may queue."""
        most = min(MOST_CALLS, (connection.max_concurrency or 2 * MOST_CALLS) // 2)
        slots = asyncio.Semaphore(max(1, min(most, 2) if connection.requests_per_minute else most))
        return self._slots.setdefault(connection.id, slots)


def _rules_suffice(by_rule: RuleFindings, failure: Failure) -> bool:
    return by_rule.sufficient and failure.a_call_can_explain


def _only(failure: Failure, finding: LossFinding) -> Examination:
    return Examination(locate(failure, [failure.step.turn], [finding]))


_NOT_INSTALLED = (
    "Local embeddings are not installed. Run `pip install 'runjury[embeddings]'` where the judge runs, "
    "or name an embedding model."
)
_NOT_AT_HAND = (
    "The local embedding model has not been downloaded, and an analysis that nobody asked for downloads nothing. "
    "`runjury analyse` does, and groups again at no further cost for the judge."
)


async def group(resources: AnalysisResources, lease: Lease[AnalysisTask], row: store.AnalysisRow) -> None:
    """Put the findings in clusters, and complete the analysis."""
    db = resources.context.db
    parts = by_pattern(await db.read(lambda connection: store.finding_entries(connection, row.id)))
    changes: dict[str, Any] = {"grouped_by": "meaning"}
    groups = parts
    # The same words mean the same, so these need no model.
    if any(len(by_wording(part)) > 1 for part in parts):
        try:
            groups = await _by_meaning(resources, lease, row, parts, changes)
        except (NoEmbeddings, Refused) as failure:
            groups = [group for part in parts for group in by_tool(part)]
            note = f"Failures are grouped by pattern and tool, and not by meaning. {failure}"
            changes |= {"grouped_by": "tool", "notes": [*row.notes, note]}
    clusters = ranked(groups)

    def complete(connection: Connection) -> None:
        if store.locked_if_leased(connection, lease):
            store.assign_clusters(connection, row.id, clusters)
            store.end(connection, row.id, "completed", **changes)

    await until_available(lambda: db.write(complete))


async def _by_meaning(
    resources: AnalysisResources,
    lease: Lease[AnalysisTask],
    row: store.AnalysisRow,
    parts: list[Group],
    changes: dict[str, Any],
) -> list[Group]:
    """Split each part by the meaning of its summaries. What that spends is added to `changes`, even if it fails."""
    embedder = await _embedder(resources, lease, row)
    from runjury_judge.analyses.similarity import SimilaritySplitter

    splitter = SimilaritySplitter(embedder, row.plan.request.similarity, lease.ensure)
    try:
        groups = [group for part in parts for group in await splitter.split(part)]
    finally:
        changes["embedding_usage"] = splitter.usage
    changes["embedding_model"] = embedder.name
    return groups


async def _embedder(resources: AnalysisResources, lease: Lease[AnalysisTask], row: store.AnalysisRow) -> Embedder:
    plan: AnalysisPlan = row.plan
    settings = resources.context.settings
    if model := plan.embedder:
        connection = await resources.directory.model_connection(row.organization, model.id, plan.private_run or row.id)
        admit = resources.admission(lease, plan)
        return RemoteEmbedder(resources.outbound, model, connection, admit, settings.embedding_piece_characters)
    try:
        at_hand = await asyncio.to_thread(files.is_at_hand, settings.embedding_model)
    except ImportError:
        raise NoEmbeddings(_NOT_INSTALLED) from None
    if not (at_hand or row.may_download):
        raise NoEmbeddings(_NOT_AT_HAND)
    return await local_embedder_of(resources.context)
