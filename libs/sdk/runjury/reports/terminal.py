"""The report for a terminal or a log. Everything is printed as Text, which Rich never reads as markup."""

from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from runjury.reports import differences, summary
from runjury.reports.findings import findings_of, tally
from runjury.reports.leaderboards import plain_lines
from runjury.reports.text import excerpt
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, Comparison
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


class LabelledLines:
    """Lines with their labels in the margin, which are gathered and then printed at once."""

    def __init__(self, console: Console | None) -> None:
        self.console = console or Console()
        self._lines: list[Text] = []

    def add(self, label: str, text: str | Text, label_style: str = "") -> None:
        """The text is wrapped under itself, so that no part of an answer can pass for a line of the report."""
        width = max(self.console.width - _LABEL_WIDTH - 1, 10)
        for line in (Text(text) if isinstance(text, str) else text).wrap(self.console, width):
            line.rstrip()
            self._lines.append(Text.assemble(label.ljust(_LABEL_WIDTH), " ", line))
            self._lines[-1].stylize(label_style, 0, len(label))
            label = ""

    def add_each(self, label: str, texts: Iterable[str]) -> None:
        """Only the first has the label."""
        for at, text in enumerate(texts):
            self.add("" if at else label, text)

    def end_paragraph(self, *last_lines: Text) -> None:
        self._lines += [*last_lines, Text()]

    def add_whole(self, line: Text) -> None:
        """With no margin and no wrapping."""
        self._lines.append(line)

    def print(self) -> None:
        self.console.print(Text("\n").join(self._lines))


def print_report(report: Report, console: Console | None = None) -> None:
    """What went wrong and why, then a line for each check, then the statistics and the verdict."""
    lines = LabelledLines(console)
    release = f", release {excerpt(report.release, 80)}" if report.release else ""
    title = f"{report.evaluation} v{report.evaluation_version} on {summary.agent_of(report)}{release}"
    lines.add_whole(Text(excerpt(title, _MOST_CHARACTERS), "bold"))
    for label, note in summary.notes_of(report).items():
        lines.add(label, note, "bold yellow")
    lines.end_paragraph()

    findings = findings_of(report)
    for finding in findings[:MOST_FINDINGS]:
        lines.add(finding.state.upper(), Text(finding.place, "bold"), _bold(finding.state))
        for label, text in finding.details(_MOST_CHARACTERS):
            lines.add(f"  {label}", text, _COLOURS.get(label, "dim"))
        lines.end_paragraph()
    if hidden := findings[MOST_FINDINGS:]:
        lines.end_paragraph(Text(f"… and {count(len(hidden), 'more finding')}. The JSON report has them all."))
    if report.checks:
        lines.end_paragraph(*_checks(report))
    lines.add_each("Re-graded", summary.regrading_of(report))
    for labels in summary.labels_of(report):
        lines.add("Labels", labels)
    if report.statistics:
        for label, text in summary.figures_of(report.statistics):
            lines.add(label, text)
        flaky, more = summary.flaky_of(report.statistics)
        lines.add_each("Flaky", [*flaky, f"… and {more:,} more"] if more else flaky)
    lines.add_each("Replays", summary.replay_lines(report))

    lines.add(report.result.upper(), f"Score {percent(report.score)}: {tally(report)}", _bold(report.result))
    if report.reason:
        lines.add("", excerpt(report.reason, _MOST_CHARACTERS))
    seconds = summary.seconds_of(report)
    facts = [report.id, *([] if seconds is None else [f"{seconds:.1f} s"]), *summary.usage_of(report)]
    lines.add("", Text("; ".join(facts), "dim"))
    lines.print()


def print_leaderboard(board: Leaderboard, console: Console | None = None) -> None:
    """Each run's quality, time and cost, and then the scenarios on which they differ."""
    title, *lines = plain_lines(board)
    (console or Console()).print(Text("\n").join([Text(title, "bold"), *map(Text, lines)]), soft_wrap=True)


def print_comparison(comparison: Comparison, console: Console | None = None) -> None:
    """What broke and what was fixed, with both answers side by side, then whether that is more than chance."""
    lines = LabelledLines(console)
    for label, run in (("Before", comparison.before), ("After", comparison.after)):
        lines.add(label, differences.name_of(run), "bold")
        if left_out := differences.left_out_of(run):
            lines.add("", Text(left_out, "yellow"))
    lines.end_paragraph()
    changes, hidden = differences.changes_of(comparison, MOST_FINDINGS)
    for kind, change in changes:
        _add_change(lines, kind, change)
    if hidden:
        lines.end_paragraph(Text(f"… and {count(hidden, 'more change')}. The JSON report has them all."))
    style = _bold(comparison.conclusion)
    words = CONCLUSIONS[comparison.conclusion]
    lines.add("COMPARED", Text.assemble((words, style), ": ", differences.evidence_of(comparison)), style)
    lines.print()


def _bold(word: str) -> str:
    return f"bold {_COLOURS.get(word, '')}"


def _add_change(lines: LabelledLines, kind: str, change: Change) -> None:
    console = lines.console
    lines.add(kind.upper(), Text(differences.place_of(change), "bold"), _bold(kind))
    lines.add("  message", excerpt(change.message, _MOST_CHARACTERS), "dim")
    width = max(min((console.width - _LABEL_WIDTH - 4) // 2, _WIDEST_COLUMN), 6)
    before, after = (dict(differences.lines_of(side, _MOST_CHARACTERS)) for side in (change.before, change.after))
    rows = [("", Text("Before", "dim"), Text("After", "dim"))]
    rows += [(label, Text(before.get(label, "")), Text(after.get(label, ""))) for label in {**before, **after}]
    for label, old, new in rows:
        beside = zip_longest(old.wrap(console, width), new.wrap(console, width), fillvalue=Text())
        for at, (left, right) in enumerate(beside):
            margin = f"  {'' if at else label}".ljust(_LABEL_WIDTH + 1)
            line = Text.assemble((margin, "dim"), left, " " * (width - left.cell_len), (" | ", "dim"), right)
            line.rstrip()
            lines.add_whole(line)
    if replays := differences.replays_of(kind, change):
        lines.add("  replays", replays, "dim")
    lines.end_paragraph()


def _checks(report: Report) -> list[Text]:
    table, left_out = summary.check_table(report)
    header = table[0]
    widths = [max(cell_len(row[column]) for row in table) for column in range(len(header))]
    lines = []
    for row in table:
        line = Text(row[0] + " " * (widths[0] - cell_len(row[0])), "dim" if row is header else "")
        for name, cell, width in zip(header[1:], row[1:], widths[1:], strict=True):
            line.append(cell.rjust(width + 2), None if row is header or cell == "0" else _COLOURS.get(name.lower()))
        lines.append(line)
    return lines + ([Text(f"… and {count(left_out, 'more check')}")] if left_out else [])
