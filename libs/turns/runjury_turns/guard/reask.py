"""Giving the agent the rules that its answer broke, and another try."""

from collections.abc import Sequence
from dataclasses import replace

from runjury_checks.transcripts import ToolCall
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_turns.guard.proposal import Proposal
from runjury_turns.request import TurnRequest

_NOTICE = """\
Your last answer was not delivered, because it broke these rules:
{rules}
Answer the user's message again and keep every rule. Do not mention this notice, and do not repeat any tool call or \
action that you have already made."""
_UNMADE_CALLS = "(A request to run tools. It was refused, and they were not run.)"


def ask_again(
    request: TurnRequest, proposal: Proposal, broken: Sequence[PlannedCheck], made: Sequence[ToolCall]
) -> TurnRequest:
    """A model that had finished with its tools only has to reword its answer, so it may call no more."""
    notice = _NOTICE.format(rules="\n".join(f"- {_rule(planned)}" for planned in broken))
    parameters = request.parameters
    has_tools = request.agent.tools or request.model_parameters.get("tools")
    if has_tools and made and not proposal.unmade and all(planned.check.reads_text for planned in broken):
        parameters = {**request.model_parameters, "tool_choice": "none"}
    said = [proposal.text] if proposal.text else []
    # Many providers refuse an empty message.
    if not (proposal.is_answer and said):
        said.append(_UNMADE_CALLS)
    refused = {"role": "assistant", "content": "\n\n".join(said)}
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
