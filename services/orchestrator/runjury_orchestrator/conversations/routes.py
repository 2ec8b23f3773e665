"""The route by which the judge reads a run's conversation."""

from runjury_checks.transcripts import Transcript
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.web.dependencies import AnyCaller
from runjury_kit.web.router import InternalRouter
from runjury_orchestrator.conversations import service
from runjury_orchestrator.routes import TheState

internal = InternalRouter()


@internal.post("/transcripts")
async def get_transcript(caller: AnyCaller, state: TheState, subject: Subject) -> Transcript:
    return await service.get_transcript(state, caller, subject)
