"""Two runs, compared on the scenarios that both have unchanged."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, ChangeCounts, ComparedRun, Comparison, LeftOut
from runjury_statistics.changes import Kind, change_of, count_plays
from runjury_statistics.conclusions import conclude, pass_rate
from runjury_statistics.paired import Plays
from runjury_statistics.replays import History, failures_needed
from runjury_statistics.results import Results, Scenario


def compare(before: Report, after: Report) -> Comparison:
    """An undecided play counts as not passed. One that is unfinished, or that an outage spoiled, is not counted."""
    return compare_results(Results.of(before), Results.of(after))


def compare_results(before: Results, after: Results, *, limit: int | None = None) -> Comparison:
    """`limit` is the most changes in each list."""
    histories = {
        fingerprint: history_of(old, new)
        for fingerprint, new in after.scenarios.items()
        if new.plays and (old := before.scenarios.get(fingerprint)) and old.plays
    }
    needed = failures_needed(histories.values())
    counts: Counter[str] = Counter()
    changes: dict[str, list[Change]] = {kind: [] for kind in get_args(Kind)}
    for position, (fingerprint, new) in enumerate(after.scenarios.items()):
        history = histories.get(fingerprint)
        confirmed = history is not None and history.is_confirmed(needed)
        if kind := "broke" if confirmed else _kind_of(history, new):
            counts[kind] += 1
            if limit is None or counts[kind] <= limit:
                old = before.scenarios.get(fingerprint)
                changes[kind].append(change_of(kind, fingerprint, position, old, new, confirmed=confirmed))
    conclusion, p_value = conclude([(history.before, history.after) for history in histories.values()])
    return Comparison(
        before=_side(before, after, [history.before for history in histories.values()]),
        after=_side(after, before, [history.after for history in histories.values()]),
        conclusion=conclusion,
        p_value=p_value,
        paired=len(histories),
        counts=ChangeCounts(**counts),
        **changes,
    )


def history_of(old: Scenario, new: Scenario) -> History:
    before = count_plays(old.plays)
    after = count_plays(new.plays)
    faults = new.faults_among(old.still_passing) if before.passed < before.played and not after.passed else None
    return History(before, after, count_plays(new.replays), faults)


def _kind_of(history: History | None, scenario: Scenario) -> Kind | None:
    """A scenario has no history if one of the runs has no result for it."""
    if history is None:
        return None if all(play.passed for play in scenario.plays) else "new_failures"
    if history.retrials is not None and history.retrials.passed:
        return "cleared"
    if history.new_faults:
        return "broke"
    shift = history.after.passed / history.after.played - history.before.passed / history.before.played
    if not shift:
        return None
    if shift < 0:
        return "broke" if shift == -1 else "worsened"
    return "fixed" if shift == 1 else "improved"


def _side(own: Results, other: Results, paired: Sequence[Plays]) -> ComparedRun:
    alone = _titles_only_in(own, other)
    changed = (alone & _titles_only_in(other, own)).total() if alone else 0
    unpaired = len(own.scenarios) - alone.total() - len(paired)
    outage = len((_lost_to_outage(own) | _lost_to_outage(other)) & own.scenarios.keys() & other.scenarios.keys())
    return ComparedRun(
        **own.run.model_dump(include=set(ComparedRun.model_fields)),
        pass_rate=pass_rate(paired) if paired else None,
        left_out=LeftOut(
            changed=changed, unmatched=alone.total() - changed, unfinished=unpaired - outage, outage=outage
        ),
    )


def _titles_only_in(own: Results, other: Results) -> Counter[str]:
    return Counter(scenario.title for key, scenario in own.scenarios.items() if key not in other.scenarios)


def _lost_to_outage(results: Results) -> set[str]:
    return {key for key, scenario in results.scenarios.items() if scenario.outage and not scenario.plays}
