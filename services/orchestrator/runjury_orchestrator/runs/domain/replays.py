"""Which of a run's scenarios to play once more. The statistics library decides, from the counts made here."""

from collections.abc import Mapping, Sequence

from runjury_contracts.runs.report_parts import PlayResult
from runjury_contracts.runs.statistics import BaselineCounts
from runjury_orchestrator.reports.domain.overviews import DECIDED, RunOverview
from runjury_statistics.paired import Plays
from runjury_statistics.replays import History, due_for_replay
from runjury_statistics.results import Scenario


def failing_again(overview: RunOverview, baseline: BaselineCounts) -> list[int]:
    """The positions of known failures that may have a new fault. Once replays begin, only those that are replayed."""
    return [
        position
        for position, (fingerprint, results) in enumerate(
            zip(overview.fingerprints, overview.by_scenario(), strict=True)
        )
        if _passing_in(baseline, fingerprint)
        and not _count(results).passed
        and (position in overview.replays or not overview.replays)
    ]


def next_replays(
    overview: RunOverview, baseline: BaselineCounts, failing: Mapping[int, Scenario]
) -> list[tuple[int, int]]:
    """The repeat and position of each replay that is due. A scenario whose last replay met an outage gets no more.

    `failing` has the scenarios that `failing_again` names.
    """
    histories = {}
    for position, (fingerprint, results) in enumerate(zip(overview.fingerprints, overview.by_scenario(), strict=True)):
        before = baseline.get(fingerprint)
        after = _count(results)
        if before and after.played:
            replays = _count(overview.replays.get(position, ()))
            faults = failing[position].faults_among(_passing_in(baseline, fingerprint)) if position in failing else None
            histories[position] = History(Plays(*before[:2]), after, replays, faults)
    so_far = {position: overview.replays.get(position, []) for position in due_for_replay(histories)}
    return [
        (overview.repeats + len(results) + 1, position)
        for position, results in so_far.items()
        if all(result in DECIDED for result in results)
    ]


def _passing_in(baseline: BaselineCounts, fingerprint: str) -> Sequence[str]:
    before = baseline.get(fingerprint, ())
    return before[2] if len(before) == 3 else ()


def _count(results: Sequence[PlayResult]) -> Plays:
    decided = [DECIDED[result] for result in results if result in DECIDED]
    return Plays(sum(decided), len(decided))
