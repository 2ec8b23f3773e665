"""How reliably a run's scenarios pass when each is played several times."""

from collections import Counter
from collections.abc import Sequence
from math import comb, fsum
from typing import NamedTuple

from runjury_contracts.runs.runs import ScenarioReport
from runjury_contracts.runs.statistics import FlakyScenario, Statistics
from runjury_statistics.intervals import interval_of


class Played(NamedTuple):
    """As much of a report's scenario as counts here."""

    id: str
    title: str
    passed: bool | None
    outage: bool = False


def summarize(scenarios: Sequence[ScenarioReport | Played]) -> Statistics | None:
    """`scenarios` has each repeat of each scenario, played or not. None until one of them is finished."""
    unfinished = sum(play.passed is None for play in scenarios)
    if unfinished == len(scenarios):
        return None
    times = Counter(play.id for play in scenarios)
    hits = Counter(play.id for play in scenarios if play.passed)
    # Reversed, so that a scenario has the title of its first play.
    titles = {play.id: play.title for play in reversed(scenarios)}
    mixed = {play.id for play in scenarios if play.passed is False and not play.outage and play.id in hits}
    counts = [(hits.get(scenario, 0), played) for scenario, played in times.items()]
    passes, misses = Counter(counts), Counter((played - passed, played) for passed, played in counts)
    repeats = min(played for _, played in counts)
    return Statistics(
        scenarios=len(counts),
        repeats=repeats,
        unfinished=unfinished,
        pass_rate=_all_of(1, passes),
        interval=interval_of([passed / played for passed, played in counts]),
        # Yao et al., "τ-bench" (2024), for pass^k; Chen et al., "Evaluating Large Language Models Trained on Code"
        # (2021), for pass@k.
        pass_hat_k={k: _all_of(k, passes) for k in range(1, repeats + 1)},
        pass_at_k={k: 1 - _all_of(k, misses) for k in range(1, repeats + 1)},
        flaky=[
            FlakyScenario(id=scenario, title=titles[scenario], passed=hits[scenario], played=played)
            for scenario, played in times.items()
            if scenario in mixed
        ],
    )


def _all_of(k: int, counts: Counter[tuple[int, int]]) -> float:
    """The chance that k plays of a scenario, drawn without replacement, are all hits. `counts` is by (hits, plays)."""
    chances = (comb(hits, k) / comb(plays, k) * scenarios for (hits, plays), scenarios in counts.items())
    return fsum(chances) / counts.total()
