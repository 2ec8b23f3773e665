import asyncio

import pytest

from runjury_base.problems import Refused, Unavailable
from runjury_kit.cache import Cache, Patience


class Owner:
    """Answers with the number of the fetch, unless it has a fault or a gate for the key."""

    def __init__(self, **options):
        self.time, self.fetches, self.faults, self.gates = 0, 0, {}, {}
        self.cache = Cache(self.fetch, clock=lambda: self.time, **options)

    async def fetch(self, key):
        self.fetches += 1
        if key in self.gates:
            await self.gates[key].wait()
        if key in self.faults:
            raise self.faults[key]
        return self.fetches

    async def at(self, time, key="key"):
        self.time = time
        return await self.cache.get(key)


async def test_a_value_is_at_most_two_seconds_old():
    owner = Owner()
    assert [await owner.at(time) for time in (0, 1.99, 2, 3.99, 4)] == [1, 1, 2, 2, 3]


async def test_a_stale_value_is_served_for_ten_minutes_while_its_owner_is_away_and_asked_only_now_and_then():
    owner = Owner()
    await owner.at(0)
    owner.faults["key"] = Unavailable("Down.")
    assert [await owner.at(time) for time in (2, 3, 599)] == [1, 1, 1]
    assert owner.fetches == 3
    with pytest.raises(Unavailable):
        await owner.at(600)


async def test_what_is_due_of_many_is_fetched_together_and_the_rest_is_left_to_get():
    owner = Owner()
    asked = []

    async def fetch_many(keys):
        asked.append(keys)
        return {key: "together" for key in keys if key != "unknown"}

    await owner.at(0, "old")
    await owner.at(1, "fresh")
    owner.time = 2
    keys = ["old", "fresh", "new", "unknown"]
    assert await owner.cache.get_many(keys, fetch_many) == {"old": "together", "fresh": 2, "new": "together"}
    assert asked == [["old", "new", "unknown"]]
    assert [await owner.at(2, key) for key in keys] == ["together", 2, "together", 3]
    assert await owner.at(4, "new") == 4


async def test_many_are_given_even_if_fetching_them_took_longer_than_they_stay_fresh():
    owner = Owner()

    async def fetch_many(keys):
        owner.time += 5
        return dict.fromkeys(keys, "slow")

    await owner.at(0, "a")
    assert await owner.cache.get_many("abc", fetch_many) == {"a": 1, "b": "slow", "c": "slow"}


async def test_what_was_fetched_together_while_the_owner_changed_is_fetched_again():
    owner = Owner()

    async def fetch_many(keys):
        owner.cache.expire()
        return dict.fromkeys(keys, "outdated")

    await owner.cache.get_many("ab", fetch_many)
    assert await owner.at(0, "a") == 1


@pytest.mark.parametrize("fault", [Refused(404, "No such route."), Unavailable("Down.")])
async def test_fetching_many_that_fails_changes_nothing_and_is_not_tried_while_the_owner_is_away(fault):
    owner = Owner()
    asked = []

    async def fetch_many(keys):
        asked.append(owner.time)
        raise fault

    before = [await owner.at(0, key) for key in "ab"]
    owner.faults = dict.fromkeys("ab", Unavailable("Down."))
    for owner.time in (2, 4):
        assert await owner.cache.get_many("ab", fetch_many) == {}
        assert [await owner.cache.get(key) for key in "ab"] == before
    assert asked == [2]


async def test_a_refusal_is_not_cached_and_ends_the_old_value():
    owner = Owner()
    await owner.at(0)
    for fault in (Refused(404, "Gone."), Unavailable("Down.")):
        owner.faults["key"] = fault
        with pytest.raises(type(fault)):
            await owner.at(2)
    owner.faults.clear()
    assert await owner.at(2) == 4


async def test_callers_share_a_fetch_which_outlives_the_one_that_began_it():
    owner = Owner()
    owner.gates["key"] = asyncio.Event()
    first, second = (asyncio.create_task(owner.at(0)) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    owner.gates["key"].set()
    assert (await second, owner.fetches) == (1, 1)


async def test_the_value_that_was_used_longest_ago_makes_room():
    owner = Owner(size=2)
    assert [await owner.at(0, key) for key in "abacab"] == [1, 2, 1, 3, 1, 4]


async def test_the_bound_holds_when_a_stale_value_comes_back_to_a_full_cache():
    owner = Owner(size=1)
    await owner.at(0, "a")
    owner.faults["a"], owner.gates["a"] = Unavailable("Down."), asyncio.Event()
    stale = asyncio.create_task(owner.at(5, "a"))
    await asyncio.sleep(0)
    before = await owner.at(5, "b")
    owner.gates["a"].set()
    assert await stale == 1
    assert await owner.at(5, "b") != before


async def test_an_owner_that_is_known_to_be_away_is_not_waited_for():
    owner = Owner()
    await owner.at(0)
    owner.faults["key"] = Unavailable("Down.")
    await owner.at(2)
    owner.faults.clear()
    owner.gates["key"] = asyncio.Event()
    assert await owner.at(4) == 1
    owner.gates["key"].set()
    assert await owner.at(4) == 3


async def test_after_a_known_change_neither_a_fresh_value_nor_a_fetch_under_way_will_do():
    owner = Owner()
    await owner.at(0, "fresh")
    owner.gates["slow"] = asyncio.Event()
    before = asyncio.create_task(owner.at(0, "slow"))
    await asyncio.sleep(0.01)

    owner.cache.expire()

    after = asyncio.create_task(owner.at(0, "slow"))
    await asyncio.sleep(0.01)
    owner.gates["slow"].set()
    await asyncio.gather(before, after)
    assert (owner.fetches, await owner.at(0, "fresh")) == (3, 4)


async def test_caches_of_one_owner_share_the_wait_for_it_but_wait_on_for_what_has_changed(monkeypatch):
    patience, waits, wait = Patience(0.02), [], asyncio.wait
    first, second = Owner(patience=patience), Owner(patience=patience)
    for owner in (first, second):
        await owner.at(0)
        owner.gates["key"] = asyncio.Event()

    def noting(tasks, timeout):
        waits.append(timeout)
        return wait(tasks, timeout=timeout and timeout + 0.005)

    monkeypatch.setattr(asyncio, "wait", noting)
    assert [await first.at(2), await second.at(2)] == [1, 1]
    second.cache.expire()
    asyncio.get_running_loop().call_later(0.01, second.gates["key"].set)
    assert await second.at(2) == 3
    assert waits[1:] == [0, None]
    first.gates["key"].set()
