"""The adaptive metrics: rubrics are written from the agent's set-up and the request, and then each is decided."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from runjury_base.ids import digest, is_private
from runjury_contracts.checks import AdaptiveMetric
from runjury_contracts.runs.rubrics import SET_UP_FOLLOWS, WrittenRubrics
from runjury_contracts.turns.outcomes import Decision, Part
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judging.checklist import add_up, decide_each, part_of
from runjury_judging.hearing import JudgedHearing
from runjury_judging.judge import Undecided
from runjury_judging.question import pose
from runjury_judging.rendering import Shown, render, render_agent
from runjury_judging.reply import fit_to_store
from runjury_judging.rubrics import CaseKey
from runjury_judging.shapes.texts import list_of

# Goes up when the words in this module change.
_FRAME_VERSION = 1
_RUBRICS = list_of("rubrics", least=1, most=6)
_MOST_REQUEST_CHARACTERS = 200
_TIME_OF_DAY = re.compile(r"(?<=\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\dZ")
"""As the prompt variable `now` writes it. It would make every turn's instructions new ones."""

_WRITING = """\
You write rubrics for grading an assistant. You see its set-up and what the user asks, but not what it does.
A rubric is one short statement that can be checked as true or false, and that is true of any good result.
Require only what the user or the set-up requires. Do not guess facts, or what a tool will return."""

_DECIDING = """\
You grade an assistant by rubrics. For each rubric, say "yes" if the conversation shows that it is met, and else "no".
A rubric with a condition that does not arise is met."""


@dataclass(frozen=True)
class Focus:
    """What sets one adaptive metric apart."""

    version: int
    rubrics_about: str
    graded: str


async def decide_by_rubrics(check: AdaptiveMetric, hearing: JudgedHearing, focus: Focus, graded_turns: int) -> Decision:
    """The last `graded_turns` of the thread are graded. Those before are their background."""
    thread = hearing.thread
    background, graded = thread[:-graded_turns], thread[-graded_turns:]
    scope = "the last turn" if background else "the conversation"
    version = f"{_FRAME_VERSION}.{focus.version}"
    evidence = {"agent": render_agent(thread), "conversation": render(thread)}
    hearing.inquiry.ensure_fits(evidence.values())

    async def write() -> WrittenRubrics:
        hearing.ensure_request()
        data = {"agent": evidence["agent"], "conversation": _request(hearing, background, graded)}
        ask = f"Write rubrics for {scope}, as few as cover it. {focus.rubrics_about}"
        rubrics = await hearing.inquiry.ask(pose(f"rubrics/{version}", _WRITING, data, ask, _RUBRICS))
        return WrittenRubrics(
            kind=check.kind,
            request=fit_to_store(graded[0].message or "", _MOST_REQUEST_CHARACTERS),
            rubrics=list(dict.fromkeys(rubrics)),
            model=hearing.inquiry.model.identifier,
            run=hearing.request.subject.run,
            subject=hearing.request.subject,
        )

    if (rubrics := hearing.planned.rubrics) is None:
        rubrics = await hearing.rubrics.of(key, write) if (key := _key(hearing)) else (await write()).rubrics
    if not rubrics:
        raise Undecided("The baseline has no rubric for this case.")
    ask = f"Grade {focus.graded} in {scope}. Is each rubric met?"
    try:
        choices = await decide_each(
            hearing.inquiry, f"{check.kind}/{version}", _DECIDING, evidence, ask, "rubric", rubrics
        )
    except Undecided as cause:
        cause.parts = [Part(text=rubric, status="undecided") for rubric in rubrics]
        raise
    return add_up(list(map(part_of, rubrics, choices)), check.threshold, "rubrics not met")


def _key(hearing: JudgedHearing) -> CaseKey | None:
    """Live traffic has no case: no turn of it comes again."""
    subject, case = hearing.request.subject, hearing.planned.case
    if not (subject.place and case):
        return None
    # Their writer may have seen who the user is. Other runs would be misgraded by that, and keep it past an erasure.
    own = f"{case}-{digest(subject.user)}" if subject.user else case
    set_up = _set_up(hearing.thread)
    if is_private(subject.run):
        # Its judge may be anybody's server, whose rubrics must grade neither published runs nor another judge's.
        set_up.append(f"private {hearing.inquiry.model.id}")
    if set_up:
        own += SET_UP_FOLLOWS + digest(*set_up)[:32]
    return CaseKey(hearing.organization, subject.place.evaluation, own, subject.draft)


def _set_up(thread: Sequence[TranscriptTurn]) -> list[str]:
    """The instructions and tools that rubrics are written from, each once."""
    instructions = {_TIME_OF_DAY.sub("", turn.instructions) for turn in thread if turn.instructions}
    tools = {json.dumps(tool, sort_keys=True) for turn in thread for tool in turn.tools or []}
    return sorted(instructions | tools)


def _request(hearing: JudgedHearing, background: Sequence[TranscriptTurn], graded: Sequence[TranscriptTurn]) -> str:
    # Rubrics that are kept grade other plays too, so they must not rest on what was answered in this one.
    earlier = render(background, Shown.MESSAGES if _key(hearing) else Shown.DIALOGUE)
    return f"{earlier}\n\n{render(graded, Shown.MESSAGES, first=len(background) + 1)}".lstrip()
