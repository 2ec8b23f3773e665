"""JUnit XML: a suite for each run and a case for each conversation.

CI systems show a skipped case as green, so whatever was not decided is an error instead.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from runjury.reports.findings import STATES, findings_in, state_of
from runjury.reports.leaderboards import plain_lines
from runjury.reports.plain import describe
from runjury.reports.summary import ending_of, labels_of, notes_of, replays_by_scenario, seconds_of, worst_checks
from runjury.reports.text import one_line
from runjury_contracts.runs.leaderboards import Leaderboard, LeaderboardRow
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_contracts.runs.words import count
from runjury_statistics.leaderboard import leaderboards


def to_junit(reports: Sequence[Report]) -> str:
    root = Element("testsuites", name="runjury")
    boards = leaderboards(reports)
    rows = {row.run: row for board in boards for row in board.rows}
    root.extend([_suite(report, rows.get(report.id)) for report in reports])
    _count_cases(root)
    indent(root)
    tables = "".join(map(_comment, boards))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tables}{tostring(root, encoding="unicode")}\n'


def _comment(board: Leaderboard) -> str:
    """JUnit has no element for a table. A comment must not hold two hyphens in a row."""
    text = re.sub("-(?=-)", "- ", "\n".join(plain_lines(board)))
    return f"<!--\n{text}\n-->\n"


def _suite(report: Report, row: LeaderboardRow | None) -> Element:
    """`row` is the run's in a leaderboard. Only there is the model part of its name, as it takes telling apart."""
    model = f".{report.model}" if row and report.model else ""
    name = one_line(f"{report.evaluation}.{report.agent}{model}")
    suite = Element("testsuite", name=name, time=f"{seconds_of(report) or 0:.3f}")
    properties = SubElement(suite, "properties")
    facts = report.model_dump(include={"id", "evaluation_version", "agent_version", "model", "release", "score"})
    if row:
        facts |= {"median_ms": row.median_ms, "p95_ms": row.p95_ms, **dict(row.usage)}
    for key, value in [*facts.items(), ("result", report.result), *_figures(report)]:
        if value is not None:
            SubElement(properties, "property", name=key, value=one_line(str(value)))
    if report.status != "completed":
        case = SubElement(suite, "testcase", classname=name, name="The run completes", time="0")
        SubElement(case, "error", type=report.status, message=one_line(report.reason or f"The run is {report.status}."))
    replays = replays_by_scenario(report)
    suite.extend([_case(scenario, name, report.repeats, replays.get(scenario.id)) for scenario in report.scenarios])
    _name_apart(suite.findall("testcase"))
    _count_cases(suite)
    return suite


def _figures(report: Report) -> Iterator[tuple[str, object]]:
    yield from ((label.lower(), note) for label, note in notes_of(report).items())
    if statistics := report.statistics:
        yield "pass_rate", statistics.pass_rate
        yield from ((f"pass_rate_95_{end}", value) for end, value in statistics.interval)
        if statistics.repeats > 1:
            yield from ((f"pass^{k}", chance) for k, chance in statistics.pass_hat_k.items())
            yield from ((f"pass@{k}", chance) for k, chance in statistics.pass_at_k.items())
            yield "flaky", len(statistics.flaky)
    if report.replays:
        yield "replays", len(report.replays)
    for check in worst_checks(report):
        figures = check.model_dump(exclude={"name", "kind"}, exclude_none=True)
        yield "check", f"{check.name}: {', '.join(f'{name} {value:g}' for name, value in figures.items())}"
    yield from (("labels", line) for line in labels_of(report))


def _case(scenario: ScenarioReport, suite: str, repeats: int, replays: Sequence[ScenarioReport] | None) -> Element:
    name = one_line(scenario.title) + (f" (repeat {scenario.repeat})" if repeats > 1 else "")
    seconds = sum(step.duration_ms or 0 for step in scenario.steps) / 1000
    case = Element("testcase", classname=suite, name=name, time=f"{seconds:.3f}")
    findings = findings_in(scenario, repeats)
    problems = [finding for finding in findings if finding.state != "warning"]
    if problems:
        worst = min(problems, key=lambda finding: STATES.index(finding.state))
        tag = "failure" if worst.state == "failed" else "error"
        cause = next((text for label, text in worst.details(200) if label == worst.state), worst.state)
        SubElement(case, tag, type=worst.state, message=cause).text = describe(problems)
    elif left := sum(state_of(step) in ("unfinished", "skipped") for step in scenario.steps):
        SubElement(case, "error", type="unfinished", message=f"The run left {count(left, 'step')} unfinished.")
    elif scenario.passed is not True:
        SubElement(case, "error", type="unfinished", message="The conversation was not decided as a whole.")
    warnings = describe([finding for finding in findings if finding.state == "warning"])
    if notes := [note for note in (warnings, replays and f"REPLAYS: {ending_of(replays)}") if note]:
        SubElement(case, "system-out").text = "\n".join(notes)
    return case


def _name_apart(cases: Sequence[Element]) -> None:
    """CI systems merge cases of one name, which can hide a failure. The first keeps it, and others get a number."""
    taken = {case.attrib["name"] for case in cases}
    numbers: Counter[str] = Counter()
    for case in cases:
        name = case.attrib["name"]
        numbers[name] += 1
        if numbers[name] > 1:
            while f"{name} ({numbers[name]})" in taken:
                numbers[name] += 1
            case.set("name", f"{name} ({numbers[name]})")


def _count_cases(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
