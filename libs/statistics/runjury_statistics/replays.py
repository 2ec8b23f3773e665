"""Whether a scenario that passed in the baseline and fails now has broken, or failed by chance.

One play cannot tell, so the scenario is played again until it can. This is a sequential test in Wald's sense: it
looks after each play, and stops at the first that settles the question.

One pass refutes "it now always fails", and clears the scenario. Failures confirm the break once chance is unlikely to
have given *any* scenario such a streak. Take a flaky scenario's pass rate p to be uniform on 0 to 1, as Laplace's rule
of succession does. It then passes once and fails k times with the chance

    the integral of p (1 - p)^k  =  1 / ((k + 1)(k + 2))

and shows both results in two plays with the chance 1/3. So each scenario that was seen to vary stands for three flaky
ones, and by Boole's inequality the chance of a false alarm is about their number times that of the streak. A steady
agent's break is thus confirmed sooner than a noisy one's. The length of the streak costs an unchanged agent next to
nothing, since its scenarios are cleared by their first pass.

A scenario that seldom passes is seldom seen to vary, and gives the longest streaks. So one that failed in both runs is
a sign of flaky ones too, and counts double. That weight is from simulation: it keeps false alarms near 5% when a fifth
of the scenarios pass one play in twenty.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from runjury_statistics.known_failures import NewFaults
from runjury_statistics.paired import SIGNIFICANCE, PassCount, conclude

FALSE_ALARMS = SIGNIFICANCE / 2
"""The other half is the paired test's, which is two-sided and fails a gate on one side only."""
MOST_FAILURES = 60
"""So many in a row confirm a break, however noisy the agent is. It bounds the cost and the wait."""
_FLAKY_FOR_EACH_SEEN = 3
_WEIGHT_OF_A_HARD_ONE = 2


class ScenarioHistory(NamedTuple):
    """The decided plays of a scenario that both runs have."""

    before: PassCount
    after: PassCount
    replays: PassCount = PassCount(0, 0)
    new_faults: NewFaults | None = None
    """Only for a scenario that did not always pass in the baseline."""

    @property
    def fell(self) -> bool:
        """It passed in most of the baseline's plays, and in none of the run's own.

        Chance gives a streak after such a baseline no more often than after a single pass.
        """
        return 2 * self.before.passed > self.before.played and not self.after.passed

    @property
    def retrials(self) -> PassCount | None:
        """The replays, by whether they passed what is in question. None if nothing is."""
        if self.fell:
            return self.replays
        return self.new_faults.replays if self.new_faults else None

    @property
    def seems_broken(self) -> bool:
        return self.retrials is not None and not self.retrials.passed

    @property
    def is_interrupted(self) -> bool:
        return not self.fell and self.new_faults is not None and self.new_faults.interrupted

    @property
    def varies(self) -> bool:
        """It has both passed and failed, in a way that no break explains."""
        passed = self.before.passed + self.after.passed
        return 0 < passed < self.before.played + self.after.played and not (self.fell and self.seems_broken)

    @property
    def never_passed(self) -> bool:
        return not (self.before.passed or self.after.passed)

    def is_confirmed(self, needed: int) -> bool:
        """`needed` is what `failures_needed` gives for its run."""
        retrials = self.retrials
        return retrials is not None and not retrials.passed and self.after.played + retrials.played >= needed


def failures_needed(histories: Iterable[ScenarioHistory]) -> int:
    """How many failures in a row confirm a break among these scenarios: from 10, where all the others pass."""
    signs = sum(history.varies + _WEIGHT_OF_A_HARD_ONE * history.never_passed for history in histories)
    # One more than was seen, since a few steady scenarios do not show that all are.
    flaky = _FLAKY_FOR_EACH_SEEN * (1 + signs)
    enough = (k for k in range(1, MOST_FAILURES) if flaky / ((k + 1) * (k + 2)) <= FALSE_ALARMS)
    return next(enough, MOST_FAILURES)


def due_for_replay(histories: Mapping[int, ScenarioHistory]) -> list[int]:
    """The keys of the scenarios to play once more. None is due once the answer is clear."""
    needed = failures_needed(histories.values())
    due = [
        key
        for key, history in histories.items()
        if history.seems_broken and not history.is_confirmed(needed) and not history.is_interrupted
    ]
    if due and not any(history.replays.played for history in histories.values()):
        conclusion, _ = conclude([(history.before, history.after) for history in histories.values()])
        if conclusion == "worse":
            return []
    return due
