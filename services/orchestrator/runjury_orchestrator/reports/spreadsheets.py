"""A run's results as a spreadsheet, with a row for each step."""

import json
from collections.abc import Iterator, Sequence

from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs.report_parts import CUT_OFF, miss_of
from runjury_contracts.runs.runs import Report, ScenarioReport, StepReport
from runjury_contracts.turns.outcomes import Outcome
from runjury_spreadsheets.export import Cell, write_table

_STEP = ("scenario", "repeat", "step", "question", "expected", "answer", "result", "error", "duration ms", "tool calls")
_OUTCOME = ("check", "required", "status", "score", "reason")
_MOST_METADATA_COLUMNS = 100


def write_results(report: Report, format: TableFormat) -> bytes:
    steps = [step for scenario in report.scenarios for step in scenario.steps]
    names = list(dict.fromkeys(name for step in steps for name in step.metadata))
    named = names if len(names) <= _MOST_METADATA_COLUMNS else None
    # By position and not by name, so that scenarios with different checks do not widen the table.
    counts = [len(step.outcomes) for step in steps] + [len(scenario.outcomes) for scenario in report.scenarios]
    checks = max(counts, default=0)
    headers = [
        *_STEP,
        *(f"{name} {number}" for number in range(1, checks + 1) for name in _OUTCOME),
        *(["metadata"] if named is None else (f"metadata.{name}" for name in named)),
    ]
    rows = (
        [*row, *[None] * (len(headers) - len(row))]
        for scenario in report.scenarios
        for row in _rows(scenario, checks, named)
    )
    return write_table(headers, rows, format, "Results")


def _rows(scenario: ScenarioReport, checks: int, named: Sequence[str] | None) -> Iterator[list[Cell]]:
    for number, step in enumerate(scenario.steps, 1):
        metadata = [_json(step.metadata)] if named is None else map(step.metadata.get, named)
        yield [scenario.title, scenario.repeat, number, *_turn(step), *_outcomes(step.outcomes, checks), *metadata]
    if scenario.outcomes or scenario.simulation:
        goal = scenario.simulation.goal if scenario.simulation else None
        whole = [goal, None, None, _result(scenario), None, None, None]
        yield [scenario.title, scenario.repeat, "all", *whole, *_outcomes(scenario.outcomes, checks)]


def _turn(step: StepReport) -> list[Cell]:
    result = "skipped" if step.skipped else _result(step)
    blocked = f"Blocked by {', '.join(step.blocked_by)}." if step.blocked_by else None
    cut = "The turn was too large to record whole." if step.truncated else None
    error = " ".join(filter(None, (step.error, blocked, step.cut_off and CUT_OFF[step.cut_off], cut)))
    calls = _json([call.model_dump(mode="json", exclude_none=True) for call in step.tool_calls])
    return [step.message, step.expected, step.answer, result, error, step.duration_ms, calls]


def _outcomes(outcomes: Sequence[Outcome], checks: int) -> Iterator[Cell]:
    for outcome in outcomes:
        label = f"Label: {outcome.label}" if outcome.label else None
        parts = (f"{part.status}: {part.text}" + (f" ({part.reason})" if part.reason else "") for part in outcome.parts)
        reason = "\n".join(filter(None, (label, outcome.reason, *parts)))
        yield from (outcome.name, "yes" if outcome.required else "no", outcome.status, outcome.score, reason)
    yield from [None] * (len(_OUTCOME) * (checks - len(outcomes)))


def _result(graded: StepReport | ScenarioReport) -> str:
    if graded.passed is not False:
        return "passed" if graded.passed else "not decided"
    if graded.outage:
        return "outage"
    steps = graded.steps if isinstance(graded, ScenarioReport) else [graded]
    if any(step.error is not None for step in steps):
        return "failed"
    own = graded.outcomes if isinstance(graded, ScenarioReport) else []
    return miss_of([*own, *(outcome for step in steps for outcome in step.outcomes)])


def _json(value: object) -> str | None:
    return json.dumps(value, ensure_ascii=False) if value else None
