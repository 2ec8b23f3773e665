"""What in a report needs a person's attention. Every format draws on this, so that they agree."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from runjury.reports.text import excerpt, without_traceback
from runjury_checks.transcripts import ToolCall
from runjury_contracts.runs.report_parts import CUT_OFF, miss_of
from runjury_contracts.runs.runs import Report, ScenarioReport, StepReport
from runjury_contracts.runs.words import count
from runjury_contracts.turns.outcomes import Outcome

State = Literal["failed", "error", "undecided", "invalid", "warning", "skipped", "unfinished", "passed"]
STATES: tuple[State, ...] = get_args(State)
"""The most pressing first."""
_MOST_PARTS = 5
_MOST_TRACEBACK_LINES = 40


@dataclass(frozen=True)
class ReportFinding:
    """A step, or a whole conversation, that did not pass cleanly."""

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
    conversation: ScenarioReport | None = None
    """Instead of `step`."""

    def details(self, most: int) -> Iterator[tuple[str, str]]:
        """Labelled lines of inert text, each part cut to `most` characters."""
        if step := self.step:
            yield "message", excerpt(step.message, most)
            if step.answer is not None:
                yield "answer", excerpt(step.answer, most) if step.answer.strip() else "(empty)"
            if step.cut_off:
                yield "cut off", CUT_OFF[step.cut_off]
            if step.expected:
                yield "expected", excerpt(step.expected, most)
            if step.tool_calls:
                yield "tools", excerpt(as_called(step.tool_calls), most)
            if step.error is not None:
                yield from _with_traceback("error", "", step.error, most)
            if step.blocked_by:
                yield "blocked", excerpt(f"by the live check {', '.join(step.blocked_by)}", most)
        if self.conversation:
            yield from _ending(self.conversation, most)
        checked = step or self.conversation
        names = Counter(outcome.name for outcome in (checked.outcomes if checked else ()))
        for outcome in self.outcomes:
            name = _check_name(outcome, has_namesake=names[outcome.name] > 1)
            yield from _with_traceback(outcome.status, f"{name}: ", outcome.reason or "no reason given", most)
            about = checked and checked.checks_about.get(outcome.position)
            if about and not (step and step.expected and step.expected.startswith(about)):
                yield "about", excerpt(about, most)
            yield from _unmet_parts(outcome, most)
        if self.skipped_after:
            yield "skipped", count(self.skipped_after, "later step")
        if self.alike:
            others = count(self.alike, "other conversation" if self.state == "error" else "other step")
            yield "also", f"the same error in {others}"


def state_of(step: StepReport) -> State:
    if step.skipped:
        return "skipped"
    if step.error is not None:
        return "error"
    if step.passed is None:
        return "unfinished"
    if step.passed:
        return "warning" if _not_passed(step.outcomes) else "passed"
    return miss_of(step.outcomes)


def findings_in(scenario: ScenarioReport, repeats: int) -> list[ReportFinding]:
    """In the order of the conversation. Skipped steps are folded into the error that caused them."""
    title = excerpt(scenario.title, 200) + (f", repeat {scenario.repeat}" if repeats > 1 else "")
    found = []
    for number, step in enumerate(scenario.steps, 1):
        state = state_of(step)
        place = f"{title}, step {number}"
        if state == "error":
            # Its checks could only say that there was no answer.
            found.append(ReportFinding(state, place, step, [], sum(later.skipped for later in scenario.steps[number:])))
        elif state in ("failed", "undecided", "invalid", "warning"):
            found.append(ReportFinding(state, place, step, _not_passed(step.outcomes)))
    if (state := _own_state(scenario)) != "passed":
        found.append(
            ReportFinding(state, f"{title}, whole conversation", None, _own_misses(scenario), conversation=scenario)
        )
    return found


def findings_of(report: Report) -> list[ReportFinding]:
    """The most pressing first. An agent or a judge that is down gives one error everywhere, which is said once."""
    found: list[ReportFinding] = []
    first_with: dict[str, int] = {}
    for scenario in report.scenarios:
        for finding in findings_in(scenario, report.repeats):
            error = _error_of(finding)
            if error and (first := first_with.setdefault(error, len(found))) < len(found):
                found[first] = replace(found[first], alike=found[first].alike + 1)
            else:
                found.append(finding)
    return sorted(found, key=lambda finding: STATES.index(finding.state))


def as_called(calls: Iterable[ToolCall]) -> str:
    return ", ".join(
        f"{call.name}({json.dumps(call.arguments, ensure_ascii=False) if call.arguments else ''})" for call in calls
    )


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
    if unmet := sum(_own_state(scenario) in ("failed", "undecided", "invalid") for scenario in report.scenarios):
        rest.append(f"{count(unmet, 'whole conversation')} did not pass")
    if cut := sum(bool(step.cut_off) for scenario in report.scenarios for step in scenario.steps):
        rest.append(f"{count(cut, 'answer')} cut off")
    return f"{passed}; {', '.join(rest)}" if rest else passed


def _with_traceback(label: str, opening: str, text: str, most: int) -> Iterator[tuple[str, str]]:
    """The lines of a traceback have no label."""
    cause, where = without_traceback(text)
    yield label, opening + excerpt(cause, most)
    yield from (("", excerpt(line, most)) for line in where[:_MOST_TRACEBACK_LINES])


def _error_of(finding: ReportFinding) -> str | None:
    if finding.step is None:
        return None
    reasons = (outcome.reason for outcome in finding.outcomes if outcome.outage and finding.step.outage)
    return finding.step.error or next(reasons, None)


def _ending(scenario: ScenarioReport, most: int) -> Iterator[tuple[str, str]]:
    if simulation := scenario.simulation:
        yield "goal", excerpt(simulation.goal, most)
        yield "ending", f"{(simulation.ending or 'unfinished').replace('_', ' ')}, {count(len(scenario.steps), 'turn')}"
    if scenario.steps and scenario.steps[-1].answer:
        yield "last", excerpt(scenario.steps[-1].answer, most)


def _own_misses(scenario: ScenarioReport) -> list[Outcome]:
    """Of the checks on the whole conversation. After an error, an undecided one only says that it did not end."""
    erred = any(step.error is not None for step in scenario.steps)
    return [outcome for outcome in _not_passed(scenario.outcomes) if not (erred and outcome.status == "undecided")]


def _own_state(scenario: ScenarioReport) -> State:
    if not (missed := _own_misses(scenario)):
        return "passed"
    return miss_of(missed) if not scenario.passed and any(outcome.required for outcome in missed) else "warning"


def _unmet_parts(outcome: Outcome, most: int) -> Iterator[tuple[str, str]]:
    unmet = [part for part in outcome.parts if part.status in ("failed", "undecided")]
    for part in unmet[:_MOST_PARTS]:
        reason = f" ({excerpt(part.reason, most)})" if part.reason else ""
        yield "part", f"{part.status}: {excerpt(part.text, most)}{reason}"
    if hidden := unmet[_MOST_PARTS:]:
        yield "part", f"… and {len(hidden):,} more that did not pass"


def _not_passed(outcomes: list[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.status != "passed"]


def _check_name(outcome: Outcome, *, has_namesake: bool) -> str:
    notes = [outcome.kind] if outcome.name != outcome.kind else []
    if has_namesake:
        notes.append(f"check {outcome.position + 1}")
    if not outcome.required:
        notes.append("optional")
    if outcome.label is not None:
        notes.append(f"label {excerpt(outcome.label, 60)}")
    if outcome.score is not None:
        notes.append(f"score {outcome.score:.3g}")
    return excerpt(outcome.name, 200) + (f" ({', '.join(notes)})" if notes else "")
