"""Works through a backtest's period page by page, so that another process can go on from the last one saved."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from urllib.parse import urlencode

from runjury_base.documents import Page
from runjury_base.problems import Refused
from runjury_checks.decisions import Decision
from runjury_checks.kinds.response_time import ResponseTime
from runjury_checks.rules import ForbiddingRule
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import PlannedCheck, Subject
from runjury_contracts.turns.packed import Checklist
from runjury_contracts.turns.turns import Turn
from runjury_directory.client import Directory
from runjury_grading.masks import masked_record
from runjury_grading.outcomes import grade
from runjury_grading.readers import TurnReader
from runjury_grading.texts import given_in, read_by, said_in
from runjury_judging.panel import Panel
from runjury_kit.jobs.queue import Lease
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import until_available
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_orchestrator.backtests import store
from runjury_orchestrator.backtests.domain import (
    BacktestedTurn,
    BacktestPlan,
    period_query,
    refuse_outage,
    sample_places,
)
from runjury_orchestrator.backtests.tables import jobs
from runjury_turns.truncation import MARK

_WAIT_SECONDS = 60


class Backtester:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory, since: datetime | None) -> None:
        self._db = context.db
        self._aggregator = context.peer("aggregator")
        self._directory = directory
        self._panel = Panel(context, outbound, directory)
        self.worker = Worker(context, jobs, self._work, self._fail, since)

    async def _work(self, lease: Lease[BacktestPlan]) -> None:
        plan = lease.payload()
        sample = sample_places(plan.preview.turns, plan.preview.sample_size)
        counts, cursor = await self._db.write(partial(store.resume, lease=lease))
        try:
            while True:
                await self._directory.require(lease.organization, "agents", "threads")
                lease.ensure()
                page = await self._page(lease.organization, plan, cursor)
                turns = await asyncio.to_thread(_check_page, page.items, counts.blocked.by_rules.of, plan, sample)
                await self._judge(lease, plan, turns)
                counts = counts.plus(turns, plan.checks)
                cursor = page.next
                # The calls are paid for, so their result waits for the database rather than being asked for again.
                advance = partial(store.advance, lease=lease, counts=counts, cursor=cursor)
                await until_available(partial(self._db.write, advance))
                if cursor is None:
                    return
        except Refused as refusal:
            await self._fail(lease, str(refusal))

    async def _page(self, organization: str, plan: BacktestPlan, cursor: str | None) -> Page[Turn]:
        paging = urlencode({"limit": plan.page_size} | ({"cursor": cursor} if cursor else {}))
        preview = plan.preview
        period = period_query(preview.agent, preview.since, preview.until, tried=preview.tried)
        target = f"/internal/turns?{period}&{paging}"
        return await self._aggregator.ask(organization, target, Page[Turn], wait=_WAIT_SECONDS)

    async def _judge(self, lease: Lease[BacktestPlan], plan: BacktestPlan, turns: list[BacktestedTurn]) -> None:
        async def answer(turn: BacktestedTurn, request: JudgementRequest) -> None:
            # Checks left undecided for a refused key would be counted as blocked turns.
            decide = partial(self._panel.decide, lease.organization, request, lease.ensure, must_admit=True)
            outcomes = await until_available(decide)
            refuse_outage(outcomes)
            turn.outcomes.extend(outcomes)

        tasks = [asyncio.create_task(answer(turn, request)) for turn in turns for request in turn.requests]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _fail(self, lease: Lease[BacktestPlan], reason: str) -> None:
        await self._db.write(partial(store.fail, lease=lease, reason=reason))


def _check_page(turns: list[Turn], first: int, plan: BacktestPlan, sample: frozenset[int]) -> list[BacktestedTurn]:
    return [check_turn(turn, plan.checks, plan.key, sampled=at in sample) for at, turn in enumerate(turns, first)]


def check_turn(turn: Turn, checks: Sequence[PlannedCheck], key: str, *, sampled: bool) -> BacktestedTurn:
    """Checks read what the agent itself last said, never a fallback reply or the notice of a withheld answer."""
    turn = turn.at_attempt(max(turn.attempts, 1)).model_copy(update={"withheld": [], "key": key})
    subject = Subject.of(turn, None)
    readable = []
    unreadable = []
    for planned in (planned for planned in checks if sampled or not planned.check.slow):
        if reason := _missing_text(turn, planned):
            unreadable.append(subject.outcome(planned, Decision.undecided(reason)))
        else:
            readable.append(planned)
    masked = masked_record(turn, Checklist.of(readable))
    outcomes, requests = grade(subject, masked.turn, masked.checks.items)
    return BacktestedTurn(subject, sampled, [*masked.all_outcomes(), *outcomes], requests, unreadable)


def _missing_text(turn: Turn, planned: PlannedCheck) -> str | None:
    noun, text = ("message", turn.message) if planned.reads_input else ("answer", turn.answer)
    check = planned.check
    if turn.truncated and text and check.reads_text and MARK in text:
        return f"Only a part of the {noun} was stored."
    if turn.truncated and _is_cut(turn, planned):
        return "Only a part of the turn was stored."
    if text is None and not _finds_something(turn, planned):
        return f"The turn has no {noun} of its own to check."
    if _was_masked(turn, planned) and not _finds_something(turn, planned):
        return "The turn was stored masked, so what the check looks for is gone."
    return None


def _was_masked(turn: Turn, planned: PlannedCheck) -> bool:
    check = planned.check
    if not isinstance(check, ForbiddingRule):
        return False
    texts = read_by(check, given_in(turn) if planned.reads_input else said_in(turn))
    return any(label in text.text for label in check.mask_labels for text in texts)


def _finds_something(turn: Turn, planned: PlannedCheck) -> bool:
    """Whether the check fails, or its judge may fail it, on the rest of the turn."""
    decision = TurnReader(turn).decide(planned.check, on_input=planned.reads_input, blocks=planned.blocks)
    return decision is None or decision.status == "failed"


def _is_cut(turn: Turn, planned: PlannedCheck) -> bool:
    check = planned.check
    if check.sees != "answer":
        return MARK in turn.model_dump_json(include=set(TranscriptTurn.model_fields))
    if not check.reads_text:
        deeds = {"tool_calls", "tool_searches", "topics"}
        return not isinstance(check, ResponseTime) and MARK in turn.model_dump_json(include=deeds)
    sources = check.sources(blocks=planned.blocks)
    # Where whole calls are missing, so are their results.
    if {"tool_calls", "tool_results"} & set(sources) and any(call.name == MARK for call in turn.tool_calls or []):
        return True
    texts = given_in(turn) if planned.reads_input else said_in(turn)
    return any(MARK in text.text for text in read_by(check, texts, blocks=planned.blocks))
