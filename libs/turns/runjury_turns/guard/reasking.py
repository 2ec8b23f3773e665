"""Giving the agent the rules that its answer broke, and another try."""

from collections.abc import Sequence
from dataclasses import replace

from runjury_contracts.outcomes import PlannedCheck
from runjury_contracts.turns import ToolCall
from runjury_turns.request import TurnRequest

_NOTICE = """\
Your last answer was not delivered, because it broke these rules:
{rules}
Answer the user's message again and keep every rule. Do not mention this notice, and do not repeat any tool call or \
action that you have already made."""
_ONLY_CALLS = "(A request to run tools. It was refused, and they were not run.)"
"""Stands for a reply with no text, since many providers refuse an empty message."""


def ask_again(
    request: TurnRequest, answer: str, broken: Sequence[PlannedCheck], made: Sequence[ToolCall]
) -> TurnRequest:
    notice = _NOTICE.format(rules="\n".join(f"- {_rule(planned)}" for planned in broken))
    parameters = request.parameters
    if parameters and parameters.get("tools") and made and all(planned.check.reads_text for planned in broken):
        parameters = {**parameters, "tool_choice": "none"}
    refused = {"role": "assistant", "content": answer or _ONLY_CALLS}
    current = [*request.this_turn(), refused, {"role": "user", "content": notice}]
    return replace(
        request, message=notice, current=current, parameters=parameters, attempt=request.attempt + 1, made=made
    )


def _rule(planned: PlannedCheck) -> str:
    """The check's description, or else what its kind says of itself and what it was given."""
    if planned.live and planned.live.description:
        return planned.live.description
    check = planned.check
    return f"{type(check).__doc__} That is: {check.about}" if check.about else str(type(check).__doc__)
