"""A comment for a pull request. Others' text is always in a code span, where nothing links, mentions or renders."""

import re
from collections.abc import Iterable, Iterator, Sequence

from runjury.reports.findings import Finding, findings_of, tally
from runjury.reports.summary import check_table, result_of
from runjury.reports.text import count, excerpt, percent
from runjury_contracts.runs import Report

MOST_BYTES = 60_000
"""GitHub takes 65,536 characters, which leaves room for what a workflow adds."""

_MOST_FINDINGS = 25
_MOST_CHARACTERS = 400
_MARKS = {"ok": "✅", "warning": "⚠️", "problems": "❌"}
_CUT = "\n_Cut to fit a comment. The JSON report has everything._\n"


def to_markdown(reports: Sequence[Report]) -> str:
    """Every run's result comes first. The details share what room is left, so that one run cannot crowd out another."""
    text = _fit(_overview(reports), MOST_BYTES)
    for position, report in enumerate(reports):
        text += _fit(_details(report), (MOST_BYTES - len(text.encode())) // (len(reports) - position))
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


def _overview(reports: Sequence[Report]) -> Iterator[str]:
    yield "## Runjury\n\n| Result | Evaluation | Agent | Score | Steps |\n|---|---|---|--:|---|\n"
    for report in sorted(reports, key=lambda report: report.verdict == "ok"):
        result = result_of(report)
        yield _row(
            f"{_MARKS.get(result, '⛔')} **{result}**",
            f"{_code(report.evaluation)} v{report.evaluation_version}",
            f"{_code(report.agent)} v{report.agent_version}",
            percent(report.score),
            tally(report),
        )


def _details(report: Report) -> Iterator[str]:
    release = f", release {_code(excerpt(report.release, 200))}" if report.release else ""
    yield f"\n### {_code(report.evaluation)} on {_code(report.agent)}{release}\n"
    if report.reason:
        yield f"\nThe run stopped: {_code(excerpt(report.reason, _MOST_CHARACTERS))}\n"
    findings = findings_of(report)
    yield from map(_finding, findings[:_MOST_FINDINGS])
    if hidden := findings[_MOST_FINDINGS:]:
        yield f"\n… and {count(len(hidden), 'more finding')}.\n"
    if report.checks:
        (header, *rows), left_out = check_table(report)
        table = _row(*header) + "|---|" + "--:|" * (len(header) - 1) + "\n"
        table += "".join(_row(_code(name), *figures) for name, *figures in rows)
        more = f"\n… and {count(left_out, 'more check')}.\n" if left_out else ""
        yield f"\n<details><summary>Checks</summary>\n\n{table}{more}\n</details>\n"


def _finding(finding: Finding) -> str:
    details = "".join(f"- {label}: {_code(text)}\n" for label, text in finding.details(_MOST_CHARACTERS))
    return f"\n**{finding.state.capitalize()}** {_code(finding.place)}\n\n{details}"


def _row(*cells: str) -> str:
    # A table is split into cells before code spans are read.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _code(line: str) -> str:
    # GitHub stops matching fences past 80 backticks, so long runs are broken up.
    line = line.replace("`" * 10, "`" * 9 + " `")
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line.strip() else f"`{line}`"
