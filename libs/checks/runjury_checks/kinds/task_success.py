from typing import Literal

from runjury_checks.prompts.checklist import AdaptiveMetric


class TaskSuccess(AdaptiveMetric):
    """The conversation achieved what the user came for."""

    rank = 250
    reads_text = False
    whole_conversation = True
    rubrics_about = (
        "They say what must have been achieved for the user by the end, and which constraints must have been kept. "
        "They do not prescribe steps or wording."
    )
    graded = "what the assistant really did, and not only what it says it did,"
    graded_turns = "thread"

    kind: Literal["task_success"] = "task_success"
