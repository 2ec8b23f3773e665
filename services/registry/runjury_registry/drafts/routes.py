"""A person reads a draft through the routes of versions, as any other version."""

from typing import Annotated

from pydantic import Field

from runjury_base.documents import Page
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.evaluations.evaluations import DraftSummary, EvaluationDraftSpec, EvaluationVersion, ThreadToSave
from runjury_kit.web.dependencies import AnAdmin, APerson, Idempotent, Paged, VersionNumber
from runjury_kit.web.router import Router
from runjury_registry.dependencies import DraftNumber, Restores, TheRegistry
from runjury_registry.drafts import saved_threads, service
from runjury_registry.evaluations.service import Edit

of_agents = Router("Drafts", capabilities=["agents"])
of_evaluations = Router("Drafts", capabilities=["agents", "evaluations"])
of_threads = Router("Drafts", capabilities=["agents", "evaluations", "threads"])
Base = Annotated[
    int | None, Field(ge=1, lt=2**31, description="The published version that was edited. By default the newest.")
]
Overrule = Annotated[
    int | None,
    Field(
        ge=1, lt=2**31, description="Where the draft clashes with this version, and it is the newest, the draft wins."
    ),
]


@of_agents.post("/agents/{agent}/drafts", status_code=201)
async def create_agent_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    agent: str,
    spec: AgentSpec,
    based_on: Base = None,
    restores: Restores = None,
) -> AgentVersion:
    """The agent need not exist yet. The description and secret headers wait with the draft until it is published."""
    return await service.save_agent_draft(
        registry, caller, attempt, agent, spec, based_on, draft=None, restores=restores
    )


@of_agents.get("/agents/{agent}/drafts")
async def list_agent_drafts(caller: APerson, registry: TheRegistry, agent: str, paging: Paged) -> Page[DraftSummary]:
    """Each with the version that it is based on."""
    return await registry.read(caller.organization, service.list_agent_drafts, agent, paging)


@of_agents.put("/agents/{agent}/drafts/{version}")
async def replace_agent_draft(
    caller: AnAdmin, registry: TheRegistry, attempt: Idempotent, agent: str, version: VersionNumber, spec: AgentSpec
) -> AgentVersion:
    """A version never changes, so the answer is a draft with a new number, which takes this one's place."""
    return await service.save_agent_draft(registry, caller, attempt, agent, spec, based_on=None, draft=version)


@of_agents.post("/agents/{agent}/drafts/{version}/publish")
async def publish_agent_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    agent: str,
    version: VersionNumber,
    overrule: Overrule = None,
) -> AgentVersion:
    """It keeps its number. One that was overtaken is merged under a new number, or refused with what clashes."""
    return await service.publish_agent_draft(registry, caller, attempt, agent, version, overrule)


@of_agents.delete("/agents/{agent}/drafts/{version}", status_code=204)
async def discard_agent_draft(caller: AnAdmin, registry: TheRegistry, agent: str, version: VersionNumber) -> None:
    """Its number is not used again. Its runs and turns stay, and a run in progress finishes."""
    await service.discard_agent_draft(registry, caller, agent, version)


@of_evaluations.post("/evaluations/{evaluation}/drafts", status_code=201)
async def create_evaluation_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    spec: EvaluationDraftSpec,
    based_on: Base = None,
) -> EvaluationVersion:
    """With `{}` it is a copy, to be edited through the routes of scenarios and test sets with `draft`."""
    return await service.save_evaluation_draft(registry, caller, attempt, Edit(evaluation, based_on), spec)


@of_evaluations.get("/evaluations/{evaluation}/drafts")
async def list_evaluation_drafts(
    caller: APerson, registry: TheRegistry, evaluation: str, paging: Paged
) -> Page[DraftSummary]:
    """Each with the version that it is based on."""
    return await registry.read(caller.organization, service.list_evaluation_drafts, evaluation, paging)


@of_evaluations.put("/evaluations/{evaluation}/drafts/{version}")
async def replace_evaluation_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    version: VersionNumber,
    spec: EvaluationDraftSpec,
) -> EvaluationVersion:
    """A version never changes, so the answer is a draft with a new number, which takes this one's place."""
    return await service.save_evaluation_draft(registry, caller, attempt, Edit(evaluation, draft=version), spec)


@of_evaluations.post("/evaluations/{evaluation}/drafts/{version}/publish")
async def publish_evaluation_draft(
    caller: AnAdmin,
    registry: TheRegistry,
    attempt: Idempotent,
    evaluation: str,
    version: VersionNumber,
    overrule: Overrule = None,
) -> EvaluationVersion:
    """It keeps its number. One that was overtaken is merged under a new number, or refused with what clashes."""
    return await service.publish_evaluation_draft(registry, caller, attempt, evaluation, version, overrule)


@of_evaluations.delete("/evaluations/{evaluation}/drafts/{version}", status_code=204)
async def discard_evaluation_draft(
    caller: AnAdmin, registry: TheRegistry, evaluation: str, version: VersionNumber
) -> None:
    """Its number is not used again. Its runs stay, and one in progress finishes."""
    await service.discard_evaluation_draft(registry, caller, evaluation, version)


@of_threads.post("/evaluations/{evaluation}/drafts/from-thread", status_code=201)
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
    return await saved_threads.save_thread(registry, caller, attempt, Edit(evaluation, draft=draft), asked)
