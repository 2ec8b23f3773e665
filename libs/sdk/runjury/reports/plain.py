"""What did not pass, as plain text for a test's failure."""

from collections.abc import Sequence

from runjury.reports.findings import ReportFinding, findings_in, findings_of, tally
from runjury.reports.text import excerpt
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_contracts.runs.words import count

_MOST_CHARACTERS = 2000
_MOST_FINDINGS = 20


def describe(findings: Sequence[ReportFinding]) -> str:
    lines = []
    for finding in findings:
        lines.append(f"{finding.state.upper()}: {finding.place}")
        for label, text in finding.details(_MOST_CHARACTERS):
            lines.append(f"  {label}: {text}" if label else f"    {text}")
    return "\n".join(lines)


def why_not_passed(report: Report, scenario: ScenarioReport | None = None) -> str:
    """For one scenario of the run, or else for all of it."""
    found = findings_of(report) if scenario is None else findings_in(scenario, report.repeats)
    problems = [finding for finding in found if finding.state != "warning"]
    lines = [tally(report)] if scenario is None else []
    if problems:
        lines.append(describe(problems[:_MOST_FINDINGS]))
    if hidden := problems[_MOST_FINDINGS:]:
        lines.append(f"… and {count(len(hidden), 'more finding')}")
    if report.status != "completed":
        lines.append(f"The run is {report.status}. {excerpt(report.reason or '', _MOST_CHARACTERS)}".strip())
    return "\n".join(lines) or "The conversation was not decided."
