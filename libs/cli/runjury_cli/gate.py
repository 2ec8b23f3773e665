"""Whether a run lets a release through."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from runjury_cli.exits import ExitCode
from runjury_contracts.runs.words import count

if TYPE_CHECKING:
    from runjury_contracts.runs.runs import Report
    from runjury_contracts.runs.statistics import Comparison


class FailOn(StrEnum):
    PROBLEMS = "problems"
    WARNING = "warning"
    REGRESSION = "regression"
    WORSE = "worse"
    BROKEN = "broken"


BY_VERDICT = frozenset({FailOn.PROBLEMS, FailOn.WARNING})
BY_BASELINE = frozenset({FailOn.REGRESSION, FailOn.WORSE, FailOn.BROKEN})


class GateResult(IntEnum):
    """Each result outweighs those before it: a failure that is certain says more than an outage does."""

    PASSED = 0
    UNKNOWN = 1
    FAILED = 2
    INCOMPLETE = 3


_CODES = {
    GateResult.PASSED: ExitCode.OK,
    GateResult.UNKNOWN: ExitCode.UNFINISHED,
    GateResult.FAILED: ExitCode.PROBLEMS,
    GateResult.INCOMPLETE: ExitCode.UNFINISHED,
}


@dataclass(frozen=True)
class Ruling:
    """What a gate makes of one run, and why."""

    result: GateResult
    reason: str

    @property
    def code(self) -> ExitCode:
        return _CODES[self.result]


def combined(rulings: Iterable[Ruling]) -> Ruling:
    """The weightiest result, with each reason that was given for it."""
    listed = list(rulings)
    result = max(ruling.result for ruling in listed)
    reasons = dict.fromkeys(ruling.reason for ruling in listed if ruling.result is result)
    return Ruling(result, ", and ".join(reasons))


@dataclass(frozen=True)
class Gate:
    """What a run is held to: its verdict, or a minimum score or a baseline instead, unless `fail_on` asks for both."""

    fail_on: Collection[FailOn] = ()
    min_score: float | None = None

    @property
    def needs_replays(self) -> bool:
        """Under `broken`, no replay could change the ruling."""
        return FailOn.REGRESSION in self.fail_on and FailOn.BROKEN not in self.fail_on

    def rule(self, run: "Report", comparison: "Comparison | None" = None) -> Ruling:
        if run.status != "completed":
            return Ruling(
                GateResult.INCOMPLETE, "the run failed" if run.status == "failed" else f"the run is {run.status}"
            )
        ruling = combined(self._tests(run, comparison))
        if comparison is None and BY_BASELINE.intersection(self.fail_on):
            return Ruling(ruling.result, f"the baseline has no run like it, and {ruling.reason}")
        return ruling

    def _tests(self, run: "Report", comparison: "Comparison | None") -> Iterator[Ruling]:
        compared = comparison if BY_BASELINE.intersection(self.fail_on) else None
        min_score = run.min_score if self.min_score is None else self.min_score
        if compared is not None:
            yield self._against_baseline(run, compared)
        if min_score is not None:
            yield _by_score(run, min_score)
        if BY_VERDICT.intersection(self.fail_on) or (compared is None and min_score is None):
            yield self._by_verdict(run)

    def _by_verdict(self, run: "Report") -> Ruling:
        from runjury.reports.summary import outcomes_of

        standing = run.standing(None)
        if FailOn.WARNING in self.fail_on and run.verdict != "ok" and standing != "failed":
            decided = (play for play in run.scenarios if not play.outage)
            missed = [outcome for outcome in outcomes_of(decided) if outcome.status != "passed"]
            is_explained = bool(missed or run.outages) and all(outcome.outage for outcome in missed)
            standing = "unknown" if is_explained else "failed"
        if standing == "unknown":
            return _outage(run)
        return Ruling(GateResult.PASSED if standing == "passed" else GateResult.FAILED, f"the verdict is {run.verdict}")

    def _against_baseline(self, run: "Report", comparison: "Comparison") -> Ruling:
        if faults := list(self._faults(run, comparison)):
            return Ruling(GateResult.FAILED, ", and ".join(faults))
        if any(play.outage for play in (*run.scenarios, *run.replays)):
            return _outage(run)
        if comparison.conclusion == "nothing_paired":
            return Ruling(GateResult.FAILED, "no scenario could be paired with the baseline")
        if FailOn.REGRESSION not in self.fail_on and FailOn.BROKEN not in self.fail_on:
            return Ruling(GateResult.PASSED, "it is not significantly worse than the baseline")
        if _may_hide_a_fault(run):
            return _outage(run)
        return Ruling(GateResult.PASSED, "; ".join(["nothing broke", *_tolerated(run, comparison)]))

    def _faults(self, run: "Report", comparison: "Comparison") -> Iterator[str]:
        is_worse = comparison.conclusion == "worse"
        if is_worse and (FailOn.REGRESSION in self.fail_on or FailOn.WORSE in self.fail_on):
            yield "it is significantly worse than the baseline"
        if FailOn.BROKEN in self.fail_on:
            cleared = sum(
                change.before.passed == change.before.played or bool(change.new_faults) for change in comparison.cleared
            )
            if broke := len(comparison.broke) + cleared:
                yield f"{count(broke, 'scenario')} broke"
        elif FailOn.REGRESSION not in self.fail_on:
            return
        elif not is_worse:
            yield from _breaks(run, comparison)
        if comparison.new_failures:
            yield f"{count(len(comparison.new_failures), 'scenario')} with no result in the baseline did not pass"
        if unanswered := sum(scenario.cause != "removed" for scenario in run.unmatched):
            yield f"{count(unanswered, 'new or edited scenario')} had no answers to grade"


def _may_hide_a_fault(run: "Report") -> bool:
    """Whether an outage left a part of a known failure undecided."""
    from runjury_statistics.known_failures import met_outage

    plays = (*run.scenarios, *run.replays)
    passed = {play.fingerprint for play in plays if play.passed}
    return any(play.fingerprint not in passed and met_outage(play) for play in plays)


def _breaks(run: "Report", comparison: "Comparison") -> Iterator[str]:
    """A break that an outage kept from being confirmed is left to the ruling on outages."""
    from runjury_statistics.known_failures import met_outage

    interrupted = {play.fingerprint for play in run.replays if met_outage(play)}
    if confirmed := sum(change.confirmed for change in comparison.broke):
        yield f"{count(confirmed, 'scenario')} broke and stayed broken"
    if unconfirmed := sum(
        not change.confirmed and change.fingerprint not in interrupted for change in comparison.broke
    ):
        yield f"{count(unconfirmed, 'scenario')} broke, unconfirmed: `run --fail-on regression` would replay that"


def _tolerated(run: "Report", comparison: "Comparison") -> Iterator[str]:
    """The failures that a gate let through."""
    if comparison.cleared:
        yield f"{count(len(comparison.cleared), 'flaky scenario')} failed, and then passed a replay"
    passed = {play.fingerprint for play in (*run.scenarios, *run.replays) if play.passed}
    if known := {play.fingerprint for play in run.scenarios} - passed:
        yield f"{count(len(known), 'scenario')} failed in the baseline too"


def _by_score(run: "Report", min_score: float) -> Ruling:
    standing = run.standing(min_score)
    if standing == "unknown":
        return _outage(run)
    spoiled = "" if run.held_score == run.score else ", without the conversations that did not pass as a whole,"
    reaches = "reaches" if standing == "passed" else "is below"
    reason = f"the score of {run.held_score:g}{spoiled} {reaches} the minimum of {min_score:g}"
    return Ruling(GateResult.PASSED if standing == "passed" else GateResult.FAILED, reason)


def _outage(run: "Report") -> Ruling:
    from runjury.reports.summary import outage_of

    return Ruling(GateResult.UNKNOWN, f"an outage left it undecided: {outage_of(run)}")
