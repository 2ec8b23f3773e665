"""A comparison of two runs, as text for any format."""

from collections.abc import Iterator

from runjury.reports.findings import as_called
from runjury.reports.summary import agent_of
from runjury.reports.text import excerpt
from runjury_contracts.runs.statistics import Change, ComparedRun, Comparison, Showing
from runjury_contracts.runs.words import count, rate

_CAUSES = {
    "changed": "changed",
    "unmatched": "in this run only",
    "unfinished": "unfinished in one of the runs",
    "outage": "undecided through an outage in one of the runs",
}
_COUNTED = {"new": "not in the baseline and failing", "cleared": "cleared by a replay"}


def evidence_of(comparison: Comparison) -> str:
    """For example "90% to 70% on 200 paired scenarios; 45 broke, 5 fixed; p < 0.0001"."""
    before = comparison.before.pass_rate
    after = comparison.after.pass_rate
    p_value = comparison.p_value
    if before is None or after is None or p_value is None:
        return "no scenario is unchanged and finished in both runs"
    shifts = [f"{len(some):,} {_COUNTED.get(kind, kind)}" for kind, some in _kinds(comparison).items() if some]
    return (
        f"{rate(before)} to {rate(after)} on {count(comparison.paired, 'paired scenario')}; "
        f"{', '.join(shifts) or 'no result changed'}; {'p < 0.0001' if p_value < 0.0001 else f'p = {p_value:.3g}'}"
    )


def name_of(run: ComparedRun) -> str:
    draft = ", a draft" if run.draft else ""
    release = f", release {excerpt(run.release, 80)}" if run.release else ""
    played = f", {run.repeats} repeats" if run.repeats > 1 else ""
    status = "" if run.status == "completed" else f", {run.status}"
    versions = f"{run.evaluation} v{run.evaluation_version} on {agent_of(run)}"
    return excerpt(f"{versions}{draft}{release}{played}{status} ({run.id})", 400)


def left_out_of(run: ComparedRun) -> str | None:
    causes = [f"{number:,} {_CAUSES[cause]}" for cause, number in run.left_out if number]
    return f"left out: {', '.join(causes)}" if causes else None


def changes_of(comparison: Comparison, most: int) -> tuple[list[tuple[str, Change]], int]:
    """At most `most` with their kinds, and the number left out. A quarter of the room is kept for good news."""
    listed = [(kind, change) for kind, some in _kinds(comparison).items() for change in some]
    worse = len(comparison.broke) + len(comparison.new_failures) + len(comparison.worsened)
    bad = listed[:worse]
    good = listed[worse:]
    shown = [*bad[: most - min(len(good), most // 4)], *good][:most]
    return shown, len(listed) - len(shown)


def place_of(change: Change) -> str:
    return f"{excerpt(change.title, 200)}, {'whole conversation' if change.step is None else f'step {change.step}'}"


def replays_of(kind: str, change: Change) -> str | None:
    """What the replays of a scenario showed, if it had any."""
    if not change.replays:
        return None
    if kind == "cleared":
        return f"{'what was new ' if change.new_faults else ''}passed replay {change.replays}, so it is flaky"
    return f"failed {count(change.replays, 'replay')}: {'confirmed' if change.confirmed else 'too few to confirm it'}"


def lines_of(showing: Showing, most: int) -> Iterator[tuple[str, str]]:
    """One side of a change, as labelled lines of inert text."""
    if not showing.played:
        yield "answer", "(no result)"
    if showing.played > 1:
        yield "passed", f"{showing.passed} of {showing.played}"
    if showing.answer is not None:
        yield "answer", excerpt(showing.answer, most) if showing.answer.strip() else "(empty)"
    if showing.tool_calls:
        yield "tools", excerpt(as_called(showing.tool_calls), most)
    if showing.reason:
        yield "why", excerpt(showing.reason, most)


def _kinds(comparison: Comparison) -> dict[str, list[Change]]:
    """By the word for them, the bad news first."""
    rest = {kind: getattr(comparison, kind) for kind in ("worsened", "fixed", "improved", "cleared")}
    return {"broke": comparison.broke, "new": comparison.new_failures, **rest}
