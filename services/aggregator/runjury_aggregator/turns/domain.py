"""Keeps withheld text from keys that may not manage, and from other systems."""

from runjury_checks.decisions import Part
from runjury_checks.kinds import KINDS
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import FOR_ADMINS
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.outcomes import Outcome

_NEVER_QUOTING = {name for name, kind in KINDS.items() if kind.forbids_text}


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
