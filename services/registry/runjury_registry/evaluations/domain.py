"""What an evaluation, a scenario and a test set must satisfy to be saved. Locations are relative to the argument."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from pydantic_core import to_json

from runjury_base.documents import Spec, Value
from runjury_base.field_errors import suggest
from runjury_base.identity import IdentityCache
from runjury_base.ids import new_id
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Location
from runjury_base.text import text_or_empty
from runjury_checks.check import BaseCheck
from runjury_checks.kinds.http import Http
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import EvaluationSpec, Scenario, ScenarioSpec
from runjury_contracts.evaluations.test_sets import Case, TestSet, TestSetTerms
from runjury_grading.methods import READERS, IncompleteMethod, checks_for, conversations, unread
from runjury_grading.validation import check_errors
from runjury_registry.models.domain import EvaluationSetup, model_errors, named_in
from runjury_registry.refusals import in_each, located, too_many, under
from runjury_turns.agents.variables import asks_for, missing_values, read_value


def evaluation_errors(evaluation: EvaluationSpec, limits: Limits) -> Iterator[FieldError]:
    """Compiling patterns takes time, so call this off the event loop."""
    for position in repeats(evaluation.agents):
        yield FieldError.at(["agents", position], "is listed twice")
    if evaluation.test_set:
        yield from under(test_set_errors(evaluation.test_set, limits), "test_set")
    scenarios = evaluation.scenarios
    yield from too_many("scenarios", len(scenarios), limits) or in_each("scenarios", scenarios, scenario_errors, limits)


def repeats(names: Sequence[str]) -> Iterator[int]:
    """The positions of the names that have come before."""
    first: dict[str, int] = {}
    return (position for position, name in enumerate(names) if first.setdefault(name, position) != position)


def checks_of(spec: EvaluationSpec) -> Iterator[tuple[Location, BaseCheck]]:
    for position, scenario in enumerate(spec.scenarios):
        yield from scenario_checks(scenario, "scenarios", position)
    if spec.test_set:
        yield from methods_of(spec.test_set, "test_set")


def scenario_errors(scenario: ScenarioSpec, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever else is stored."""
    if errors := too_many("steps", len(scenario.steps), limits):
        yield from errors
        return
    # Steps that repeat a check share one object.
    errors_of = IdentityCache(partial(check_errors, limits=limits))

    def checks_errors(checks: Sequence[BaseCheck]) -> list[FieldError]:
        return too_many("checks", len(checks), limits) or list(in_each("checks", checks, errors_of))

    for position, step in enumerate(scenario.steps):
        errors = list(size_errors(step, "message", limits)) or checks_errors(step.checks)
        yield from under(errors, "steps", position)
    if len(to_json(scenario.checks)) > limits.max_event_bytes // 2:
        yield FieldError.at(["checks"], f"take over half of {limits.describe('max_event_bytes', 'bytes')}")
    else:
        yield from checks_errors(scenario.checks)
    if simulation := scenario.simulate:
        yield from under(size_errors(simulation, "goal", limits), "simulate")
        if simulation.max_turns > limits.max_steps:
            yield FieldError.at(["simulate", "max_turns"], f"is past {limits.describe('max_steps', 'steps')}")


def size_errors(part: Spec, text_field: str, limits: Limits) -> Iterator[FieldError]:
    if len(getattr(part, text_field)) > limits.max_text_characters:
        yield FieldError.at([text_field], f"is past {limits.describe('max_text_characters', 'characters')}")
    elif len(to_json(part)) > limits.max_event_bytes // 2:
        yield FieldError.at([], f"with its checks, takes over half of {limits.describe('max_event_bytes', 'bytes')}")


def scenario_fit_errors(scenario: ScenarioSpec, setup: EvaluationSetup) -> Iterator[FieldError]:
    """What is wrong given the evaluation's agents and the organization's models."""
    yield from _lacking_values(scenario, setup.agents)
    yield from model_errors(scenario_checks(scenario), setup)
    yield from override_errors(scenario, setup.agents)
    if scenario.simulate is None:
        return
    if named := scenario.simulate.model:
        if named not in (models := setup.judges.models):
            yield FieldError.at(["simulate", "model"], f"there is no model {named!r}{suggest(named, models)}")
    elif alone := setup.unjudged():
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
            message = f"is not a tool of this evaluation's agents{suggest(name, known)}"
            yield FieldError.at(["tool_results", name], message)


def scenario_warnings(scenario: ScenarioSpec, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    # Saving refuses these, but an agent may have come to require a value since.
    yield from _lacking_values(scenario, agents)
    yield from unasked_values(scenario.values, agents)
    yield from _disallowed_values(scenario.values, agents)
    for location, check in scenario_checks(scenario):
        yield from under(check.warnings(), *location)


def _disallowed_values(values: Mapping[str, Value | None], agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    for agent in agents:
        for variable in agent.variables:
            try:
                if text := text_or_empty(values.get(variable.name)):
                    read_value(variable, text)
            except ValueError as error:
                message = f"{error} for the agent {agent.identifier!r}, whose steps will fail"
                yield FieldError.at(["values", variable.name], message)


def unasked_values(names: Iterable[str], agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    for name in names:
        if not any(asks_for(agent, name) for agent in agents):
            yield FieldError.at(["values", name], "no agent of this evaluation asks for this value")


def scenario_checks(scenario: ScenarioSpec, *place: str | int) -> Iterator[tuple[Location, BaseCheck]]:
    for position, step in enumerate(scenario.steps):
        yield from located(step.checks, *place, "steps", position, "checks")
    yield from located(scenario.checks, *place, "checks")


def named_models(scenarios: Sequence[ScenarioSpec]) -> set[str]:
    users = {scenario.simulate.model for scenario in scenarios if scenario.simulate and scenario.simulate.model}
    return users | named_in(check for scenario in scenarios for _, check in scenario_checks(scenario))


def identified(scenario: ScenarioSpec, scenario_id: str | None = None) -> Scenario:
    return Scenario.model_validate({**dict(scenario), "id": scenario_id or new_id("SCN")})


def carry_ids(scenarios: Sequence[ScenarioSpec], earlier: Sequence[Scenario]) -> list[Scenario]:
    """A suite file has no ids, so a scenario keeps the id of the earlier one with its title."""
    ids: dict[str, deque[str]] = defaultdict(deque)
    for scenario in earlier:
        ids[scenario.title].append(scenario.id)
    return [identified(new, ids[new.title].popleft() if ids[new.title] else None) for new in scenarios]


def test_set_errors(test_set: TestSet, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever else is stored."""
    cases = test_set.cases
    methods = test_set.methods
    if errors := too_many("cases", len(cases), limits) or too_many("methods", len(methods), limits, "checks"):
        yield from errors
        return
    if not methods and not (cases and all(case.method or case.checks for case in cases)):
        yield FieldError.at(["methods"], "must not be empty, unless every case has a method or checks of its own")
        return
    if errors := list(in_each("methods", methods, check_errors, limits)):
        yield from errors
        return
    for positions in conversations(cases):
        if len(positions) > limits.max_steps:
            past = f"has {len(positions):,} cases, past {limits.describe('max_steps', 'steps')}"
            yield FieldError.at(["cases", positions[limits.max_steps], "conversation"], past)
        yield from _changed_values(cases, positions)
    yield from in_each("cases", cases, _case_errors, test_set, limits)


def _changed_values(cases: Sequence[Case], conversation: Sequence[int]) -> Iterator[FieldError]:
    """A conversation has one prompt, so a later step's value would also hold for the earlier ones."""
    first: dict[str, object] = {}
    for position in conversation:
        for name, value in cases[position].values.items():
            if first.setdefault(name, value) != value:
                cause = "differs from an earlier case's in this conversation, which has one prompt for all its steps"
                yield FieldError.at(["cases", position, "values", name], cause)


def _case_errors(case: Case, terms: TestSetTerms, limits: Limits) -> Iterator[FieldError]:
    if too_large := list(size_errors(case, "question", limits)):
        yield from too_large
        return
    methods = [case.method] if case.method else terms.methods
    own = case.checks
    yield from too_many("checks", len(own), limits) or in_each("checks", own, _own_check_errors, limits)
    for method, check in zip(methods, checks_for(case, methods, last=True), strict=False):
        taken = method.from_case if method.from_case and getattr(method, method.from_case) is None else None
        if not isinstance(check, IncompleteMethod) and (case.method or taken):
            for error in check_errors(check, limits):
                yield error if error.location[:1] == [taken] or not case.method else error.under("method")


def _own_check_errors(check: BaseCheck, limits: Limits) -> Iterator[FieldError]:
    # Only a case's method has its model and its secrets kept track of.
    if check.named_model or isinstance(check, Http):
        yield FieldError.at([], "names a model or a service, so make it the case's `method`")
    yield from check_errors(check, limits)


def test_set_fit_errors(test_set: TestSet, setup: EvaluationSetup) -> Iterator[FieldError]:
    """What is wrong given the evaluation's agents and the organization's models."""
    reported: set[str] = set()
    for positions in conversations(test_set.cases):
        values = test_set.values | {k: v for at in positions for k, v in test_set.cases[at].values.items()}
        for agent in setup.agents:
            for name in sorted(set(missing_values(agent, values)) - reported):
                reported.add(name)
                lacks = (
                    f"is required by the agent {agent.identifier!r}, and case {positions[0] + 1} has none of its own"
                )
                yield FieldError.at(["values", name], lacks)
    # With a method in every case, as in an imported file, the shared ones judge nothing.
    shared_in_use = not test_set.cases or not all(case.method for case in test_set.cases)
    in_use = (found for found in methods_of(test_set) if shared_in_use or found[0][0] == "cases")
    yield from model_errors(in_use, setup)


def test_set_warnings(terms: TestSetTerms, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    yield from unasked_values(terms.values, agents)
    yield from _disallowed_values(terms.values, agents)
    for position, method in enumerate(terms.methods):
        yield from under(method.warnings(), "methods", position)
    if isinstance(terms, TestSet):
        of_cases = (found for found in methods_of(terms) if found[0][0] == "cases")
        # Thousands of cases may have the same check, so each warning is given for the last of them alone.
        yield from {one.message: one.under(*at) for at, check in of_cases for one in check.warnings()}.values()
        yield from unasked_columns(terms.cases, agents)
        for kind in unread(terms.cases, terms.methods):
            values = "expected answers" if READERS[kind] == "expected" else READERS[kind]
            yield FieldError.at([], f"the cases have {values} that no method reads; add the method `{kind}`")


def unasked_columns(cases: Sequence[Case], agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    """Warn of values that no agent asks for: once for each name, and not for each case that has it."""
    names = dict.fromkeys(name for case in cases for name in case.values)
    for warning in islice(unasked_values(names, agents), MOST_ERRORS):
        yield FieldError.at([], f"the cases have {warning.field}, but {warning.message}")


def methods_of(test_set: TestSet, *place: str) -> Iterator[tuple[Location, BaseCheck]]:
    yield from located(test_set.methods, *place, "methods")
    for position, case in enumerate(test_set.cases):
        if case.method:
            yield [*place, "cases", position, "method"], case.method
        yield from located(case.checks, *place, "cases", position, "checks")
