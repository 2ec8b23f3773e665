"""Holds the turns of people's runs to the rate limits of the keys that they run as."""

import asyncio
from collections import Counter
from contextlib import AbstractAsyncContextManager, nullcontext

from runjury_base.ids import is_private
from runjury_base.problems import Refused
from runjury_billing.rate_limits import KeyRateLimiter
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_directory.client import Directory
from runjury_kit.service import Context
from runjury_orchestrator.runs.store import RunRow

_LOOK_AGAIN_SECONDS = 1
"""So that a limit that is raised, or a key that is revoked, is noticed soon."""


def is_paced(run: RunRow) -> bool:
    """A person's run of an evaluation or a suite. A key's own run was one request, and counted as that."""
    return run.person is not None and (is_private(run.run_id) or not is_unsaved(run.evaluation_id))


class TurnPacer:
    """Counts apart from the key's requests. Otherwise a run would use up the calls that follow or cancel it."""

    def __init__(self) -> None:
        self._limiter = KeyRateLimiter()
        self._waiting: Counter[str] = Counter()

    async def wait(self, directory: Directory, organization: str, key_id: str, run_id: str) -> None:
        """Returns once the key may take a turn, and counts that. Raises Refused if the key stops working."""
        while not await self._counted(directory, organization, key_id):
            await self._pause(run_id)

    def delay_of(self, run_id: str) -> str | None:
        return "its key has reached its rate limit" if run_id in self._waiting else None

    async def _counted(self, directory: Directory, organization: str, key_id: str) -> bool:
        key = await directory.usable(organization, key_id)
        try:
            await directory.pace(key, self._limiter)
        except Refused as refusal:
            if refusal.problem.status != 429:
                raise
            return False
        return True

    async def _pause(self, run_id: str) -> None:
        self._waiting[run_id] += 1
        try:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
        finally:
            self._waiting[run_id] -= 1
            if not self._waiting[run_id]:
                del self._waiting[run_id]


async def pacer_of(context: Context) -> TurnPacer:
    """The process's one pacer."""
    return await context.shared.get(_open, context)


def _open(_context: Context) -> AbstractAsyncContextManager[TurnPacer]:
    return nullcontext(TurnPacer())
