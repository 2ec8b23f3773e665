from typing import Literal

from runjury_checks.decisions import Decision, Undecided
from runjury_checks.judged import JudgeContext
from runjury_checks.prompts.checklist import AdaptiveMetric


class ToolUseQuality(AdaptiveMetric):
    """The tool calls meet the rubrics written for the request."""

    rank = 240
    reads_text = False
    about_tools = True
    rubrics_about = (
        "They say which tools the assistant must call, with which arguments and in which order, or that it must call "
        "none. Name only tools of its set-up; if that lists none, say what a call must achieve."
    )
    graded = "the assistant's tool calls"
    graded_turns = "judged"

    kind: Literal["tool_use_quality"] = "tool_use_quality"

    async def decide(self, context: JudgeContext) -> Decision:
        if any(turn.tool_calls is None for turn in context.judged):
            raise Undecided(
                "The agent does not report its tool calls. Set `tool_calls` on its endpoint or published turns."
            )
        return await super().decide(context)
