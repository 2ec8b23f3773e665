"""Reading and writing rollouts."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from runjury_base.problems import Refused, not_found
from runjury_contracts.live.rollouts import Rollout
from runjury_registry.rollouts.tables import rollouts
from runjury_registry.tenant import Tenant

_UNDER_WAY = rollouts.c.splits.is_not(None)


def under_way(tenant: Tenant, agent_id: str) -> Rollout | None:
    return tenant.scalar(rollouts.c.content, rollouts.c.splits == agent_id)


def all_under_way(tenant: Tenant) -> dict[str, Rollout]:
    """By the agent's permanent id."""
    query = select(rollouts.c.splits, rollouts.c.content).where(tenant.owns(rollouts), _UNDER_WAY)
    return {row.splits: row.content for row in tenant.connection.execute(query)}


def automatic(connection: Connection) -> list[tuple[str, Rollout]]:
    """Those that wait for their verdict, each with its organization."""
    rows = connection.execute(select(rollouts.c.organization, rollouts.c.content).where(_UNDER_WAY))
    return [(row.organization, row.content) for row in rows if row.content.automatic]


def newest_first(tenant: Tenant, agent_id: str) -> Iterator[Rollout]:
    query = select(rollouts.c.content).where(tenant.owns(rollouts), rollouts.c.agent_id == agent_id)
    return iter(tenant.connection.scalars(query.order_by(rollouts.c.id.desc())).all())


def get(tenant: Tenant, agent_id: str, rollout_id: str) -> Rollout:
    found: Rollout | None = tenant.scalar(
        rollouts.c.content, rollouts.c.agent_id == agent_id, rollouts.c.id == rollout_id
    )
    if found is None:
        raise not_found("rollout", rollout_id)
    return found


def put(tenant: Tenant, agent_id: str, rollout: Rollout) -> None:
    splits = agent_id if rollout.status == "under_way" else None
    tenant.put(rollouts, id=rollout.id, agent_id=agent_id, splits=splits, content=rollout)


def remove_all(tenant: Tenant, agent_id: str) -> None:
    tenant.delete(rollouts, rollouts.c.agent_id == agent_id)


def busy(rollout: Rollout) -> Refused:
    """The refusal of whatever would replace the stable version."""
    what = f"Version {rollout.candidate} of {rollout.agent!r} is being rolled out."
    return Refused(409, f"{what} Promote it or roll it back before you publish another.")
