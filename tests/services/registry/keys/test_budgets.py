"""Processes that draw on one limit, against the real ledger, with a clock that the test moves."""

import asyncio
import random
from contextlib import suppress

import pytest

from runjury_base.problems import Unavailable
from runjury_billing import allowances
from runjury_billing.allowances import Allowances, LimitReached
from runjury_billing.charges import Charge
from runjury_contracts.access.keys import KeySpec, MonthlyLimit
from runjury_contracts.agents.models import Connection
from runjury_contracts.billing.allowances import TERM_SECONDS, AllowanceRequest, month_of, nothing
from runjury_registry.keys import store as keys
from runjury_registry.keys.budgets import Ledger
from runjury_registry.tables import schema
from runjury_registry.tenant import Tenant
from tests.services.hosting import Clock, migrated_database


class World:
    def __init__(self, db):
        self.db, self.clock, self.down, self.renewals, self.processes = db, Clock(), False, [], []
        self.billed = nothing()

    async def make_key(self, **limit):
        spec = KeySpec(name="team", scopes=["turns"], monthly_limit=MonthlyLimit(**limit))
        self.key = await self.db.write(lambda c: keys.create(self._tenant(c), spec, keys.new_token()))

    def change_limit(self, **limit):
        self.key = self.key.model_copy(update={"monthly_limit": MonthlyLimit(**limit)})

    def process(self):
        process = Allowances(self.renew, lambda: self.clock().timestamp(), self.clock)
        # The test says when it reports.
        process.keep_reporting = lambda: None
        return process

    async def renew(self, key, renewal):
        if self.down:
            raise Unavailable("The registry does not answer.")
        self.renewals.append(renewal)
        return await self.db.write(
            lambda c: Ledger(self._tenant(c), self.key, renewal.month, self.clock()).renew(renewal, self.billed)
        )

    async def take(self, process, turns=1, **each):
        for _ in range(turns):
            [account] = await process.with_some_left([self.key])
            account.charge({"turns": 1, **each})

    async def drain(self, process, **each):
        """How many more turns it is given."""
        taken = 0
        with suppress(LimitReached):
            while taken < 10_000:
                await self.take(process, **each)
                taken += 1
        return taken

    def _tenant(self, connection):
        return Tenant(connection, "acme", None, None, None)


@pytest.fixture(scope="module", params=["sqlite"])
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("registry"), schema) as database:
        yield database


@pytest.fixture
def world(db):
    return World(db)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("unit", "limit", "largest"), [("turns", 300, 1), ("tokens", 9000, 80), ("cost", 2.0, 0.02)])
async def test_callers_in_three_processes_reach_a_limit_and_pass_it_by_at_most_a_turn_each(
    world, unit, limit, largest, seed
):
    await world.make_key(**{unit: limit})
    chance, processes, sizes = random.Random(seed), [world.process() for _ in range(3)], []

    async def call_until_refused(process):
        with suppress(LimitReached):
            while len(sizes) < 10_000:
                [account] = await process.with_some_left([world.key])
                account.charge({"turns": 1})
                await asyncio.sleep(0)
                sizes.append(1 if unit == "turns" else chance.uniform(0, largest))
                account.charge({} if unit == "turns" else {unit: sizes[-1]})
                if chance.random() < 0.05:
                    await process.report()

    await asyncio.gather(*(call_until_refused(process) for process in processes for _ in range(4)))
    assert limit - 1e-9 <= sum(sizes) <= limit + (0 if unit == "turns" else 12 * largest)


@pytest.mark.parametrize("unit", ["tokens", "cost"])
async def test_turns_that_outgrow_a_block_count_once_though_usage_shows_them_before_their_process_does(world, unit):
    await world.make_key(**{unit: 1000})
    first, second = world.process(), world.process()
    [account] = await first.with_some_left([world.key])
    account.charge({unit: 600})
    world.billed[unit] = 600
    await world.take(second)
    await first.report()
    await second.aclose()
    assert await world.drain(first, **{unit: 10}) == 40


async def test_tokens_spent_before_the_limit_count_while_usage_shows_nothing_newer(world):
    await world.make_key(tokens=1000)
    world.billed["tokens"] = 600
    assert await world.drain(world.process(), tokens=10) == 40


async def test_tokens_published_while_turns_are_taken_count_as_soon_as_usage_shows_them(world):
    await world.make_key(tokens=1000)
    process = world.process()
    await world.take(process, tokens=10)
    world.billed["tokens"] = 1000
    await process.report()
    assert await world.drain(process, tokens=10) == 0


async def test_a_turn_seldom_waits_for_the_registry(world):
    await world.make_key(turns=10_000)
    await world.take(world.process(), 1000)
    assert len(world.renewals) == 2


@pytest.mark.parametrize("how", ["idle", "shutdown"])
async def test_what_a_process_does_not_use_goes_back(world, how):
    await world.make_key(turns=200)
    first = world.process()
    await world.take(first, 3)
    if how == "idle":
        await first.report()
        await first.report()
    else:
        await first.aclose()
    assert await world.drain(world.process()) == 197


async def test_a_process_that_waits_for_the_last_of_a_limit_gets_it_when_the_holder_falls_idle(world, monkeypatch):
    monkeypatch.setattr(allowances, "REPORT_SECONDS", 0.02)
    await world.make_key(turns=40)
    holder = world.process()
    del holder.keep_reporting
    await world.take(holder)
    assert await world.drain(world.process()) == 39
    await holder.aclose()


@pytest.mark.parametrize(("in_usage", "left"), [(3, 197), (0, 200)])
async def test_a_crashed_process_loses_its_block_and_usage_says_what_it_spent(world, in_usage, left):
    await world.make_key(turns=200)
    await world.take(world.process(), 3)
    world.clock.advance(seconds=16)
    world.billed["turns"] = in_usage
    assert await world.drain(world.process()) == left


async def test_what_others_hold_is_no_reason_to_say_that_the_limit_is_reached(world, monkeypatch):
    monkeypatch.setattr(allowances, "PATIENCE_SECONDS", 0)
    await world.make_key(turns=200)
    await world.take(world.process(), 3)
    with pytest.raises(Unavailable, match="held by another"):
        await world.drain(world.process())


async def test_a_registry_that_is_slow_to_say_that_the_limit_is_reached_is_believed(world):
    await world.make_key(turns=2)
    renew = world.renew

    async def slowly(key, renewal):
        world.clock.advance(seconds=2)
        return await renew(key, renewal)

    world.renew = slowly
    assert await world.drain(world.process()) == 2


async def test_an_allowance_that_cannot_be_renewed_stops_and_is_not_counted_twice_afterwards(world):
    await world.make_key(turns=200)
    first, second = world.process(), world.process()
    await world.take(first)
    world.down = True
    await world.take(first, 4)
    world.clock.advance(seconds=TERM_SECONDS)
    with pytest.raises(Unavailable):
        await world.take(first)

    world.clock.advance(seconds=60)
    world.down, world.billed["turns"] = False, 5
    await second.with_some_left([world.key])
    await second.aclose()
    assert await world.drain(first) == 195


async def test_a_limit_that_is_lowered_or_raised_counts_what_was_spent(world):
    await world.make_key(turns=10_000)
    process = world.process()
    await world.take(process, 30)
    world.change_limit(turns=35)
    assert await world.drain(process) == 5
    world.change_limit(turns=40)
    assert await world.drain(process) == 5


async def test_a_limit_starts_afresh_with_the_month_and_says_when(world):
    await world.make_key(turns=2)
    process = world.process()
    await world.take(process, 2)
    with pytest.raises(LimitReached, match=r"2 turns\. It starts afresh on 2027-01-01") as refusal:
        await world.take(process)
    world.clock.advance(seconds=refusal.value.retry_after - 1)
    assert await world.drain(process) == 0
    world.clock.advance(seconds=1)
    assert await world.drain(process) == 2


async def test_a_report_that_comes_twice_or_late_changes_nothing(world):
    await world.make_key(turns=20)
    for sequence, turns in [(2, 9), (2, 9), (1, 4)]:
        used, month = nothing() | {"turns": turns}, month_of(world.clock())
        await world.renew(
            world.key,
            AllowanceRequest(holder="ALW-1", sequence=sequence, month=month, used=used, kept=used, wants_more=False),
        )
    assert await world.drain(world.process()) == 11


async def test_a_report_during_a_request_that_counts_no_turn_leaves_none_to_spend(world):
    await world.make_key(turns=2)
    process = world.process()
    await world.take(process, 2)
    accounts = await process.with_some_left([world.key], counted=False)
    tab = Charge(None, accounts, process, None, counted=False)

    tab.open(Connection(id="MOD-1", url="http://127.0.0.1/v1"), generates=True)
    await process.report()
    tab.void()

    assert await world.drain(process) == 0
