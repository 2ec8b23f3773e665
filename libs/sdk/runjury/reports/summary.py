"""A run's figures, statistics and replays, as text for any format. Replays move none of the run's own figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from runjury.reports.text import excerpt
from runjury_contracts.runs.runs import CheckSummary, Report, Run, ScenarioReport
from runjury_contracts.runs.statistics import ComparedRun, Statistics
from runjury_contracts.runs.words import cost, count, percent, rate, with_model
from runjury_contracts.turns.outcomes import Outcome

MOST_CHECKS = 30
_MOST_LABELS = 10
_UNMATCHED = {
    "changed": "changed since, with no answers to grade",
    "added": "added since, with no answers to grade",
    "removed": "removed since and left out",
}
_GONE = {
    "partly_erased": "Some of this run's conversations were erased.",
    "erased": "This run's conversations were erased.",
    "expired": "This run's conversations have expired.",
}


def agent_of(run: Run | ComparedRun) -> str:
    """For example "support v2", or "support v2 with small"."""
    return with_model(f"{run.agent} v{run.agent_version}", run.model)


def worst_checks(report: Report) -> list[CheckSummary]:
    return sorted(report.checks, key=lambda check: -(check.failed + check.undecided + check.invalid))[:MOST_CHECKS]


def check_table(report: Report) -> tuple[list[list[str]], int]:
    """A header and a row for each check, those that passed least first, and the number of checks left out."""
    rows = [_row(check) for check in worst_checks(report)]
    # "Invalid" and "Mean score" apply to few kinds of check.
    empty = {"Invalid": "0", "Mean score": "-"}
    header = [name for name in (rows[0] if rows else ()) if any(row[name] != empty.get(name) for row in rows)]
    return [header, *([row[name] for name in header] for row in rows)], len(report.checks) - len(rows)


def outcomes_of(plays: Iterable[ScenarioReport]) -> Iterator[Outcome]:
    for play in plays:
        yield from play.outcomes
        yield from (outcome for step in play.steps for outcome in step.outcomes)


def outage_of(report: Report) -> str:
    """The first cause that the run gives for an outage."""
    plays = [*report.scenarios, *report.replays]
    errors = (step.error for play in plays for step in play.steps if step.outage and step.error)
    # A stopped step's last outcome has the error of the live check's judge. Its others only say that it was stopped.
    groups = (group for play in plays for group in (*(step.outcomes for step in play.steps), play.outcomes))
    reasons = (outcome.reason for group in groups for outcome in reversed(group) if outcome.outage and outcome.reason)
    return excerpt(next(errors, None) or next(reasons, "A judge or a provider failed."), 400)


def labels_of(report: Report) -> list[str]:
    """For each check that picks a label, how often it picked which."""
    picked: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes_of(report.scenarios):
        if outcome.label is not None:
            picked[outcome.name][outcome.label] += 1
    return [
        f"{excerpt(name, 60)}: "
        + ", ".join(f"{times:,} {excerpt(label, 60)}" for label, times in labels.most_common(_MOST_LABELS))
        + (", …" if len(labels) > _MOST_LABELS else "")
        for name, labels in list(picked.items())[:MOST_CHECKS]
    ]


def notes_of(report: Report) -> dict[str, str]:
    """By label, what a reader must know of the run before its figures."""
    notes = {"Draft": "This run measures a draft. Only people see it."} if report.draft else {}
    if report.content in _GONE:
        notes["Content"] = f"{_GONE[report.content]} Its counts, score and verdict stay."
    if report.outages:
        notes["Outage"] = (
            f"A judge or a provider failed, which left {count(report.outages, 'result')} "
            "undecided. That is no pass, and no fault of the agent's."
        )
    if report.min_score is not None and report.held_score != report.score:
        notes["Minimum"] = (
            f"It is held to {percent(report.held_score)}: the score without the conversations "
            "that did not pass as a whole."
        )
    return notes


def regrading_of(report: Report) -> list[str]:
    """Where a re-grading has its answers from, and the scenarios that it could not pair with them."""
    lines = [f"the answers are those of {excerpt(report.regraded_from, 80)}"] if report.regraded_from else []
    for cause, words in _UNMATCHED.items():
        if titles := [scenario.title for scenario in report.unmatched if scenario.cause == cause]:
            lines.append(f"{count(len(titles), 'scenario')} {words}: {excerpt(', '.join(titles), 200)}")
    return lines


def usage_of(report: Report) -> list[str]:
    """A phrase for each kind of model, as far as the provider reported its tokens."""
    usages = {"agent": report.usage, "judge": report.judge_usage, "simulated user": report.simulator_usage}
    return [
        f"{who} {_tokens(usage.input_tokens)} tokens in, {_tokens(usage.output_tokens)} out"
        + ("" if usage.cost is None else f", cost {cost(usage.cost)}")
        for who, usage in usages.items()
        if usage.input_tokens or usage.output_tokens
    ]


def _tokens(number: int | None) -> str:
    return "unknown" if number is None else f"{number:,}"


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
        "Pass rate": "-" if check.pass_rate is None else rate(check.pass_rate),
        "Mean score": "-" if check.mean_score is None else f"{check.mean_score:.2f}",
    }


_MOST_FLAKY = 5
_SHOWN_K = (1, 2, 3, 4, 5, 10)


def figures_of(statistics: Statistics) -> Iterator[tuple[str, str]]:
    """Labelled lines, which hold nobody else's text."""
    repeats = statistics.repeats
    interval = statistics.interval
    plays = count(statistics.scenarios, "scenario") + (f" played {repeats} times" if repeats > 1 else "")
    bounds = f"95% interval {rate(interval.low)} to {rate(interval.high)}"
    unfinished = f"; {statistics.unfinished:,} unfinished counted as not passed" if statistics.unfinished else ""
    yield "Pass rate", f"{rate(statistics.pass_rate)} of {plays} ({bounds}){unfinished}"
    if repeats > 1:
        for label, by_k in (("pass^k", statistics.pass_hat_k), ("pass@k", statistics.pass_at_k)):
            yield label, ", ".join(f"k={k} {rate(chance)}" for k, chance in by_k.items() if k in (*_SHOWN_K, repeats))


def flaky_of(statistics: Statistics) -> tuple[list[str], int]:
    """A line for each of those that passed least, and the number left out."""
    flaky = sorted(statistics.flaky, key=lambda one: one.passed)
    lines = [f"{one.passed} of {one.played} passed: {excerpt(one.title, 100)}" for one in flaky[:_MOST_FLAKY]]
    return lines, len(flaky) - len(lines)


_MOST_SCENARIOS = 20


def replays_by_scenario(report: Report) -> dict[str, list[ScenarioReport]]:
    """By the scenario's id."""
    plays = defaultdict(list)
    for play in report.replays:
        plays[play.id].append(play)
    return dict(plays)


def ending_of(replays: Sequence[ScenarioReport]) -> str:
    """What came of one scenario's replays, such as "passed replay 2" or "failed 9 replays"."""
    last = replays[-1]
    if last.passed:
        return f"passed replay {len(replays)}"
    if last.outage:
        return f"met an outage in replay {len(replays)}"
    if last.passed is None:
        return f"stopped in replay {len(replays)}"
    return f"failed {count(len(replays), 'replay')}"


def replay_lines(report: Report) -> list[str]:
    """The total, and then a line for each scenario. Those that never passed come first."""
    scenarios = sorted(replays_by_scenario(report).values(), key=lambda replays: bool(replays[-1].passed))
    if not scenarios:
        return []
    total = f"{count(len(report.replays), 'further play')} of {count(len(scenarios), 'scenario')}, not in the score"
    lines = [f"{ending_of(replays)}: {excerpt(replays[0].title, 100)}" for replays in scenarios[:_MOST_SCENARIOS]]
    hidden = len(scenarios) - len(lines)
    return [total, *lines, *([f"… and {hidden:,} more"] if hidden else [])]
