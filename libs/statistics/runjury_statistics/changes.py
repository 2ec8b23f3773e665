"""A scenario whose result changed, shown at the place where it went wrong."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from runjury_contracts.runs.statistics import Change, Showing
from runjury_statistics.known_failures import Fault
from runjury_statistics.paired import Plays
from runjury_statistics.results import Play, Scenario, Step

Kind = Literal["broke", "fixed", "worsened", "improved", "cleared", "new_failures"]
"""The list of a comparison that a change is in."""

_shared_plays = cache(Plays)
"""A large run has the same few counts thousands of times."""
_UNPLAYED = Play(passed=False, steps=(), cause=None)


def change_of(
    kind: Kind, fingerprint: str, position: int | None, before: Scenario | None, after: Scenario, *, confirmed: bool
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


def count_plays(plays: Sequence[Play]) -> Plays:
    passed = 0
    for play in plays:
        passed += play.passed
    return _shared_plays(passed, len(plays))


def _new_faults(before: Scenario, after: Scenario) -> list[Fault]:
    """Those of a scenario that failed before too. A step is named only where none of its checks is."""
    found = after.faults_among(before.still_passing)
    if found is None:
        return []
    explained = {key.partition(".")[0] for key in found.keys if "." in key}
    named = found.keys - explained
    return [fault for fault in after.plays[0].marks.faults if fault.key in named]


def _step(play: Play, at: int | None) -> Step:
    """For a whole conversation, the last. Two simulated ones need not be equally long, and one may have no turn."""
    steps = play.steps if at is None else play.steps[: at + 1]
    return steps[-1] if steps else Step("")


def _showing(plays: Sequence[Play], shown: Play, at: int | None) -> Showing:
    step = _step(shown, at)
    passed, played = count_plays(plays)
    reason = shown.cause if at is None else step.cause
    return Showing(passed=passed, played=played, answer=step.answer, tool_calls=list(step.tool_calls), reason=reason)
