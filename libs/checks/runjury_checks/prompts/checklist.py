"""Things that a judge decides one by one, such as claims or rubrics, and the metrics that write their own rubrics."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from runjury_checks.decisions import Decision, Part, Undecided, reaches
from runjury_checks.judged import JudgeContext, Metric
from runjury_checks.prompts.conversation import Include, labelled, render, render_agent
from runjury_checks.prompts.question import pose
from runjury_checks.prompts.shapes import JudgeChoice, fit_to_store, list_of, verdict_on_each
from runjury_checks.transcripts import TranscriptTurn

YES_OR_NO = ("yes", "no")
MOST_IN_ONE_CALL = 20


async def decide_each(
    context: JudgeContext,
    version: str,
    task: str,
    data: Mapping[str, str],
    ask: str,
    noun: str,
    items: Sequence[str],
    options: Sequence[str] = YES_OR_NO,
) -> list[JudgeChoice]:
    """Has the judge pick an option for each item. Items derive from what others wrote, so they are data too."""
    choices: list[JudgeChoice] = []
    for start in range(0, len(items), MOST_IN_ONE_CALL):
        some = {f"{noun}_{number}": item for number, item in enumerate(items[start : start + MOST_IN_ONE_CALL], 1)}
        # They go last, so that a provider can cache all that comes before.
        listed = {**data, f"{noun}s": labelled(some.items())}
        question = pose(version, task, listed, ask, verdict_on_each(list(some), options))
        choices += await context.ask(question)
    return choices


def part_of(text: str, choice: JudgeChoice) -> Part:
    if choice.option == "yes":
        return Part(text=text, status="passed", reason=choice.reason or None)
    return Part(text=text, status="failed", reason=choice.reason or "The judge gave no reason.")


def add_up(parts: list[Part], threshold: float, fault: str) -> Decision:
    """The score is the share passed of the parts that apply. `fault` reads on from "2 of 5"."""
    failed = [part for part in parts if part.status == "failed"]
    applied = sum(part.status != "not_applicable" for part in parts)
    score = (applied - len(failed)) / applied
    faults = "; ".join(f"{part.text.rstrip('.')} ({part.reason})" for part in failed)
    reason = fit_to_store(f"{len(failed)} of {applied} {fault}: {faults}") if failed else None
    return Decision(status="passed" if reaches(score, threshold) else "failed", reason=reason, score=score, parts=parts)


# Goes up when the words in this module change.
_FRAME_VERSION = 1
_RUBRICS = list_of("rubrics", least=1, most=6)

_WRITING = """\
You write rubrics for grading an assistant. You see its set-up and what the user asks, but not what it does.
A rubric is one short statement that can be checked as true or false, and that is true of any good result.
Require only what the user or the set-up requires. Do not guess facts, or what a tool will return."""

_DECIDING = """\
You grade an assistant by rubrics. For each rubric, say "yes" if the conversation shows that it is met, and else "no".
A rubric with a condition that does not arise is met."""


class AdaptiveMetric(Metric):
    """The judge writes rubrics without seeing the answer, and then decides each. The score is the share passed."""

    judge_calls = 2
    rubrics_about: ClassVar[str]
    """Tells the judge what the rubrics that it writes are to say."""
    graded: ClassVar[str]
    """Tells the judge what it grades by them."""
    graded_turns: ClassVar[Literal["last", "judged", "thread"]]
    """Which turns of the thread are graded. Those before them are their background."""

    def turns_to_grade(self, context: JudgeContext) -> Sequence[TranscriptTurn]:
        return {"last": context.thread[-1:], "judged": context.judged, "thread": context.thread}[self.graded_turns]

    async def decide(self, context: JudgeContext) -> Decision:
        thread = context.thread
        graded = self.turns_to_grade(context)
        background = thread[: -len(graded)]
        scope = "the last turn" if background else "the conversation"
        version = f"{_FRAME_VERSION}.{self.prompt_version}"
        evidence = {"agent": render_agent(thread), "conversation": render(thread)}
        context.ensure_fits(evidence.values())

        async def write() -> list[str]:
            context.require_message()
            # Rubrics that are kept grade other plays too, so they must not rest on what was answered in this one.
            earlier = render(background, Include.MESSAGES if context.keeps_rubrics else Include.DIALOGUE)
            asked = render(graded, Include.MESSAGES, first=len(background) + 1)
            data = {"agent": evidence["agent"], "conversation": f"{earlier}\n\n{asked}".lstrip()}
            ask = f"Write rubrics for {scope}, as few as cover it. {self.rubrics_about}"
            written = await context.ask(pose(f"rubrics/{version}", _WRITING, data, ask, _RUBRICS))
            return list(dict.fromkeys(written))

        rubrics = await context.rubrics(graded[0].message or "", write)
        if not rubrics:
            raise Undecided("The baseline has no rubric for this case.")
        ask = f"Grade {self.graded} in {scope}. Is each rubric met?"
        try:
            choices = await decide_each(context, f"{self.kind}/{version}", _DECIDING, evidence, ask, "rubric", rubrics)
        except Undecided as cause:
            cause.parts = [Part(text=rubric, status="undecided") for rubric in rubrics]
            raise
        return add_up(list(map(part_of, rubrics, choices)), self.threshold, "rubrics not met")


class ToolUseMetric(AdaptiveMetric):
    """Grades tool calls, so it is undecided where a graded turn does not report them."""

    reads_text = False
    about_tools = True
    rubrics_about = (
        "They say which tools the assistant must call, with which arguments and in which order, or that it must call "
        "none. Name only tools of its set-up; if that lists none, say what a call must achieve."
    )
    graded = "the assistant's tool calls"

    async def decide(self, context: JudgeContext) -> Decision:
        if any(turn.tool_calls is None for turn in self.turns_to_grade(context)):
            raise Undecided(
                "The agent does not report its tool calls. Set `tool_calls` on its endpoint or published turns."
            )
        return await super().decide(context)
