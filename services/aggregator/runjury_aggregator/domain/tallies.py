"""Outcomes, added up."""

from dataclasses import dataclass
from typing import Self

from runjury_contracts.turns.outcomes import Outcome


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    scored: int = 0
    score_sum: float = 0.0

    def count(self, outcome: Outcome) -> None:
        if outcome.status == "passed":
            self.passed += 1
        elif outcome.status == "failed":
            self.failed += 1
        else:
            self.undecided += 1
        if outcome.score is not None:
            self.scored += 1
            self.score_sum += outcome.score

    def absorb(self, other: Self) -> None:
        for name, figure in vars(other).items():
            setattr(self, name, getattr(self, name) + figure)

    @property
    def pass_rate(self) -> float | None:
        decided = self.passed + self.failed
        return self.passed / decided if decided else None

    @property
    def mean_score(self) -> float | None:
        return self.score_sum / self.scored if self.scored else None
