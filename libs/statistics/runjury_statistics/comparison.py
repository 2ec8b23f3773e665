"""Compares two runs on the scenarios that both have unchanged, and shows each change where it went wrong."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal, get_args

from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Change, ChangeCounts, ComparedRun, Comparison, LeftOut, Showing
from runjury_statistics.known_failures import FailedPart
from runjury_statistics.paired import PassCount, conclude, pass_rate
from runjury_statistics.replays import ScenarioHistory, failures_needed
from runjury_statistics.results import ComparedPlay, ComparedScenario, ComparedStep, RunResults

Kind = Literal["broke", "fixed", "worsened", "improved", "cleared", "new_failures"]
"""The list of a comparison that a change is in."""

_shared_plays = cache(PassCount)
"""A large run has the same few counts thousands of times."""
_UNPLAYED = ComparedPlay(passed=False, steps=(), cause=None)


def change_of(
    kind: Kind,
    fingerprint: str,
    position: int | None,
    before: ComparedScenario | None,
    after: ComparedScenario,
    *,
    confirmed: bool,
) -> Change:
    """Sets a play that did not pass, from the worse run, beside one that did, from the better."""
    fell = kind not in ("fixed", "improved")
    earlier = before.plays if before else []
    old = next((play for play in earlier if play.passed is fell), earlier[0] if earlier else _UNPLAYED)
    new = next(play for play in after.plays if play.passed is not fell)
    missed = new if fell else old
    at = next((at for at, step in enumerate(missed.steps) if step.cause), None)
    faults = _new_faults(before, after) if before else []
    if faults:
        at = faults[0].step - 1 if faults[0].step else None
    names = [fault.name for fault in faults]
    showing = _showing(after.plays, new, at)
    if names:
        showing = showing.model_copy(update={"reason": f"New: {', '.join(names)}. {showing.reason or ''}".strip()})
    return Change(
        title=after.title,
        fingerprint=fingerprint,
        position=position,
        step=None if at is None else at + 1,
        message=_step(missed, at).message,
        before=_showing(earlier, old, at),
        after=showing,
        new_faults=names,
        replays=len(after.replays),
        confirmed=confirmed,
    )


def count_plays(plays: Sequence[ComparedPlay]) -> PassCount:
    passed = 0
    for play in plays:
        passed += play.passed
    return _shared_plays(passed, len(plays))


def _new_faults(before: ComparedScenario, after: ComparedScenario) -> list[FailedPart]:
    """Those of a scenario that failed before too. A step is named only where none of its checks is."""
    found = after.faults_among(before.still_passing)
    if found is None:
        return []
    explained = {key.partition(".")[0] for key in found.keys if "." in key}
    named = found.keys - explained
    return [fault for fault in after.plays[0].parts.faults if fault.key in named]


def _step(play: ComparedPlay, at: int | None) -> ComparedStep:
    """For a whole conversation, the last. Two simulated ones need not be equally long, and one may have no turn."""
    steps = play.steps if at is None else play.steps[: at + 1]
    return steps[-1] if steps else ComparedStep("")


def _showing(plays: Sequence[ComparedPlay], shown: ComparedPlay, at: int | None) -> Showing:
    step = _step(shown, at)
    passed, played = count_plays(plays)
    reason = shown.cause if at is None else step.cause
    return Showing(passed=passed, played=played, answer=step.answer, tool_calls=list(step.tool_calls), reason=reason)


def compare(before: Report, after: Report) -> Comparison:
    """An undecided play counts as not passed. One that is unfinished, or that an outage spoiled, is not counted."""
    return compare_results(RunResults.of(before), RunResults.of(after))


def compare_results(before: RunResults, after: RunResults, *, limit: int | None = None, offset: int = 0) -> Comparison:
    """`limit` is the most changes in each list, after its first `offset`."""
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
            if counts[kind] > offset and (limit is None or counts[kind] <= offset + limit):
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


def history_of(old: ComparedScenario, new: ComparedScenario) -> ScenarioHistory:
    before = count_plays(old.plays)
    after = count_plays(new.plays)
    faults = new.faults_among(old.still_passing) if before.passed < before.played and not after.passed else None
    return ScenarioHistory(before, after, count_plays(new.replays), faults)


def _kind_of(history: ScenarioHistory | None, scenario: ComparedScenario) -> Kind | None:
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


def _side(own: RunResults, other: RunResults, paired: Sequence[PassCount]) -> ComparedRun:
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


def _titles_only_in(own: RunResults, other: RunResults) -> Counter[str]:
    return Counter(scenario.title for key, scenario in own.scenarios.items() if key not in other.scenarios)


def _lost_to_outage(results: RunResults) -> set[str]:
    return {key for key, scenario in results.scenarios.items() if scenario.outage and not scenario.plays}
