"""Lists threads, and gives a judge a live thread as it stood before one of its turns."""

import asyncio
from collections.abc import Sequence
from functools import partial

from pydantic_core import to_json
from sqlalchemy import Connection, func, select

from runjury_aggregator.tables import schema
from runjury_aggregator.threads import store
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.service import narrow_to_caller
from runjury_aggregator.turns.tables import turns
from runjury_base.documents import Page
from runjury_base.limits import Limits
from runjury_base.problems import Refused, Unavailable
from runjury_checks.transcripts import Transcript, TranscriptTurn
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.erasures import marks_of
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.threads import Thread
from runjury_contracts.turns.turns import Turn
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context

_LOOKS = 20
"""How often to look for a turn, since a judge can be asked about it a moment before it is stored here."""
_PAUSE_SECONDS = 0.1
_SETUP = {"instructions", "tools"}


async def list_threads(context: Context, caller: Caller, selection: TurnSelection, paging: Paging) -> Page[Thread]:
    selection = await narrow_to_caller(context, caller, selection)
    return await context.db.read(lambda connection: store.page(connection, selection, paging))


async def earlier_turns(context: Context, caller: Caller, subject: Subject) -> Transcript:
    """While the subject's own turn is not stored, those before it may not be either, so the judge has to wait."""
    read = partial(transcript_before, organization=caller.organization, subject=subject, limits=context.settings.limits)
    for _ in range(_LOOKS):
        if transcript := await context.db.read(read):
            return transcript
        await asyncio.sleep(_PAUSE_SECONDS)
    raise Unavailable(f"The turn {subject.turn} is not stored yet.")


def transcript_before(connection: Connection, organization: str, subject: Subject, limits: Limits) -> Transcript | None:
    """None while the subject's own turn is not stored. Raises Refused rather than leave anything out."""
    if subject.thread == subject.turn:
        return Transcript(turns=[])
    if connection.scalar(select(turns.c.organization).filter_by(id=subject.turn)) != organization:
        about = organization, marks_of(subject.thread, subject.user), subject.happened
        if not Tombstones(schema).surviving(connection, [subject], lambda _: about):
            raise Refused(410, "The turn was erased, or is past the retention period.")
        return None
    thread = TurnSelection(organization, subject.agent, thread=subject.thread, traffic=True, until=subject.time)
    if (connection.scalar(select(func.sum(turns.c.size)).where(*thread.conditions())) or 0) > limits.max_body_bytes:
        raise Refused(413, f"The thread's earlier turns are past {limits.describe('max_body_bytes', 'bytes')}.")
    # Sorted here: to spare itself that, SQLite would walk the index of all the agent's turns.
    rows = sorted(connection.execute(select(turns.c.time, turns.c.id, turns.c.content).where(*thread.conditions())))
    stored = [Turn.model_validate_json(row.content, extra="ignore") for row in rows]
    # A refused message never reached the agent, and is kept from its history afterwards.
    seen = [turn for turn in stored if turn.blocked_at != "input"]
    if cut := next((turn for turn in seen if turn.truncated), None):
        raise Refused(413, f"The earlier turn {cut.id} was too large to be recorded whole.")
    earlier = [TranscriptTurn.delivered(turn) for turn in seen]
    if _characters(earlier) > limits.max_judged_characters:
        limit = limits.describe("max_judged_characters", "characters")
        raise Refused(413, f"The thread's earlier turns are past {limit}.")
    return Transcript(turns=earlier)


def _characters(earlier: Sequence[TranscriptTurn]) -> int:
    """The length of what a judge is sent. Every turn repeats the instructions and the tools, but they count once."""
    setups = {to_json(getattr(turn, name)).decode() for turn in earlier for name in _SETUP}
    exchanges = (one.model_dump_json(exclude={"id", "duration_ms", *_SETUP}, exclude_defaults=True) for one in earlier)
    return sum(map(len, setups)) + sum(map(len, exchanges))
