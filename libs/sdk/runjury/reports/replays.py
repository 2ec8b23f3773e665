"""A run's replays, as text for any format. They stand apart from its own plays, and move none of its figures."""

from collections import defaultdict
from collections.abc import Sequence

from runjury.reports.text import count, excerpt
from runjury_contracts.runs.runs import Report, ScenarioReport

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
