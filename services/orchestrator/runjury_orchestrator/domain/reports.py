"""A run's report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from runjury_contracts.evaluations import Scenario, Step
from runjury_contracts.outcomes import Outcome
from runjury_contracts.runs import CheckSummary, Report, Run, ScenarioReport, StepReport
from runjury_contracts.turns import Usage
from runjury_orchestrator.domain.conversations import PlayedStep


def build_report(run: Run, scenarios: Sequence[Scenario], steps: Sequence[PlayedStep]) -> Report:
    """Every step of the snapshot is in it, played or not."""
    played = {(step.place.scenario, step.place.repeat, step.place.step): step for step in steps}
    outcomes = [outcome for place in sorted(played) for outcome in played[place].outcomes]
    return Report(
        **dict(run),
        usage=Usage.total(step.result.usage for step in steps),
        judge_usage=Usage.total(outcome.judge.usage for outcome in outcomes if outcome.judge),
        checks=summarize(outcomes),
        scenarios=[
            ScenarioReport(
                id=scenario.id,
                title=scenario.title,
                repeat=repeat,
                steps=[_step(step, played.get((position, repeat, at))) for at, step in enumerate(scenario.steps)],
            )
            for position, scenario in enumerate(scenarios)
            for repeat in range(1, run.repeats + 1)
        ],
    )


def summarize(outcomes: Iterable[Outcome]) -> list[CheckSummary]:
    by_check: Mapping[tuple[str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_check[outcome.name, outcome.kind].append(outcome)
    return [_summary(name, kind, some) for (name, kind), some in by_check.items()]


def _summary(name: str, kind: str, outcomes: Sequence[Outcome]) -> CheckSummary:
    count = Counter(outcome.status for outcome in outcomes)
    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    decided = count["passed"] + count["failed"]
    return CheckSummary(
        name=name,
        kind=kind,
        passed=count["passed"],
        failed=count["failed"],
        undecided=count["undecided"],
        invalid=count["invalid"],
        mean_score=fmean(scores) if scores else None,
        pass_rate=count["passed"] / decided if decided else None,
    )


def _step(step: Step, played: PlayedStep | None) -> StepReport:
    if played is None:
        return StepReport(message=step.message)
    missed = (outcome.position for outcome in played.outcomes if outcome.status != "passed")
    return StepReport.model_validate(
        {
            **vars(played.result),
            "message": step.message,
            "passed": played.grade and played.grade != "failed",
            "turn_id": None if played.result.skipped else played.subject.turn,
            "outcomes": played.outcomes,
            "checks_about": {at: about[:300] for at in missed if (about := step.checks[at].about)},
        }
    )
