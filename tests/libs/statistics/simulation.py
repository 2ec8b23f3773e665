"""Seeded runs through the gate's own code: its replays, its comparison and its ruling. Only the plays are made up.

python -m tests.libs.statistics.simulation    # prints the manual's tables
"""

import random
from functools import cache
from statistics import fmean
from typing import NamedTuple

from runjury_cli.gate import FailOn, Gate
from runjury_statistics.comparison import compare_results, history_of
from runjury_statistics.known_failures import FailedPart, PartResults
from runjury_statistics.replays import due_for_replay
from runjury_statistics.results import ComparedPlay, ComparedScenario, RunResults
from tests.libs.statistics.plays import run_of

RUN = run_of("P")
PLAYS = {passed: ComparedPlay(passed, (), None) for passed in (True, False)}
SIZES = (5, 20, 50, 100)
AGENTS = {
    "Always passes": lambda chance: 1.0,
    "Passes 90%": lambda chance: 0.9,
    "Passes 60%": lambda chance: 0.6,
    "Mixed: each scenario anywhere from 0 to 100%": lambda chance: chance.random(),
    "Mixed: most near 0 or 100%": lambda chance: chance.betavariate(0.5, 0.5),
    "Mixed: a fifth pass 5%, the rest always": lambda chance: 0.05 if chance.random() < 0.2 else 1.0,
}
"""Each draws the chance that a play of one scenario passes."""


CHECKS = {
    "Passes 90%, over 5 checks": [0.9 ** (1 / 5)] * 5,
    "Passes 60%, over 5 checks": [0.6 ** (1 / 5)] * 5,
    "One check always fails, and 4 pass 90% each": [0.0] + [0.9] * 4,
    "10 checks pass 60% each": [0.6] * 10,
}
AGENTS_BY_CHECK = {name: (lambda chance, rates=rates: rates) for name, rates in CHECKS.items()} | {
    "Mixed: 3 checks, each anywhere from 0 to 100%": lambda chance: [chance.random() for _ in range(3)],
    "Mixed: 60% always pass; the rest fail one check always, and have 3 from 0 to 100%": lambda chance: (
        [1.0] * 4 if chance.random() < 0.6 else [0.0, *(chance.random() for _ in range(3))]
    ),
}
"""Each draws the chances of one scenario's checks, which fail independently. They are those of one step."""


@cache
def checked(results):
    marks = {f"1.{at}": passed for at, passed in enumerate(results)} | {"1": all(results)}
    faults = [FailedPart(key, 1, key) for key, passed in marks.items() if not passed]
    return ComparedPlay(not faults, (), None, PartResults(frozenset(key for key in marks if marks[key]), faults))


def gate_once(chance, before, after):
    """The exit code and the number of replays. `before` and `after` have each scenario's chance to pass."""

    def play(rate):
        if isinstance(rate, list):
            return checked(tuple(chance.random() < one for one in rate))
        return PLAYS[chance.random() < rate]

    stored = {str(at): ComparedScenario(str(at), [play(rate)]) for at, rate in enumerate(before)}
    played = {str(at): ComparedScenario(str(at), [play(rate)], []) for at, rate in enumerate(after)}

    def history(at):
        return history_of(stored[str(at)], played[str(at)])

    histories = {at: history(at) for at in range(len(after))}
    while due := due_for_replay(histories):
        for at in due:
            played[str(at)].replays.append(play(after[at]))
            histories[at] = history(at)
    comparison = compare_results(RunResults(RUN, stored, False), RunResults(RUN, played, False))
    replays = sum(len(scenario.replays) for scenario in played.values())
    return Gate([FailOn.REGRESSION]).rule(RUN, comparison).code, replays


def simulate(agent, size, runs, *, falls_to=None):
    """The share of runs that fail the gate, and their mean replays. One scenario that always passed may fall."""
    chance = random.Random(f"{agent} {size} {falls_to}")
    rulings = []
    for _ in range(runs):
        before = [(AGENTS | AGENTS_BY_CHECK)[agent](chance) for _ in range(size)]
        after = list(before)
        if falls_to is not None and agent in AGENTS_BY_CHECK:
            before[0] = [0.0, 1.0, *before[0][2:]]
            after[0] = [0.0, falls_to, *before[0][2:]]
        elif falls_to is not None:
            before[0] = 1.0
            after[0] = falls_to
        rulings.append(gate_once(chance, before, after))
    return fmean(code == 1 for code, _ in rulings), fmean(replays for _, replays in rulings)


class Row(NamedTuple):
    label: str
    agent: str
    runs: int
    falls_to: float | None


TABLES = [
    [Row(agent, agent, 2000, None) for agent in AGENTS],
    [Row(agent, agent, 500, 0.0) for agent in AGENTS],
    [Row(f"Falls to {rate:.0%}", "Always passes", 500, rate) for rate in (0.1, 0.5)],
    [Row(agent, agent, 500, None) for agent in AGENTS_BY_CHECK],
]


def cell(row, size):
    share, replays = simulate(row.agent, size, row.runs, falls_to=row.falls_to)
    return f"{share:.1%} ({replays:.1f})"


if __name__ == "__main__":
    for table in TABLES:
        for row in table:
            print(f"| {row.label} | {' | '.join(cell(row, size) for size in SIZES)} |", flush=True)
        print()
