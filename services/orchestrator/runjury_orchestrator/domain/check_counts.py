"""How each of a run's checks did."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from runjury_contracts.runs.runs import CheckSummary
from runjury_contracts.turns.outcomes import Outcome, Status


class CheckCounts:
    """By name and kind, in the order in which they first came."""

    def __init__(self) -> None:
        self._statuses: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
        self._scores: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self.count(outcome.name, outcome.kind, outcome.status, outcome.score)

    def count(self, name: str, kind: str, status: Status, score: float | None) -> None:
        self._statuses[name, kind][status] += 1
        if score is not None:
            self._scores[name, kind].append(score)

    def summaries(self) -> list[CheckSummary]:
        return [self._summary(name, kind) for name, kind in self._statuses]

    def _summary(self, name: str, kind: str) -> CheckSummary:
        count, scores = self._statuses[name, kind], self._scores[name, kind]
        decided = count["passed"] + count["failed"]
        return CheckSummary(
            name=name,
            kind=kind,
            passed=count["passed"],
            failed=count["failed"],
            undecided=count["undecided"],
            invalid=count["invalid"],
            mean_score=fmean(scores) if scores else None,
            pass_rate=count["passed"] / decided if decided else None,
        )
