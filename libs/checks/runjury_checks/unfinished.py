"""A turn that is not whole. What was found in it fails a check that forbids it, and nothing passes on it."""

from runjury_contracts.turns.outcomes import Decision
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Turn

NO_ANSWER = "The turn gave no answer."
INCOMPLETE = "The turn's trace is incomplete, so the agent may have said or done more."
CUT_OFF = {
    "length": "The reply was cut off at the token cap, so it is only a beginning.",
    "content_filter": "The reply was cut off by the provider's content filter, so it is only a beginning.",
    "interrupted": "The reply was cut off before it ended, so it is only a beginning.",
}


def why_unfinished(turn: Turn | TranscriptTurn) -> str | None:
    """The reason why nothing can pass on the turn, if there is one."""
    if turn.cut_off:
        return CUT_OFF[turn.cut_off]
    if turn.answer is None:
        return NO_ANSWER
    return INCOMPLETE if turn.incomplete else None


def is_only_cut_off(decision: Decision) -> bool:
    """Whether a check is undecided for no other reason. If it forbids something, it found none in the beginning."""
    return decision.status == "undecided" and decision.reason in CUT_OFF.values()
