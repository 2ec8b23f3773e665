from types import SimpleNamespace

import pytest

from runjury_base.problems import Refused
from runjury_billing.rate_limits import KeyRateLimiter


def key(name, rate_limit):
    return SimpleNamespace(id=name, name=name, rate_limit=rate_limit)


def wait_of(pacer, *keys):
    with pytest.raises(Refused) as refusal:
        pacer.count(keys)
    assert refusal.value.problem.status == 429
    return refusal.value.retry_after


def test_no_minute_holds_more_than_the_rate_and_the_wait_is_exact():
    moments, two = iter([0, 20, 30, 59.5, 60, 61]), key("two", 2)
    pacer = KeyRateLimiter(lambda: next(moments))
    pacer.count([two])
    pacer.count([two])
    assert [wait_of(pacer, two), wait_of(pacer, two)] == [30, 1]
    pacer.count([two])
    assert wait_of(pacer, two) == 19


def test_a_request_that_the_maker_refuses_costs_the_key_nothing():
    pacer, own, maker = KeyRateLimiter(lambda: 0), key("own", 1), key("maker", 1)
    pacer.count([maker])
    assert wait_of(pacer, own, maker) == 60
    pacer.count([own])
    assert wait_of(pacer, own) == 60


def test_a_key_that_has_been_idle_for_a_minute_is_forgotten_and_a_busy_one_is_not():
    moments, busy = iter([0, 1, 50, 61, 62]), key("busy", 2)
    pacer = KeyRateLimiter(lambda: next(moments))
    for one in (busy, key("idle", 2), busy, busy):
        pacer.count([one])
    assert (len(pacer), wait_of(pacer, busy)) == (1, 48)
