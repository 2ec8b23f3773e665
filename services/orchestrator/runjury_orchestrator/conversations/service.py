"""Gives the judge the turns of a run's conversation."""

from sqlalchemy import Connection

from runjury_base.problems import invalid_field, not_found
from runjury_checks.transcripts import Transcript
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.outcomes import Subject
from runjury_orchestrator.conversations import store
from runjury_orchestrator.conversations.domain.steps import ConversationId
from runjury_orchestrator.conversations.domain.transcripts import require_fit, turns_of
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.state import State


async def get_transcript(state: State, caller: Caller, subject: Subject) -> Transcript:
    """The steps before the subject's, or all those of a whole conversation."""
    if (place := subject.place) is None:
        raise invalid_field("place", "is required, since only the conversations of runs are kept here")
    count = place.step + subject.whole

    def read(connection: Connection) -> Transcript:
        run_store.get(connection, caller.organization, place.run)
        stored = store.steps_with_evidence(connection, ConversationId.model_validate(vars(place)), before=count)
        if len(stored) < count or any(step.result.gone for step, _ in stored):
            raise not_found("conversation", subject.thread)
        turns = turns_of(snapshots.script_at(connection, place.run, place.scenario), stored)
        require_fit(turns, state.context.settings.limits)
        return Transcript(turns=turns)

    return await state.context.db.read(read)
