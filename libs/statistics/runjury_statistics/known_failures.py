"""What is new in a scenario that already failed in the baseline.

Each step, its turn and each required check is held to the baseline by itself. It has a key: `2` for the second step,
`2.turn` for its turn not erring, and `2.0` for its first check. Step 0 is the whole conversation.

A break is one of them failing in every play. A noisy agent with many checks nearly always fails some check that passed
in the baseline, but seldom the same one.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from runjury_contracts.runs.runs import ScenarioReport
from runjury_contracts.turns.outcomes import Outcome
from runjury_statistics.paired import PassCount


class FailedPart(NamedTuple):
    key: str
    step: int
    name: str


class PartResults(NamedTuple):
    """How the steps and checks of one play did. What an outage left undecided has neither passed nor failed."""

    passed: frozenset[str] = frozenset()
    faults: Sequence[FailedPart] = ()
    outage: bool = False

    @property
    def failed(self) -> set[str]:
        return {fault.key for fault in self.faults}


class NewFaults(NamedTuple):
    keys: set[str]
    """What failed in every play, up to the replay that cleared it."""
    replays: PassCount
    """A replay counts as passed here once it fails none of those."""
    interrupted: bool = False
    """An outage kept the last replay from telling."""


def part_results(play: ScenarioReport) -> PartResults:
    results = list(_results(play))
    faults = tuple(fault for fault, passed in results if passed is False)
    passes = frozenset(fault.key for fault, passed in results if passed)
    return PartResults(passes - {fault.key for fault in faults}, faults, met_outage(play))


def met_outage(play: ScenarioReport) -> bool:
    """Whether an outage left any of it undecided, even if it failed on something else."""
    outcomes = [*play.outcomes, *(outcome for step in play.steps for outcome in step.outcomes)]
    return play.outage or any(step.outage for step in play.steps) or any(o.outage and o.required for o in outcomes)


def always_passed(plays: Sequence[PartResults]) -> set[str]:
    """What passed in these plays, and failed in none."""
    return {key for play in plays for key in play.passed} - {key for play in plays for key in play.failed}


def new_faults(
    passed_before: Collection[str], plays: Sequence[PartResults], replays: Sequence[PartResults]
) -> NewFaults | None:
    """None unless something that passed in the baseline fails in all of the run's own plays."""
    keys = set(passed_before).intersection(*(play.failed for play in plays))
    if not keys or not plays:
        return None
    for earlier, replay in enumerate(replays):
        if keys & replay.failed:
            keys &= replay.failed
        elif replay.outage and not keys <= replay.passed:
            return NewFaults(keys, PassCount(0, earlier), interrupted=True)
        else:
            return NewFaults(keys, PassCount(1, earlier + 1))
    return NewFaults(keys, PassCount(0, len(replays)))


def _results(play: ScenarioReport) -> Iterator[tuple[FailedPart, bool | None]]:
    """All that could be a fault, and whether it passed."""
    for number, step in enumerate(play.steps, 1):
        # Two simulated conversations do not have the same turns, so all of them share their keys.
        key = "any" if play.simulation else str(number)
        outage = step.outage or (step.error is not None and any(outcome.outage for outcome in step.outcomes))
        if not outage:
            yield FailedPart(key, number, f"step {number}"), step.passed
            yield FailedPart(f"{key}.turn", number, f"an error in step {number}"), step.error is None
        yield from _checks(step.outcomes, key, number, outage=outage)
    yield from _checks(play.outcomes, "0", 0, outage=any(step.outage for step in play.steps))


def _checks(outcomes: Sequence[Outcome], key: str, step: int, *, outage: bool) -> Iterator[tuple[FailedPart, bool]]:
    """An invalid check is only a warning, as in a step's grade."""
    place = f"step {step}" if step else "the whole conversation"
    for outcome in outcomes:
        if outcome.required and not (outcome.status == "undecided" and (outage or outcome.outage)):
            fault = FailedPart(f"{key}.{outcome.position}", step, f"{outcome.name} in {place}")
            yield fault, outcome.status in ("passed", "invalid")
