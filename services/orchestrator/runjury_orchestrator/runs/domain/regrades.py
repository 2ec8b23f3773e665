"""Pairing a finished run's answers with other checks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from runjury_base.problems import Refused
from runjury_contracts.evaluations.test_sets import Method
from runjury_contracts.runs.runs import Cause, Unmatched
from runjury_orchestrator.runs.domain.scripts import Script
from runjury_orchestrator.runs.domain.snapshots import is_selected, with_methods

_MISSING = {
    "changed": "What it asks has changed since the run that is graded again, so it has no answer.",
    "added": "The run that is graded again did not ask this, so it has no answer.",
}


@dataclass(frozen=True)
class Pairing:
    scripts: Iterable[Script]
    sources: dict[int, int]
    """By a script's position, that of the one whose answers it gets."""
    unmatched: list[Unmatched]


def pair_alike(played: Sequence[Script], methods: Sequence[Method] | None) -> Pairing:
    """Pairs each script with its own answers, under `methods` if there are any."""
    kept = [position for position, script in enumerate(played) if not script.gone]
    if not kept:
        raise Refused(409, "The run's conversations were erased, so there is nothing to grade again.")
    scripts = (with_methods(played[at], methods) if methods else played[at] for at in kept)
    return Pairing(scripts, dict(enumerate(kept)), [_unmatched(script, "removed") for script in played if script.gone])


def pair_with_newest(played: Sequence[Script], current: Iterable[Script], wanted: str | None) -> Pairing:
    """Pairs the evaluation's scripts with the run's answers. What its filter, `wanted`, left out is not missed."""
    newest = list(current)
    partners = _partners(played, newest)
    scripts: list[Script] = []
    ids = {script.id for script in played}
    sources = {}
    unmatched = []
    for at, script in enumerate(newest):
        if at in partners:
            sources[len(scripts)] = partners[at]
            scripts.append(script.model_copy(update={"missing": played[partners[at]].missing}))
        elif script.id in ids or is_selected(script.title, wanted):
            cause: Cause = "changed" if script.id in ids else "added"
            unmatched.append(_unmatched(script, cause))
            scripts.append(script.model_copy(update={"missing": _MISSING[cause]}))
    if not sources:
        raise Refused(422, "The evaluation no longer asks anything that this run asked. Start a new run of it.")
    used = set(sources.values())
    changed = {one.id for one in unmatched}
    left = (script for at, script in enumerate(played) if at not in used and script.id not in changed)
    return Pairing(scripts, sources, unmatched + [_unmatched(script, "removed") for script in left])


def _unmatched(script: Script, cause: Cause) -> Unmatched:
    """The title of a scenario that was saved from a conversation may quote it, and could not be erased from here."""
    return Unmatched(
        id=script.id, title="Saved from a conversation" if script.saved_from else script.title, cause=cause
    )


def _partners(played: Sequence[Script], newest: Sequence[Script]) -> dict[int, int]:
    """Matches scripts that ask the same. Among several, a script keeps the answers given under its own id."""
    free: dict[str, dict[str, int]] = defaultdict(dict)
    for position, script in reversed(list(enumerate(played))):
        free[script.asked()][script.id] = position
    alike = [free[script.asked()] for script in newest]
    partners = {at: alike[at].pop(script.id) for at, script in enumerate(newest) if script.id in alike[at]}
    return partners | {at: some.popitem()[1] for at, some in enumerate(alike) if some and at not in partners}
