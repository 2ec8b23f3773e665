"""Reports made from a few letters: P passed, F failed, U undecided, O undecided through an outage, and - unfinished."""

from runjury_contracts.runs.runs import ScenarioReport
from runjury_statistics.reliability import summarize
from tests.libs.sdk.reports.samples import MIXED, UNFINISHED, erring, outcome, step

STEPS = {
    "P": step(outcome("passed"), answer="In 14 days."),
    "F": step(outcome("failed"), answer="No idea."),
    "U": step(outcome("undecided", reason="The judge is down.")),
    "O": erring("The key was refused.").model_copy(update={"outage": True}),
    "-": UNFINISHED,
}


def plays(results):
    """`results` maps a fingerprint to a letter for each repeat. Its title is the fingerprint without a final '."""
    return [
        ScenarioReport(
            id=name,
            title=name.rstrip("'"),
            fingerprint=name,
            repeat=n,
            passed=STEPS[one].passed,
            outage=STEPS[one].outage,
            steps=[STEPS[one]],
        )
        for name, letters in results.items()
        for n, one in enumerate(letters, 1)
    ]


def run_of(results, **fields):
    """`results` may also be just the letters: one word for each scenario."""
    if isinstance(results, str):
        results = {f"S{n}": letters for n, letters in enumerate(results.split())}
    scenarios = plays(results)
    played = {
        "scenarios": scenarios,
        "statistics": summarize(scenarios),
        "repeats": max(one.repeat for one in scenarios),
    }
    return MIXED.model_copy(update=played | fields)
