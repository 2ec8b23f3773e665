"""What a provider's callers learn together. All times here are on a virtual clock."""

import asyncio
import random

import pytest

from runjury_models.failures import ErrorCodes, NotSent
from runjury_models.throttle.queues import calling_for
from tests.libs.models.virtual import Provider, call, in_virtual_time, limited, now, play, refusal
from tests.support.limiters import LIMITERS, FixedWindow, SlidingWindow, TokenBucket


def played(provider, cases, seed=0, **options):
    """The failures, and the seconds that all the cases took."""

    async def story():
        return await play(provider.client(), cases, **options), now()

    return in_virtual_time(story, seed)


def always(failure):
    async def serve(body):
        raise failure()

    return Provider(serve)


def taking(seconds):
    return Provider(lambda body: asyncio.sleep(seconds()))


def serving(at_once, seconds):
    """It queues the calls that it has no room for."""
    places = asyncio.Semaphore(at_once)

    async def serve(body):
        async with places:
            await asyncio.sleep(seconds())

    return Provider(serve)


@pytest.mark.parametrize("retry_after", [False, True], ids=["silent", "Retry-After"])
@pytest.mark.parametrize("limit", [(10, 1), (50, 60)], ids=["10 a second", "50 a minute"])
@pytest.mark.parametrize("kind", LIMITERS)
def test_callers_find_the_rate_and_no_case_is_lost(kind, limit, retry_after):
    for seed in range(2):
        limiter = LIMITERS[kind](*limit)
        failures, seconds = played(limited(limiter, retry_after=retry_after), 300, seed)
        assert failures == []
        assert seconds < (1.5 if limiter.counts_refused else 1.3) * limiter.least_time(300)


def test_a_provider_that_takes_no_burst_is_followed_too():
    limiter = TokenBucket(10, 1, depth=1)
    failures, seconds = played(limited(limiter), 300)
    assert failures == []
    assert seconds < 1.3 * limiter.least_time(300)


@pytest.mark.parametrize("kind", LIMITERS)
def test_two_processes_on_one_limit_lose_no_case(kind):
    provider = limited(LIMITERS[kind](10, 1))

    async def story():
        return await asyncio.gather(play(provider.client(), 150), play(provider.client(), 150))

    assert in_virtual_time(story) == [[], []]


def test_an_agent_and_a_judge_on_one_provider_slow_down_together():
    limiter = SlidingWindow(10, 1, counts_refused=True)
    provider = limited(limiter)

    async def story():
        outbound = provider.client()
        return await asyncio.gather(play(outbound, 150, id="MOD-agent"), play(outbound, 150, id="MOD-judge")), now()

    failures, seconds = in_virtual_time(story)
    assert failures == [[], []]
    assert seconds < 1.3 * limiter.least_time(300)


def test_a_model_that_is_never_refused_is_not_held_to_the_limit_of_its_neighbour():
    slow = limited(FixedWindow(5, 60), retry_after=True)
    provider = Provider(lambda body: asyncio.sleep(0.05) if body == "free" else slow.serve(body))

    async def story():
        outbound = provider.client()
        run = asyncio.create_task(play(outbound, 20))
        await asyncio.sleep(5)
        await asyncio.gather(*(call(outbound, "free", id="MOD-2") for _ in range(50)))
        return now(), await run

    ended, failures = in_virtual_time(story)
    assert (ended < 6, failures) == (True, [])


def test_nobody_calls_during_a_retry_after_and_the_wait_is_neither_duration_nor_deadline():
    provider = limited(FixedWindow(1, 60), retry_after=True)

    async def story():
        outbound = provider.client()
        await call(outbound)
        refused = asyncio.create_task(call(outbound, timeout_ms=1000))
        await asyncio.sleep(5)
        return await asyncio.gather(refused, call(outbound, timeout_ms=1000))

    assert all(duration_ms < 100 for duration_ms in in_virtual_time(story))
    assert not [moment for moment in provider.arrivals if 1 < moment < 60]


def test_the_rate_recovers_when_the_limit_is_lifted():
    limiter = SlidingWindow(10, 1)
    provider = limited(limiter, retry_after=True)

    async def story():
        outbound = provider.client()
        await play(outbound, 100)
        limiter.calls = 1_000_000
        await play(outbound, 10_000)
        began = now()
        await play(outbound, 320)
        return began, now() - began

    recovered_at, seconds = in_virtual_time(story)
    assert recovered_at < 120
    assert seconds < 0.7


def test_refusals_that_have_nothing_to_do_with_the_rate_do_not_bring_it_to_a_halt():
    async def serve(body):
        if random.random() < 0.3:
            raise refusal()
        await asyncio.sleep(0.5)

    failures, seconds = played(Provider(serve), 1000)
    assert (failures, seconds < 100) == ([], True)


def test_one_request_that_is_always_refused_costs_no_other_case():
    async def serve(body):
        if body == "3":
            raise refusal()
        await asyncio.sleep(0.5)

    failures, _ = played(Provider(serve), 300)
    assert [failure.status for failure in failures] == [429]


@pytest.mark.parametrize("seconds", [lambda: 0.05, lambda: 70, lambda: random.uniform(1, 110)])
def test_a_provider_without_limits_gets_every_call_at_once(seconds):
    provider = taking(seconds)

    async def story():
        outbound = provider.client()
        failures = await play(outbound, 300)
        began = now()
        await play(outbound, 100, at_once=100)
        return failures, provider.arrivals[-1] - began

    failures, last_arrival = in_virtual_time(story)
    assert (failures, len(provider.arrivals), last_arrival < 0.02) == ([], 400, True)


@pytest.mark.parametrize("id", ["MOD-1", "an-endpoint"])
def test_a_server_that_answers_one_call_at_a_time_loses_no_case_and_gets_fewer_at_once(id):
    provider = serving(1, lambda: 5)
    failures, seconds = played(provider, 150, id=id)
    assert (failures, len(provider.arrivals), seconds < 751) == ([], 150, True)
    assert max(provider.crowds[-50:]) * 5 < 60


def test_a_server_with_a_few_slots_and_answers_of_any_length_loses_no_case():
    for seed in range(5):
        assert played(serving(4, lambda: random.uniform(5, 60)), 150, seed)[0] == []


def test_a_server_that_turns_away_all_but_one_call_loses_no_case():
    async def serve(body):
        if provider.in_flight > 1:
            raise refusal(503)
        await asyncio.sleep(5)

    provider = Provider(serve)
    assert played(provider, 100)[0] == []


def test_a_call_that_hangs_among_answered_ones_times_out_when_it_should():
    provider = Provider(lambda body: asyncio.sleep(1000 if body == "0" else 1))
    [failure], _ = played(provider, 1000, at_once=4, timeout_ms=10_000)
    assert 10_000 <= failure.duration_ms < 11_100


def test_a_provider_that_is_away_for_a_moment_costs_no_case():
    async def serve(body):
        if 2 < now() < 15:
            raise NotSent("could not connect", repeat="always")
        await asyncio.sleep(1)

    failures, seconds = played(Provider(serve), 300)
    assert (failures, seconds < 35) == ([], True)


@pytest.mark.parametrize(
    ("failure", "within"),
    [
        pytest.param(lambda: refusal(401), 1, id="wrong key"),
        pytest.param(lambda: refusal(codes=ErrorCodes("insufficient_quota")), 1, id="no quota"),
        pytest.param(lambda: refusal(retry_after=86_400), 1, id="come back tomorrow"),
        pytest.param(lambda: refusal(500), 10, id="500"),
        pytest.param(lambda: refusal(503), 10, id="503"),
        pytest.param(lambda: NotSent("could not connect", repeat="always"), 10, id="unreachable"),
        pytest.param(refusal, 170, id="429 for ever"),
        pytest.param(lambda: refusal(retry_after=30), 190, id="429 with a promise"),
    ],
)
def test_a_provider_that_stays_down_ends_a_run_soon_and_every_failure_is_an_outage(failure, within):
    failures, seconds = played(always(failure), 1000)
    assert (sum(one.outage for one in failures), seconds < within) == (1000, True)


def test_a_provider_that_stays_silent_costs_a_run_two_timeouts_and_not_one_for_each_case():
    failures, seconds = played(taking(lambda: 10_000), 1000)
    assert (sum(one.outage for one in failures), seconds < 241) == (1000, True)


def test_the_run_after_an_outage_starts_afresh():
    provider = always(lambda: refusal(503))

    async def story():
        outbound = provider.client()
        await play(outbound, 100)
        provider.serve = limited(FixedWindow(10, 1)).serve
        await asyncio.sleep(5)
        return await play(outbound, 100)

    assert in_virtual_time(story) == []


@pytest.mark.parametrize("retry_after", [False, True])
def test_a_live_caller_is_answered_within_seconds_while_a_run_waits_out_the_limit(retry_after):
    provider = limited(FixedWindow(50, 60), retry_after=retry_after)

    async def story():
        outbound = provider.client()
        run = asyncio.create_task(play(outbound, 200))
        ends = []
        while not run.done():
            await asyncio.sleep(7)
            began = now()
            ends.append((await call(outbound.for_live_callers()), now() - began))
        return ends, await run

    ends, failures = in_virtual_time(story)
    assert failures == []
    assert max(seconds for _, seconds in ends) < 10.2
    assert {getattr(end, "status", 200) for end, _ in ends} == {200, 429}


def test_a_live_caller_waits_at_most_a_minute_behind_the_models_own_limit():
    async def story():
        outbound = taking(lambda: 25).client().for_live_callers()
        return await play(outbound, 10, max_concurrency=1), now()

    failures, seconds = in_virtual_time(story)
    assert ([failure.status for failure in failures], seconds < 76) == ([429] * 7, True)


def test_only_the_run_that_waits_is_told_why():
    provider = limited(FixedWindow(50, 60), retry_after=True)

    async def story():
        outbound = provider.client()
        calling_for.set("RUN-1")
        run = asyncio.create_task(play(outbound, 120))
        said = []
        for seconds in (30, 35):
            await asyncio.sleep(seconds)
            said.append(outbound.throttle.delay_of("RUN-1"))
        said.append(outbound.throttle.delay_of("RUN-2"))
        await run
        return [*said, outbound.throttle.delay_of("RUN-1")]

    paused, paced, other, ended = in_virtual_time(story)
    assert paused == "provider.test has reached its rate limit"
    assert paced.startswith("provider.test has a rate limit, and gets about 5")
    assert (other, ended) == (None, None)
