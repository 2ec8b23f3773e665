from runjury_checks.kinds.response_time import ResponseTime
from tests.libs.checks.turns import decide


def test_a_turn_may_take_exactly_the_time_allowed_or_none_at_all():
    assert [decide(ResponseTime(max_ms=1000), duration_ms=ms).status for ms in (0, 1000)] == ["passed", "passed"]


def test_a_slow_turn_fails_with_both_figures():
    decision = decide(ResponseTime(max_ms=1000), duration_ms=1001)

    assert (decision.status, decision.reason) == ("failed", "The turn took 1,001 ms, more than the 1,000 ms allowed.")
