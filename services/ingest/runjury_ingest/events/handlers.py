"""Takes the events in the organizations' Kafka topics."""

from collections.abc import Sequence
from datetime import UTC, datetime

from runjury_base.problems import Unavailable
from runjury_contracts.turns.published import TurnCompleted
from runjury_ingest.domain import Submission, in_order, turn_time
from runjury_ingest.events.domain import binary_attributes
from runjury_ingest.intake import Intake
from runjury_kit.bus.inbox import Inbox, InboxRecord
from runjury_kit.database.columns import now


def inbox_of(intake: Intake) -> Inbox:
    async def receive(records: Sequence[InboxRecord]) -> None:
        if await intake.is_full():
            raise Unavailable("Too many published turns wait to be passed on, so the next ones stay in Kafka.")
        read_at = now()
        await intake.take([_submission(record, read_at, place) for place, record in enumerate(records)])

    return Inbox(TurnCompleted.topic, receive)


def _submission(record: InboxRecord, read_at: datetime, place: int) -> Submission:
    # The record's own time keeps a backlog in the right windows. A producer may set it to anything.
    stamped = datetime.fromtimestamp(max(0, min(record.timestamp_ms / 1000, read_at.timestamp())), UTC)
    published_at = in_order(turn_time(stamped, read_at), place)
    attributes = binary_attributes(record.headers)
    return Submission(record.organization, None, record.origin, published_at, record.value or b"", attributes)
