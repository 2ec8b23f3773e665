"""The report for a terminal or a log. Everything is printed as Text, which Rich never reads as markup."""

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from runjury.reports.findings import Finding, findings_of, tally
from runjury.reports.summary import check_table, result_of, seconds_of, usage_of
from runjury.reports.text import count, excerpt, percent
from runjury_contracts.runs import Report

MOST_FINDINGS = 20
_MOST_CHARACTERS = 300
_LABEL_WIDTH = 11
_COLOURS = {
    "ok": "green",
    "warning": "yellow",
    "undecided": "magenta",
    "invalid": "magenta",
    "cancelled": "yellow",
    "problems": "red",
    "failed": "red",
    "error": "red",
}


def print_report(report: Report, console: Console | None = None) -> None:
    """What went wrong and why, then a line for each check, then the verdict."""
    console = console or Console()
    release = f", release {excerpt(report.release, 80)}" if report.release else ""
    title = f"{report.evaluation} v{report.evaluation_version} on {report.agent} v{report.agent_version}{release}"
    lines = [Text(excerpt(title, _MOST_CHARACTERS), "bold"), Text()]

    findings = findings_of(report)
    for finding in findings[:MOST_FINDINGS]:
        lines += [*_finding(finding, console), Text()]
    if hidden := findings[MOST_FINDINGS:]:
        lines += [Text(f"… and {count(len(hidden), 'more finding')}. The JSON report has them all."), Text()]
    if report.checks:
        lines += [*_checks(report), Text()]

    result = result_of(report)
    style = f"bold {_COLOURS.get(result, '')}"
    lines += _labelled(result.upper(), style, Text(f"Score {percent(report.score)}: {tally(report)}"), console)
    if report.reason:
        lines += _labelled("", "", Text(excerpt(report.reason, _MOST_CHARACTERS)), console)
    seconds = seconds_of(report)
    facts = [report.id, *([] if seconds is None else [f"{seconds:.1f} s"]), *usage_of(report)]
    lines += _labelled("", "", Text("; ".join(facts), "dim"), console)
    console.print(Text("\n").join(lines))


def _finding(finding: Finding, console: Console) -> list[Text]:
    lines = _labelled(finding.state.upper(), f"bold {_COLOURS[finding.state]}", Text(finding.place, "bold"), console)
    for label, text in finding.details(_MOST_CHARACTERS):
        lines += _labelled(f"  {label}", _COLOURS.get(label, "dim"), Text(text), console)
    return lines


def _labelled(label: str, style: str, text: Text, console: Console) -> list[Text]:
    """Wrapped under itself, so that no part of an answer can pass for a line of the report."""
    lines: list[Text] = []
    for line in text.wrap(console, max(console.width - _LABEL_WIDTH - 1, 10)):
        line.rstrip()
        lines.append(Text.assemble(("" if lines else label).ljust(_LABEL_WIDTH), " ", line))
    lines[0].stylize(style, 0, len(label))
    return lines


def _checks(report: Report) -> list[Text]:
    table, left_out = check_table(report)
    header = table[0]
    widths = [max(cell_len(row[column]) for row in table) for column in range(len(header))]
    lines = []
    for row in table:
        line = Text(row[0] + " " * (widths[0] - cell_len(row[0])), "dim" if row is header else "")
        for name, cell, width in zip(header[1:], row[1:], widths[1:], strict=True):
            line.append(cell.rjust(width + 2), None if row is header or cell == "0" else _COLOURS.get(name.lower()))
        lines.append(line)
    return lines + ([Text(f"… and {count(left_out, 'more check')}")] if left_out else [])
