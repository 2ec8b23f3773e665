"""Rubrics are written once for a case, and from then on found again."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, Protocol

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.runs.rubrics import WrittenRubrics
from runjury_judging.judge import Undecided
from runjury_kit.peers import segment
from runjury_kit.service import Context

Write = Callable[[], Awaitable[WrittenRubrics]]


class CaseKey(NamedTuple):
    organization: str
    evaluation: str
    """A permanent id."""
    case: str
    draft: bool = False
    """Whether it is a run of a draft that asks."""


class RubricStore(Protocol):
    async def find(self, key: CaseKey) -> WrittenRubrics | None: ...

    async def keep(self, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
        """Returns those of whoever was first."""


class RemoteRubrics:
    """The judge service's store, from any other service."""

    def __init__(self, context: Context) -> None:
        self._context = context

    async def find(self, key: CaseKey) -> WrittenRubrics | None:
        try:
            return await self._ask(key, None)
        except Refused as refusal:
            if refusal.problem.status == 404:
                return None
            raise

    async def keep(self, key: CaseKey, written: WrittenRubrics) -> WrittenRubrics:
        return await self._ask(key, written)

    async def _ask(self, key: CaseKey, written: WrittenRubrics | None) -> WrittenRubrics:
        target = f"/internal/evaluations/{segment(key.evaluation)}/rubrics/{segment(key.case)}?draft={key.draft}"
        try:
            return await self._context.peer("judge").ask(key.organization, target, WrittenRubrics, written)
        except Unavailable as error:
            raise Undecided(f"The case's rubrics could not be reached. {error}", outage=True) from None


class RubricBook:
    """It caches nothing, so rubrics that were deleted are gone for every process at once."""

    def __init__(self, store: RubricStore) -> None:
        self._store = store
        self._under_way: dict[CaseKey, asyncio.Event] = {}

    async def of(self, key: CaseKey, write: Write) -> list[str]:
        """Of a case's concurrent repeats, one writes. Should it fail, each of the others tries for itself."""
        if first := self._under_way.get(key):
            await first.wait()
            return await self._find_or_write(key, write)
        done = self._under_way[key] = asyncio.Event()
        try:
            return await self._find_or_write(key, write)
        finally:
            del self._under_way[key]
            done.set()

    async def _find_or_write(self, key: CaseKey, write: Write) -> list[str]:
        return (await self._store.find(key) or await self._store.keep(key, await write())).rubrics
