import asyncio
from datetime import date
from types import SimpleNamespace

from runjury_base.problems import Unavailable
from runjury_billing.charges import UsageBuffer
from runjury_contracts.billing.usage import Spent

PAYER = ("acme", "KEY-1", date(2026, 12, 25), "support", False)


def buffer_writing_to(events, unconfirmed=0):
    """The first `unconfirmed` writes land, and are reported as failed."""

    async def write(work):
        work(events)
        if len(events) <= unconfirmed:
            raise Unavailable("The database does not answer.")

    outbox = SimpleNamespace(add=lambda stored, events: stored.extend(events))
    return UsageBuffer(
        SimpleNamespace(db=SimpleNamespace(write=write), outbox=outbox, settings=SimpleNamespace(batch_seconds=0))
    )


async def test_calls_are_added_up_and_the_last_are_written_at_shutdown():
    events = []
    buffer = buffer_writing_to(events)
    for _ in range(3):
        buffer.add(PAYER, Spent(judge_calls=1, input_tokens=5))
    await buffer.aclose()
    assert [(event.data.judge_calls, event.data.input_tokens) for event in events] == [(3, 15)]


async def test_a_write_that_is_made_again_has_the_same_id_and_figures():
    events = []
    buffer = buffer_writing_to(events, unconfirmed=1)
    buffer.add(PAYER, Spent(judge_calls=1))
    while not events:
        await asyncio.sleep(0)
    buffer.add(PAYER, Spent(judge_calls=2))
    await buffer.aclose()
    assert len(events) == 3
    assert sorted(data.judge_calls for data in {event.id: event.data for event in events}.values()) == [1, 2]
