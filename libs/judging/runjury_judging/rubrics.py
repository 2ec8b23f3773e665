"""Rubrics are written once for a case, and from then on found again."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, Protocol

from runjury_base.ids import digest, is_private
from runjury_base.problems import Refused, Unavailable
from runjury_checks.decisions import Undecided
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.runs.rubrics import SET_UP_FOLLOWS, WrittenRubrics
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.peers import segment
from runjury_kit.service import Context

_TIME_OF_DAY = re.compile(r"(?<=\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\dZ")
"""As the prompt variable `now` writes it. It would make every turn's instructions new ones."""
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


class SharedRubrics:
    """Finds a case's rubrics or has them written. It caches nothing, so deleted ones are gone everywhere at once."""

    def __init__(self, store: RubricStore) -> None:
        self._store = store
        self._under_way: dict[CaseKey, asyncio.Event] = {}

    async def find_or_write(self, key: CaseKey, write: Write) -> list[str]:
        """Of a case's concurrent repeats, one writes. Should it fail, each of the others tries for itself."""
        if first := self._under_way.get(key):
            await first.wait()
            return await self._look_up_or_write(key, write)
        done = self._under_way[key] = asyncio.Event()
        try:
            return await self._look_up_or_write(key, write)
        finally:
            del self._under_way[key]
            done.set()

    async def _look_up_or_write(self, key: CaseKey, write: Write) -> list[str]:
        return (await self._store.find(key) or await self._store.keep(key, await write())).rubrics


def case_key(
    organization: str, subject: Subject, case: str | None, thread: Sequence[TranscriptTurn], judge: PinnedModel
) -> CaseKey | None:
    """What a case's rubrics are kept under. Live traffic has no case: no turn of it comes again."""
    if not (subject.place and case):
        return None
    # Their writer may have seen who the user is. Other runs would be misgraded by that, and keep it past an erasure.
    own = f"{case}-{digest(subject.user)}" if subject.user else case
    set_up = _set_up(thread)
    if is_private(subject.run):
        # Its judge may be anybody's server, whose rubrics must grade neither published runs nor another judge's.
        set_up.append(f"private {judge.id}")
    if set_up:
        own += SET_UP_FOLLOWS + digest(*set_up)[:32]
    return CaseKey(organization, subject.place.evaluation, own, subject.draft)


def _set_up(thread: Sequence[TranscriptTurn]) -> list[str]:
    """The instructions and tools that rubrics are written from, each once."""
    instructions = {_TIME_OF_DAY.sub("", turn.instructions) for turn in thread if turn.instructions}
    tools = {json.dumps(tool, sort_keys=True) for turn in thread for tool in turn.tools or []}
    return sorted(instructions | tools)
