"""A version's live checks, sorted by when they are decided."""

from collections.abc import Sequence
from typing import Literal

from runjury_contracts.checks import BaseCheck, JudgedCheck
from runjury_contracts.outcomes import Outcome, PlannedCheck


class GuardPlan:
    def __init__(self, checks: Sequence[PlannedCheck]) -> None:
        self._by_position = {planned.position: planned for planned in checks}
        self._by_terms: dict[tuple[str, str], list[PlannedCheck]] = {}
        for planned in checks:
            if planned.live:
                self._by_terms.setdefault((planned.live.mode, planned.live.where), []).append(planned)
        self.blocking_input = self._those("block", "input")
        self.blocking_output = self._those("block", "output")

    def _those(self, mode: str, where: str) -> list[PlannedCheck]:
        return self._by_terms.get((mode, where), [])

    @property
    def input_rules(self) -> list[BaseCheck]:
        return [planned.check for planned in self.blocking_input if not isinstance(planned.check, JudgedCheck)]

    @property
    def judges_input(self) -> bool:
        return any(isinstance(planned.check, JudgedCheck) for planned in self.blocking_input)

    @property
    def forbidding(self) -> list[PlannedCheck]:
        """The blocking output checks that no text at all may fail on its way to the caller."""
        return [planned for planned in self.blocking_output if planned.check.forbids_text]

    @property
    def release(self) -> Literal["at_once", "held_back", "when_checked"]:
        """When a streamed answer may go to the caller."""
        if not self.blocking_output:
            return "at_once"
        streams = all(planned.check.forbids_text and not _reasks(planned) for planned in self.blocking_output)
        return "held_back" if streams else "when_checked"

    def blockers(self, outcomes: Sequence[Outcome]) -> list[str]:
        """The names of the checks that stop the turn. One that is undecided does, unless `on_error` allows it."""
        return [
            outcome.name
            for outcome in sorted(outcomes, key=lambda outcome: outcome.position)
            if outcome.status == "failed" or (outcome.status != "passed" and not self._allows_doubt(outcome))
        ]

    def to_reask(self, outcomes: Sequence[Outcome]) -> list[PlannedCheck]:
        """Only a failure earns another try. An undecided check is not the model's fault."""
        failed = (self._by_position[outcome.position] for outcome in outcomes if outcome.status == "failed")
        return [planned for planned in failed if _reasks(planned)]

    def deferred(self, attempts: int, final: bool) -> list[PlannedCheck]:
        """What the evaluator decides afterwards, given how many attempts the agent made.

        A rule is observed on each attempt, as it would be if it blocked. Only the last is reviewed.
        """
        observed = [p for n in range(1, attempts + 1) for p in at_attempt(self._those("observe", "output"), n)]
        if not final:
            return observed
        reviewed = at_attempt(self._those("review", "output"), attempts) if attempts else []
        return [*self._those("observe", "input"), *observed, *reviewed]

    def _allows_doubt(self, outcome: Outcome) -> bool:
        live = self._by_position[outcome.position].live
        return live is not None and live.on_error == "allow"


def at_attempt(checks: Sequence[PlannedCheck], attempt: int) -> list[PlannedCheck]:
    return list(checks) if attempt == 1 else [planned.model_copy(update={"attempt": attempt}) for planned in checks]


def _reasks(planned: PlannedCheck) -> bool:
    return planned.live is not None and planned.live.reask
