"""Which version takes a turn while a rollout is under way. Every replica chooses alike, and none stores anything."""

from runjury_base.ids import digest
from runjury_base.problems import Refused
from runjury_contracts.agents.resolved import TrafficSplit
from runjury_contracts.turns.chat import ChatRequest
from runjury_contracts.turns.turns import Turn
from runjury_kit.database.columns import now


def version_for(split: TrafficSplit, thread: str | None, user: str | None, first_turn: str) -> int:
    """A request that names neither a thread nor a user goes by `first_turn`, the id of its tool loop's first record."""
    goes_by_user = user and (split.sticky == "user" or not thread)
    unit = f"user {user}" if goes_by_user else f"thread {thread or first_turn}"
    # With the rollout's id in it, the same people do not get every candidate.
    draw = int(digest(split.rollout, unit)[:12], 16) / 16**12
    return split.candidate if draw < split.share else split.stable


def refused_turn(turn_id: str, agent: str, split: TrafficSplit, key: str, asked: ChatRequest, why: Refused) -> Turn:
    """It has none of the messages, since no mask or check has read them."""
    return Turn(
        id=turn_id,
        time=now(),
        origin="live",
        agent=agent,
        agent_version=split.candidate,
        release=asked.runjury.release,
        rollout=split.rollout,
        key=key,
        thread=asked.runjury.thread or turn_id,
        user=asked.user or None,
        error=f"The request was refused, and version {split.stable} accepts it. {why.problem.detail[:500]}",
        attempts=0,
        refused=True,
    )
