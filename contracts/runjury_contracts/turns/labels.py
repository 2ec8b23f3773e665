"""What people say of a judge's outcomes, and how well the two agree."""

from datetime import datetime
from typing import Literal

from runjury_base.documents import Record, Spec
from runjury_contracts.turns.feedback import Feedback
from runjury_contracts.turns.outcomes import CheckedTurn
from runjury_contracts.turns.threads import FoundPassage


class LabelRequest(Spec):
    correct: bool
    """Whether the judge was right."""


class OutcomeLabel(Record):
    outcome: str
    turn: str | None
    """Null for the outcome of a whole scenario."""
    run: str | None
    agent: str
    check: str
    kind: str
    judge_model: str | None
    status: Literal["passed", "failed"]
    """What the judge decided."""
    score: float | None
    correct: bool
    key: str | None = None
    """The id of the key that last set the label."""
    person: str | None = None
    """Or of the person."""
    labelled_at: datetime


class LabelledTurn(CheckedTurn):
    labels: list[OutcomeLabel] = []
    """Of those outcomes that a person has marked."""
    feedback: Feedback | None = None
    """The last that was given."""
    passage: FoundPassage | None = None
    """Only in a list that was searched with `q`."""


class Confusion(Record):
    """Named for what the judge said, and whether people agree."""

    true_pass: int
    false_pass: int
    """The judge passed what people fail."""
    true_fail: int
    false_fail: int
    """The judge failed what people pass."""


class BestThreshold(Record):
    threshold: float
    balanced_accuracy: float
    """On the very labels that chose the threshold, so it flatters."""


class Agreement(Record):
    """The figures are null until people have both passed and failed something that the judge decided."""

    check: str
    kind: str
    rule: str | None = None
    """Checks without a name have a figure for each rule. This is its start, while one of its judgements is kept."""
    evaluation_id: str | None = None
    """For such checks whose rule was not recorded, as by the first release: they have a figure for each evaluation."""
    judge_model: str | None
    """The model's identifier. Null for outcomes that no model was asked for."""
    judge_name: str | None
    """The provider's name for it."""
    sample_size: int
    """Labelled outcomes that the judge decided."""
    undecided: int
    """Labelled examples that it did not. They are in no other figure."""
    confusion: Confusion
    balanced_accuracy: float | None
    """The mean of the shares of people's passes and of their fails that the judge got right. Chance is 0.5."""
    interval: tuple[float, float] | None
    """Of the balanced accuracy, at 95%."""
    kappa: float | None
    """Cohen's. Chance is 0."""
    best_threshold: BestThreshold | None
    """Also null for a kind that has no threshold, and where none does better than chance."""


class Agreements(Record):
    checks: list[Agreement]
