"""A run's report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from runjury_base.usage import Usage
from runjury_checks.check import BaseCheck
from runjury_contracts.runs.runs import Gone, Report, Run, ScenarioReport, SimulationReport, StepReport
from runjury_contracts.turns.outcomes import Outcome
from runjury_orchestrator.conversations.domain.steps import WHOLE, PlayedStep
from runjury_orchestrator.runs.domain.scores import CheckCounts
from runjury_orchestrator.runs.domain.scripts import Script, ScriptStep
from runjury_statistics import reliability

StepsByPosition = Mapping[int, PlayedStep]
_NO_USAGE = Usage()


def build_report(
    run: Run,
    scripts: Iterable[Script],
    steps: Iterable[PlayedStep],
    take: Callable[[ScenarioReport], None],
    **rest: Any,
) -> Report:
    """A run's report without its scenarios. Each goes to `take` as it is made, so that a caller need not hold them all.

    Every step of the snapshot is in them, played or not. Scripts and steps come in order of place.
    """
    checks = CheckCounts()
    usage = judge_usage = Usage()
    rubrics: dict[str, list[str]] = {}
    results = []
    replays = []
    for script, plays in plays_of(enumerate(scripts), steps, run.repeats):
        played = [step for play in plays for step in play.values()]
        # Replays count in the usage, since they are paid for, and not in the checks.
        usage = Usage.total([usage, *(step.result.usage for step in played)])
        if by_judges := [one.judge.usage for step in played for one in step.outcomes if one.judge]:
            judge_usage = Usage.total([judge_usage, *by_judges])
        for case, written in _rubrics(script, played):
            rubrics.setdefault(case, written)
        of_wholes = []
        for repeat, play in enumerate(plays, 1):
            one = report_on(script, repeat, play)
            if repeat > run.repeats:
                replays.append(one)
            else:
                checks.add(outcome for step in one.steps for outcome in step.outcomes)
                of_wholes += one.outcomes
                results.append(reliability.PlayResult(one.id, one.title, one.passed, one.outage))
                take(one)
        checks.add(of_wholes)
    return Report(
        **dict(run),
        **rest,
        usage=usage,
        judge_usage=judge_usage,
        checks=checks.summaries(),
        statistics=reliability.summarize(results),
        rubrics=rubrics,
        replays=replays,
        scenarios=[],
    )


def plays_of(
    scripts: Iterable[tuple[int, Script]], steps: Iterable[PlayedStep], times: int
) -> Iterator[tuple[Script, list[StepsByPosition]]]:
    """Each script with its `times` plays and then its replays. Scripts and steps come in order of place."""
    groups = groupby(steps, lambda step: step.place.scenario)
    waiting = next(groups, None)
    for position, script in scripts:
        plays: list[dict[int, PlayedStep]] = [{} for _ in range(times)]
        if waiting and waiting[0] == position:
            for step in waiting[1]:
                plays += ({} for _ in range(step.place.repeat - len(plays)))
                plays[step.place.repeat - 1][step.position] = step
            waiting = next(groups, None)
        yield script, list(plays)


def report_on(script: Script, repeat: int, played: StepsByPosition) -> ScenarioReport:
    whole = played.get(WHOLE)
    asked = script.steps or [ScriptStep(message=step.message or "") for at, step in played.items() if at != WHOLE]
    steps = [_step(step, played.get(at), script.gone) for at, step in enumerate(asked)]
    passes = {step.passed for step in steps} | ({_passed(whole)} if script.is_graded_whole else set())
    missed = [step for step in played.values() if step.grade == "failed"] if False in passes else []
    return ScenarioReport(
        id=script.id,
        title=script.title,
        repeat=repeat,
        fingerprint=script.fingerprint,
        passed=_all_passed(passes),
        outage=bool(missed) and all(step.is_outage for step in missed),
        outcomes=whole.all_outcomes() if whole else [],
        checks_about=_about(script.checks, whole.outcomes) if whole else {},
        pass_scores=_pass_scores(script.checks),
        simulation=script.simulate and SimulationReport(goal=script.simulate.goal, ending=whole and whole.ending),
        unanswered=script.unanswered,
        steps=steps,
    )


def _step(step: ScriptStep, played: PlayedStep | None, gone: Gone | None) -> StepReport:
    asked = {"message": step.message, "expected": step.expected, "metadata": step.metadata, "indexes": step.indexes}
    if played is None:
        return StepReport.model_validate({**asked, "gone": gone})
    graded = {
        "usage": None if played.result.usage == _NO_USAGE else played.result.usage,
        "passed": _passed(played),
        "outage": played.is_outage,
        "turn_id": None if played.result.skipped else played.turn,
        "outcomes": played.all_outcomes(),
        "checks_about": _about(step.checks, played.outcomes) if played.outcomes else {},
        "pass_scores": _pass_scores(step.checks),
    }
    return StepReport.model_validate({**asked, **vars(played.result), **graded})


def _all_passed(passes: set[bool | None]) -> bool | None:
    if False in passes:
        return False
    return None if None in passes else True


def _passed(played: PlayedStep | None) -> bool | None:
    grade = played and played.grade
    return grade != "failed" if grade else None


def _about(checks: Sequence[BaseCheck], outcomes: Sequence[Outcome]) -> dict[int, str]:
    missed = {outcome.position for outcome in outcomes if outcome.status != "passed"}
    return {at: check.about[:300] for at, check in enumerate(checks) if at in missed and check.about}


def _pass_scores(checks: Sequence[BaseCheck]) -> dict[int, float]:
    return {at: score for at, check in enumerate(checks) if (score := vars(check).get("threshold")) is not None}


def _rubrics(script: Script, steps: Iterable[PlayedStep]) -> Iterator[tuple[str, list[str]]]:
    """Each case's rubrics. Given ones stay in the report even if no answer came to be graded by them."""
    yield from script.rubrics.items()
    for step in steps:
        at = None if step.whole else step.position
        for outcome in step.outcomes:
            if outcome.parts and (case := script.case(script.checks_of(at)[outcome.position], at)):
                yield case, [part.text for part in outcome.parts]
