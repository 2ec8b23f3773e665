from typing import Literal

from runjury_checks.prompts.checklist import ToolUseMetric


class MultiTurnToolUseQuality(ToolUseMetric):
    """The tool calls of the whole conversation meet the rubrics written for it."""

    rank = 255
    whole_conversation = True
    graded_turns = "thread"

    kind: Literal["multi_turn_tool_use_quality"] = "multi_turn_tool_use_quality"
