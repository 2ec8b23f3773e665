"""From outcomes to a step's grade, and from grades to a run's verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from runjury_contracts.runs.runs import Verdict
from runjury_contracts.turns.outcomes import Outcome

Grade = Literal["passed", "warned", "failed"]
"""A warned step has passed, though something optional did not hold."""


def merge(held: Sequence[Outcome], arrived: Iterable[Outcome]) -> list[Outcome]:
    """The first outcome of a check stands, so that neither a redelivery nor a latecomer changes a step."""
    by_position = {outcome.position: outcome for outcome in reversed([*held, *arrived])}
    return [by_position[position] for position in sorted(by_position)]


def grade_step(answered: bool, checks: int, outcomes: Sequence[Outcome], *, needs_a_decision: bool) -> Grade | None:
    """None while outcomes are still to come. With `needs_a_decision`, a step with checks fails if none was decided."""
    if len(outcomes) < checks:
        return None
    required = {outcome.status for outcome in outcomes if outcome.required}
    # An invalid check is only a warning if another required check has decided the step.
    if not answered or required & {"failed", "undecided"} or required == {"invalid"}:
        return "failed"
    if needs_a_decision and outcomes and not any(outcome.status in ("passed", "failed") for outcome in outcomes):
        return "failed"
    return "passed" if all(outcome.status == "passed" for outcome in outcomes) else "warned"


@dataclass(frozen=True)
class Tally:
    steps_total: int
    steps_done: int
    steps_passed: int
    steps_warned: int
    own_left: int = 0
    """Conversations whose own checks are still to be decided."""
    own_failed: int = 0

    def plus(self, grades: Iterable[Grade], own: Iterable[Grade] = ()) -> Self:
        """`own` has the grades of conversations by their own checks, which do not move the score."""
        count, own_count = Counter(grades), Counter(own)
        return type(self)(
            self.steps_total,
            self.steps_done + count.total(),
            self.steps_passed + count["passed"] + count["warned"],
            self.steps_warned + count["warned"] + own_count["warned"],
            self.own_left - own_count.total(),
            self.own_failed + own_count["failed"],
        )

    @property
    def score(self) -> float:
        """Not rounded: 99.999 must not pass a gate of 100."""
        return 100 * self.steps_passed / self.steps_total

    @property
    def verdict(self) -> Verdict | None:
        if self.steps_done < self.steps_total or self.own_left:
            return None
        if self.steps_passed < self.steps_total or self.own_failed:
            return "problems"
        return "warning" if self.steps_warned else "ok"
