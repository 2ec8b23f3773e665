"""A run without its texts: how each play ended, and the totals of its report."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby
from typing import Any, NamedTuple

from runjury_base.usage import Usage
from runjury_contracts.runs.report_parts import PartCounts, PlayResult
from runjury_orchestrator.conversations.domain.steps import WHOLE
from runjury_orchestrator.reports.domain import summaries
from runjury_orchestrator.reports.domain.summaries import ScriptSummary, StepSummary, UsageFigures
from runjury_orchestrator.runs.domain.scores import CheckCounts

PASSED: dict[PlayResult, bool | None] = {
    "passed": True,
    "warned": True,
    "failed": False,
    "outage": False,
    "unfinished": None,
}
DECIDED: dict[PlayResult, bool] = {"passed": True, "warned": True, "failed": False}
"""Whether a play passed, for the results that say something of the agent."""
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

    @property
    def fingerprints(self) -> list[str]:
        return [fingerprint for _, fingerprint, _, _ in self.scripts]

    @cached_property
    def results(self) -> list[PlayResult]:
        """Each play's result, in the order of the report's scenarios."""
        repeats = self.repeats
        worst: list[PlayResult] = ["passed"] * (len(self.scripts) * repeats)
        ended = set()
        grades = summaries.results_in(self.step_summaries)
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

    def strict_steps(self, passing: Collection[summaries.Result]) -> int:
        """How many steps of the score have such a result, in conversations whose own checks have one too."""
        steps = zip(self.places, self.step_summaries, summaries.results_in(self.step_summaries), strict=True)
        passed: Counter[tuple[int, int]] = Counter()
        spoiled = set()
        for (position, repeat, step), summary, result in steps:
            if result in passing:
                passed[position, repeat] += repeat <= self.repeats and summaries.is_scored(summary)
            elif step == WHOLE:
                spoiled.add((position, repeat))
        return sum(number for play, number in passed.items() if play not in spoiled)

    @cached_property
    def totals(self) -> dict[str, Any]:
        """The fields of a RunSummary that add up steps."""
        steps: list[StepSummary] = summaries.read(self.step_summaries)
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
