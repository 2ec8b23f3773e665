"""What the forms offer to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from runjury_base.pages import Page
from runjury_console.web.visit import Visit
from runjury_contracts.access.keys import KeyView
from runjury_contracts.access.people import Person
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import ModelView
from runjury_contracts.evaluations.drafts import DraftSummary


@dataclass(frozen=True)
class Known:
    models: list[str]
    tools: list[str]


async def model_names(visit: Visit) -> list[str]:
    return sorted(model.identifier for model in await visit.api.at("models").every(ModelView))


async def known_to(visit: Visit, agents: Sequence[AgentVersion]) -> Known:
    tools = {tool.name for agent in agents for tool in agent.tools}
    return Known(await model_names(visit), sorted(tools))


async def all_agents(visit: Visit) -> list[AgentVersion]:
    agents = await visit.api.at("agents").every(AgentVersion) if visit.can("agents") else []
    return sorted(agents, key=lambda agent: agent.identifier)


async def all_keys(visit: Visit) -> list[KeyView]:
    """None for a viewer, who may not list them."""
    return await visit.api.at("keys").every(KeyView) if visit.admin else []


async def actor_names(visit: Visit) -> dict[str, str]:
    """Of keys and people, by id."""
    people = await visit.api.at("people").every(Person) if visit.admin else []
    return {key.id: key.name for key in await all_keys(visit)} | {person.id: person.email for person in people}


async def drafts_of(visit: Visit, evaluation: str) -> list[int] | None:
    """The numbers of its open drafts. None if there is no such evaluation, as for cases that came with their run."""
    found = await visit.api.at("evaluations", evaluation, "drafts").find(Page[DraftSummary], limit=500)
    return None if found is None else [draft.version for draft in found.items]


async def payers(visit: Visit) -> list[tuple[str, str]]:
    """The keys that work can be charged to, oldest first."""
    now = datetime.now(UTC)
    usable = [key for key in await all_keys(visit) if not key.refusal(now)]
    return [(key.id, key.name) for key in reversed(usable) if "turns" in key.scopes]
