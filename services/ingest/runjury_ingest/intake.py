"""Takes batches of submissions: each becomes a recorded turn, once, or a rejection."""

import logging
from asyncio import to_thread
from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlalchemy import Connection

from runjury_contracts.casts import Cast
from runjury_contracts.events import TurnRecorded
from runjury_contracts.problems import Refused
from runjury_contracts.turns import Turn
from runjury_ingest.domain.events import read_event
from runjury_ingest.domain.recording import check_lengths, record
from runjury_ingest.domain.submissions import OTLP, Rejected, Rejection, Result, Submission, reject
from runjury_ingest.store import rejected, seen
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.directory import Directory
from runjury_kit.service import Context

log = logging.getLogger(__name__)
Made = TypeVar("Made")
Wanted = tuple[str, str, int, str | None]
"""An organization, an agent and its version as a turn names them, and the key if the turn came with one."""


class Intake:
    def __init__(self, context: Context) -> None:
        self._limits, self._outbox = context.settings.limits, context.outbox
        self._directory = Directory(context.peer("registry"))
        self._commits = GroupCommit(context.db, self._store_all)

    async def take(self, submissions: Sequence[Submission]) -> list[Result]:
        """The results are durable when this returns."""
        results = await self.decide(submissions)
        await self._commits.submit(results)
        return results

    async def decide(self, submissions: Sequence[Submission]) -> list[Result]:
        """One result for each. A passing fault raises Unavailable, and is never a rejection."""
        turns = await to_thread(lambda: [self._or_rejection(one, self._read, one) for one in submissions])
        read = list(zip(submissions, turns, strict=True))
        wanted = {_wanted(one, turn) for one, turn in read if isinstance(turn, Turn)}
        found = {some: await self._look_up(*some) for some in wanted}

        def finish(one: Submission, turn: Turn | Rejection) -> Result:
            if isinstance(turn, Rejection):
                return turn
            if isinstance(pin := found[_wanted(one, turn)], Rejected):
                return self.reject(one, pin)
            return self._or_rejection(one, record, one.organization, turn, *pin, self._limits)

        return await to_thread(lambda: [finish(one, turn) for one, turn in read])

    def store(self, connection: Connection, results: Sequence[Result]) -> None:
        turns = [result for result in results if isinstance(result, TurnRecorded)]
        self._outbox.add(connection, seen.first_sightings(connection, turns))
        rejected.add(connection, [result for result in results if isinstance(result, Rejection)])

    def reject(self, submission: Submission, why: Rejected) -> Rejection:
        return reject(submission, why, self._limits.max_event_bytes)

    def _store_all(self, connection: Connection, batches: Sequence[Sequence[Result]]) -> list[None]:
        self.store(connection, [result for batch in batches for result in batch])
        return [None] * len(batches)

    def _read(self, submission: Submission) -> Turn:
        turn: Turn = submission.content if submission.origin == OTLP else read_event(submission, self._limits)
        check_lengths(turn, self._limits)
        return turn

    async def _look_up(
        self, organization: str, agent: str, version: int, key: str | None
    ) -> tuple[Cast, str] | Rejected:
        try:
            key = key or (await self._directory.organization(organization)).ingest_key
            return await self._directory.cast(organization, agent, version or None), key
        except Refused as refusal:
            return Rejected(str(refusal))

    def _or_rejection(self, submission: Submission, step: Callable[..., Made], *arguments: object) -> Made | Rejection:
        """A step is pure, so it would fail again: even a defect must not hold up the other events."""
        try:
            return step(*arguments)
        except Rejected as why:
            return self.reject(submission, why)
        except Exception as error:
            log.error("An event from %s could not be read (%s).", submission.origin, type(error).__name__)
            return self.reject(submission, Rejected(f"Runjury failed to read the event ({type(error).__name__})."))


def _wanted(submission: Submission, turn: Turn) -> Wanted:
    return submission.organization, turn.agent, turn.agent_version, submission.key
