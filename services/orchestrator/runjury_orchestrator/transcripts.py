"""Gives the judge the turns of a run's conversation."""

from sqlalchemy import Connection

from runjury_base.problems import invalid_field, not_found
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.transcripts import Transcript
from runjury_kit.web.routing import AnyCaller, TheContext, internal_router
from runjury_orchestrator.domain.conversations import Conversation
from runjury_orchestrator.domain.transcripts import require_fit, turns_of
from runjury_orchestrator.store import runs, snapshots, steps

router = internal_router()


@router.post("/transcripts")
async def get_transcript(caller: AnyCaller, context: TheContext, subject: Subject) -> Transcript:
    """The steps before the subject's, or all those of a whole conversation."""
    if (place := subject.place) is None:
        raise invalid_field("place", "is required, since only the conversations of runs are kept here")
    count = place.step + subject.whole

    def read(connection: Connection) -> Transcript:
        runs.get(connection, caller.organization, place.run)
        stored = steps.with_evidence(connection, Conversation.model_validate(vars(place)), before=count)
        if len(stored) < count or any(step.result.gone for step, _ in stored):
            raise not_found("conversation", subject.thread)
        turns = turns_of(snapshots.script_at(connection, place.run, place.scenario), stored)
        require_fit(turns, context.settings.limits)
        return Transcript(turns=turns)

    return await context.db.read(read)
