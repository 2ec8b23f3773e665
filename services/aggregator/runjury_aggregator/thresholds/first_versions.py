"""Tells an agent's versions from those of a deleted one that had its identifier."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress

from runjury_base.problems import Refused, Unavailable
from runjury_directory.client import Directory
from runjury_kit.cache import Cache

Version = tuple[str, str, int]
"""An organization, an agent, and a version's number."""
_KEPT_SECONDS = 86_400
_PAUSE_SECONDS = 10


class FirstVersions:
    """A version's agent never changes, so the registry is asked when a version is new, and not for each batch."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._known = Cache(self._fetch, fresh=_KEPT_SECONDS, stale=math.inf, size=100_000)
        self._ask_again_at = -math.inf

    async def of(self, versions: Iterable[Version]) -> dict[Version, int]:
        """The first version of each one's agent. While the registry is away, new versions are left out."""
        found = {}
        for version in versions:
            with suppress(Unavailable):
                found[version] = 1 if version[-1] == 1 else await self._known.get(version)
        return found

    async def _fetch(self, version: Version) -> int:
        if time.monotonic() < self._ask_again_at:
            raise Unavailable("The registry did not answer a moment ago.")
        try:
            return (await self._directory.agent(*version)).agent.first_version
        except Refused:
            # It is deleted, so no later agent has it.
            return 1
        except Unavailable:
            self._ask_again_at = time.monotonic() + _PAUSE_SECONDS
            raise
