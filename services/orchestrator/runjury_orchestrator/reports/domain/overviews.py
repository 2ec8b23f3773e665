"""A run without its texts: how each play ended, and the totals of its report.

It is read from summaries, the `brief` column of scripts and graded steps. A summary holds no conversation, so erasure
leaves it. It is a JSON list, which is the quickest to read in bulk.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count, groupby
from typing import Any, Literal, NamedTuple, get_args

from pydantic_core import from_json, to_json

from runjury_base.ids import digest
from runjury_base.usage import Usage
from runjury_checks.decisions import Status
from runjury_contracts.runs.report_parts import PartCounts, PlayResult
from runjury_contracts.runs.statistics import Statistics
from runjury_orchestrator.conversations.domain.steps import WHOLE, PlayedStep
from runjury_orchestrator.runs.domain.scores import CheckCounts, Grade
from runjury_orchestrator.runs.domain.scripts import Script
from runjury_statistics import reliability
from runjury_statistics.results import ComparedPlay, ComparedScenario

ScriptSummary = tuple[str, str, str, int]
"""Its id, its fingerprint, a digest of its title, and the position of the step that is stored last."""

UsageFigures = tuple[int | None, int | None, float | None]
"""Input tokens, output tokens and cost."""
OutcomeSummary = tuple[str, str, Status, float | None, dict[str, int]]
"""An outcome's name, kind, status and score, and how many of its parts have each status."""
Result = Literal[Grade, "outage"]
"""A step's grade, with those apart that failed only through an outage."""
StepSummary = tuple[Result | None, list[OutcomeSummary], UsageFigures, UsageFigures]
"""Its result, its outcomes, and what the agent and the judges used. `_UNSCORED` follows if it is not scored."""
_UNSCORED = "unscored"
_RESULTS: dict[str, Result] = {f'["{result}"'[:6]: result for result in get_args(Result)}

PASSED: dict[PlayResult, bool | None] = {
    "passed": True,
    "warned": True,
    "failed": False,
    "outage": False,
    "unfinished": None,
}
DECIDED: dict[PlayResult, bool] = {"passed": True, "warned": True, "failed": False}
"""Whether a play passed, for the results that say something of the agent."""
_PLAYS = {result: ComparedPlay(passed, (), None) for result, passed in DECIDED.items()}
_WEIGHT = {"passed": 0, "warned": 1, "unfinished": 2, "outage": 3, "failed": 4}


class PlacedPlay(NamedTuple):
    number: int
    """Among all the plays of its run, from 0."""
    position: int
    repeat: int
    result: PlayResult


@dataclass(frozen=True)
class RunOverview:
    repeats: int
    scripts: Sequence[ScriptSummary]
    places: Sequence[Sequence[int]]
    """The scenario, repeat and position of each stored step, in order. Those past `repeats` are of replays."""
    step_summaries: Sequence[str]
    first: int = 0
    """The position of the first script, in the overview of a part of a run."""
    failures: dict[str, ComparedScenario] = field(default_factory=dict)
    """Those of `compared` that a comparison has read, with how each step and check did."""

    @property
    def fingerprints(self) -> list[str]:
        return [fingerprint for _, fingerprint, _, _ in self.scripts]

    @cached_property
    def results(self) -> list[PlayResult]:
        """Each play's result, in the order of the report's scenarios."""
        repeats = self.repeats
        worst: list[PlayResult] = ["passed"] * (len(self.scripts) * repeats)
        ended = set()
        grades = _results_in(self.step_summaries)
        for (position, repeat, step), graded in zip(self.places, grades, strict=True):
            if repeat > repeats:
                continue
            scenario = position - self.first
            play = scenario * repeats + repeat - 1
            result = graded or "unfinished"
            if _WEIGHT[result] > _WEIGHT[worst[play]]:
                worst[play] = result
            if step == self.scripts[scenario][3]:
                ended.add(play)
        return [one if play in ended or PASSED[one] is False else "unfinished" for play, one in enumerate(worst)]

    @cached_property
    def replays(self) -> dict[int, list[PlayResult]]:
        """By the position of their scenario, the results of the replays that have a step."""
        replayed = (at for at, place in enumerate(self.places) if place[1] > self.repeats)
        return {
            position: self._of_replays(position, list(steps)).results
            for position, steps in groupby(replayed, lambda at: self.places[at][0])
        }

    def _of_replays(self, position: int, steps: Sequence[int]) -> "RunOverview":
        """One scenario's replays, as if they were its repeats. `steps` has their indexes in `places`."""
        places = [(position, self.places[at][1] - self.repeats, self.places[at][2]) for at in steps]
        script = self.scripts[position - self.first]
        return RunOverview(places[-1][1], [script], places, [self.step_summaries[at] for at in steps], position)

    @cached_property
    def statistics(self) -> Statistics | None:
        """Its flaky scenarios have no titles."""
        plays = [
            reliability.PlayResult(self.scripts[at // self.repeats][0], "", PASSED[result], result == "outage")
            for at, result in enumerate(self.results)
        ]
        return reliability.summarize(plays)

    @cached_property
    def compared(self) -> dict[str, ComparedScenario]:
        """The scenarios by fingerprint. A digest stands for each title."""
        # Most scenarios ended alike, and share one list.
        decided = cache(lambda results: [_PLAYS[result] for result in results if result in _PLAYS])
        scenarios = {}
        for position, results in enumerate(self.by_scenario()):
            _, fingerprint, title, _ = self.scripts[position]
            replays = decided(tuple(self.replays.get(position, ())))
            scenarios[fingerprint] = ComparedScenario(title, decided(results), replays, outage="outage" in results)
        return scenarios

    def by_scenario(self) -> Iterator[tuple[PlayResult, ...]]:
        """The results of each scenario's repeats."""
        return zip(*(self.results[repeat :: self.repeats] for repeat in range(self.repeats)), strict=True)

    def plays(self) -> Iterator[PlacedPlay]:
        for number, result in enumerate(self.results, self.first * self.repeats):
            position, earlier = divmod(number, self.repeats)
            yield PlacedPlay(number, position, earlier + 1, result)

    def replayed(self) -> Iterator[PlacedPlay]:
        """The replays, numbered among themselves."""
        numbers = count()
        for position, results in self.replays.items():
            for repeat, result in enumerate(results, self.repeats + 1):
                yield PlacedPlay(next(numbers), position, repeat, result)

    def strict_steps(self, passing: Collection[Result]) -> int:
        """How many steps of the score have such a result, in conversations whose own checks have one too."""
        steps = zip(self.places, self.step_summaries, _results_in(self.step_summaries), strict=True)
        passed: Counter[tuple[int, int]] = Counter()
        spoiled = set()
        for (position, repeat, step), summary, result in steps:
            if result in passing:
                passed[position, repeat] += repeat <= self.repeats and not summary.endswith(f'"{_UNSCORED}"]')
            elif step == WHOLE:
                spoiled.add((position, repeat))
        return sum(number for play, number in passed.items() if play not in spoiled)

    @cached_property
    def totals(self) -> dict[str, Any]:
        """The fields of a RunSummary that add up steps."""
        steps: list[StepSummary] = read_summaries(self.step_summaries)
        counts = CheckCounts()
        parts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        # As in a report, a scenario's own checks come after those of its steps.
        order = sorted(
            (place[0], place[2] == WHOLE, at) for at, place in enumerate(self.places) if place[1] <= self.repeats
        )
        for *_, at in order:
            for name, kind, status, score, its_parts in steps[at][1]:
                counts.count(name, kind, status, score)
                if its_parts:
                    parts[name, kind].update(its_parts)
        return {
            "checks": counts.summaries(),
            "parts": [PartCounts(name=name, kind=kind, **statuses) for (name, kind), statuses in parts.items()],
            "usage": _total(step[2] for step in steps),
            "judge_usage": _total(step[3] for step in steps),
        }


def _total(figures: Iterable[UsageFigures]) -> Usage:
    given = ([figure for figure in column if figure is not None] for column in zip(*figures, strict=True))
    return Usage.model_validate(
        {name: sum(some) for name, some in zip(Usage.model_fields, given, strict=False) if some}
    )


def summarize_script(script: Script) -> str:
    final = WHOLE if script.is_graded_whole else len(script.steps) - 1
    return to_json((script.id, script.fingerprint, digest(script.title)[:12], final)).decode()


def summarize_step(step: PlayedStep) -> str:
    by_position: dict[int, OutcomeSummary] = {
        rule.position: (rule.name, rule.kind, "passed", step.scores.get(index), {})
        for index, rule in enumerate(step.passed.items)
    }
    for one in step.outcomes:
        parts: dict[str, int] = Counter(part.status for part in one.parts) if one.parts else {}
        by_position[one.position] = one.name, one.kind, one.status, one.score, parts
    outcomes = [by_position[position] for position in sorted(by_position)]
    judges = [one.judge.usage for one in step.outcomes if one.judge]
    by_judges = _figures(Usage.total(judges)) if judges else (None, None, None)
    summary = "outage" if step.is_outage else step.grade, outcomes, _figures(step.result.usage), by_judges
    return to_json(summary if step.counts == "score" else (*summary, _UNSCORED)).decode()


def read_summaries(summaries: Iterable[str]) -> Any:
    return from_json(f"[{','.join(summaries)}]")


def _results_in(step_summaries: Iterable[str]) -> list[Result | None]:
    """Each step's result, from how its summary begins, which is several times quicker than parsing it."""
    return [_RESULTS.get(summary[:6]) for summary in step_summaries]


def _figures(usage: Usage) -> UsageFigures:
    return usage.input_tokens, usage.output_tokens, usage.cost
