"""The adaptive metrics: rubrics are written from the agent's set-up and the request, and then each is decided."""

from typing import ClassVar

from runjury_checks.base import Metric
from runjury_checks.decisions import Decision, Part, Undecided
from runjury_checks.prompts.checklist import add_up, decide_each, part_of
from runjury_checks.prompts.context import JudgeContext
from runjury_checks.prompts.conversation import Include, render, render_agent
from runjury_checks.prompts.question import pose
from runjury_checks.prompts.shapes import list_of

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

    async def decide_by_rubrics(self, context: JudgeContext, graded_turns: int) -> Decision:
        """The last `graded_turns` of the thread are graded. Those before are their background."""
        thread = context.thread
        background = thread[:-graded_turns]
        graded = thread[-graded_turns:]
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
