"""From conversations that were recorded elsewhere to scripts, and the answers to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from runjury_base.ids import digest
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, errors_under, invalid_field, refuse_any
from runjury_contracts.runs.runs import MessageIndexes
from runjury_contracts.runs.unsaved import Recording, UnsavedRunRequest
from runjury_orchestrator.domain.conversations import Answer, Evidence, StepResult
from runjury_orchestrator.domain.messages import Round, rounds_of
from runjury_orchestrator.domain.regrading import with_methods
from runjury_orchestrator.domain.scripts import Script, ScriptStep
from runjury_orchestrator.domain.snapshots import Twins, title_from


@dataclass(frozen=True)
class Reading:
    recording: Recording
    answered: Sequence[Round]
    unanswered: str | None
    reports_calls: bool = False
    """Some recording of the request shows that calls are recorded, so a turn that shows none made none."""

    @property
    def opening(self) -> str:
        return next((one.message for one in self.answered if one.message), "")

    def set_up(self) -> str:
        return digest(to_json([self.answered[-1].instructions, self.recording.tools]).decode())

    def answers(self) -> list[tuple[Answer, Evidence]]:
        return [
            (
                Answer(result=StepResult(answer=one.answer, cut_off=one.cut_off, tool_calls=one.calls)),
                Evidence(
                    instructions=one.instructions,
                    tools=self.recording.tools,
                    context=self.recording.context,
                    reports_calls=self.reports_calls,
                    remarks=one.remarks,
                    attachments=one.attachments,
                    unread=one.unread,
                ),
            )
            for one in self.answered
        ]


def read_recordings(recordings: Sequence[Recording], limits: Limits) -> list[Reading]:
    """Raises Refused, with the first fault of each malformed one."""
    if len(recordings) > limits.max_cases:
        raise invalid_field("conversations", f"{len(recordings):,} is past {limits.describe('max_cases', 'cases')}")
    readings: list[Reading] = []
    errors: list[FieldError] = []
    for position, recording in enumerate(recordings):
        try:
            readings.append(_read(recording, limits))
        except Refused as refusal:
            errors += (error.under("conversations", position) for error in refusal.problem.errors)
            if len(errors) >= MOST_ERRORS:
                break
    refuse_any(errors)
    reports_calls = any(one.reports_calls for reading in readings for one in reading.answered)
    return [replace(reading, reports_calls=reports_calls) for reading in readings]


def scripts_of(readings: Sequence[Reading], request: UnsavedRunRequest) -> Iterator[Script]:
    twins = Twins()
    for position, (reading, set_up) in enumerate(zip(readings, _telling_set_ups(readings), strict=True), 1):
        recording, said = reading.recording, [one.message for one in reading.answered]
        steps = [_step(one, recording) for one in reading.answered]
        expectations = {"expected", "keywords", "should_pass"}
        last = {name: getattr(recording, name) for name in expectations} | {"tools": recording.expected_tools}
        script = Script(
            id=twins.id("recording", *said),
            title=recording.title or title_from(reading.opening) or f"Conversation {position}",
            values=request.values,
            steps=[*steps[:-1], steps[-1].model_copy(update=last)],
            set_up=set_up,
            unanswered=reading.unanswered,
        )
        yield with_methods(script, request.methods)


def _telling_set_ups(readings: Sequence[Reading]) -> list[str | None]:
    """Rows that open alike under different instructions must not share rubrics. Others keep theirs across prompts."""
    set_ups = [reading.set_up() for reading in readings]
    by_opening: dict[str, set[str]] = defaultdict(set)
    for reading, set_up in zip(readings, set_ups, strict=True):
        by_opening[reading.opening].add(set_up)
    return [set_up if len(by_opening[one.opening]) > 1 else None for one, set_up in zip(readings, set_ups, strict=True)]


def _read(recording: Recording, limits: Limits) -> Reading:
    with errors_under("messages"):
        rounds = rounds_of(recording.messages, limits.max_depth)
    answered = [one for one in rounds if one.replied_at is not None]
    if not any(one.said for one in answered):
        raise invalid_field("messages", "has nothing to grade: no message of the assistant follows one of the user")
    if len(answered) > limits.max_steps:
        raise invalid_field("messages", f"{len(answered):,} turns is past {limits.describe('max_steps', 'steps')}")
    texts: list[tuple[Sequence[str | int], str]] = [(["expected"], recording.expected or "")]
    for one in rounds:
        texts += [(["messages", one.said_at or 0], one.message), (["messages", one.replied_at or 0], one.answer)]
    too_long = f"is past {limits.describe('max_text_characters', 'characters')}"
    refuse_any(FieldError.at(place, too_long) for place, text in texts if len(text) > limits.max_text_characters)
    return Reading(recording, answered, rounds[-1].message if rounds[-1].replied_at is None else None)


def _step(one: Round, recording: Recording) -> ScriptStep:
    indexes = MessageIndexes(message=one.said_at, answer=one.replied_at, calls=one.called_at, results=one.results_at)
    return ScriptStep(message=one.message, metadata=recording.metadata, indexes=indexes)
