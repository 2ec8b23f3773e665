"""Which version takes a turn while a rollout is under way. Every replica chooses alike, and none stores anything."""

from runjury_base.ids import digest
from runjury_contracts.agents.resolved import TrafficSplit


def version_for(split: TrafficSplit, thread: str | None, user: str | None, first_turn: str) -> int:
    """A request that names neither a thread nor a user goes by `first_turn`, the id of its tool loop's first record."""
    goes_by_user = user and (split.sticky == "user" or not thread)
    unit = f"user {user}" if goes_by_user else f"thread {thread or first_turn}"
    # With the rollout's id in it, the same people do not get every candidate.
    draw = int(digest(split.rollout, unit)[:12], 16) / 16**12
    return split.candidate if draw < split.share else split.stable
