"""Reports as the server would give them."""

from datetime import UTC, datetime

from runjury_checks.decisions import Part
from runjury_contracts.runs.runs import CheckSummary, Report, ScenarioReport, StepReport, Unmatched
from runjury_contracts.runs.statistics import FlakyScenario
from runjury_contracts.turns.outcomes import Outcome
from runjury_statistics.comparison import compare
from runjury_statistics.reliability import summarize

HOSTILE = "[bold red]x[/] [/nope] :smile: \x1b[2J\x9b\x00\ufffe\u202e\r\n# @team <img src=x> ]]> a|b `` [l](http://x)"


def outcome(status, name="mentions the term", required=True, reason="It is not there."):
    reason = None if status == "passed" else reason
    return Outcome(id="OUT-1", name=name, kind="contains", required=required, position=0, status=status, reason=reason)


def step(*outcomes, message="Where is my refund?", answer="Soon."):
    passed = all(outcome.status == "passed" for outcome in outcomes if outcome.required)
    return StepReport(message=message, answer=answer, passed=passed, outcomes=list(outcomes), duration_ms=250)


def erring(error="The agent answered HTTP 500."):
    return StepReport(message="Hello", error=error, passed=False, outcomes=[outcome("undecided")])


SKIPPED = StepReport(message="never sent", skipped=True, passed=False)
UNFINISHED = StepReport(message="not reached")


def report(scenarios, **fields):
    """`scenarios` maps a title to its steps."""
    steps = [step for steps in scenarios.values() for step in steps]
    passed = sum(bool(step.passed) for step in steps)
    statuses = {}
    for step in steps:
        for outcome in step.outcomes:
            statuses.setdefault(outcome.name, []).append(outcome.status)
    defaults = {
        "id": "RUN-1",
        "evaluation": "refunds",
        "evaluation_version": 1,
        "agent": "support",
        "agent_version": 2,
        "status": "completed",
        "verdict": "ok" if passed == len(steps) else "problems",
        "score": 100 * passed / len(steps),
        "repeats": 1,
        "steps_total": len(steps),
        "steps_done": len(steps),
        "steps_passed": passed,
        "queued_at": datetime(2026, 1, 1, tzinfo=UTC),
        "checks": [_summary(name, found) for name, found in statuses.items()],
        "scenarios": [_scenario(title, steps) for title, steps in scenarios.items()],
    }
    return Report(**{**defaults, **fields})


def saying(text):
    """A report with `text` wherever a user or a model has a say."""
    parts = [Part(text=text, status="failed", reason=text)]
    missed = outcome("failed", name=text, reason=text).model_copy(update={"label": text, "parts": parts})
    steps = [step(missed, message=text, answer=text).model_copy(update={"expected": text}), erring(text)]
    flaky = [FlakyScenario(id="SCN-1", title=text, passed=1, played=2)]
    return report(
        {text: steps},
        release=text,
        reason=text,
        status="failed",
        verdict=None,
        statistics=summarize([_scenario(text, steps)]).model_copy(update={"flaky": flaky}),
        unmatched=[Unmatched(id="SCN-2", title=text, cause="removed")],
    )


def compared_saying(text):
    """The same, and its comparison with a run in which all was well."""
    after = saying(text)
    return after, compare(report({text: [step(answer=text)]}, id="RUN-0", release=text), after)


def _scenario(title, steps):
    results = {step.passed for step in steps}
    passed = None if None in results else all(results)
    return ScenarioReport(id=title, title=title, fingerprint=title, repeat=1, passed=passed, steps=steps)


def _summary(name, found):
    counts = {status: found.count(status) for status in ("passed", "failed", "undecided", "invalid")}
    decided = counts["passed"] + counts["failed"]
    rate = counts["passed"] / decided if decided else None
    return CheckSummary(name=name, kind="contains", mean_score=None, pass_rate=rate, **counts)


MIXED = report(
    {
        "Fine": [step(outcome("passed"))],
        "Curt": [step(outcome("failed", name="tone", required=False))],
        "Judge down": [step(outcome("undecided", reason="The judge is down."))],
        "Crash": [erring(), SKIPPED, SKIPPED],
        "Late refund": [step(outcome("passed")), step(outcome("failed"), answer="No idea.")],
    }
)
