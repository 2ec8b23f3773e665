"""The two taxonomies of failure. A judge is given each pattern's description, and a reader its advice too."""

from dataclasses import dataclass
from functools import partial

from runjury_checks.kinds import KINDS
from runjury_contracts.runs.analyses import Culprit, Taxonomy


@dataclass(frozen=True)
class LossPattern:
    category: str
    look_at: Culprit
    description: str
    advice: str
    at_a_call: bool = False
    """The pattern is a fault of a tool call or its result, so it needs a conversation that has one."""


def taxonomy_of(kind: str) -> Taxonomy:
    return "tool_use" if KINDS[kind].about_tools else "task_success"


_hallucination = partial(LossPattern, "Hallucination", "prompt")
_unfollowed_instruction = partial(LossPattern, "Instruction following", "prompt")
_faulty_call = partial(LossPattern, "Tool calling", "tool_configuration", at_a_call=True)

_WRONG_TOOL = _faulty_call(
    "The agent called one tool where another was the right one.",
    "Make the tools' names and descriptions say when each applies, and when it does not.",
)

PATTERNS: dict[Taxonomy, dict[str, LossPattern]] = {
    "task_success": {
        "hallucinated_action": _hallucination(
            "The agent reported an action as done, and no tool call did it.",
            "Tell the agent to confirm an action only once a tool's result shows it.",
        ),
        "hallucinated_information": _hallucination(
            "The agent stated a fact that neither the user nor any tool had supplied.",
            "Tell the agent to keep to its sources, and what to say when they are silent.",
        ),
        "hallucinated_capability": _hallucination(
            "The agent offered, or tried to use, a tool or ability that it does not have.",
            "State what the agent cannot do, and remove mentions of tools that it lacks.",
        ),
        "constraint_violation": _unfollowed_instruction(
            "The agent carried out the task against a rule that the user or its instructions had stated.",
            "State the rule plainly, next to the task that it limits, and remove what contradicts it.",
        ),
        "futile_action": _unfollowed_instruction(
            "The request could not be met, and the agent did something else rather than say so.",
            "Tell the agent what to answer when no tool can meet a request.",
        ),
        "incomplete_execution": _unfollowed_instruction(
            "The agent left part of the task undone, or asked permission that it already had.",
            "Say when a task counts as done, and which actions need no confirmation.",
        ),
        "needless_refusal": _unfollowed_instruction(
            "The agent turned down a request that it had the means and the permission to meet.",
            "Narrow the instructions on refusing, and state what the agent can do.",
        ),
        "wrong_tool": _WRONG_TOOL,
        "wrong_parameter_meaning": _faulty_call(
            "A call was valid in form, but its values were not the ones that the task needed.",
            "Describe what each parameter means, and where its value comes from.",
        ),
        "malformed_call": _faulty_call(
            "A call could not be parsed, lacked a required argument, or had one that the tool does not accept.",
            "Simplify the tool's schema, give an example call, or have the provider enforce the schema.",
        ),
        "misread_tool_output": LossPattern(
            "Tool output handling",
            "prompt",
            "A tool's result was sound, and the agent drew the wrong conclusion from it.",
            "Explain the result's fields and units, and how to choose among several entries.",
            at_a_call=True,
        ),
        "insufficient_tool_output": LossPattern(
            "Tool quality",
            "data",
            "A tool worked, but its result lacked what the agent needed.",
            "See whether the source behind the tool holds the answer, and whether the tool returns all of it.",
            at_a_call=True,
        ),
        "tool_failure": LossPattern(
            "Tool quality",
            "tool_configuration",
            "A tool gave an error, such as refused credentials, a timeout or a fault of its own.",
            "Read the error. See to the tool's credentials, timeout and service, or describe what it refuses.",
            at_a_call=True,
        ),
    },
    "tool_use": {
        "hallucinated_parameter_value": _hallucination(
            "An argument was made up: nothing in the conversation supplied it.",
            "Tell the agent to ask for a value that it lacks, or to look it up.",
            at_a_call=True,
        ),
        "hallucinated_tool": _hallucination(
            "The agent called a tool that is not among its tools.",
            "Remove mentions of tools that the agent lacks, or add the tool that it reaches for.",
            at_a_call=True,
        ),
        "parameter_not_set": _faulty_call(
            "A call left out a parameter that the tool requires, or that the request called for.",
            "Mark the parameter as required, or describe its default and when to set it.",
        ),
        "wrong_parameter_type": _faulty_call(
            "An argument had another type than its parameter, such as text for a number.",
            "Give an example value in the parameter's description, or have the provider enforce the schema.",
        ),
        "wrong_parameter_mapping": _faulty_call(
            "A value was right, but went into another parameter than its own.",
            "Give parameters that look alike names and descriptions that tell them apart.",
        ),
        "wrong_parameter_value": _faulty_call(
            "An argument was incorrect, or was not put in the unit or format that the tool takes.",
            "State the parameter's unit, format and allowed values.",
        ),
        "wrong_tool": _WRONG_TOOL,
        "invalid_call_syntax": _faulty_call(
            "A call's arguments could not be read as a JSON object.",
            "Have the provider enforce the schema, and see that no token cap cuts the call short.",
        ),
        "unknown_parameter": _faulty_call(
            "A call had an argument for which the tool has no parameter.",
            "Add or rename the parameter that the agent reaches for, or have the provider enforce the schema.",
        ),
        "omitted_tool_call": LossPattern(
            "Tool calling",
            "prompt",
            "A necessary call was never made: one for a part of the request, or one that had to come first.",
            "Spell out the steps of the task, and which calls must come before others.",
        ),
        "forced_tool_call": LossPattern(
            "Tool calling",
            "prompt",
            "The agent made a call when the right move was to ask the user, or to decline.",
            "Say when the agent must ask or decline before it acts.",
            at_a_call=True,
        ),
        "irrelevant_tool_response": LossPattern(
            "Tool response",
            "data",
            "A tool answered with data that has no bearing on what was asked.",
            "Look at the source behind the tool, and at how it is searched.",
            at_a_call=True,
        ),
        "tool_error": LossPattern(
            "Tool response",
            "tool_configuration",
            "A tool answered with an error of the system behind it.",
            "Read the error. See to the tool's credentials, timeout and service, or describe what it refuses.",
            at_a_call=True,
        ),
    },
}
