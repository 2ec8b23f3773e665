import asyncio
from contextlib import asynccontextmanager
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from runjury_contracts.agents.models import Connection
from runjury_models.throttle.queues import Throttle
from tests.libs.models.virtual import in_virtual_time


@asynccontextmanager
async def place(throttle, connection, is_background=True):
    with throttle.queue_of(connection) as queue:
        await queue.enter(throttle.priority(is_background=is_background))
        try:
            yield
        finally:
            queue.leave()


async def call(throttle, *, at=0, lasts=0, is_background=True, id="MOD-1", **limits):
    """Returns the time at which the call started."""
    await asyncio.sleep(at)
    async with place(throttle, Connection(id=id, url="", **limits), is_background):
        started = asyncio.get_running_loop().time()
        await asyncio.sleep(lasts)
    return started


def starts_of(*calls):
    async def story():
        throttle = Throttle()
        return await asyncio.gather(*(call(throttle, **fields) for fields in calls))

    return in_virtual_time(story)


def test_calls_past_the_concurrency_wait_their_turn():
    assert starts_of(*[{"lasts": 10, "max_concurrency": 2}] * 5) == [0, 0, 10, 10, 20]


def test_the_rate_spaces_calls_also_after_a_quiet_spell():
    limit = {"requests_per_minute": 30}
    assert starts_of(limit, limit, {"at": 3, **limit}, {"at": 100, **limit}, {"at": 101, **limit}) == [
        0,
        2,
        4,
        100,
        102,
    ]


def test_connections_do_not_hold_each_other_up():
    assert starts_of(*[{"id": id, "lasts": 10, "max_concurrency": 1} for id in "aab"]) == [0, 10, 0]


def test_a_raised_limit_frees_those_who_wait():
    old = {"lasts": 10, "max_concurrency": 1, "requests_per_minute": 1}
    assert starts_of(old, old, {"at": 1}) == [0, 1, 1]


def test_a_lowered_limit_counts_calls_in_flight():
    calls = [{"lasts": 10}, {"at": 1, "lasts": 5, "max_concurrency": 1}]
    assert starts_of(*calls) == [0, 10]


def test_a_live_caller_goes_before_those_who_can_wait():
    limit = {"lasts": 10, "max_concurrency": 1}
    assert starts_of(limit, limit, {"at": 1, "is_background": False, **limit}) == [0, 20, 10]


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 5), st.none() | st.integers(0, 12)), max_size=12),
    st.integers(1, 3),
    st.sampled_from([None, 30, 60]),
)
def test_limits_hold_and_nothing_is_left_behind_however_calls_are_cancelled(plans, places, rate):
    throttle, running, starts = Throttle(), [], []
    connection = Connection(id="MOD-1", url="", max_concurrency=places, requests_per_minute=rate)

    async def one(at, lasts):
        await asyncio.sleep(at)
        async with place(throttle, connection):
            running.append(None)
            starts.append((asyncio.get_running_loop().time(), len(running)))
            try:
                await asyncio.sleep(lasts)
            finally:
                running.pop()

    async def story():
        tasks = [asyncio.create_task(one(at, lasts)) for at, lasts, _ in plans]
        for task, (_, _, cancelled_at) in zip(tasks, plans, strict=True):
            if cancelled_at is not None:
                asyncio.get_running_loop().call_at(cancelled_at, task.cancel)
        ends = await asyncio.gather(*tasks, return_exceptions=True)
        await call(throttle, at=300, id="another")
        return ends

    assert not any(isinstance(end, Exception) for end in in_virtual_time(story))
    assert all(count <= places for _, count in starts)
    assert all(later - earlier >= (60 / rate if rate else 0) for (earlier, _), (later, _) in pairwise(starts))
    assert len(throttle) == 1
