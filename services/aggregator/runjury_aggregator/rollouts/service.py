"""Finding the two sides that a caller means, and giving the verdict on them."""

import re
from asyncio import to_thread
from dataclasses import replace
from datetime import datetime

import numpy as np

from runjury_aggregator.filters import newest_version
from runjury_aggregator.rollouts import domain, store
from runjury_aggregator.rollouts.store import Sides
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.rollouts import DEFAULT_MARGIN, Compared, Rollout, RolloutVerdict, Side, Unit
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_directory.client import directory_of
from runjury_kit.addresses import Addresses, sealed_in
from runjury_kit.service import Context
from runjury_statistics.sequential import Flags

_NUMBER = re.compile(r"[0-9]{1,9}")


async def compare(
    context: Context,
    caller: Caller,
    agent: str,
    *,
    stable: str | None,
    candidate: str | None,
    by: Compared | None,
    unit: Unit | None,
    margin: float | None,
    since: datetime | None,
) -> RolloutVerdict:
    newest = await newest_version(context, caller, agent)
    rollout: Rollout | None = None
    if stable is None and candidate is None and by != "release":
        rollout = await _newest_rollout(context, caller.organization, newest.identifier)
        sides = _sides_of(caller.organization, rollout)
    else:
        sides = _named_sides(caller.organization, newest.identifier, stable, candidate, by)
        if sides.by == "version":
            await _require_versions(context, sides)
            rollout = await _rollout_of(context, sides)
    return await _verdict(
        context,
        replace(sides, rollout=rollout.id if rollout else None, since=since, first_version=newest.first_version),
        unit or (rollout.sticky if rollout else "user"),
        margin or (rollout.margin if rollout else DEFAULT_MARGIN),
    )


async def verdict_on(context: Context, organization: str, rollout: Rollout) -> RolloutVerdict:
    return await _verdict(context, _sides_of(organization, rollout), rollout.sticky, rollout.margin)


def _sides_of(organization: str, rollout: Rollout) -> Sides:
    return Sides(organization, rollout.agent, "version", rollout.stable, rollout.candidate, rollout.id)


def _named_sides(
    organization: str, agent: str, stable: str | None, candidate: str | None, by: Compared | None
) -> Sides:
    if stable is None or candidate is None:
        missing = "stable" if stable is None else "candidate"
        raise invalid_field(missing, "is required: name both sides, or neither for the newest rollout")
    named = {"stable": stable, "candidate": candidate}
    not_numbers = [field for field, name in named.items() if not _NUMBER.fullmatch(name)]
    if by == "version" and not_numbers:
        raise invalid_field(not_numbers[0], "must be the number of a version")
    if by == "release" or not_numbers:
        sides = Sides(organization, agent, "release", stable, candidate)
    else:
        sides = Sides(organization, agent, "version", int(stable), int(candidate))
    if sides.stable == sides.candidate:
        raise invalid_field("candidate", "must differ from `stable`")
    return sides


async def _require_versions(context: Context, sides: Sides) -> None:
    for field, version in {"stable": sides.stable, "candidate": sides.candidate}.items():
        if await _checks_of(context, sides, int(version)) is None:
            raise invalid_field(field, f"{sides.agent!r} has no version {version}. For releases, add by=release")


async def _newest_rollout(context: Context, organization: str, agent: str, query: str = "") -> Rollout:
    return await context.peer("registry").ask(organization, f"/internal/agents/{agent}/rollout{query}", Rollout)


async def _rollout_of(context: Context, sides: Sides) -> Rollout | None:
    query = f"?stable={sides.stable}&candidate={sides.candidate}"
    try:
        return await _newest_rollout(context, sides.organization, sides.agent, query)
    except Refused as refusal:
        if refusal.problem.status != 404:
            raise
        return None


async def _checks_of(context: Context, sides: Sides, version: int) -> list[PlannedCheck] | None:
    """None if the agent has no such version, as when it was deleted and made again."""
    directory = await directory_of(context)
    try:
        resolved = await directory.agent(sides.organization, sides.agent, version)
    except Refused as refusal:
        if refusal.problem.status != 404:
            raise
        return None
    # While the secret key is rotated, two of the registry's replicas seal one `http` check's address differently.
    reseal = Addresses(context.keyring, sides.organization).reseal
    return [sealed_in(planned, reseal) for planned in resolved.live]


async def _changes(context: Context, sides: Sides, stored: store.StoredTraffic) -> dict[str, domain.Change | None]:
    """A release has the checks of each version that its turns were held to."""
    if sides.by == "version":
        versions = [{int(sides.stable)}, {int(sides.candidate)}]
    elif stored.turns:
        versions = [stored.versions(of_candidate=False), stored.versions(of_candidate=True)]
    else:
        directory = await directory_of(context)
        versions = [{(await directory.agent(sides.organization, sides.agent)).agent.version}] * 2
    stable, candidate = [[await _checks_of(context, sides, one) or [] for one in sorted(side)] for side in versions]
    return domain.changes(stable, candidate)


async def _verdict(context: Context, sides: Sides, unit: Unit, margin: float) -> RolloutVerdict:
    stored = await context.db.read(lambda connection: store.read(connection, sides, unit))
    checks = await _changes(context, sides, stored)
    traffic = await to_thread(stored.traffic)
    measures = await to_thread(domain.measures, traffic, checks, margin, stored.restarts)
    verdict, reason = domain.verdict_of(measures, margin)
    if stored.restarts:
        reason += f" Only the newest {len(stored.turns):,} turns are compared."

    def side(name: int | str, turns: Flags) -> Side:
        return Side(name=str(name), turns=int(turns.sum()), units=len(np.unique(traffic.units[turns])))

    return RolloutVerdict(
        verdict=verdict,
        reason=reason,
        agent=sides.agent,
        by=sides.by,
        unit=unit,
        margin=margin,
        rollout=sides.rollout,
        since=stored.since,
        until=stored.until,
        stable=side(sides.stable, ~traffic.is_candidate),
        candidate=side(sides.candidate, traffic.is_candidate),
        measures=measures,
    )
