"""What an evaluation must satisfy to be saved, whatever else is stored."""

from collections.abc import Iterator, Sequence

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Location
from runjury_checks.base import BaseCheck
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_registry.scenarios import domain as scenario_rules
from runjury_registry.scenarios.domain import content_errors, count_errors
from runjury_registry.test_sets import domain as test_set_rules


def evaluation_errors(evaluation: EvaluationSpec, limits: Limits) -> Iterator[FieldError]:
    """Compiling patterns takes time, so call this off the event loop."""
    for position in repeats(evaluation.agents):
        yield FieldError.at(["agents", position], "is listed twice")
    if evaluation.test_set:
        yield from (error.under("test_set") for error in test_set_rules.content_errors(evaluation.test_set, limits))
    if too_many := list(count_errors(len(evaluation.scenarios), limits)):
        yield from too_many
        return
    for position, scenario in enumerate(evaluation.scenarios):
        yield from (error.under("scenarios", position) for error in content_errors(scenario, limits))


def repeats(names: Sequence[str]) -> Iterator[int]:
    """The positions of the names that have come before."""
    first: dict[str, int] = {}
    return (position for position, name in enumerate(names) if first.setdefault(name, position) != position)


def checks_of(spec: EvaluationSpec) -> Iterator[tuple[Location, BaseCheck]]:
    for position, scenario in enumerate(spec.scenarios):
        yield from (
            (["scenarios", position, *location], check) for location, check in scenario_rules.checks_of(scenario)
        )
    if spec.test_set:
        yield from ((["test_set", *location], method) for location, method in test_set_rules.methods_of(spec.test_set))
