"""Lists threads, and gives a judge a live thread as it stood before one of its turns."""

import asyncio
from functools import partial
from itertools import accumulate

from sqlalchemy import Connection, select

from runjury_aggregator.tables import schema
from runjury_aggregator.threads import store
from runjury_aggregator.turns.rows import turn_of
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.service import narrow_to_caller
from runjury_aggregator.turns.tables import turns
from runjury_base.documents import Page
from runjury_base.limits import Limits
from runjury_base.problems import Refused, Unavailable
from runjury_checks.transcripts import Transcript, TranscriptTurn
from runjury_checks.window import running_characters, window_of
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.erasures import marks_of
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.threads import Thread
from runjury_erasure.tombstones import Tombstones, is_published
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context

_LOOKS = 20
"""How often to look for a turn, since a judge can be asked about it a moment before it is stored here."""
_PAUSE_SECONDS = 0.1


async def list_threads(context: Context, caller: Caller, selection: TurnSelection, paging: Paging) -> Page[Thread]:
    selection = await narrow_to_caller(context, caller, selection)
    return await context.db.read(lambda connection: store.page(connection, selection, paging))


async def earlier_turns(context: Context, caller: Caller, subject: Subject, *, window: bool) -> Transcript:
    """While the subject's own turn is not stored, those before it may not be either, so the judge has to wait."""
    limits = context.settings.limits
    read = partial(transcript_before, organization=caller.organization, subject=subject, limits=limits, window=window)
    for _ in range(_LOOKS):
        if transcript := await context.db.read(read):
            return transcript
        await asyncio.sleep(_PAUSE_SECONDS)
    raise Unavailable(f"The turn {subject.turn} is not stored yet.")


def transcript_before(
    connection: Connection, organization: str, subject: Subject, limits: Limits, *, window: bool = False
) -> Transcript | None:
    """None while the subject's own turn is not stored. Raises Refused for what is too long, unless as a `window`."""
    if subject.thread == subject.turn:
        return Transcript(turns=[])
    if connection.scalar(select(turns.c.organization).filter_by(id=subject.turn)) != organization:
        about = organization, marks_of(subject.thread, subject.user), subject.happened
        if not Tombstones(schema).surviving(connection, [subject], lambda _: about, is_published):
            raise Refused(410, "The turn was erased, or is past the retention period.")
        return None
    thread = TurnSelection(organization, subject.agent, thread=subject.thread, traffic=True, until=subject.time)
    # A refused message never reached the agent, and is kept from its history afterwards.
    seen = *thread.conditions(), turns.c.blocked_at.is_distinct_from("input")
    newest_first = select(turns.c.size).where(*seen).order_by(turns.c.time.desc(), turns.c.id.desc())
    sizes = connection.scalars(newest_first.limit(limits.max_judged_turns + 1) if window else newest_first).all()
    fitting = sum(size <= limits.max_body_bytes for size in accumulate(sizes))
    if fitting < len(sizes) and not window:
        raise Refused(413, f"The thread's earlier turns are past {limits.describe('max_body_bytes', 'bytes')}.")
    rows = connection.execute(newest_first.with_only_columns(turns).limit(fitting)).all()
    stored = [turn_of(row) for row in reversed(rows)]
    transcript = Transcript(turns=[TranscriptTurn.delivered(turn) for turn in stored], is_window=fitting < len(sizes))
    if window:
        transcript = window_of(transcript, limits)
    if cut := next((turn for turn in stored[len(stored) - len(transcript.turns) :] if turn.truncated), None):
        raise Refused(413, f"The earlier turn {cut.id} was too large to be recorded whole.")
    if not window and max(running_characters(transcript.turns), default=0) > limits.max_judged_characters:
        limit = limits.describe("max_judged_characters", "characters")
        raise Refused(413, f"The thread's earlier turns are past {limit}.")
    return transcript
