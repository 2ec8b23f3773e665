from typing import Literal

from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext
from runjury_checks.prompts.checklist import AdaptiveMetric


class FinalResponseQuality(AdaptiveMetric):
    """The answer meets the rubrics written for its request."""

    rank = 230
    rubrics_about = "They say what the assistant's answer must contain, and which instructions it must follow."
    graded = "the assistant's answer"

    kind: Literal["final_response_quality"] = "final_response_quality"

    async def decide(self, context: JudgeContext) -> Decision:
        return await self.decide_by_rubrics(context, graded_turns=1)
