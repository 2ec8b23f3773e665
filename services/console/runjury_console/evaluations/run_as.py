"""The keys that an evaluation's runs can be charged to, and what keeps one from running it."""

from collections.abc import Sequence
from datetime import UTC, datetime

from runjury_console.web.choices import all_keys
from runjury_console.web.context import PageContext
from runjury_contracts.access.keys import Key
from runjury_contracts.evaluations.evaluations import EvaluationVersion


async def run_as_choices(ctx: PageContext) -> list[tuple[str, str]]:
    """Every key that works, oldest first."""
    working = [key for key in reversed(await all_keys(ctx)) if not key.refusal(datetime.now(UTC))]
    return [(key.id, f"{key.name} ({why})" if (why := _obstacle(key, ())) else key.name) for key in working]


async def why_it_cannot_pay(ctx: PageContext, evaluation: EvaluationVersion, agents: Sequence[str]) -> str | None:
    key = next((key for key in await all_keys(ctx) if key.id == evaluation.run_as), None)
    if key is None:
        return "It has no run-as key. Choose one under “Run as”."
    why = _obstacle(key, agents)
    return why and f"Its run-as key “{key.name}” {why}. Choose another under “Run as”."


def _obstacle(key: Key, agents: Sequence[str]) -> str | None:
    if key.refusal(datetime.now(UTC)):
        return "was revoked" if key.revoked_at else "has expired"
    if "turns" not in key.scopes:
        return "may not take turns"
    beyond = [agent for agent in agents if key.agents is not None and agent not in key.agents]
    return f"may not use the agent {beyond[0]}" if beyond else None
