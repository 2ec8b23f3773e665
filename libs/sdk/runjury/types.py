"""Names for the values that the SDK takes."""

from enum import StrEnum


class RubricMetric(StrEnum):
    """The rubric metrics, for `client.evals.evaluate`. Each value is the kind of its check."""

    FINAL_RESPONSE_QUALITY = "final_response_quality"
    TOOL_USE_QUALITY = "tool_use_quality"
    HALLUCINATION = "hallucination"
    SAFETY = "safety"
    MULTI_TURN_TASK_SUCCESS = "task_success"
    MULTI_TURN_TOOL_USE_QUALITY = "multi_turn_tool_use_quality"

    multi_turn_task_success_v1 = MULTI_TURN_TASK_SUCCESS
    multi_turn_tool_use_quality_v1 = MULTI_TURN_TOOL_USE_QUALITY

    @classmethod
    def _missing_(cls, value: object) -> "RubricMetric | None":
        return cls.__members__.get(str(value))


def kind_named(name: str) -> str:
    """The kind of check that a metric's name stands for, such as `task_success` for `multi_turn_task_success_v1`."""
    return str(RubricMetric.__members__.get(name, name))
