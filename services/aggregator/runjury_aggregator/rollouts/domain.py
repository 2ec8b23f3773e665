"""From the outcomes of both sides to a verdict. No I/O."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from runjury_contracts.live.rollouts import Counts, Measure, Verdict
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_statistics.sequential import Contrast, Flags, Numbers, Positions

ALPHA = 0.05
"""The most that the chance of each wrong verdict can be, over all the times that it is asked."""
LATER_ALPHA = 0.001
"""What all the tests that begin after the first add to that. Each has so many turns that it needs little."""
Change = Literal["added", "changed", "dropped"]
_NAMED = 3


@dataclass(frozen=True)
class Tally:
    """How many outcomes of each status every turn has."""

    passed: Numbers
    failed: Numbers
    undecided: Numbers

    @classmethod
    def of_failures(cls, failed: Flags) -> Self:
        """One outcome for each turn."""
        return cls((~failed).astype(float), failed.astype(float), np.zeros(len(failed)))

    def counts(self, turns: Flags) -> Counts:
        passed = int(self.passed @ turns)
        failed = int(self.failed @ turns)
        rate = passed / (passed + failed) if passed + failed else None
        return Counts(passed=passed, failed=failed, undecided=int(self.undecided @ turns), pass_rate=rate)


@dataclass(frozen=True)
class ComparedTurns:
    """Each array has an entry for each turn, in the order of time."""

    units: Positions
    """Its thread or user. They are numbered from 0, as they first occur."""
    is_candidate: Flags
    erred: Flags
    rated_down: Flags
    checks: Mapping[str, Tally]

    def tally(self, check: str) -> Tally:
        nothing = np.zeros(len(self.units))
        return self.checks.get(check) or Tally(nothing, nothing, nothing)


def changes(
    stable: Collection[Sequence[PlannedCheck]], candidate: Collection[Sequence[PlannedCheck]]
) -> dict[str, Change | None]:
    """By name, what the candidate did to each check. A side is the live checks of each version that served it."""
    old = [_definitions(checks) for checks in stable]
    new = [_definitions(checks) for checks in candidate]
    found: dict[str, Change | None] = {}
    for name in dict.fromkeys(name for version in (*old, *new) for name in version):
        before = {version.get(name) for version in old}
        after = {version.get(name) for version in new}
        if before == after:
            found[name] = None
        elif before == {None}:
            found[name] = "added"
        else:
            found[name] = "dropped" if after == {None} else "changed"
    return found


def _definitions(checks: Sequence[PlannedCheck]) -> dict[str, str]:
    """All that can change which outcomes a turn gets. That includes the judge, which may be the agent's own model."""
    deciding = {"check": True, "judge": {"id", "name", "parameters"}, "live": {"where", "mode", "reask"}}
    return {planned.check.label: planned.model_dump_json(include=deciding) for planned in checks}  # type: ignore[arg-type]


def measures(
    traffic: ComparedTurns, checks: Mapping[str, Change | None], margin: float, restarts: int = 0
) -> list[Measure]:
    """Any one measure can roll back, so they share that risk. To promote, all must agree, so each has all of it."""
    compared = 2 + sum(change is None for change in checks.values())
    alpha = LATER_ALPHA / (restarts * (restarts + 1)) if restarts else ALPHA
    measurer = _Measurer(traffic, margin, alpha, alpha / compared)
    return [
        *(measurer.measure(name, "check", traffic.tally(name), change) for name, change in checks.items()),
        measurer.measure("No error", "errors", Tally.of_failures(traffic.erred)),
        measurer.measure("No thumbs-down", "feedback", Tally.of_failures(traffic.rated_down)),
    ]


@dataclass(frozen=True)
class _Measurer:
    traffic: ComparedTurns
    margin: float
    alpha: float
    alpha_of_worse: float

    def measure(
        self, name: str, kind: Literal["check", "errors", "feedback"], tally: Tally, change: Change | None = None
    ) -> Measure:
        is_candidate = self.traffic.is_candidate
        counted = Measure(
            name=name,
            kind=kind,
            change=change,
            standing="unknown",
            stable=tally.counts(~is_candidate),
            candidate=tally.counts(is_candidate),
        )
        if change in ("changed", "dropped") or counted.candidate.pass_rate is None:
            return counted
        if change == "added":
            tally = replace(tally, undecided=np.where(is_candidate, tally.undecided, 1))
        decided = Contrast.of(self.traffic.units, is_candidate, tally.passed, tally.failed)
        low = (self._at_worst(tally) if tally.undecided.any() else decided).lower_bound(self.alpha)
        difference = decided.estimate
        high = None if difference is None else decided.upper_bound(self.alpha_of_worse)
        standing = "no_worse" if low >= -self.margin else "unknown"
        if high is not None and high < 0:
            standing = "worse"
        return counted.model_copy(update={"standing": standing, "difference": difference, "low": low, "high": high})

    def _at_worst(self, tally: Tally) -> Contrast:
        """What is undecided has failed for the candidate, and passed for the stable side.

        A turn that erred leaves its checks undecided, and counts among the errors instead.
        """
        is_candidate = self.traffic.is_candidate
        undecided = tally.undecided * ~self.traffic.erred
        passed = tally.passed + undecided * ~is_candidate
        failed = tally.failed + undecided * is_candidate
        return Contrast.of(self.traffic.units, is_candidate, passed, failed)


def verdict_of(found: Sequence[Measure], margin: float) -> tuple[Verdict, str]:
    """The verdict and its reason, which quotes no conversation."""
    points = f"{margin * 100:g} point{'' if margin == 0.01 else 's'}"
    if worse := [one for one in found if one.standing == "worse"]:
        return "roll_back", f"The candidate is worse on {_listed([_fall(one) for one in worse])}."
    if altered := [f"{one.change} {_label(one)}" for one in found if one.change in ("changed", "dropped")]:
        return "wait", f"The candidate {_listed(altered)}, so it cannot be shown to be no worse."
    if not any(one.kind == "check" for one in found):
        return "wait", "There is no live check, so nothing can show that the candidate's answers are no worse."
    if all(one.difference is None for one in found):
        return "wait", "The two have not served turns at the same time."
    if unknown := [_label(one) + _undecided_in(one) for one in found if one.standing == "unknown"]:
        return "wait", f"The candidate is not yet shown to be within {points} on {_listed(unknown)}."
    return "promote", f"The candidate is no more than {points} worse on every check, on errors and on feedback."


def _label(measure: Measure) -> str:
    return f"the check {measure.name}" if measure.kind == "check" else measure.kind


def _fall(measure: Measure) -> str:
    rates = f"{measure.candidate.pass_rate:.1%} of its outcomes are good, against {measure.stable.pass_rate:.1%}"
    return f"{_label(measure)} ({rates})"


def _undecided_in(measure: Measure) -> str:
    undecided = measure.stable.undecided + measure.candidate.undecided
    return f" ({undecided:,} undecided)" if undecided else ""


def _listed(items: Sequence[str]) -> str:
    *first, last = [*items[:_NAMED], f"{len(items) - _NAMED} more"] if len(items) > _NAMED + 1 else items
    return f"{', '.join(first)} and {last}" if first else last
