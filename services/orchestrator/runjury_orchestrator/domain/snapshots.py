"""From an evaluation's scenarios and cases to the scripts that a run stores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from runjury_base.documents import Record
from runjury_base.ids import derived_id, digest
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, invalid_field, refuse_any
from runjury_checks.methods import Lacking, checks_for, conversations
from runjury_contracts.checks import BaseCheck
from runjury_contracts.evaluations.test_sets import Case, Method, TestSet
from runjury_contracts.runs.runs import RunPlan, RunRequest, Unmatched
from runjury_contracts.runs.statistics import BaselineCounts
from runjury_orchestrator.domain import briefs
from runjury_orchestrator.domain.scripts import Invalid, Script, ScriptStep
from runjury_orchestrator.domain.simulating import simulator_of
from runjury_orchestrator.domain.sources import Source

TITLE_CHARACTERS = 200


class ReplayTerms(Record):
    """What a run needs to replay the scenarios that seem to have broken."""

    baseline: BaselineCounts
    concurrency: int


class Terms(Record):
    """What a snapshot says of its run as a whole."""

    unsaved: bool = False
    """It is of no stored evaluation."""
    replayed: bool = False
    """Its answers are stored ones, and no agent is called."""
    filter: str | None = None
    unmatched: list[Unmatched] = []
    draft_version: int | None = None
    """Of the evaluation, if that is a draft."""
    replays: ReplayTerms | None = None
    own_agent: bool = False
    """Its agent came from the suite of whoever started it."""


@dataclass
class Snapshot:
    """Scripts are held as the text that is stored, which takes a tenth of the memory that they do."""

    documents: list[str] = field(default_factory=list)
    briefs: list[str] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)
    """For each script, its position among those that it was selected from."""
    sources: list[Source] = field(default_factory=list)
    steps: int = 0
    own_checks: int = 0
    """How many scripts have checks of their own that are apart from the score."""


class Twins:
    """Tells apart what is alike, by how often it has come before."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def distinct(self, *likeness: str) -> str:
        alike = digest(*likeness)
        self._seen[alike] += 1
        return digest(alike, self._seen[alike])[:32]

    def id(self, *likeness: str) -> str:
        return derived_id("SCN", self.distinct(*likeness))


def take_snapshot(scripts: Iterable[Script], request: RunRequest, limits: Limits) -> Snapshot:
    """A run of nothing would pass, so it is refused."""
    refuse_any(_request_errors(request, limits))
    snapshot, twins, origin = Snapshot(), Twins(), None
    for origin, script in enumerate(scripts):
        # Before filtering, so that a filter changes no fingerprint.
        fingerprint = twins.distinct(script.asked_and_checked())
        if is_selected(script.title, request.filter):
            given = {case: request.rubrics[case] for case in script.cases() if request.rubrics.get(case)}
            stored = script.model_copy(update={"fingerprint": fingerprint, "rubrics": given})
            at = len(snapshot.documents)
            snapshot.sources += (Source(at, None, saved.thread, saved.user, saved.time) for saved in script.saved_from)
            snapshot.documents.append(stored.model_dump_json())
            snapshot.briefs.append(briefs.of_script(script, fingerprint))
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
        yield from _of_test_set(plan.test_set)


def require_simulators(plan: RunPlan, request: RunRequest) -> None:
    for scenario, cast in product(plan.evaluation.scenarios, plan.casts):
        simulate = scenario.simulate
        if simulate and is_selected(scenario.title, request.filter) and not simulator_of(simulate, cast):
            where = f"the scenario {scenario.title!r} for the agent {cast.agent.identifier!r}"
            raise Refused(422, f"No model can play the user of {where}. Set simulate.model, or judge_model.")


def checks_by(methods: Sequence[Method], case: Case, *, last: bool) -> list[BaseCheck]:
    return [_invalid(due) if isinstance(due, Lacking) else due for due in checks_for(case, methods, last=last)]


def title_from(text: str) -> str:
    line = " ".join(text[: 4 * TITLE_CHARACTERS].split())
    return line if len(line) <= TITLE_CHARACTERS else f"{line[: TITLE_CHARACTERS - 1]}…"


def _of_test_set(test_set: TestSet) -> Iterator[Script]:
    """A case's id follows from its question or conversation, so it outlasts moving it and changing its checks."""
    twins = Twins()
    for positions in conversations(test_set.cases):
        cases = [test_set.cases[position] for position in positions]
        name, question = cases[0].conversation, cases[0].question
        steps = [
            ScriptStep(
                message=case.question,
                checks=checks_by(test_set.methods, case, last=at == len(cases)),
                **{kept: getattr(case, kept) for kept in ("expected", "keywords", "tools", "metadata")},
            )
            for at, case in enumerate(cases, 1)
        ]
        yield Script(
            id=twins.id("conversation", name) if name else twins.id("case", question),
            title=title_from(f"Conversation {name}: {question}" if name and name.isdigit() else name or question),
            values=test_set.values | {variable: value for case in cases for variable, value in case.values.items()},
            steps=steps,
        )


def _invalid(lacking: Lacking) -> Invalid:
    method = lacking.method
    return Invalid(kind=method.kind, name=method.name, required=method.required, lacks=lacking.reason)


def _request_errors(request: RunRequest, limits: Limits) -> Iterator[FieldError]:
    if request.repeats > limits.max_repeats:
        yield FieldError.at(["repeats"], f"is past {limits.describe('max_repeats', 'repeats')}")
    for case, rubrics in request.rubrics.items():
        # They travel with the turn, once for each check.
        if sum(len(rubric.encode()) for rubric in rubrics) > limits.max_event_bytes // 64:
            yield FieldError.at(["rubrics", case], f"take over 1/64 of {limits.describe('max_event_bytes', 'bytes')}")
