"""What a comparison needs of a report. A baseline is held for as long as a run takes, so it is kept small."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

from runjury_checks.transcripts import ToolCall
from runjury_contracts.runs.runs import Report, ScenarioReport, StepReport
from runjury_contracts.turns.outcomes import Outcome
from runjury_statistics.known_failures import NewFaults, PartResults, always_passed, new_faults, part_results

_NO_PARTS = PartResults()


class ComparedStep(NamedTuple):
    message: str
    answer: str | None = None
    tool_calls: Sequence[ToolCall] = ()
    cause: str | None = None
    """Why it did not pass."""


class ComparedPlay(NamedTuple):
    passed: bool
    steps: Sequence[ComparedStep]
    cause: str | None
    """Why its own checks did not pass."""
    parts: PartResults = _NO_PARTS
    """Left empty where every play of the scenario passed."""


class ComparedScenario(NamedTuple):
    title: str
    plays: list[ComparedPlay]
    """Those that were finished, and that no outage left undecided."""
    replays: Sequence[ComparedPlay] = ()
    """Likewise."""
    outage: bool = False
    """One of its plays was left out for that."""

    @property
    def still_passing(self) -> set[str]:
        """If it has failed, the keys of the steps and checks that have not."""
        return always_passed([play.parts for play in self.plays])

    def without_texts(self, title: str) -> "ComparedScenario":
        """Only what passed and what failed, which an erasure leaves too."""
        plays = [ComparedPlay(play.passed, (), None, play.parts) for play in self.plays]
        replays = [ComparedPlay(play.passed, (), None, play.parts) for play in self.replays]
        return ComparedScenario(title, plays, replays, self.outage)

    def faults_among(self, passed_before: Collection[str]) -> NewFaults | None:
        return new_faults(passed_before, [play.parts for play in self.plays], [play.parts for play in self.replays])


@dataclass(frozen=True)
class RunResults:
    """One side of a comparison."""

    run: Report
    """Without its scenarios."""
    scenarios: dict[str, ComparedScenario]
    """By fingerprint."""
    is_undecided: bool
    """No play passed, and no check failed, as when the judge was down. Nothing can break against such a baseline."""

    @classmethod
    def of(cls, report: Report) -> Self:
        plays: dict[str, list[ScenarioReport]] = defaultdict(list)
        for play in chain(report.scenarios, report.replays):
            # Without a fingerprint nothing shows that a scenario is unchanged, so it is like none in another run.
            plays[play.fingerprint or f"{report.id} {play.id}"].append(play)
        # A re-grading has no answers to these, which says nothing about the agent.
        unanswered = {scenario.id for scenario in report.unmatched}
        scenarios = {
            key: scenario_of(some, report.repeats)
            if some[0].fingerprint and some[0].id not in unanswered
            else ComparedScenario(some[0].title, [])
            for key, some in plays.items()
        }
        run = report.model_copy(update={"scenarios": [], "replays": []})
        return cls(run, scenarios, not any(map(_is_decided, report.scenarios)))


def scenario_of(plays: Sequence[ScenarioReport], repeats: int) -> ComparedScenario:
    """The plays past the run's `repeats` are replays."""
    decided = [play for play in plays if play.passed is not None and not play.outage]
    with_parts = not all(play.passed for play in decided)
    return ComparedScenario(
        plays[0].title,
        [_play(play, with_parts=with_parts) for play in decided if play.repeat <= repeats],
        tuple(_play(play, with_parts=with_parts) for play in decided if play.repeat > repeats),
        outage=any(play.outage for play in plays),
    )


def _is_decided(play: ScenarioReport) -> bool:
    outcomes = [*play.outcomes, *(outcome for step in play.steps for outcome in step.outcomes)]
    failed = any(outcome.required and outcome.status == "failed" for outcome in outcomes)
    return bool(play.passed) or failed or any(step.blocked_by and not step.outage for step in play.steps)


def _play(play: ScenarioReport, *, with_parts: bool) -> ComparedPlay:
    steps = tuple(ComparedStep(step.message, step.answer, tuple(step.tool_calls), _cause(step)) for step in play.steps)
    cause = None if play.passed else _unmet(play.outcomes)
    return ComparedPlay(play.passed is True, steps, cause, part_results(play) if with_parts else _NO_PARTS)


def _cause(step: StepReport) -> str | None:
    if step.passed is not False or step.outage:
        return None
    if step.error is not None:
        return f"error: {step.error}"
    blocked = f"blocked by the live check {', '.join(step.blocked_by)}" if step.blocked_by else None
    return _unmet(step.outcomes) or blocked or _described(step.outcomes)


def _unmet(outcomes: Sequence[Outcome]) -> str | None:
    return _described([outcome for outcome in outcomes if outcome.required])


def _described(outcomes: Sequence[Outcome]) -> str | None:
    unmet = [outcome for outcome in outcomes if outcome.status != "passed"]
    return "; ".join(f"{one.name} {one.status}: {one.reason or 'no reason given'}" for one in unmet) or None
