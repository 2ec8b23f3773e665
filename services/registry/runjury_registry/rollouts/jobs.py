"""Asks for the verdict on each automatic rollout, and carries it out."""

import asyncio
import logging
import time
from dataclasses import dataclass, field

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.live.rollouts import Ending, Rollout, RolloutVerdict
from runjury_directory.client import directory_of
from runjury_kit.loops import repeat
from runjury_registry.rollouts import store
from runjury_registry.tenant import Registry

log = logging.getLogger(__name__)
_WAIT_SECONDS = 60
_REST_FACTOR = 20
"""A verdict that took a second is not asked for again for this many, so that the aggregator has time for its stream."""


@dataclass
class RolloutWatcher:
    """Every replica has one. Ending a rollout is a transaction that checks that it is still under way."""

    registry: Registry
    _resting_until: dict[str, float] = field(default_factory=dict)

    async def run(self) -> None:
        seconds = self.registry.context.settings.rollout_seconds
        await asyncio.sleep(seconds)
        await repeat(self.look, seconds)

    async def look(self) -> None:
        began = time.monotonic()
        self._resting_until = {one: until for one, until in self._resting_until.items() if until > began}
        for organization, rollout in await self.registry.context.db.read(store.automatic):
            if rollout.id not in self._resting_until:
                try:
                    await self._follow_verdict(organization, rollout)
                except (Refused, Unavailable) as error:
                    log.warning("The rollout %s has no verdict for now. %s", rollout.id, error)

    async def _follow_verdict(self, organization: str, rollout: Rollout) -> None:
        from runjury_registry.rollouts.service import end_by_verdict

        context = self.registry.context
        aggregator = context.peer("aggregator")
        began = time.monotonic()
        found = await aggregator.ask(organization, "/internal/verdicts", RolloutVerdict, rollout, _WAIT_SECONDS)
        if found.verdict == "wait":
            self._resting_until[rollout.id] = began + min((time.monotonic() - began) * _REST_FACTOR, _WAIT_SECONDS)
            return
        ending: Ending = "promoted" if found.verdict == "promote" else "rolled_back"
        await end_by_verdict(self.registry, organization, rollout, ending, found.reason)
        (await directory_of(context)).expire()
