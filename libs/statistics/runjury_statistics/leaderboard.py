"""Puts runs of the same scenarios side by side: their quality, time and cost, and where they differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil, comb
from statistics import median
from typing import NamedTuple, Protocol

from runjury_base.usage import Usage
from runjury_contracts.runs.leaderboards import DifferingScenario, Leaderboard, LeaderboardRow, ScenarioPasses
from runjury_contracts.runs.runs import UNFINISHED, Report, Run, ScenarioReport
from runjury_contracts.runs.statistics import Statistics
from runjury_contracts.turns.outcomes import Outcome
from runjury_statistics.paired import SIGNIFICANCE, PassCount, paired_test


class TakenTurn(Protocol):
    """As much of a step as counts here."""

    @property
    def answer(self) -> str | None: ...
    @property
    def blocked_by(self) -> Sequence[str]: ...
    @property
    def duration_ms(self) -> int | None: ...
    @property
    def usage(self) -> Usage | None: ...


class TurnTotals:
    """Adds up a run's turns one at a time, so that a caller need not hold them."""

    def __init__(self) -> None:
        self._durations: list[int] = []
        self._sums: dict[str, float] = {}
        self._unreported: set[str] = set()
        self._judges: set[str] = set()

    def add_turn(self, turn: TakenTurn) -> None:
        # An error or a refusal may have come before any model was called, or only after a timeout.
        is_answered = turn.answer is not None and not turn.blocked_by
        if is_answered and turn.duration_ms is not None:
            self._durations.append(turn.duration_ms)
        for name in Usage.model_fields:
            if (figure := getattr(turn.usage, name, None)) is not None:
                self._sums[name] = self._sums.get(name, 0) + figure
            elif is_answered:
                self._unreported.add(name)

    def add_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        self._judges.update(outcome.judge.model for outcome in outcomes if outcome.judge)

    def figures(self) -> dict[str, object]:
        """Fields of a row. The 95th percentile is by nearest rank, so some turn took that long."""
        durations = sorted(self._durations)
        return {
            "median_ms": median(durations) if durations else None,
            "p95_ms": durations[ceil(len(durations) * 95 / 100) - 1] if durations else None,
            "usage": {name: total for name, total in self._sums.items() if name not in self._unreported},
            "judges": sorted(self._judges),
        }


class Entrant(NamedTuple):
    row: LeaderboardRow
    passes: Sequence[PassCount]
    """For each scenario in order, of its decided plays. Empty for a run that has not ended."""


def unfinished_entrant(run: Run) -> Entrant:
    return Entrant(LeaderboardRow.model_validate({**dict(run), "run": run.id}), ())


def entrant_of(run: Run, statistics: Statistics | None, totals: TurnTotals, passes: Sequence[PassCount]) -> Entrant:
    """For a run that has ended."""
    rates = {"pass_rate": statistics.pass_rate, "interval": statistics.interval} if statistics else {}
    return Entrant(LeaderboardRow.model_validate({**dict(run), "run": run.id, **rates, **totals.figures()}), passes)


def leaderboards(reports: Iterable[Report]) -> list[Leaderboard]:
    """One for each evaluation whose very same scenarios several agents or models played."""
    alike: dict[tuple[object, ...], list[Report]] = defaultdict(list)
    for report in reports:
        alike[report.evaluation, *(play.fingerprint for play in report.scenarios[:: report.repeats])].append(report)
    return [_of_reports(some) for some in alike.values() if len({report.agent_label for report in some}) > 1]


def _of_reports(reports: Sequence[Report]) -> Leaderboard:
    first = reports[0]
    titles = [play.title for play in first.scenarios[:: first.repeats]]
    return leaderboard_of(first, [_entrant_in(report) for report in reports], titles.__getitem__)


def _entrant_in(report: Report) -> Entrant:
    if report.status in UNFINISHED:
        return unfinished_entrant(report)
    totals = TurnTotals()
    for play in report.scenarios:
        totals.add_outcomes(play.outcomes)
        for step in play.steps:
            totals.add_turn(step)
            totals.add_outcomes(step.outcomes)
    starts = range(0, len(report.scenarios), report.repeats)
    passes = [_passes(report.scenarios[start : start + report.repeats]) for start in starts]
    return entrant_of(report, report.statistics, totals, passes)


def _passes(plays: Sequence[ScenarioReport]) -> PassCount:
    decided = [play.passed for play in plays if play.passed is not None and not play.outage]
    return PassCount(sum(decided), len(decided))


def leaderboard_of(
    run: Run, entrants: Sequence[Entrant], title_at: Callable[[int], str], limit: int | None = None
) -> Leaderboard:
    """`run` is any of them. `title_at` is asked for the titles of at most `limit` scenarios, by position."""
    ranked = sorted(entrants, key=_rank)
    gaps = dict(_gaps(ranked))
    widest = sorted(gaps, key=lambda position: -gaps[position])[:limit]
    pairs = comb(len(ranked), 2)
    return Leaderboard(
        evaluation=run.evaluation,
        evaluation_version=run.evaluation_version,
        rows=[one.row.model_copy(update={"behind": _is_behind(one, ranked[0], pairs)}) for one in ranked],
        differing=[
            DifferingScenario(title=title_at(at), position=at, results=[_result(one, at) for one in ranked])
            for at in widest
        ],
        differing_count=len(gaps),
    )


def _rank(entrant: Entrant) -> float:
    return 1 if entrant.row.pass_rate is None else -entrant.row.pass_rate


def _gaps(entrants: Sequence[Entrant]) -> Iterator[tuple[int, float]]:
    """The position of each scenario that differs, and how far its highest share of passes is above its lowest."""
    scenarios = list(zip(*(one.passes for one in entrants if one.passes), strict=True))
    gaps = {counts: _gap(counts) for counts in set(scenarios)}
    return ((position, gap) for position, counts in enumerate(scenarios) if (gap := gaps[counts]))


def _gap(counts: Sequence[PassCount]) -> float:
    shares = [passed / played for passed, played in counts if played]
    return max(shares) - min(shares) if shares else 0


def _result(entrant: Entrant, position: int) -> ScenarioPasses:
    passed, played = entrant.passes[position] if entrant.passes else (0, 0)
    return ScenarioPasses(passed=passed, played=played)


def _is_behind(entrant: Entrant, first: Entrant, pairs: int) -> bool:
    """The first was picked for its result, so the level is divided among all pairs of rows (Bonferroni)."""
    both = zip(first.passes, entrant.passes, strict=False)
    if entrant is first or not (decided := [(ahead, own) for ahead, own in both if ahead.played and own.played]):
        return False
    tails = paired_test(decided)
    return tails.lower < tails.upper and tails.p_value <= SIGNIFICANCE / pairs
