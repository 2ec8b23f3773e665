from runjury_contracts.evaluations.drafts import ThreadToSave
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.router import Router
from runjury_kit.web.routing import AnAdmin
from runjury_registry.dependencies import DraftNumber, TheRegistry
from runjury_registry.evaluations.service import Edit
from runjury_registry.saved_threads import service

router = Router("Drafts", capabilities=["agents", "evaluations", "threads"])


@router.post("/evaluations/{evaluation}/drafts/from-thread", status_code=201)
async def save_thread_as_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    asked: ThreadToSave,
    draft: DraftNumber = None,
) -> EvaluationVersion:
    """The scenario is the last of a new draft, or of the one that takes the place of `draft`.

    Erasing the thread or its user erases the scenario from every version.
    """
    return await service.save_thread(registry, caller, attempt, Edit(evaluation, draft=draft), asked)
