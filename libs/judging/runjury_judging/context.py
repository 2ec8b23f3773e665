"""The `JudgeContext` that the panel hands a slow kind: what of a turn it reads, and its calls on the turn's key."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial

from runjury_base.documents import JsonObject
from runjury_checks.decisions import JudgeCall, NoVerdict, Undecided
from runjury_checks.judged import JudgeContext, Output, ServiceReply
from runjury_checks.prompts.conversation import attachment_entries, call_entry, labelled, remark_entry
from runjury_checks.prompts.question import Answer, Question
from runjury_checks.prompts.reply import fit_to_store
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.agents.models import AddressOf
from runjury_contracts.runs.rubrics import WrittenRubrics
from runjury_contracts.turns.outcomes import PlannedCheck, Subject
from runjury_directory.client import Directory
from runjury_grading.texts import results_of
from runjury_judging.judge import JudgeSession
from runjury_judging.rubrics import SharedRubrics, case_key
from runjury_kit.service import Context
from runjury_models.failures import quotable
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound

_MOST_REQUEST_CHARACTERS = 200


@dataclass
class PanelContext(JudgeContext):
    service: Context
    outbound: Outbound
    directory: Directory
    shared_rubrics: SharedRubrics
    admit: Admit
    """To await before each call that costs anything."""
    organization: str
    subject: Subject
    planned: PlannedCheck
    earlier: list[TranscriptTurn]
    judged: list[TranscriptTurn]
    session: JudgeSession | None
    """For a kind that a chat model decides."""
    _embedding_call: JudgeCall | None = None

    def __post_init__(self) -> None:
        self.whole = self.subject.whole
        self.reads_input = self.planned.reads_input
        self.has_model = self.planned.judge is not None
        self.keeps_rubrics = bool(self.subject.place and self.planned.case)
        self.limits = self.outbound.limits

    @property
    def call(self) -> JudgeCall | None:
        """What the check has asked of a model so far."""
        return self.session.call if self.session else self._embedding_call

    @property
    def _judge(self) -> JudgeSession:
        assert self.session, "only a JudgedCheck has a judge"
        return self.session

    @property
    def message(self) -> str:
        return "\n\n".join(message_of(turn, self.planned) for turn in self.judged)

    def output_of(self, turn: TranscriptTurn) -> Output:
        return output_of(turn, self.planned)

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
                kind=self.planned.check.kind,
                request=fit_to_store(request, _MOST_REQUEST_CHARACTERS),
                rubrics=await write(),
                model=self._judge.model.identifier,
                run=self.subject.run,
                subject=self.subject,
            )

        return await self.shared_rubrics.find_or_write(key, write_to_keep)

    async def similarity(self, one: str, other: str, version: str) -> float:
        # Few suites compare embeddings, so a run does not load this code unless it does.
        from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings, cosine
        from runjury_judging.embeddings.local import local_embedder_of
        from runjury_judging.embeddings.remote import RemoteEmbedder

        embedder: Embedder
        if model := self.planned.judge:
            connection = await self.directory.model_connection(self.organization, model.id, self.subject.run)
            piece_characters = self.service.settings.embedding_piece_characters
            embedder = RemoteEmbedder(self.outbound, model, connection, self.admit, piece_characters)
        else:
            embedder = await local_embedder_of(self.service)
        try:
            embedded = await embedder.embed([one, other])
        except NoEmbeddings as failure:
            raise Undecided(f"The texts could not be embedded. {failure}", outage=failure.outage) from None
        self._embedding_call = JudgeCall(
            model=model.identifier if model else "local",
            name=embedder.name,
            prompt_version=version,
            usage=embedded.usage,
        )
        return cosine(*embedded.vectors)

    async def post(self, url: str, body: JsonObject) -> ServiceReply:
        subject = self.subject
        if self.planned.live is None and subject.place:
            address = AddressOf(url=url, evaluation=subject.place.evaluation, draft=subject.place.draft_version)
        else:
            address = AddressOf(url=url, agent=subject.agent, draft=subject.agent_version if subject.draft else None)
        connection = await self.directory.connection_to(self.organization, address, subject.run)
        ids = {
            "id": subject.outcome_id(self.planned),
            "check": self.planned.check.label,
            "run": subject.run,
            **subject.model_dump(include={"turn", "agent", "agent_version", "release", "thread", "user"}),
        }
        try:
            text, _ = await self.outbound.post(
                connection, connection.url, ids | body, HttpReply.text, admit=self.admit, repeatable=True
            )
        except CallFailed as failure:
            raise NoVerdict(f"The service gave no verdict. {failure}", outage=failure.outage) from None
        return ServiceReply(text, partial(quotable, secrets=connection.secrets))


def output_of(turn: TranscriptTurn, planned: PlannedCheck) -> Output:
    """The output that a judged check reads, in words. It is what a rule with the same `reads` searches."""
    check = planned.check
    sources = check.sources(blocks=planned.blocks)
    entries: list[tuple[str, str]] = []
    if check.forbids(blocks=planned.blocks):
        read = (remark for remark in turn.remarks if ("answer" if remark.tool is None else "tool_calls") in sources)
        entries += map(remark_entry, read)
    # A turn that ends on a tool call has said that.
    if "tool_calls" in sources or not (turn.answer or check.reads):
        entries += map(call_entry, turn.tool_calls or [])
    return Output((turn.answer or "") if "answer" in sources else "", labelled(entries))


def message_of(turn: TranscriptTurn, planned: PlannedCheck) -> str:
    sources = planned.check.sources(blocks=planned.blocks) if planned.reads_input else ("message",)
    entries = list(attachment_entries(turn)) if "message" in sources else []
    if "tool_results" in sources:
        entries += (("Tool result", result.text) for result in results_of(turn.tool_calls or []))
    if "instructions" in sources and turn.instructions:
        entries.append(("Instructions", turn.instructions))
    return "\n\n".join(filter(None, [turn.message if "message" in sources else None, labelled(entries)]))
