"""The outcomes that an event brings, and keeping withheld text from keys that may not manage and from other systems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Self

from runjury_checks.decisions import Part
from runjury_checks.kinds import KINDS
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.envelope import TurnEvent
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.runs.analyses import FOR_ADMINS
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.packed import NO_PASSES, PassedRule, PassedRules, unpack
from runjury_contracts.turns.turns import Turn

_NEVER_QUOTING = {name for name, kind in KINDS.items() if kind.forbids_text}


class CountedTurn(NamedTuple):
    organization: str
    agent: str
    version: int
    time: datetime
    erred: bool


@dataclass(slots=True)
class Decided:
    """Outcomes of one turn, with those of the rules that passed still packed."""

    event: TurnEvent
    turn: Turn | Subject
    """Whichever is at hand. Most turns are counted without the making of a subject."""
    outcomes: Sequence[Outcome]
    passed: PassedRules = NO_PASSES
    scores: Mapping[int, float] = field(default_factory=dict)

    @classmethod
    def of_turn(cls, event: TurnRecorded) -> Self:
        data = event.data
        return cls(event, data.turn, data.outcomes, data.passed, data.scores)

    def whole(self) -> list[Outcome]:
        if not self.passed:
            return list(self.outcomes)
        return sorted([*unpack(self.event.about, self.passed, self.scores), *self.outcomes], key=_as_decided)

    def in_order(self) -> Sequence[Outcome | PassedRule]:
        """As `whole`, with nothing unpacked."""
        if self.passed and self.outcomes:
            return sorted([*self.passed, *self.outcomes], key=_as_decided)
        return self.outcomes or self.passed.items


def _as_decided(outcome: Outcome | PassedRule) -> tuple[int, int]:
    return outcome.attempt, outcome.position


def as_seen_by(caller: Caller, turn: LabelledTurn) -> LabelledTurn:
    if "manage" in caller.scopes:
        return turn
    # The model's replies hold whatever a check kept from the caller.
    calls = [call.model_copy(update={"reply": None, "messages": []}) for call in turn.model_calls]
    outcomes = [without_quotes(outcome) for outcome in turn.outcomes] if turn.withholds else turn.outcomes
    remarks = [remark for remark in turn.remarks if turn.was_delivered(remark)]
    return turn.model_copy(update={"withheld": [], "remarks": remarks, "model_calls": calls, "outcomes": outcomes})


def without_quotes(outcome: Outcome) -> Outcome:
    """The outcome without its reason and parts, in which a judge, a service or a schema can quote the answer."""
    if outcome.kind in _NEVER_QUOTING:
        return outcome
    parts = [Part(text=FOR_ADMINS, status=part.status) for part in outcome.parts]
    return outcome.model_copy(update={"reason": outcome.reason and FOR_ADMINS, "parts": parts})
