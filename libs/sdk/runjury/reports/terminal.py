"""The report for a terminal or a log. Everything is printed as Text, which Rich never reads as markup."""

from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from runjury.reports import differences
from runjury.reports.findings import ReportFinding, findings_of, tally
from runjury.reports.summary import (
    check_table,
    figures_of,
    flaky_of,
    labels_of,
    notes_of,
    regrading_of,
    replay_lines,
    seconds_of,
    usage_of,
)
from runjury.reports.text import excerpt
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, Comparison, Statistics
from runjury_contracts.runs.words import CONCLUSIONS, count, percent

MOST_FINDINGS = 20
_MOST_CHARACTERS = 300
_LABEL_WIDTH = 11
_WIDEST_COLUMN = 60
_COLOURS = {
    "ok": "green",
    "warning": "yellow",
    "undecided": "magenta",
    "invalid": "magenta",
    "outage": "magenta",
    "cancelled": "yellow",
    "problems": "red",
    "failed": "red",
    "error": "red",
    "broke": "red",
    "new": "red",
    "worsened": "yellow",
    "cleared": "yellow",
    "fixed": "green",
    "improved": "green",
    "worse": "red",
    "better": "green",
    "too_few_cases": "yellow",
    "nothing_paired": "magenta",
}


def print_report(report: Report, console: Console | None = None) -> None:
    """What went wrong and why, then a line for each check, then the statistics and the verdict."""
    console = console or Console()
    release = f", release {excerpt(report.release, 80)}" if report.release else ""
    title = f"{report.evaluation} v{report.evaluation_version} on {report.agent} v{report.agent_version}{release}"
    lines = [Text(excerpt(title, _MOST_CHARACTERS), "bold")]
    for label, note in notes_of(report).items():
        lines += labelled(label, "bold yellow", Text(note), console)
    lines.append(Text())

    findings = findings_of(report)
    for finding in findings[:MOST_FINDINGS]:
        lines += [*_finding(finding, console), Text()]
    if hidden := findings[MOST_FINDINGS:]:
        lines += [Text(f"… and {count(len(hidden), 'more finding')}. The JSON report has them all."), Text()]
    if report.checks:
        lines += [*_checks(report), Text()]
    for at, line in enumerate(regrading_of(report)):
        lines += labelled("" if at else "Re-graded", "", Text(line), console)
    for labels in labels_of(report):
        lines += labelled("Labels", "", Text(labels), console)
    if report.statistics:
        lines += _statistics(report.statistics, console)
    for at, line in enumerate(replay_lines(report)):
        lines += labelled("" if at else "Replays", "", Text(line), console)

    result = report.result
    style = f"bold {_COLOURS.get(result, '')}"
    lines += labelled(result.upper(), style, Text(f"Score {percent(report.score)}: {tally(report)}"), console)
    if report.reason:
        lines += labelled("", "", Text(excerpt(report.reason, _MOST_CHARACTERS)), console)
    seconds = seconds_of(report)
    facts = [report.id, *([] if seconds is None else [f"{seconds:.1f} s"]), *usage_of(report)]
    lines += labelled("", "", Text("; ".join(facts), "dim"), console)
    console.print(Text("\n").join(lines))


def print_comparison(comparison: Comparison, console: Console | None = None) -> None:
    """What broke and what was fixed, with both answers side by side, then whether that is more than chance."""
    console = console or Console()
    lines: list[Text] = []
    for label, run in (("Before", comparison.before), ("After", comparison.after)):
        lines += labelled(label, "bold", Text(differences.name_of(run)), console)
        if left_out := differences.left_out_of(run):
            lines += labelled("", "", Text(left_out, "yellow"), console)
    lines.append(Text())
    changes, hidden = differences.changes_of(comparison, MOST_FINDINGS)
    for kind, change in changes:
        lines += [*_change(kind, change, console), Text()]
    if hidden:
        lines += [Text(f"… and {count(hidden, 'more change')}. The JSON report has them all."), Text()]
    style = f"bold {_COLOURS.get(comparison.conclusion, '')}"
    words = CONCLUSIONS[comparison.conclusion]
    lines += labelled(
        "COMPARED", style, Text.assemble((words, style), ": ", differences.evidence_of(comparison)), console
    )
    console.print(Text("\n").join(lines))


def _statistics(statistics: Statistics, console: Console) -> list[Text]:
    flaky, hidden = flaky_of(statistics)
    flaky += [f"… and {hidden:,} more"] if hidden else []
    figures = [*figures_of(statistics), *(("" if at else "Flaky", text) for at, text in enumerate(flaky))]
    return [line for label, text in figures for line in labelled(label, "", Text(text), console)]


def _change(kind: str, change: Change, console: Console) -> list[Text]:
    lines = labelled(kind.upper(), f"bold {_COLOURS[kind]}", Text(differences.place_of(change), "bold"), console)
    lines += labelled("  message", "dim", Text(excerpt(change.message, _MOST_CHARACTERS)), console)
    width = max(min((console.width - _LABEL_WIDTH - 4) // 2, _WIDEST_COLUMN), 6)
    before, after = (dict(differences.lines_of(side, _MOST_CHARACTERS)) for side in (change.before, change.after))
    rows = [("", Text("Before", "dim"), Text("After", "dim"))]
    rows += [(label, Text(before.get(label, "")), Text(after.get(label, ""))) for label in {**before, **after}]
    for label, old, new in rows:
        beside = zip_longest(old.wrap(console, width), new.wrap(console, width), fillvalue=Text())
        for at, (left, right) in enumerate(beside):
            margin = f"  {'' if at else label}".ljust(_LABEL_WIDTH + 1)
            lines.append(Text.assemble((margin, "dim"), left, " " * (width - left.cell_len), (" | ", "dim"), right))
            lines[-1].rstrip()
    if replays := differences.replays_of(kind, change):
        lines += labelled("  replays", "dim", Text(replays), console)
    return lines


def _finding(finding: ReportFinding, console: Console) -> list[Text]:
    lines = labelled(finding.state.upper(), f"bold {_COLOURS[finding.state]}", Text(finding.place, "bold"), console)
    for label, text in finding.details(_MOST_CHARACTERS):
        lines += labelled(f"  {label}", _COLOURS.get(label, "dim"), Text(text), console)
    return lines


def labelled(label: str, style: str, text: Text, console: Console) -> list[Text]:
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
