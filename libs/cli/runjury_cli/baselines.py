"""Earlier runs to compare with, and which of them goes with which new run."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from pathlib import Path

from runjury.client import AsyncClient
from runjury.reports.json import read_reports
from runjury.reports.text import excerpt
from runjury_cli.clients import stored_report
from runjury_contracts.runs.runs import Report, Run
from runjury_contracts.runs.statistics import BaselineCounts, BaselineScenario, Comparison
from runjury_contracts.runs.words import with_model
from runjury_kit.settings import SetupError
from runjury_statistics.comparison import compare_results, count_plays
from runjury_statistics.results import ComparedScenario, RunResults

Pairing = tuple[str, str]
"""An evaluation and one of its agents."""


def is_run_id(source: str) -> bool:
    return bool(re.fullmatch(r"RUN-\w+", source)) and not Path(source).exists()


class Baseline:
    """The runs that `--baseline` names, by their ids or their report files. The files are read at once."""

    def __init__(self, sources: Sequence[str] = (), replays: bool = False) -> None:
        """`replays` says whether new runs are to replay the scenarios that seem to have broken against it."""
        self.sources = sources
        self.replays = replays
        self._runs = [RunResults.of(report) for path in sources if not is_run_id(path) for report in read_reports(path)]
        self._matched: dict[tuple[str, str, str | None], RunResults] = {}
        """By evaluation, agent and chosen model."""

    async def fetch_runs(self, client: AsyncClient) -> None:
        self._runs += [RunResults.of(await stored_report(client, run)) for run in self.sources if is_run_id(run)]

    def match_runs(self, runs: Sequence[Run]) -> None:
        self.match([(run.evaluation, run.agent) for run in runs], {run.model for run in runs if run.model})

    def match(self, wanted: Sequence[Pairing], models: Collection[str] = ()) -> None:
        """Choose a run for each that has one, on its own model and on each of these.

        Raises SetupError if none has, or if a chosen one is of no use.
        """
        if not self.sources:
            return
        self._matched = {
            (*pairing, model): found
            for pairing, model in product(wanted, [None, *models])
            if (found := self._closest(pairing, model, wanted))
        }
        if not self._matched:
            held = _named((one.run.evaluation, one.run.agent_label) for one in self._runs)
            on_models = [(name, with_model(agent, model)) for name, agent in wanted for model in models]
            sought = _named(on_models or wanted)
            raise SetupError(f"The baseline has runs of {held}, and none that answers to {sought}.")
        for one in self._matched.values():
            if one.run.status != "completed":
                raise SetupError(f"The baseline {one.run.id} did not complete: its status is {one.run.status}.")
            if one.is_undecided:
                raise SetupError(
                    f"In the baseline {one.run.id} nothing passed or failed, so nothing could break. Run it again."
                )
            if not any(scenario.plays for scenario in one.scenarios.values()):
                raise SetupError(
                    f"The baseline {one.run.id} has no finished scenario with a fingerprint to pair by. "
                    "Give the run's id instead, or run it again."
                )

    def rubrics_of(self, evaluation: str) -> dict[str, list[str]]:
        reports = [one.run for (name, _, _), one in self._matched.items() if name == evaluation]
        return {case: rubrics for report in reports for case, rubrics in report.rubrics.items()}

    def counts_of(self, evaluation: str) -> dict[str, BaselineCounts]:
        """What a run needs to tell which scenarios to replay: by agent, and by model where that has its own run."""
        counts = {}
        for (name, agent, model), one in self._matched.items():
            is_said = model is not None and one is self._matched.get((name, agent, None))
            if name == evaluation and self.replays and not is_said:
                decided = {key: _counts(scenario) for key, scenario in one.scenarios.items() if scenario.plays}
                counts[f"{agent}/{model}" if model else agent] = decided
        return counts

    def compare(self, reports: Iterable[Report]) -> list[Comparison]:
        found = ((self._matched.get((after.evaluation, after.agent, after.model)), after) for after in reports)
        return [compare_results(before, RunResults.of(after)) for before, after in found if before]

    def _closest(self, pairing: Pairing, model: str | None, wanted: Sequence[Pairing]) -> RunResults | None:
        evaluation, agent = pairing
        # With one evaluation on each side there is no doubt about what is meant, even if it was renamed.
        alone = len({one.run.evaluation for one in self._runs}) == len({name for name, _ in wanted}) == 1
        runs = [one for one in self._runs if alone or one.run.evaluation == evaluation]
        if len({one.run.agent for one in runs}) > 1:
            runs = [one for one in runs if one.run.agent == agent]
        if len({one.run.model for one in runs}) > 1:
            runs = [one for one in runs if one.run.model == model]
        return max(runs, key=lambda one: one.run.queued_at.timestamp(), default=None)


def _counts(scenario: ComparedScenario) -> BaselineScenario:
    passed, played = count_plays(scenario.plays)
    keys = sorted(scenario.still_passing) if passed < played else []
    return (passed, played, keys) if keys else (passed, played)


def _named(pairings: Iterable[Pairing]) -> str:
    return excerpt(", ".join(f"{evaluation} on {agent}" for evaluation, agent in dict.fromkeys(pairings)), 300)
