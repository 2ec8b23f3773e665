"""What a scenario must satisfy to be saved. Each location is relative to what was passed in."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from pydantic_core import to_json

from runjury_base.documents import Spec
from runjury_base.field_errors import suggest
from runjury_base.ids import new_id
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Location
from runjury_checks.base import BaseCheck
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import Scenario, ScenarioSpec
from runjury_grading.validation import check_errors
from runjury_registry.models.domain import JudgePool, model_errors, named_in, unjudged
from runjury_turns.variables import asks_for, missing_values


def count_errors(scenarios: int, limits: Limits) -> Iterator[FieldError]:
    if scenarios > limits.max_scenarios:
        yield FieldError.at(["scenarios"], f"{scenarios:,} is past {limits.describe('max_scenarios', 'scenarios')}")


def content_errors(scenario: ScenarioSpec, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever else is stored."""
    if len(scenario.steps) > limits.max_steps:
        yield FieldError.at(["steps"], f"{len(scenario.steps):,} is past {limits.describe('max_steps', 'steps')}")
        return
    for position, step in enumerate(scenario.steps):
        errors = list(size_errors(step, "message", limits)) or _checks_errors(step.checks, limits)
        yield from (error.under("steps", position) for error in errors)
    if len(to_json(scenario.checks)) > limits.max_event_bytes // 2:
        yield FieldError.at(["checks"], f"take over half of {limits.describe('max_event_bytes', 'bytes')}")
    else:
        yield from _checks_errors(scenario.checks, limits)
    if simulation := scenario.simulate:
        yield from (error.under("simulate") for error in size_errors(simulation, "goal", limits))
        if simulation.max_turns > limits.max_steps:
            yield FieldError.at(["simulate", "max_turns"], f"is past {limits.describe('max_steps', 'steps')}")


def size_errors(part: Spec, text_field: str, limits: Limits) -> Iterator[FieldError]:
    if len(getattr(part, text_field)) > limits.max_text_characters:
        yield FieldError.at([text_field], f"is past {limits.describe('max_text_characters', 'characters')}")
    elif len(to_json(part)) > limits.max_event_bytes // 2:
        yield FieldError.at([], f"with its checks, takes over half of {limits.describe('max_event_bytes', 'bytes')}")


def _checks_errors(checks: Sequence[BaseCheck], limits: Limits) -> list[FieldError]:
    if len(checks) > limits.max_checks:
        return [FieldError.at(["checks"], f"{len(checks):,} is past {limits.describe('max_checks', 'checks')}")]
    return [error.under("checks", at) for at, check in enumerate(checks) for error in check_errors(check, limits)]


def fit_errors(
    scenario: ScenarioSpec, agents: Sequence[AgentVersion], judge_model: str | None, judges: JudgePool
) -> Iterator[FieldError]:
    """What is wrong given the evaluation's agents and the organization's models."""
    yield from _lacking_values(scenario, agents)
    yield from model_errors(checks_of(scenario), agents, judge_model, judges)
    yield from override_errors(scenario, agents)
    if scenario.simulate is None:
        return
    if named := scenario.simulate.model:
        if named not in judges.models:
            yield FieldError.at(["simulate", "model"], f"there is no model {named!r}{suggest(named, judges.models)}")
    elif alone := unjudged(agents, judge_model, judges):
        lacks = f"is required, as the agent {alone.identifier!r} has no model and no judge that could play the user"
        yield FieldError.at(["simulate", "model"], lacks)


def _lacking_values(scenario: ScenarioSpec, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    for agent in agents:
        for name in missing_values(agent, scenario.values):
            yield FieldError.at(["values", name], f"is required by the agent {agent.identifier!r}")


def _runs_its_own_tools(agent: AgentVersion) -> bool:
    """Behind an endpoint, or behind OpenAI's protocol with nothing added, Runjury does not see a call in time."""
    return not agent.tools and not agent.prompt


def override_errors(scenario: ScenarioSpec, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    if scenario.tool_results and (agent := next(filter(_runs_its_own_tools, agents), None)):
        yield FieldError.at(["tool_results"], f"cannot hold, because the agent {agent.identifier!r} runs its own tools")
        return
    # Under a mistyped name, the real tool would be called.
    known = {tool.name for agent in agents for tool in agent.tools}
    for name in scenario.tool_results:
        if name not in known:
            yield FieldError.at(
                ["tool_results", name], f"is not a tool of this evaluation's agents{suggest(name, known)}"
            )


def warnings(scenario: ScenarioSpec, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    # Saving refuses these, but an agent may have come to require a value since.
    yield from _lacking_values(scenario, agents)
    yield from unasked_values(scenario.values, agents)
    for location, check in checks_of(scenario):
        yield from (warning.under(*location) for warning in check.warnings())


def unasked_values(names: Iterable[str], agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    for name in names:
        if not any(asks_for(agent, name) for agent in agents):
            yield FieldError.at(["values", name], "no agent of this evaluation asks for this value")


def checks_of(scenario: ScenarioSpec) -> Iterator[tuple[Location, BaseCheck]]:
    for step_position, step in enumerate(scenario.steps):
        for position, check in enumerate(step.checks):
            yield ["steps", step_position, "checks", position], check
    for position, check in enumerate(scenario.checks):
        yield ["checks", position], check


def named_models(scenarios: Sequence[ScenarioSpec]) -> set[str]:
    users = {scenario.simulate.model for scenario in scenarios if scenario.simulate and scenario.simulate.model}
    return users | named_in(check for scenario in scenarios for _, check in checks_of(scenario))


def identified(scenario: ScenarioSpec, scenario_id: str | None = None) -> Scenario:
    return Scenario.model_validate({**dict(scenario), "id": scenario_id or new_id("SCN")})


def carry_ids(scenarios: Sequence[ScenarioSpec], earlier: Sequence[Scenario]) -> list[Scenario]:
    """A suite file has no ids, so a scenario keeps the id of the earlier one with its title."""
    ids: dict[str, deque[str]] = defaultdict(deque)
    for scenario in earlier:
        ids[scenario.title].append(scenario.id)
    return [identified(new, ids[new.title].popleft() if ids[new.title] else None) for new in scenarios]
