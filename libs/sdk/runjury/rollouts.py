"""The calls that roll a version out, and ask for the verdict on it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from runjury.runs import RunsClient
from runjury_contracts.live.rollouts import Rollout, RolloutVerdict, Unit


class RolloutsClient(RunsClient):
    """The part of AsyncClient that starts, judges and ends rollouts."""

    async def start_rollout(
        self,
        agent: str,
        candidate: int | Mapping[str, Any],
        *,
        share: float | None = None,
        sticky: Unit | None = None,
        automatic: bool = False,
        margin: float | None = None,
    ) -> Rollout:
        """Give a share of the chat traffic, by default 0.1, to a version, a draft, or an agent as a suite has it."""
        named = {"version": candidate} if isinstance(candidate, int) else {"content": dict(candidate)}
        request = {**named, "share": share, "sticky": sticky, "automatic": automatic, "margin": margin}
        return await self.api.at("agents", agent, "rollouts").create(Rollout, request)

    async def rollouts(self, agent: str) -> list[Rollout]:
        """Newest first, so one that is under way is the first."""
        return await self.api.at("agents", agent, "rollouts").every(Rollout)

    async def rollout_verdict(
        self,
        agent: str,
        stable: int | str | None = None,
        candidate: int | str | None = None,
        *,
        unit: Unit | None = None,
        margin: float | None = None,
        since: datetime | None = None,
    ) -> RolloutVerdict:
        """Numbers are versions, and texts are releases. With neither, it is about the agent's newest rollout."""
        by = "release" if isinstance(stable, str) or isinstance(candidate, str) else "version"
        query = {"stable": stable, "candidate": candidate, "by": by, "unit": unit, "margin": margin}
        return await self.api.at("agents", agent, "rollout").get(
            RolloutVerdict, **query, since=since and since.isoformat()
        )

    async def set_rollout_share(self, rollout: Rollout, share: float) -> Rollout:
        """Give the candidate another share of the traffic. The verdict goes on with the turns so far."""
        return await self.api.at("agents", rollout.agent, "rollouts", rollout.id).call(
            "PATCH", Rollout, {"share": share}
        )

    async def promote(self, rollout: Rollout) -> Rollout:
        """Give the candidate all the traffic, whatever the verdict is."""
        return await self._end(rollout, "promote")

    async def roll_back(self, rollout: Rollout) -> Rollout:
        """Give the stable version all the traffic again."""
        return await self._end(rollout, "roll-back")

    async def _end(self, rollout: Rollout, ending: str) -> Rollout:
        api = self.api.at("agents", rollout.agent, "rollouts", rollout.id, ending)
        return await api.idempotent().call("POST", Rollout)
