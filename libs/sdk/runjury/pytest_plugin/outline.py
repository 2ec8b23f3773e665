"""The conversations of a suite file, found without playing them."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from runjury.functions.references import named_in_suite
from runjury.reports.text import one_line
from runjury.suite.errors import SuiteError
from runjury.suite.file import SuiteFile, field_errors
from runjury_base.functions import FunctionFailed, FunctionReply, Functions, giving
from runjury_base.problems import FieldError, Refused
from runjury_contracts.evaluations.evaluations import EvaluationSpec
from runjury_contracts.evaluations.suites import Suite
from runjury_kit.settings import load_settings
from runjury_orchestrator.runs.domain.snapshots import scripts_of_test_set
from runjury_registry.evaluations.uploads import checked
from runjury_registry.suites.domain import suite_errors


class ListedScenario(NamedTuple):
    """One scenario, or one conversation of a test set, for one agent."""

    evaluation: str
    agent: str
    position: int
    """As a request's `only` counts."""
    title: str
    name: str
    """Unique in the file."""
    line: int


class _NotImported:
    """Lets the suite name a function while it is only listed."""

    async def call(self, arguments: Mapping[str, object], timeout_ms: int | None) -> FunctionReply:
        raise FunctionFailed("The function has not been imported.")


def outline_of(suite: SuiteFile) -> list[ListedScenario]:
    """Imports none of the suite's functions. Raises SuiteError, also for an evaluation that would give no test."""
    if errors := field_errors(suite.document):
        raise SuiteError(suite.place(errors))
    functions = {(one.role, one.reference): _NotImported() for one in named_in_suite(suite.document)}
    try:
        # On a thread, so that the one of the tests keeps its event loop.
        with ThreadPoolExecutor(1) as thread:
            whole = thread.submit(asyncio.run, _with_cases(suite, functions)).result()
    except Refused as refusal:
        raise suite.refusal(refusal.problem) from None
    if not whole.evaluations:
        raise SuiteError(suite.place([FieldError.at(["evaluations"], "there are none, so there is nothing to run")]))
    return [listed for at, evaluation in enumerate(whole.evaluations) for listed in _listed(suite, at, evaluation)]


async def _with_cases(suite: SuiteFile, functions: Functions) -> Suite:
    with giving(functions):
        async with checked(Suite.model_validate(suite.document), load_settings().limits, suite_errors) as (whole, _):
            return whole


def _listed(suite: SuiteFile, at: int, evaluation: EvaluationSpec) -> Iterator[ListedScenario]:
    titles = [scenario.title for scenario in evaluation.scenarios]
    if evaluation.test_set:
        titles += (script.title for script in scripts_of_test_set(evaluation.test_set))
    if not titles:
        raise SuiteError(suite.place([FieldError.at(["evaluations", at], "has no scenarios and no cases")]))
    for position, (title, distinct) in enumerate(zip(titles, _numbered(titles), strict=True)):
        within: list[str | int] = ["scenarios", position] if position < len(evaluation.scenarios) else ["test_set"]
        line = suite.position_of(["evaluations", at, *within]).line
        for agent in evaluation.agents:
            name = f"{evaluation.identifier}: {distinct}" + (f" [{agent}]" if len(evaluation.agents) > 1 else "")
            yield ListedScenario(evaluation.identifier, agent, position, title, name, line)


def _numbered(titles: list[str]) -> Iterator[str]:
    """A title that has come before gets a number. pytest reads `::` in a name as a separator."""
    taken = set()
    repeats: Counter[str] = Counter()
    for title in titles:
        name = plain = one_line(title).replace("::", ": :")
        while name in taken:
            repeats[plain] += 1
            name = f"{plain} ({repeats[plain] + 1})"
        taken.add(name)
        yield name
