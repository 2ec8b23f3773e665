"""A simulated user is easily persuaded that its goal is reached, so a judge holds the conversation to that goal."""

from runjury_contracts.checks import BaseCheck, LlmJudge, ToolUse
from runjury_contracts.runs.runs import Ending
from runjury_orchestrator.domain.scripts import Script

_RULE = """\
The assistant did all that the user's goal asks. To refuse, to be unable to, or to do only a part does not meet \
this rule, whatever the user said to it. The user's goal: {goal}"""

_STATE_THE_RESULT = {
    "blocked",
    "compare_meaning",
    "contains",
    "custom_labels",
    "equals",
    "http",
    "json_schema",
    "keywords",
    "llm_judge",
    "matches_pattern",
    "near_match",
    "text_similarity",
    "uses_tool",
}
"""With one of these, a scenario's author has said what counts as success, and that may be a refusal."""


def goal_checks(script: Script, ending: Ending | None) -> list[BaseCheck]:
    """The one check that follows the scenario's own, or none."""
    if script.simulate is None or ending != "goal_reached" or any(map(_states_the_result, script.checks)):
        return []
    return [LlmJudge(name="goal", expected=_RULE.format(goal=script.simulate.goal))]


def _states_the_result(check: BaseCheck) -> bool:
    return check.required and (bool(check.tools) if isinstance(check, ToolUse) else check.kind in _STATE_THE_RESULT)
