"""Decides all of a turn's slow checks, each in a context of its own: its view of the turn, its model and the key."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from runjury_base.documents import JsonObject
from runjury_base.functions import NO_FUNCTIONS, ONLY_LOCAL, FunctionFailed
from runjury_base.ids import digest
from runjury_base.problems import Refused, Unavailable
from runjury_base.text import as_text
from runjury_billing.allowances import NotAdmitted
from runjury_checks.decisions import Decision, JudgeCall, NoVerdict, Undecided
from runjury_checks.judged import JudgeContext, JudgedCheck, ServiceReply, SlowCheck
from runjury_checks.prompts.question import Question
from runjury_checks.prompts.shapes import Answer, fit_to_store
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.access.callers import Capability
from runjury_contracts.agents.models import AddressOf
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.runs.rubrics import WrittenRubrics
from runjury_contracts.runs.words import count
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, Subject
from runjury_directory.client import Directory
from runjury_grading.readers import crashed, why_unfinished
from runjury_judging.judge import JudgeSession
from runjury_judging.rubrics import RemoteRubrics, RubricStore, SharedRubrics, case_key
from runjury_judging.transcripts import RequestTurns, turns_of
from runjury_kit.jobs.queue import LeaseLost
from runjury_kit.service import Context
from runjury_models.failures import quotable
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallCharge, CallFailed, Outbound

_MOST_REQUEST_CHARACTERS = 200


@dataclass
class PanelContext(JudgeContext):
    """What one slow check reads of its turns, and the calls that it makes on the turn's key."""

    panel: "Panel"
    admit: Admit
    """To await before each call that costs anything."""
    organization: str
    subject: Subject
    planned: PlannedCheck
    earlier: list[TranscriptTurn]
    is_window: bool
    judged: list[TranscriptTurn]
    session: JudgeSession | None
    """For a kind that a chat model decides."""
    _other_call: JudgeCall | None = None
    """Of a model that is no chat model."""

    def __post_init__(self) -> None:
        self.check = self.planned.check
        self.blocks = self.planned.blocks
        self.whole = self.subject.whole
        self.reads_input = self.planned.reads_input
        self.has_model = self.planned.judge is not None
        self.keeps_rubrics = bool(self.subject.place and self.planned.case)
        self.limits = self.panel.outbound.limits

    @property
    def call(self) -> JudgeCall | None:
        """What the check has asked of a model so far."""
        return self.session.call if self.session else self._other_call

    @property
    def _judge(self) -> JudgeSession:
        assert self.session, "only a JudgedCheck has a judge"
        return self.session

    async def ask(self, question: Question[Answer]) -> Answer:
        return await self._judge.ask(question)

    def ensure_fits(self, data: Iterable[str]) -> None:
        self._judge.ensure_fits(data)

    async def rubrics(self, request: str, write: Callable[[], Awaitable[list[str]]]) -> list[str]:
        if self.planned.rubrics is not None:
            return self.planned.rubrics
        key = case_key(self.organization, self.subject, self.planned.case, self.thread, self._judge.model)
        if key is None:
            return await write()

        async def write_to_keep() -> WrittenRubrics:
            return WrittenRubrics(
                kind=self.check.kind,
                request=fit_to_store(request, _MOST_REQUEST_CHARACTERS),
                rubrics=await write(),
                model=self._judge.model.identifier,
                run=self.subject.run,
                subject=self.subject,
            )

        return await self.panel.rubrics.find_or_write(key, write_to_keep)

    async def similarity(self, one: str, other: str, version: str) -> float:
        # Few suites compare embeddings, so a run does not load this code unless it does.
        from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings, cosine
        from runjury_judging.embeddings.local import local_embedder_of
        from runjury_judging.embeddings.remote import RemoteEmbedder

        embedder: Embedder
        if model := self.planned.judge:
            connection = await self.panel.directory.model_connection(self.organization, model.id, self.subject.run)
            piece_characters = self.panel.service.settings.embedding_piece_characters
            embedder = RemoteEmbedder(self.panel.outbound, model, connection, self.admit, piece_characters)
        else:
            embedder = await local_embedder_of(self.panel.service)
        try:
            embedded = await embedder.embed([one, other])
        except NoEmbeddings as failure:
            raise Undecided(f"The texts could not be embedded. {failure}", outage=failure.outage) from None
        self._other_call = JudgeCall(
            model=model.identifier if model else "local",
            name=embedder.name,
            prompt_version=version,
            usage=embedded.usage,
        )
        return cosine(*embedded.vectors)

    async def entailment(self, premise: str, hypothesis: str, version: str) -> float:
        from runjury_judging.local.entailment import local_entailment_of
        from runjury_judging.local.runner import NoLocalModel

        model = await local_entailment_of(self.panel.service)
        try:
            probability = await model.probability(premise, hypothesis)
        except NoLocalModel as failure:
            raise Undecided(str(failure), outage=failure.outage) from None
        self._other_call = JudgeCall(model="local", name=model.name, prompt_version=version)
        return probability

    async def post(self, url: str, body: JsonObject, timeout_ms: int) -> ServiceReply:
        subject = self.subject
        if self.planned.live is None and subject.place:
            address = AddressOf(url=url, evaluation=subject.place.evaluation, draft=subject.place.draft_version)
        else:
            address = AddressOf(url=url, agent=subject.agent, draft=subject.agent_version if subject.draft else None)
        connection = await self.panel.directory.connection_to(self.organization, address, subject.run)
        connection = connection.model_copy(update={"timeout_ms": timeout_ms})
        request_id = subject.outcome_id(self.planned)
        if self.blocks:
            # One outcome covers each round of a turn, and a service must not take a later round for a repeat.
            request_id += f"-{digest(as_text(body))[:16]}"
        ids = {
            "id": request_id,
            "check": self.check.label,
            "run": subject.run,
            **subject.model_dump(include={"turn", "agent", "agent_version", "release", "thread", "user"}),
        }
        try:
            text, _ = await self.panel.outbound.post(
                connection, connection.url, ids | body, HttpReply.text, admit=self.admit, repeatable=True
            )
        except CallFailed as failure:
            raise NoVerdict(f"The service gave no verdict. {failure}", outage=failure.outage) from None
        return ServiceReply(text, partial(quotable, secrets=connection.secrets))

    async def call_function(
        self, reference: str, arguments: Mapping[str, object], timeout_ms: int | None
    ) -> JsonObject:
        functions = self.panel.service.functions.get(self.subject.run or "", NO_FUNCTIONS)
        if (function := functions.get(("check", reference))) is None:
            raise NoVerdict(f"This process was not given {reference}: {ONLY_LOCAL}.")
        try:
            return (await function.call(arguments, timeout_ms)).document
        except FunctionFailed as failure:
            raise Undecided(str(failure)) from None


NO_JUDGE = "No model can judge this check. Set judge_model, or give the organization a default judge."


class Panel:
    def __init__(
        self, context: Context, outbound: Outbound, directory: Directory, rubrics: RubricStore | None = None
    ) -> None:
        """`rubrics` is for the judge service, which holds them."""
        self.service = context
        self.outbound = outbound
        self.directory = directory
        self.rubrics = SharedRubrics(RemoteRubrics(context) if rubrics is None else rubrics)

    async def decide(
        self,
        organization: str,
        request: JudgementRequest,
        still_wanted: Callable[[], None] = lambda: None,
        *,
        enforced: bool = False,
        can_wait: bool = False,
        must_admit: bool = False,
    ) -> list[Outcome]:
        """Raises Unavailable without the registry, and LeaseLost if `still_wanted` does before a call.

        While the holder of earlier turns is away, a caller that `can_wait` gets Unavailable before anything is spent.
        For any other, the checks that need those turns are undecided. So are those that the key may not pay for,
        unless `must_admit`, which raises NotAdmitted.
        """
        subject = request.subject
        needs: list[Capability] = ["evaluations"] if subject.run else []

        async def admit() -> CallCharge:
            charge = await self.directory.charge(organization, subject.key, subject.agent, subject.draft, needs)
            still_wanted()
            return charge

        turns = await turns_of(self.service, organization, request, self.outbound.limits)
        for fetched in turns.fetched.values():
            if can_wait and isinstance(fetched, Unavailable):
                raise fetched
        tasks = [asyncio.create_task(self._decide(organization, turns, p, admit, must_admit)) for p in request.checks]
        try:
            decisions = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        return [subject.outcome(p, d, enforced=enforced) for p, d in zip(request.checks, decisions, strict=True)]

    async def _decide(
        self, organization: str, turns: RequestTurns, planned: PlannedCheck, admit: Admit, must_admit: bool
    ) -> Decision:
        check = planned.check
        context = None
        try:
            assert isinstance(check, SlowCheck), "a rule is decided before a judgement is requested"
            context = await self._context_for(organization, turns, planned, admit)
            decision = _unless_unfinished(await check.decide(context), context)
        except Undecided as cause:
            # A run must not blame its agent. Live traffic would ask, and pay, again and again for the same reply.
            outage = cause.outage or (isinstance(cause, NoVerdict) and turns.request.subject.run is not None)
            decision = Decision(status="undecided", reason=str(cause), parts=cause.parts, outage=outage)
        except Refused as refusal:
            if must_admit and isinstance(refusal, NotAdmitted):
                raise
            asked = f"The judge {planned.judge.identifier!r}" if planned.judge else "The check"
            decision = Decision.undecided(f"{asked} could not be asked. {refusal}")
        except (Unavailable, LeaseLost):
            raise
        except Exception as error:
            decision = crashed(check, error)
        if context is None:
            return decision
        return decision.model_copy(update={"judge": context.call, "reason": _with_any_window(decision.reason, context)})

    async def _context_for(
        self, organization: str, turns: RequestTurns, planned: PlannedCheck, admit: Admit
    ) -> PanelContext:
        subject = turns.request.subject
        earlier, judged = turns.read_by(planned)
        session = None
        if isinstance(planned.check, JudgedCheck):
            if planned.judge is None:
                raise Undecided(NO_JUDGE)
            connection = await self.directory.model_connection(organization, planned.judge.id, subject.run)
            session = JudgeSession(self.outbound, planned.judge, connection, admit)
        return PanelContext(
            self, admit, organization, subject, planned, earlier.turns, earlier.is_window, judged, session
        )


def _with_any_window(reason: str | None, context: PanelContext) -> str | None:
    if not context.is_window:
        return reason
    window = f"The judge was shown only the last {count(len(context.earlier), 'turn')} before this one."
    return f"{reason} {window}" if reason else window


def _unless_unfinished(decision: Decision, context: PanelContext) -> Decision:
    """A judge that looked for something in a turn which is not whole, and did not find it, has not passed the turn."""
    if decision.status != "passed" or context.reads_input:
        return decision
    doubt = next(filter(None, map(why_unfinished, context.judged)), None)
    return Decision.undecided(doubt) if doubt else decision
