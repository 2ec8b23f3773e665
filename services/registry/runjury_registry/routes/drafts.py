"""The drafts of evaluations. A person reads one as any other version."""

from asyncio import to_thread
from collections.abc import Callable

from runjury_base.pages import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.drafts import DraftSummary, EvaluationDraftSpec, ThreadToSave
from runjury_contracts.evaluations.evaluations import EvaluationSpec, EvaluationVersion
from runjury_kit.database.columns import now
from runjury_kit.web.idempotency import Attempt, Idempotent
from runjury_kit.web.routing import AnAdmin, APerson, Paged, TheContext, VersionNumber, public_router
from runjury_registry.domain import threads
from runjury_registry.routes.editing import Base, Draft, Edit
from runjury_registry.routes.evaluations import checked
from runjury_registry.store import evaluation_drafts, evaluation_versions, evaluations, saved_threads
from runjury_registry.tenant import Registry, Tenant, TheRegistry
from runjury_registry.threads import turns_to_save

router = public_router("Drafts")


async def _save_evaluation(
    caller: Caller,
    registry: Registry,
    attempt: Attempt,
    spec: EvaluationDraftSpec,
    old: Callable[[Tenant], EvaluationVersion],
) -> EvaluationVersion:
    async def save(whole: EvaluationSpec) -> EvaluationVersion:
        changes = {name: getattr(whole, name) for name in spec.model_fields_set}
        return await registry.create(
            attempt, EvaluationVersion, lambda tenant: evaluation_drafts.save(tenant, caller, old(tenant), changes)
        )

    return await checked(EvaluationSpec.model_construct(**dict(spec)), registry.limits, save)


@router.post("/evaluations/{evaluation}/drafts", status_code=201)
async def create_evaluation_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    spec: EvaluationDraftSpec,
    based_on: Base = None,
) -> EvaluationVersion:
    """With `{}` it is a copy, to be edited through the routes of scenarios and test sets with `draft`."""
    return await _save_evaluation(
        caller, registry, attempt, spec, lambda tenant: evaluation_drafts.base_of_new(tenant, evaluation, based_on)
    )


@router.post("/evaluations/{evaluation}/drafts/from-thread", status_code=201)
async def save_thread_as_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    context: TheContext,
    attempt: Idempotent,
    evaluation: str,
    asked: ThreadToSave,
    draft: Draft = None,
) -> EvaluationVersion:
    """The scenario is the last of a new draft, or of the one that takes the place of `draft`.

    Erasing the thread or its user erases the scenario from every version.
    """
    caller.require("threads")
    await registry.read(caller.organization, lambda tenant: evaluations.get(tenant, evaluation))
    read_at = now()
    turns = await turns_to_save(context.peer("aggregator"), caller, asked, registry.limits)
    scenario = await to_thread(threads.scenario_of, turns, asked, registry.limits)
    edit, sources = Edit(caller, evaluation, draft=draft), threads.sources(turns, read_at)
    saved = await registry.create(
        attempt, EvaluationVersion, lambda t: saved_threads.save(t, edit.open(t), scenario, sources, caller.actor)
    )
    return saved.model_copy(update={"warnings": [*saved.warnings, *threads.warnings(turns)]})


@router.get("/evaluations/{evaluation}/drafts")
async def list_evaluation_drafts(
    caller: APerson, registry: TheRegistry, evaluation: str, paging: Paged
) -> Page[DraftSummary]:
    return await registry.read(caller.organization, lambda tenant: evaluation_drafts.page(tenant, evaluation, paging))


@router.put("/evaluations/{evaluation}/drafts/{version}")
async def replace_evaluation_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    version: VersionNumber,
    spec: EvaluationDraftSpec,
) -> EvaluationVersion:
    """A version never changes, so the answer is a draft with a new number, which takes this one's place."""
    return await _save_evaluation(
        caller, registry, attempt, spec, lambda tenant: evaluation_drafts.opened(tenant, evaluation, version)
    )


@router.post("/evaluations/{evaluation}/drafts/{version}/publish")
async def publish_evaluation_draft(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, evaluation: str, version: VersionNumber
) -> EvaluationVersion:
    """It keeps its number. One that was overtaken is merged under a new number, or refused with what clashes."""
    return await registry.create(
        attempt, EvaluationVersion, lambda tenant: evaluation_drafts.publish(tenant, caller, evaluation, version)
    )


@router.delete("/evaluations/{evaluation}/drafts/{version}", status_code=204)
async def discard_evaluation_draft(
    caller: AnAdmin, registry: TheRegistry, evaluation: str, version: VersionNumber
) -> None:
    """Its number is not used again. Its runs stay, and one in progress finishes."""
    await registry.change(
        caller.organization, lambda t: evaluation_versions.close(t, evaluation_drafts.opened(t, evaluation, version))
    )
