"""A run's figures, as text for any format."""

from runjury.reports.text import excerpt, percent
from runjury_contracts.runs import CheckSummary, Report

MOST_CHECKS = 30


def result_of(report: Report) -> str:
    """The verdict, or for a run without one, its status."""
    return report.verdict or report.status


def check_table(report: Report) -> tuple[list[list[str]], int]:
    """A header and a row for each check, those that passed least first, and the number of checks left out."""
    checks = sorted(report.checks, key=lambda check: -(check.failed + check.undecided + check.invalid))
    rows = [_row(check) for check in checks[:MOST_CHECKS]]
    # "Invalid" and "Mean score" apply to few kinds of check.
    empty = {"Invalid": "0", "Mean score": "-"}
    header = [name for name in (rows[0] if rows else ()) if any(row[name] != empty.get(name) for row in rows)]
    return [header, *([row[name] for name in header] for row in rows)], len(checks) - len(rows)


def usage_of(report: Report) -> list[str]:
    """A phrase for the agent and one for the judge, as far as the provider reported their tokens."""
    return [
        f"{who} {usage.input_tokens or 0:,} tokens in, {usage.output_tokens or 0:,} out"
        + ("" if usage.cost is None else f", cost {usage.cost:.4f}")
        for who, usage in (("agent", report.usage), ("judge", report.judge_usage))
        if usage.input_tokens or usage.output_tokens
    ]


def seconds_of(report: Report) -> float | None:
    return (
        (report.finished_at - report.started_at).total_seconds() if report.started_at and report.finished_at else None
    )


def _row(check: CheckSummary) -> dict[str, str]:
    return {
        "Check": excerpt(check.name, 60),
        "Passed": f"{check.passed:,}",
        "Failed": f"{check.failed:,}",
        "Undecided": f"{check.undecided:,}",
        "Invalid": f"{check.invalid:,}",
        "Pass rate": "-" if check.pass_rate is None else percent(check.pass_rate * 100),
        "Mean score": "-" if check.mean_score is None else f"{check.mean_score:.2f}",
    }
