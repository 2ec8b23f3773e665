"""A version's live checks, sorted by when they are decided."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Literal

from runjury_checks.check import BaseCheck
from runjury_checks.kinds.format import Format
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck
from runjury_grading.readers import is_only_cut_off


class GuardPlan:
    def __init__(self, checks: Sequence[PlannedCheck]) -> None:
        self._by_position = {planned.position: planned for planned in checks}
        self._by_terms: dict[tuple[str, str], list[PlannedCheck]] = defaultdict(list)
        for planned in checks:
            if planned.live:
                self._by_terms[planned.live.mode, planned.live.where].append(planned)
        self.blocking_input = self._by_terms["block", "input"]
        self.blocking_output = self._by_terms["block", "output"]
        self.input_rules = [planned for planned in self.blocking_input if not planned.check.slow]
        self.input_judges = [planned for planned in self.blocking_input if planned.check.slow]
        self.forbidding_input = _forbidding([*self.blocking_input, *self._by_terms["observe", "input"]])
        """The rules that look for a match in the input, whether they block or observe."""

    def named(self, name: str) -> PlannedCheck | None:
        return next((planned for planned in self._by_position.values() if planned.check.label == name), None)

    @property
    def reads_input(self) -> bool:
        return bool(self.blocking_input or self.forbidding_input)

    @property
    def needs_all_input(self) -> str | None:
        """The name of a check that lets nothing reach the model which it has not read."""
        strict = (one.check for one in self.blocking_input if one.live and one.live.on_error == "block")
        sources = {"message", "tool_results"}
        return next((c.label for c in strict if c.forbids(blocks=True) and sources & {*c.sources(blocks=True)}), None)

    @property
    def reads_instructions(self) -> bool:
        return any("instructions" in planned.check.sources() for planned in self._by_position.values())

    @property
    def reads_thread(self) -> bool:
        return any(planned.check.sees == "thread" for planned in self._by_position.values())

    @property
    def forbidding(self) -> list[BaseCheck]:
        """The blocking rules that no text may fail on its way to the caller."""
        rules = (planned.check for planned in _forbidding(self.blocking_output))
        return [check for check in rules if "answer" in check.sources()]

    @property
    def on_every_reply(self) -> list[PlannedCheck]:
        """The blocking output checks that also read a reply which only calls tools. The others wait for the answer."""
        return [planned for planned in self.blocking_output if _forbids(planned)]

    @property
    def observed_on_every_reply(self) -> list[PlannedCheck]:
        return _forbidding([*self._by_terms["observe", "input"], *self._by_terms["observe", "output"]])

    @property
    def release(self) -> Literal["at_once", "held_back", "when_checked"]:
        """When a streamed answer may go to the caller."""
        if not self.blocking_output:
            return "at_once"
        streams = all(planned.check.forbids_text and not _reasks(planned) for planned in self.blocking_output)
        return "held_back" if streams else "when_checked"

    def stopping(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """Those that stop the turn, in the order of their checks."""
        return sorted(filter(self._stops, outcomes), key=attrgetter("position"))

    def blockers(self, outcomes: Sequence[Outcome]) -> list[str]:
        """The names of the checks that stop the turn."""
        return list(dict.fromkeys(outcome.name for outcome in self.stopping(outcomes)))

    def to_reask(self, outcomes: Sequence[Outcome]) -> list[PlannedCheck]:
        """Only a failure earns another try. An undecided check is not the model's fault."""
        failed = (self._by_position[outcome.position] for outcome in outcomes if outcome.status == "failed")
        return [planned for planned in failed if _reasks(planned)]

    def deferred(self, attempts: int, *, reviewed: bool) -> list[PlannedCheck]:
        """What the evaluator decides afterwards, given how many attempts the agent made.

        A rule is observed on each attempt, as it would be if it blocked. Only the last is reviewed.
        """
        observed = [p for n in range(1, attempts + 1) for p in at_attempt(self._by_terms["observe", "output"], n)]
        reviews = at_attempt(self._by_terms["review", "output"], attempts) if reviewed else []
        return [*self._by_terms["observe", "input"], *observed, *reviews]

    def _stops(self, outcome: Outcome) -> bool:
        """An undecided check does, unless `on_error` allows it, or it has read a cut-off reply and found nothing."""
        planned = self._by_position[outcome.position]
        if not (planned.live and planned.blocks) or outcome.status == "passed":
            return False
        if outcome.status == "failed":
            return True
        return planned.live.on_error != "allow" and not (is_only_cut_off(outcome) and _forbids(planned))


def at_attempt(checks: Sequence[PlannedCheck], attempt: int) -> list[PlannedCheck]:
    return list(checks) if attempt == 1 else [planned.model_copy(update={"attempt": attempt}) for planned in checks]


def _reasks(planned: PlannedCheck) -> bool:
    return planned.live is not None and planned.live.reask


def _forbidding(checks: Sequence[PlannedCheck]) -> list[PlannedCheck]:
    return [planned for planned in checks if planned.check.forbids_text]


def _forbids(planned: PlannedCheck) -> bool:
    """Of a blocking check. A format is asked of the whole answer, and says nothing about any other text."""
    return planned.check.forbids(blocks=True) and not isinstance(planned.check, Format)
