from typing import Literal

from runjury_checks.prompts.checklist import ToolUseMetric


class ToolUseQuality(ToolUseMetric):
    """The tool calls meet the rubrics written for the request."""

    rank = 240
    graded_turns = "judged"

    kind: Literal["tool_use_quality"] = "tool_use_quality"
