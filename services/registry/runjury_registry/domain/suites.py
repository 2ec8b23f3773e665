"""What is wrong with a document whatever is stored. Compiling patterns takes time, so call these off the event loop."""

from collections.abc import Iterator, Sequence

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.live import live_errors
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import Suite
from runjury_registry.domain import test_sets
from runjury_registry.domain.scenarios import content_errors, count_errors
from runjury_turns.validation import agent_errors


def suite_errors(suite: Suite, limits: Limits) -> Iterator[FieldError]:
    for section in ("models", "agents", "evaluations"):
        for position in _repeats([item.identifier for item in getattr(suite, section)]):
            yield FieldError.at([section, position, "identifier"], f"is already used by another of the {section}")
    for position, agent in enumerate(suite.agents):
        yield from (error.under("agents", position) for error in version_errors(agent, limits))
    for position, evaluation in enumerate(suite.evaluations):
        yield from (error.under("evaluations", position) for error in evaluation_errors(evaluation, limits))


def version_errors(agent: AgentContent, limits: Limits) -> Iterator[FieldError]:
    if len(agent.tools) > limits.max_tools:
        yield FieldError.at(["tools"], f"{len(agent.tools):,} is past {limits.describe('max_tools', 'tools')}")
        return
    yield from agent_errors(agent)
    yield from live_errors(agent, limits)


def evaluation_errors(evaluation: EvaluationSpec, limits: Limits) -> Iterator[FieldError]:
    for position in _repeats(evaluation.agents):
        yield FieldError.at(["agents", position], "is listed twice")
    if evaluation.test_set:
        yield from (error.under("test_set") for error in test_sets.content_errors(evaluation.test_set, limits))
    if too_many := list(count_errors(len(evaluation.scenarios), limits)):
        yield from too_many
        return
    for position, scenario in enumerate(evaluation.scenarios):
        yield from (error.under("scenarios", position) for error in content_errors(scenario, limits))


def _repeats(names: Sequence[str]) -> Iterator[int]:
    first: dict[str, int] = {}
    return (position for position, name in enumerate(names) if first.setdefault(name, position) != position)
