"""What in a report needs a person's attention. Every format draws on this, so that they agree."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from runjury.reports.text import count, excerpt
from runjury_contracts.outcomes import Outcome
from runjury_contracts.runs import Report, ScenarioReport, StepReport
from runjury_contracts.turns import ToolCall

State = Literal["failed", "error", "undecided", "warning", "skipped", "unfinished", "passed"]
STATES: tuple[State, ...] = get_args(State)
"""The most pressing first."""


@dataclass(frozen=True)
class Finding:
    state: State
    place: str
    """The scenario and the step, in words."""
    step: StepReport | None
    """None for the checks of a whole conversation."""
    outcomes: list[Outcome]
    """Those that did not pass."""
    skipped_after: int = 0
    alike: int = 0
    """How many other steps had the very same error."""

    def details(self, most: int) -> Iterator[tuple[str, str]]:
        """Labelled lines of inert text, each part cut to `most` characters."""
        if step := self.step:
            yield "message", excerpt(step.message, most)
            if step.answer is not None:
                yield "answer", excerpt(step.answer, most) if step.answer.strip() else "(empty)"
            if step.tool_calls:
                yield "tools", excerpt(", ".join(map(_as_called, step.tool_calls)), most)
            if step.error is not None:
                yield "error", excerpt(step.error, most)
            if step.blocked_by:
                yield "blocked", excerpt(f"by the live check {', '.join(step.blocked_by)}", most)
        names = Counter(outcome.name for outcome in (self.step.outcomes if self.step else self.outcomes))
        for outcome in self.outcomes:
            name = _check_name(outcome, has_namesake=names[outcome.name] > 1)
            yield outcome.status, f"{name}: {excerpt(outcome.reason or 'no reason given', most)}"
            if self.step and (about := self.step.checks_about.get(outcome.position)):
                yield "about", excerpt(about, most)
        if self.skipped_after:
            yield "skipped", count(self.skipped_after, "later step")
        if self.alike:
            yield "also", f"the same error in {count(self.alike, 'other conversation')}"


def state_of(step: StepReport) -> State:
    if step.skipped:
        return "skipped"
    if step.error is not None:
        return "error"
    if step.passed is None:
        return "unfinished"
    if step.passed:
        return "warning" if _not_passed(step.outcomes) else "passed"
    return _unmet(step.outcomes)


def findings_in(scenario: ScenarioReport, repeats: int) -> list[Finding]:
    """In the order of the conversation. Skipped steps are folded into the error that caused them."""
    title = excerpt(scenario.title, 200) + (f", repeat {scenario.repeat}" if repeats > 1 else "")
    found = []
    for number, step in enumerate(scenario.steps, 1):
        state, place = state_of(step), f"{title}, step {number}"
        if state == "error":
            # Its checks could only say that there was no answer.
            found.append(Finding(state, place, step, [], sum(later.skipped for later in scenario.steps[number:])))
        elif state in ("failed", "undecided", "warning"):
            found.append(Finding(state, place, step, _not_passed(step.outcomes)))
    if missed := _not_passed(scenario.outcomes):
        state = _unmet(missed) if any(outcome.required for outcome in missed) else "warning"
        found.append(Finding(state, f"{title}, whole conversation", None, missed))
    return found


def findings_of(report: Report) -> list[Finding]:
    """The most pressing first. An agent that is down errs alike everywhere, which is said once."""
    found: list[Finding] = []
    first_with: dict[str, int] = {}
    for scenario in report.scenarios:
        for finding in findings_in(scenario, report.repeats):
            error = finding.step and finding.step.error
            if error and (first := first_with.setdefault(error, len(found))) < len(found):
                found[first] = replace(found[first], alike=found[first].alike + 1)
            else:
                found.append(finding)
    return sorted(found, key=lambda finding: STATES.index(finding.state))


def tally(report: Report) -> str:
    """For example "7 of 10 steps passed; 2 failed, 1 undecided"."""
    states = Counter(state_of(step) for scenario in report.scenarios for step in scenario.steps)
    passed = f"{report.steps_passed:,} of {count(report.steps_total, 'step')} passed"
    if states["warning"]:
        passed += f" ({states['warning']:,} with a warning)"
    rest = [
        f"{states[state]:,} {'erred' if state == 'error' else state}"
        for state in STATES
        if states[state] and state not in ("passed", "warning")
    ]
    return f"{passed}; {', '.join(rest)}" if rest else passed


def _not_passed(outcomes: list[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.status != "passed"]


def _unmet(outcomes: list[Outcome]) -> State:
    return "failed" if any(outcome.required and outcome.status == "failed" for outcome in outcomes) else "undecided"


def _check_name(outcome: Outcome, *, has_namesake: bool) -> str:
    notes = [outcome.kind] if outcome.name != outcome.kind else []
    if has_namesake:
        notes.append(f"check {outcome.position + 1}")
    if not outcome.required:
        notes.append("optional")
    if outcome.score is not None:
        notes.append(f"score {outcome.score:.3g}")
    return excerpt(outcome.name, 200) + (f" ({', '.join(notes)})" if notes else "")


def _as_called(call: ToolCall) -> str:
    return f"{call.name}({json.dumps(call.arguments, ensure_ascii=False) if call.arguments else ''})"
