"""From an evaluation's scenarios and cases to the scripts that a run stores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import NamedTuple

from runjury_base.documents import Record
from runjury_base.ids import derived_id, digest
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, invalid_field, refuse_any
from runjury_checks.check import BaseCheck
from runjury_contracts.evaluations.test_sets import Case, Method, TestSet
from runjury_contracts.runs.runs import RunPlan, RunRequest, Unmatched
from runjury_contracts.runs.statistics import BaselineCounts
from runjury_grading.methods import IncompleteMethod, checks_for, conversations
from runjury_orchestrator.conversations.domain.simulation import simulator_of
from runjury_orchestrator.reports.domain.overviews import summarize_script
from runjury_orchestrator.runs.domain.scripts import InvalidCheck, Script, ScriptStep
from runjury_orchestrator.runs.domain.stored_scripts import ScriptWriter

TITLE_CHARACTERS = 200


class SourceThread(NamedTuple):
    """A thread that a scenario was saved from, or whose answers are graded again."""

    scenario: int
    repeat: int | None
    """None where it is the script that holds the text, and so every repeat does."""
    thread: str
    user_id: str | None
    happened_at: datetime


class ReplayOptions(Record):
    """What a run needs to replay the scenarios that seem to have broken."""

    baseline: BaselineCounts
    concurrency: int


class RunOptions(Record):
    """What holds for a run as a whole. It is stored in the `terms` column."""

    unsaved: bool = False
    """It is of no stored evaluation."""
    replayed: bool = False
    """Its answers are stored ones, and no agent is called."""
    filter: str | None = None
    unmatched: list[Unmatched] = []
    draft_version: int | None = None
    """Of the evaluation, if that is a draft."""
    replays: ReplayOptions | None = None
    own_agent: bool = False
    """Its agent came from the suite of whoever started it."""


@dataclass
class Snapshot:
    """Scripts are held as the text that is stored, which takes a tenth of the memory that they do."""

    documents: list[str] = field(default_factory=list)
    summaries: list[str] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)
    """For each script, its position among those that it was selected from."""
    sources: list[SourceThread] = field(default_factory=list)
    steps: int = 0
    own_checks: int = 0
    """How many scripts have checks of their own that are apart from the score."""


class DistinctIds:
    """Gives things that are alike different ids, by counting how often each has come before."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def distinct(self, *likeness: str) -> str:
        alike = digest(*likeness)
        self._seen[alike] += 1
        return digest(alike, self._seen[alike])[:32]

    def id(self, *likeness: str) -> str:
        return derived_id("SCN", self.distinct(*likeness))


def take_snapshot(scripts: Iterable[Script], request: RunRequest, limits: Limits) -> Snapshot:
    """The scripts that the request selects. A run of nothing would pass, so it is refused."""
    refuse_any(_request_errors(request, limits))
    snapshot = Snapshot()
    ids = DistinctIds()
    writer = ScriptWriter()
    origin = None
    for origin, script in enumerate(scripts):
        # Before filtering, so that a filter changes no fingerprint.
        fingerprint = ids.distinct(script.asked_and_checked(writer.meaning_of))
        if is_selected(script.title, request.filter):
            cases = script.cases() if request.rubrics else ()
            given = {case: request.rubrics[case] for case in cases if request.rubrics.get(case)}
            stored = script.model_copy(update={"fingerprint": fingerprint, "rubrics": given})
            at = len(snapshot.documents)
            snapshot.sources += (
                SourceThread(at, None, saved.thread, saved.user, saved.time) for saved in script.saved_from
            )
            snapshot.documents.append(writer.write(stored))
            snapshot.summaries.append(summarize_script(stored))
            snapshot.origins.append(origin)
            snapshot.steps += script.scored_steps
            snapshot.own_checks += bool(script.checks and not script.simulate)
    if origin is None:
        raise Refused(422, "The evaluation has no scenarios and no cases, so there is nothing to run.")
    if not snapshot.documents:
        raise invalid_field("filter", f"no scenario's title contains {request.filter!r}")
    return snapshot


def draft_version_of(plan: RunPlan) -> int | None:
    return plan.evaluation.version if plan.evaluation.draft else None


def is_selected(title: str, wanted: str | None) -> bool:
    return (wanted or "").casefold() in title.casefold()


def scripts_of(plan: RunPlan) -> Iterator[Script]:
    for scenario in plan.evaluation.scenarios:
        steps = [ScriptStep(message=step.message, checks=step.checks) for step in scenario.steps]
        saved_from = plan.saved_from.get(scenario.id, [])
        yield Script.model_validate({**dict(scenario), "steps": steps, "saved_from": saved_from})
    if plan.test_set:
        yield from scripts_of_test_set(plan.test_set)


def require_simulators(plan: RunPlan, request: RunRequest) -> None:
    for scenario, resolved in product(plan.evaluation.scenarios, plan.casts):
        simulate = scenario.simulate
        if simulate and is_selected(scenario.title, request.filter) and not simulator_of(simulate, resolved):
            where = f"the scenario {scenario.title!r} for the agent {resolved.agent.identifier!r}"
            raise Refused(
                422,
                f"No model can play the user of {where}. Give the simulated user a `model`, or set a `judge_model`.",
            )


def _checks_by(methods: Sequence[Method], case: Case, *, last: bool) -> list[BaseCheck]:
    due = checks_for(case, methods, last=last)
    return [InvalidCheck.of(one.method, one.reason) if isinstance(one, IncompleteMethod) else one for one in due]


def title_from(text: str) -> str:
    line = " ".join(text[: 4 * TITLE_CHARACTERS].split())
    return line if len(line) <= TITLE_CHARACTERS else f"{line[: TITLE_CHARACTERS - 1]}…"


def scripts_of_test_set(test_set: TestSet) -> Iterator[Script]:
    """A case's id follows from its question or conversation, so it outlasts moving it and changing its checks."""
    ids = DistinctIds()
    for positions in conversations(test_set.cases):
        cases = [test_set.cases[position] for position in positions]
        name = cases[0].conversation
        question = cases[0].question
        steps = [
            ScriptStep(
                message=case.question,
                checks=_checks_by(test_set.methods, case, last=at == len(cases)),
                **{kept: getattr(case, kept) for kept in ("expected", "keywords", "tools", "metadata")},
            )
            for at, case in enumerate(cases, 1)
        ]
        yield Script(
            id=ids.id("conversation", name) if name else ids.id("case", question),
            title=title_from(f"Conversation {name}: {question}" if name and name.isdigit() else name or question),
            values=test_set.values | {variable: value for case in cases for variable, value in case.values.items()},
            steps=steps,
        )


def _request_errors(request: RunRequest, limits: Limits) -> Iterator[FieldError]:
    if request.repeats > limits.max_repeats:
        yield FieldError.at(["repeats"], f"is past {limits.describe('max_repeats', 'repeats')}")
    for case, rubrics in request.rubrics.items():
        # They travel with the turn, once for each check.
        if sum(len(rubric.encode()) for rubric in rubrics) > limits.max_event_bytes // 64:
            yield FieldError.at(["rubrics", case], f"take over 1/64 of {limits.describe('max_event_bytes', 'bytes')}")


def with_methods(script: Script, methods: Sequence[Method]) -> Script:
    """The script with those methods instead of all its checks."""
    if script.simulate:
        return script.model_copy(update={"checks": _checks_by(methods, _case(ScriptStep(message="")), last=True)})
    steps = []
    for step in script.steps:
        last = step is script.steps[-1]
        checks = _checks_by(methods, _case(step), last=last)
        if step.indexes and not last:
            # A recording says what is expected of its last turn alone, and a greeting can only break a ban.
            checks = [one for one in checks if not isinstance(one, InvalidCheck)]
            if step.is_greeting:
                checks = [one.ban or one for one in checks if one.ban or one.forbids()]
        steps.append(step.model_copy(update={"checks": checks, "scored": bool(checks) or not step.indexes}))
    return script.model_copy(update={"steps": steps, "checks": []})


def _case(step: ScriptStep) -> Case:
    return Case.model_construct(question=step.message, expected=step.expected, keywords=step.keywords, tools=step.tools)
