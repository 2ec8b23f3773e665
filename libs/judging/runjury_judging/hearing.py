"""What a slow check is decided from, and with."""

from dataclasses import dataclass

from runjury_checks.unfinished import why_unfinished
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Decision, PlannedCheck
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judging.excerpts import message_of, output_of
from runjury_judging.judge import Inquiry, Undecided
from runjury_judging.rendering import Shown, render
from runjury_judging.rubrics import RubricBook
from runjury_kit.directory import Directory
from runjury_kit.service import Context
from runjury_models.outbound import Admit, Outbound


@dataclass(frozen=True)
class Hearing:
    context: Context
    outbound: Outbound
    directory: Directory
    admit: Admit
    """To await before each call that costs anything."""
    organization: str
    request: JudgementRequest
    planned: PlannedCheck
    earlier: list[TranscriptTurn]
    """The turns before those that are judged, if the check sees the thread."""
    judged: list[TranscriptTurn]
    """One turn, or all those of a whole conversation."""

    @property
    def message(self) -> str:
        """With what was attached to it. For a check on the input, all of the input that it reads."""
        return "\n\n".join(message_of(turn, self.planned) for turn in self.judged)

    @property
    def answer(self) -> str:
        """All of the output that the check reads."""
        return "\n\n".join(output_of(turn, self.planned).text for turn in self.judged)

    def settle(self, decision: Decision) -> Decision:
        """A judge that found nothing in a turn which is not whole has not passed it."""
        doubts = () if self.planned.reads_input else map(why_unfinished, self.judged)
        if decision.status == "passed" and (doubt := next(filter(None, doubts), None)):
            return Decision.undecided(doubt)
        return decision


@dataclass(frozen=True)
class JudgedHearing(Hearing):
    """For the kinds that a chat model decides. The panel puts what the inquiry cost on their decision."""

    inquiry: Inquiry
    rubrics: RubricBook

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
            answered = [turn.model_copy(update={"answer": output_of(turn, self.planned).text}) for turn in self.judged]
            return {"conversation": render(answered, Shown.DIALOGUE)}
        return {"message": self.message, "answer": self.answer}

    @property
    def the_answer(self) -> str:
        """How a question names what is judged."""
        if self.is_conversation:
            return "the assistant's answers, taken together"
        return "the assistant's answer in the last turn" if self.earlier else "the assistant's answer"

    def ensure_request(self) -> None:
        if all(turn.message is None for turn in self.judged):
            raise Undecided("The user's message was not recorded.")
