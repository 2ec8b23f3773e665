"""The classes that a judged or other slow kind extends, and its context, whose I/O `runjury_judging` implements."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import ClassVar, NamedTuple

from runjury_base.documents import Identifier, JsonObject, Share
from runjury_base.limits import Limits
from runjury_checks.check import BaseCheck, Sight
from runjury_checks.decisions import Decision, Undecided
from runjury_checks.prompts.conversation import Include, attachment_entries, call_entry, labelled, remark_entry, render
from runjury_checks.prompts.question import Question
from runjury_checks.prompts.shapes import Answer
from runjury_checks.transcripts import TranscriptTurn

BEFORE_THE_WINDOW = "The source may be in a turn that the judge was not shown."


class Output(NamedTuple):
    """What a check reads of one turn's output."""

    answer: str
    besides: str
    """The remarks and tool calls, each with a label."""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.answer, self.besides]))


class TurnInput(NamedTuple):
    """What a check reads of one turn's input."""

    message: str
    besides: str
    """The documents, tool results and instructions, each with a label."""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.message, self.besides]))


class ServiceReply(NamedTuple):
    text: str
    quotable: Callable[[str], str]
    """Makes a part of the reply safe to show: short, and without the secrets that the service was sent."""


class JudgeContext(ABC):
    """One check's view of a conversation, and the calls that it may make. A call that fails raises Undecided."""

    check: BaseCheck
    blocks: bool
    """It is a live check in the mode `block`."""
    earlier: list[TranscriptTurn]
    """The turns before those that are judged, if the check sees the thread."""
    is_window: bool
    """The thread has turns before `earlier`, so the agent may have had sources that the judge is not shown."""
    judged: list[TranscriptTurn]
    """One turn, or all those of a whole conversation."""
    whole: bool
    """The check is a scenario's own, on all of its conversation."""
    reads_input: bool
    """It is applied to the input."""
    has_model: bool
    """A model was found for the check."""
    keeps_rubrics: bool
    """The turn is of a case, whose rubrics will grade its other plays too."""
    limits: Limits

    @abstractmethod
    async def ask(self, question: Question[Answer]) -> Answer:
        """Asks the check's judge. The outcome records the prompt's version and the cost."""

    @abstractmethod
    def ensure_fits(self, data: Iterable[str]) -> None:
        """Every question's data is held to a length. Call this sooner to spare the questions that lead up to one."""

    @abstractmethod
    async def rubrics(self, request: str, write: Callable[[], Awaitable[list[str]]]) -> list[str]:
        """The baseline's, those kept for the case, or else new ones, which are listed under the user's `request`."""

    @abstractmethod
    async def similarity(self, one: str, other: str, version: str) -> float:
        """The cosine of two texts' embeddings, by the check's model or else locally."""

    @abstractmethod
    async def entailment(self, premise: str, hypothesis: str, version: str) -> float:
        """The probability that the premise entails the hypothesis, by the local model."""

    @abstractmethod
    async def post(self, url: str, body: JsonObject, timeout_ms: int) -> ServiceReply:
        """Sends a team's service the body, after the ids of the outcome, the turn and its agent."""

    @abstractmethod
    async def call_function(
        self, reference: str, arguments: Mapping[str, object], timeout_ms: int | None
    ) -> JsonObject:
        """The verdict of a Python function that the run was given."""

    @property
    def message(self) -> str:
        """With what was attached to it. For a check on the input, all of the input that it reads."""
        return "\n\n".join(self.input_of(turn).text for turn in self.judged)

    def input_of(self, turn: TranscriptTurn) -> TurnInput:
        sources = self.check.sources(blocks=self.blocks) if self.reads_input else ("message",)
        entries = list(attachment_entries(turn)) if "message" in sources else []
        if "tool_results" in sources:
            entries += (("Tool result", text) for call in turn.tool_calls or [] for text in call.answers())
        if "instructions" in sources and turn.instructions:
            entries.append(("Instructions", turn.instructions))
        return TurnInput((turn.message or "") if "message" in sources else "", labelled(entries))

    def output_of(self, turn: TranscriptTurn) -> Output:
        """The output that the check reads, in words. It is what a rule with the same `reads` searches."""
        sources = self.check.sources(blocks=self.blocks)
        entries: list[tuple[str, str]] = []
        if self.check.forbids(blocks=self.blocks):
            read = (one for one in turn.remarks if ("answer" if one.tool is None else "tool_calls") in sources)
            entries += map(remark_entry, read)
        # A turn that ends on a tool call has said that.
        if "tool_calls" in sources or not (turn.answer or self.check.reads):
            entries += map(call_entry, turn.tool_calls or [])
        return Output((turn.answer or "") if "answer" in sources else "", labelled(entries))

    @property
    def answer(self) -> str:
        """All of the output that the check reads."""
        return "\n\n".join(self.output_of(turn).text for turn in self.judged)

    @property
    def thread(self) -> list[TranscriptTurn]:
        return [*self.earlier, *self.judged]

    @property
    def is_conversation(self) -> bool:
        return len(self.judged) > 1

    @property
    def dialogue(self) -> dict[str, str]:
        """As a question's data: what the user and the assistant said in the judged turns, and nothing else."""
        if self.is_conversation:
            answered = [turn.model_copy(update={"answer": self.output_of(turn).text}) for turn in self.judged]
            return {"conversation": render(answered, Include.DIALOGUE)}
        return {"message": self.message, "answer": self.answer}

    @property
    def the_answer(self) -> str:
        """How a question names what is judged."""
        if self.is_conversation:
            return "the assistant's answers, taken together"
        return "the assistant's answer in the last turn" if self.earlier else "the assistant's answer"

    def require_message(self) -> None:
        if all(turn.message is None for turn in self.judged):
            raise Undecided("The user's message was not recorded.")


class SlowCheck(BaseCheck):
    """Waits for a model or a service, so it is decided as a job."""

    slow = True

    @abstractmethod
    async def decide(self, context: JudgeContext) -> Decision:
        """May raise Undecided."""


class JudgedCheck(SlowCheck):
    """Decided by a chat model."""

    uses_model = True
    prompt_version: ClassVar[int] = 1
    """Goes up when the kind's words change. An outcome records it."""

    judge_model: Identifier | None = None
    """The identifier of the model that judges."""

    @property
    def named_model(self) -> str | None:
        return self.judge_model

    @property
    def prompt_name(self) -> str:
        return f"{self.kind}/{self.prompt_version}"


class ScoredCheck(JudgedCheck):
    threshold: Share = 0.7
    """The lowest score that passes."""


class Metric(ScoredCheck):
    """A judged kind whose failures are analysed without being asked for."""

    sees: ClassVar[Sight] = "thread"
    threshold: Share = 1
    """The lowest score that passes."""
