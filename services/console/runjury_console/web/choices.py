"""What forms offer to choose from: models, agents, keys, drafts and periods of time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from runjury_base.problems import invalid_field
from runjury_console.web.context import PageContext
from runjury_contracts.access.keys import KeyView
from runjury_contracts.access.people import Person
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import ModelView
from runjury_contracts.live.rates import WINDOWS


@dataclass(frozen=True)
class KnownNames:
    models: list[str]
    tools: list[str]


async def model_names(ctx: PageContext) -> list[str]:
    return sorted(model.identifier for model in await ctx.api.at("models").every(ModelView))


async def known_to(ctx: PageContext, agents: Sequence[AgentVersion]) -> KnownNames:
    tools = {tool.name for agent in agents for tool in agent.tools}
    return KnownNames(await model_names(ctx), sorted(tools))


async def all_agents(ctx: PageContext) -> list[AgentVersion]:
    agents = await ctx.api.at("agents").every(AgentVersion) if ctx.can("agents") else []
    return sorted(agents, key=lambda agent: agent.identifier)


async def all_keys(ctx: PageContext) -> list[KeyView]:
    """None for a viewer, who may not list them."""
    return await ctx.api.at("keys").every(KeyView) if ctx.admin else []


async def actor_names(ctx: PageContext) -> dict[str, str]:
    """Of keys and people, by id."""
    people = await ctx.api.at("people").every(Person) if ctx.admin else []
    return {key.id: key.name for key in await all_keys(ctx)} | {person.id: person.email for person in people}


async def payers(ctx: PageContext, present: str | None = None) -> list[tuple[str, str]]:
    """The keys that work can be charged to, oldest first. The `present` one stays whatever its scopes."""
    now = datetime.now(UTC)
    usable = [key for key in await all_keys(ctx) if not key.refusal(now)]
    return [(key.id, key.name) for key in reversed(usable) if "turns" in key.scopes or key.id == present]


def _days(days: object) -> timedelta:
    if not isinstance(days, int) or not 0 < days <= 3650:
        raise invalid_field("days", "must be a whole number from 1 to 3650")
    return timedelta(days)


def days_ago(days: object) -> str:
    return (datetime.now(UTC) - _days(days)).isoformat()


def with_expiry(document: dict[str, Any]) -> dict[str, Any]:
    """With `expires_at` in place of a number of `days`."""
    days = document.pop("days", None)
    return document if days is None else document | {"expires_at": (datetime.now(UTC) + _days(days)).isoformat()}


def bounds(chosen: dict[str, Any]) -> dict[str, str]:
    """`since` and `until` for the API, from a filter's `period`, or from its first and last day."""
    if window := WINDOWS.get(chosen.get("period", "")):
        return {"since": (datetime.now(UTC) - window).isoformat()}
    found = {}
    for name, days_later in (("since", 0), ("until", 1)):
        if chosen.get("period") == "days" and name in chosen:
            try:
                day = datetime.strptime(chosen[name], "%Y-%m-%d").replace(tzinfo=UTC)
                found[name] = (day + timedelta(days_later)).isoformat()
            except (ValueError, OverflowError):
                raise invalid_field(name, "must be a date, such as 2026-03-31") from None
    return found
