"""What a test set must satisfy to be saved. Each location is relative to the test set."""

from collections.abc import Iterator, Sequence
from itertools import islice

from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Location
from runjury_checks.base import BaseCheck
from runjury_checks.kinds.http import Http
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.test_sets import Case, TestSet, TestSetTerms
from runjury_grading.methods import READERS, IncompleteMethod, checks_for, conversations, unread
from runjury_grading.validation import check_errors
from runjury_registry.models.domain import JudgePool, model_errors
from runjury_registry.scenarios.domain import size_errors, unasked_values
from runjury_turns.variables import missing_values


def content_errors(test_set: TestSet, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever else is stored."""
    cases = test_set.cases
    methods = test_set.methods
    if len(cases) > limits.max_cases:
        yield FieldError.at(["cases"], f"{len(cases):,} is past {limits.describe('max_cases', 'cases')}")
        return
    if len(methods) > limits.max_checks:
        yield FieldError.at(["methods"], f"{len(methods):,} is past {limits.describe('max_checks', 'checks')}")
        return
    if not methods and not (cases and all(case.method or case.checks for case in cases)):
        yield FieldError.at(["methods"], "must not be empty, unless every case has a method or checks of its own")
        return
    shared = [error.under("methods", at) for at, method in enumerate(methods) for error in check_errors(method, limits)]
    if shared:
        yield from shared
        return
    for positions in conversations(cases):
        if len(positions) > limits.max_steps:
            past = f"has {len(positions):,} cases, past {limits.describe('max_steps', 'steps')}"
            yield FieldError.at(["cases", positions[limits.max_steps], "conversation"], past)
        yield from _changed_values(cases, positions)
    for position, case in enumerate(cases):
        yield from (error.under("cases", position) for error in _case_errors(case, test_set, limits))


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
    yield from _own_check_errors(case, limits)
    for method, check in zip(methods, checks_for(case, methods, last=True), strict=False):
        taken = method.from_case if method.from_case and getattr(method, method.from_case) is None else None
        if not isinstance(check, IncompleteMethod) and (case.method or taken):
            for error in check_errors(check, limits):
                yield error if error.location[:1] == [taken] or not case.method else error.under("method")


def _own_check_errors(case: Case, limits: Limits) -> Iterator[FieldError]:
    if len(case.checks) > limits.max_checks:
        yield FieldError.at(["checks"], f"{len(case.checks):,} is past {limits.describe('max_checks', 'checks')}")
        return
    for position, check in enumerate(case.checks):
        # Only a case's method has its model and its secrets kept track of.
        if check.named_model or isinstance(check, Http):
            yield FieldError.at(["checks", position], "names a model or a service, so make it the case's `method`")
        yield from (error.under("checks", position) for error in check_errors(check, limits))


def fit_errors(
    test_set: TestSet, agents: Sequence[AgentVersion], judge_model: str | None, judges: JudgePool
) -> Iterator[FieldError]:
    """What is wrong given the evaluation's agents and the organization's models."""
    reported: set[str] = set()
    for positions in conversations(test_set.cases):
        values = test_set.values | {k: v for at in positions for k, v in test_set.cases[at].values.items()}
        for agent in agents:
            for name in sorted(set(missing_values(agent, values)) - reported):
                reported.add(name)
                lacks = f"is required by the agent {agent.identifier!r}, and cases[{positions[0]}] has none of its own"
                yield FieldError.at(["values", name], lacks)
    # With a method in every case, as in an imported file, the shared ones judge nothing.
    shared_in_use = not test_set.cases or not all(case.method for case in test_set.cases)
    in_use = (found for found in methods_of(test_set) if shared_in_use or found[0][0] == "cases")
    yield from model_errors(in_use, agents, judge_model, judges)


def warnings(terms: TestSetTerms, agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    yield from unasked_values(terms.values, agents)
    for position, method in enumerate(terms.methods):
        yield from (warning.under("methods", position) for warning in method.warnings())
    if isinstance(terms, TestSet):
        yield from unasked_columns(terms.cases, agents)
        for kind in unread(terms.cases, terms.methods):
            values = "expected answers" if READERS[kind] == "expected" else READERS[kind]
            yield FieldError.at([], f"the cases have {values} that no method reads; add {{kind: {kind}}} to `methods`")


def unasked_columns(cases: Sequence[Case], agents: Sequence[AgentVersion]) -> Iterator[FieldError]:
    """Warn of values that no agent asks for: once for each name, and not for each case that has it."""
    names = dict.fromkeys(name for case in cases for name in case.values)
    for warning in islice(unasked_values(names, agents), MOST_ERRORS):
        yield FieldError.at([], f"the cases have {warning.field}, but {warning.message}")


def methods_of(test_set: TestSet) -> Iterator[tuple[Location, BaseCheck]]:
    for position, method in enumerate(test_set.methods):
        yield ["methods", position], method
    for position, case in enumerate(test_set.cases):
        if case.method:
            yield ["cases", position, "method"], case.method
        for at, check in enumerate(case.checks):
            yield ["cases", position, "checks", at], check
