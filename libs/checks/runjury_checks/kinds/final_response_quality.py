from typing import Literal

from runjury_checks.prompts.checklist import AdaptiveMetric


class FinalResponseQuality(AdaptiveMetric):
    """The answer meets the rubrics written for its request."""

    rank = 230
    rubrics_about = "They say what the assistant's answer must contain, and which instructions it must follow."
    graded = "the assistant's answer"
    graded_turns = "last"

    kind: Literal["final_response_quality"] = "final_response_quality"
