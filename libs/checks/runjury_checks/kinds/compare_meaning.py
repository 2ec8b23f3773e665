from typing import Literal

from runjury_base.documents import FilledText, Share
from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext, ScoredCheck
from runjury_checks.prompts.question import pose
from runjury_checks.prompts.shapes import SCORE

_TASK = """\
You compare what an assistant answered with the expected answer. Judge meaning only, not wording, length or language.
Score 1 if it says the same, 0.6 if it has the main point but lacks details, 0.3 if it lacks the main point,
and 0 if it contradicts the expected answer or is about something else. Further details that fit cost nothing."""


class CompareMeaning(ScoredCheck):
    """The answer means what the expected one means."""

    rank = 200
    needs_model_answer = True
    from_case = "expected"
    default_method = True
    defines_success = True

    kind: Literal["compare_meaning"] = "compare_meaning"
    expected: FilledText
    """The expected answer."""
    threshold: Share = 0.5
    """The lowest score that passes."""

    async def decide(self, context: JudgeContext) -> Decision:
        data = {**context.dialogue, "expected": self.expected}
        ask = f"Score {context.the_answer}. Is the meaning that of the expected answer?"
        verdict = await context.ask(pose(self.prompt_name, _TASK, data, ask, SCORE))
        return verdict.against(self.threshold)
