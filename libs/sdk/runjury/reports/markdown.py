"""A comment for a pull request. Others' text is always in a code span, where nothing links, mentions or renders."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from runjury.reports import differences
from runjury.reports.findings import ReportFinding, findings_of, tally
from runjury.reports.leaderboards import differing_line, differing_table, figures_table
from runjury.reports.summary import check_table, figures_of, flaky_of, labels_of, notes_of, regrading_of, replay_lines
from runjury.reports.text import excerpt
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison, Showing, Statistics
from runjury_contracts.runs.words import CONCLUSIONS, count, percent, with_model
from runjury_statistics.leaderboard import leaderboards

MOST_BYTES = 60_000
"""GitHub takes 65,536 characters, which leaves room for what a workflow adds."""

_MOST_FINDINGS = 25
_MOST_CHARACTERS = 400
_MARKS = {"ok": "✅", "warning": "⚠️", "problems": "❌"}
_COMPARED = {"worse": "❌", "better": "✅", "no_significant_change": "✅", "too_few_cases": "⚠️", "nothing_paired": "⛔"}
_CUT = "\n_Cut to fit a comment. The JSON report has everything._\n"


def to_markdown(reports: Sequence[Report], comparisons: Sequence[Comparison] = ()) -> str:
    """Every run's result comes first. The details share what room is left, so that one run cannot crowd out another."""
    compared = {comparison.after.id: comparison for comparison in comparisons}
    text = "## Runjury\n"
    text += _fit((block for board in leaderboards(reports) for block in _leaderboard(board)), MOST_BYTES // 3)
    text += _fit(_overview(reports, compared), MOST_BYTES - len(text.encode()))
    for position, report in enumerate(reports):
        text += _fit(
            _details(report, compared.get(report.id)), (MOST_BYTES - len(text.encode())) // (len(reports) - position)
        )
    return text


def _fit(blocks: Iterable[str], room: int) -> str:
    """As many whole blocks as fit, so that no code span is left open."""
    kept: list[str] = []
    for block in blocks:
        room -= len(block.encode())
        if room < len(_CUT):
            return "".join(kept) + _CUT if kept else ""
        kept.append(block)
    return "".join(kept)


def _leaderboard(board: Leaderboard) -> Iterator[str]:
    yield f"\n### {_code(board.evaluation)} v{board.evaluation_version}, side by side\n"
    yield _table(*figures_table(board))
    yield from (f"\n{_code(excerpt(note, 2000))}\n" for note in board.notes)
    yield f"\n{differing_line(board)}\n"
    if board.differing:
        (first, *names), rows = differing_table(board)
        yield _table([first, *map(_code, names)], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column has others' text, and the rest have figures."""
    rule = "|---|" + "--:|" * (len(header) - 1)
    return f"\n{_row(*header)}{rule}\n" + "".join(_row(_code(name), *figures) for name, *figures in rows)


def _overview(reports: Sequence[Report], compared: Mapping[str, Comparison]) -> Iterator[str]:
    header = ["Result", "Evaluation", "Agent", "Score", "Steps", *(["Against the baseline"] if compared else [])]
    yield f"\n{_row(*header)}|---|---|---|--:|{'---|' * (len(header) - 4)}\n"
    for report in sorted(reports, key=lambda report: report.verdict == "ok"):
        yield _row(
            f"{_MARKS.get(report.result, '⛔')} **{report.result}**{' (draft)' if report.draft else ''}",
            f"{_code(report.evaluation)} v{report.evaluation_version}",
            with_model(f"{_code(report.agent)} v{report.agent_version}", report.model and _code(report.model)),
            percent(report.score),
            tally(report),
            *([_headline(compared[report.id]) if report.id in compared else "not in it"] if compared else []),
        )


def _details(report: Report, comparison: Comparison | None) -> Iterator[str]:
    release = f", release {_code(excerpt(report.release, 200))}" if report.release else ""
    yield f"\n### {_code(report.evaluation)} on {_code(report.agent_label)}{release}\n"
    yield from (f"\n**{label}:** {note}\n" for label, note in notes_of(report).items())
    if report.reason:
        yield f"\nThe run stopped: {_code(excerpt(report.reason, _MOST_CHARACTERS))}\n"
    yield from (f"\nRe-graded: {_code(line)}\n" for line in regrading_of(report))
    if report.statistics:
        yield _statistics(report.statistics)
    if replays := replay_lines(report):
        yield f"\nReplays: {replays[0]}\n\n" + "".join(f"- {_code(line)}\n" for line in replays[1:])
    if comparison:
        yield from _comparison(comparison)
    yield from _checks(report)
    findings = findings_of(report)
    yield from map(_finding, findings[:_MOST_FINDINGS])
    if hidden := findings[_MOST_FINDINGS:]:
        yield f"\n… and {count(len(hidden), 'more finding')}.\n"


def _checks(report: Report) -> Iterator[str]:
    if report.checks:
        (header, *rows), left_out = check_table(report)
        more = f"\n… and {count(left_out, 'more check')}.\n" if left_out else ""
        labels = "".join(f"\nLabels of {_code(line)}\n" for line in labels_of(report))
        yield f"\n<details><summary>Checks</summary>\n{_table(header, rows)}{more}{labels}\n</details>\n"


def _statistics(statistics: Statistics) -> str:
    text = "\n" + "".join(f"- {label}: {line}\n" for label, line in figures_of(statistics))
    flaky, hidden = flaky_of(statistics)
    if flaky:
        text += f"- Flaky: {', '.join(map(_code, flaky))}{f' and {hidden:,} more' if hidden else ''}\n"
    return text


def _conclusion(comparison: Comparison) -> str:
    """A break is never marked as good news, whatever the test makes of the whole."""
    mark = "❌" if comparison.broke or comparison.new_failures else _COMPARED[comparison.conclusion]
    return f"{mark} **{CONCLUSIONS[comparison.conclusion]}**"


def _headline(comparison: Comparison) -> str:
    counts = {"broke": len(comparison.broke), "new and failing": len(comparison.new_failures)}
    return ", ".join([_conclusion(comparison), *(f"{number:,} {kind}" for kind, number in counts.items() if number)])


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield f"\nAgainst the baseline: {_conclusion(comparison)}: {differences.evidence_of(comparison)}\n\n"
    for label, run in (("Before", comparison.before), ("After", comparison.after)):
        left_out = differences.left_out_of(run)
        yield f"- {label}: {_code(differences.name_of(run))}{f'; {left_out}' if left_out else ''}\n"
    changes, hidden = differences.changes_of(comparison, _MOST_FINDINGS)
    if changes:
        yield "\n| Change | Scenario | Before | After |\n|---|---|---|---|\n"
    for kind, change in changes:
        asked = f"{_code(differences.place_of(change))}<br>message: {_code(excerpt(change.message, _MOST_CHARACTERS))}"
        replays = differences.replays_of(kind, change)
        yield _row(
            f"**{kind}**" + (f"<br>{replays}" if replays else ""), asked, _side(change.before), _side(change.after)
        )
    if hidden:
        yield f"\n… and {count(hidden, 'more change')}.\n"


def _side(showing: Showing) -> str:
    return "<br>".join(f"{label}: {_code(text)}" for label, text in differences.lines_of(showing, _MOST_CHARACTERS))


def _finding(finding: ReportFinding) -> str:
    lines = finding.details(_MOST_CHARACTERS)
    details = "".join(f"- {label}: {_code(text)}\n" if label else f"  - {_code(text)}\n" for label, text in lines)
    return f"\n**{finding.state.capitalize()}** {_code(finding.place)}\n\n{details}"


def _row(*cells: str) -> str:
    # A table is split into cells before code spans are read.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _code(line: str) -> str:
    # GitHub stops matching fences past 80 backticks, so long runs are broken up.
    line = line.replace("`" * 10, "`" * 9 + " `")
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line.strip() else f"`{line}`"
