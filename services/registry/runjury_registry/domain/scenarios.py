"""What a scenario must satisfy to be saved. Each location is relative to what was passed in."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from runjury_checks.validation import check_errors, check_warnings
from runjury_contracts.agents import AgentVersion
from runjury_contracts.checks import BaseCheck, JudgedCheck
from runjury_contracts.evaluations import Scenario, ScenarioSpec, Step
from runjury_contracts.ids import new_id
from runjury_contracts.limits import Limits
from runjury_contracts.problems import FieldError, Location
from runjury_registry.domain.judges import Bench, named_in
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
        yield from (error.under("steps", position) for error in _step_errors(step, limits))


def _step_errors(step: Step, limits: Limits) -> Iterator[FieldError]:
    if len(step.message) > limits.max_text_characters:
        yield FieldError.at(["message"], f"is past {limits.describe('max_text_characters', 'characters')}")
    elif len(step.checks) > limits.max_checks:
        yield FieldError.at(["checks"], f"{len(step.checks):,} is past {limits.describe('max_checks', 'checks')}")
    elif len(step.model_dump_json().encode()) > limits.max_event_bytes // 2:
        yield FieldError.at([], f"with its checks, takes over half of {limits.describe('max_event_bytes', 'bytes')}")
    else:
        for position, check in enumerate(step.checks):
            yield from (error.under("checks", position) for error in check_errors(check, limits))


def fit_errors(
    scenario: ScenarioSpec, agents: Sequence[AgentVersion], judge_model: str | None, bench: Bench
) -> Iterator[FieldError]:
    """What is wrong given the evaluation's agents and the organization's models."""
    for agent in agents:
        for name in missing_values(agent, scenario.values):
            yield FieldError.at(["values", name], f"is required by the agent {agent.identifier!r}")
    # An agent that leaves its model to the run may yet bring a judge.
    known = [agent for agent in agents if agent.endpoint or agent.pinned_model]
    unjudged = [] if judge_model else [agent for agent in known if not bench.choose(None, agent.pinned_model)]
    for location, check in checks_of(scenario):
        if not isinstance(check, JudgedCheck):
            continue
        if check.judge_model and (objection := bench.objection(check.judge_model)):
            yield FieldError.at([*location, "judge_model"], objection)
        elif not check.judge_model and unjudged:
            message = (
                f"{check.kind} needs a judge, and the agent {unjudged[0].identifier!r} has no model that can be one; "
                "set judge_model on the check or the evaluation, or give the organization a default judge"
            )
            yield FieldError.at([*location, "judge_model"], message)


def warnings(scenario: ScenarioSpec, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    for name in scenario.values:
        if not any(asks_for(agent, name) for agent in agents):
            yield FieldError.at(["values", name], "no agent of this evaluation asks for this value")
    for location, check in checks_of(scenario):
        yield from (warning.under(*location) for warning in check_warnings(check))


def checks_of(scenario: ScenarioSpec) -> Iterator[tuple[Location, BaseCheck]]:
    for step_position, step in enumerate(scenario.steps):
        for position, check in enumerate(step.checks):
            yield ["steps", step_position, "checks", position], check


def named_judges(scenarios: Sequence[ScenarioSpec]) -> set[str]:
    return named_in(check for scenario in scenarios for _, check in checks_of(scenario))


def identified(scenario: ScenarioSpec, scenario_id: str | None = None) -> Scenario:
    return Scenario.model_validate({**dict(scenario), "id": scenario_id or new_id("SCN")})


def carry_ids(scenarios: Sequence[ScenarioSpec], earlier: Sequence[Scenario]) -> list[Scenario]:
    """A suite file has no ids, so a scenario keeps the id of the earlier one with its title."""
    ids: dict[str, deque[str]] = defaultdict(deque)
    for scenario in earlier:
        ids[scenario.title].append(scenario.id)
    return [identified(new, ids[new.title].popleft() if ids[new.title] else None) for new in scenarios]
