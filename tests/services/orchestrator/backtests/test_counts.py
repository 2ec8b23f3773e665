import random
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.decisions import Decision
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.polite_tone import PoliteTone
from runjury_checks.kinds.response_time import ResponseTime
from runjury_checks.kinds.safety import Safety
from runjury_checks.kinds.uses_tool import UsesTool
from runjury_contracts.live.checks import WITHHELD, LiveTerms
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_contracts.turns.turns import Turn
from runjury_orchestrator.backtests.domain import BacktestCounts, sample_places
from runjury_orchestrator.backtests.jobs import check_turn
from runjury_turns.truncation import truncate

VERDICTS = {"rude": Decision(status="failed", reason="Rude."), "odd": Decision.undecided("No verdict.")}


def planned(position, check, where="output", mode="block", **terms):
    return PlannedCheck(position=position, check=check, live=LiveTerms(where=where, mode=mode, **terms))


RULE = planned(0, NotContains(name="rule", expected="secret"))
JUDGED = planned(1, PoliteTone(name="tone"))


def turn(answer, **fields):
    known = {"origin": "live", "agent": "a", "agent_version": 1, "key": "theirs", "thread": "c", "message": "Hi"}
    return Turn(id="t", time=datetime(2026, 1, 1, tzinfo=UTC), answer=answer, **known | fields)


def checked(one, checks, sampled):
    result = check_turn(one, checks, "mine", sampled=sampled)
    for request in result.requests:
        decision = VERDICTS.get(request.answer, Decision(status="passed"))
        result.outcomes.extend(result.subject.outcome(check, decision) for check in request.checks)
    return result


def tally(turns, checks, sample=(), page_size=1000):
    results = [checked(one, checks, at in sample) for at, one in enumerate(turns)]
    total = BacktestCounts.empty(checks)
    for start in range(0, len(results), page_size):
        total = total.plus(results[start : start + page_size], checks)
    return total


@given(st.integers(0, 500), st.integers(0, 500))
def test_a_sample_has_exactly_its_size_and_one_turn_from_each_stretch_of_the_period(size, more):
    turns = size + more
    places = sorted(sample_places(turns, size))

    assert len(places) == size
    assert all(n * turns // size <= place < (n + 1) * turns // size for n, place in enumerate(places))


@given(
    st.lists(st.sampled_from(["fine", "secret", "rude", "odd", None]), max_size=60), st.integers(1, 9), st.booleans()
)
def test_the_counts_are_those_of_the_turns_however_they_are_paged(answers, page_size, allow):
    checks = [RULE, planned(1, JUDGED.check, on_error="allow" if allow else "block")]
    turns, everything = list(map(turn, answers)), range(len(answers))
    total = tally(turns, checks, everything, page_size)

    count = answers.count
    assert total.model_dump(exclude={"examples"}) == tally(turns, checks, everything).model_dump(exclude={"examples"})
    assert [(result.passed, result.failed, result.undecided) for result in total.checks] == [
        (count("fine") + count("rude") + count("odd"), count("secret"), count(None)),
        (count("fine") + count("secret"), count("rude"), count("odd") + count(None)),
    ]
    blocked = count("secret") + count("rude") + (0 if allow else count("odd"))
    assert (total.blocked.share, total.blocked.interval) == (blocked / len(answers) if answers else None, None)
    assert total.blocked.unreadable == count(None)


@pytest.mark.parametrize("size", [40, 160])
def test_the_interval_of_an_estimate_holds_the_true_share_about_95_times_in_100(size):
    turns = list(map(turn, ["secret"] * 10 + ["rude"] * 30 + ["fine"] * 160))
    samples = (set(random.Random(seed).sample(range(200), size)) for seed in range(100))
    checks = [RULE, JUDGED]
    both_ways = [{sampled: checked(one, checks, sampled) for sampled in (False, True)} for one in turns]
    periods = ([one[at in sample] for at, one in enumerate(both_ways)] for sample in samples)
    intervals = [BacktestCounts.empty(checks).plus(period, checks).blocked.interval for period in periods]

    assert sum(low <= 0.2 <= high for low, high in intervals) >= 90
    assert max(high - low for low, high in intervals) < 12 / size


def test_a_sample_with_no_failure_does_not_claim_that_there_is_none():
    blocked = tally([turn("fine")] * 100, [RULE, JUDGED], sample=range(10)).blocked

    assert blocked.share == 0
    assert blocked.interval[1] > 0.2


def test_no_share_is_given_while_no_judge_has_seen_a_turn_that_the_rules_let_through():
    assert tally([turn("secret"), turn("rude")], [RULE, JUDGED], sample=[0]).blocked.share is None


def test_a_blocking_rule_that_cannot_be_applied_blocks_as_it_would_live_and_is_counted_apart():
    blocked = tally([turn("fine"), turn("fine", tool_calls=[])], [planned(0, UsesTool(name="tool"))]).blocked

    assert (blocked.share, blocked.by_rules.failed, blocked.by_rules.undecided) == (1, 1, 1)


@pytest.mark.parametrize(
    ("stored", "status"),
    [
        (turn(WITHHELD, withheld=["fine", "secret"], attempts=2, blocked_at="output"), "failed"),
        (turn("fine", withheld=["secret"], attempts=2), "passed"),
        (turn("A secret fallback.", attempts=0, blocked_at="input"), "undecided"),
        (turn(None, error="Timed out."), "undecided"),
        (truncate(turn("x" * 100 + "secret"), 50, 10_000), "undecided"),
    ],
)
def test_checks_read_what_the_agent_itself_last_said_and_never_pass_a_text_that_is_not_all_there(stored, status):
    total = tally([stored], [RULE])

    assert getattr(total.checks[0], status) == 1
    assert total.blocked.share == (status == "failed")


def test_no_check_reads_tool_calls_that_were_stored_cut():
    whole = turn("fine", duration_ms=1, tool_calls=[{"name": "find", "result": "x" * 9000}])
    kinds = [RULE.check, ResponseTime(max_ms=5), UsesTool(), Safety()]
    checks = [planned(at, check, mode="observe") for at, check in enumerate(kinds)]

    reading = check_turn(truncate(whole, 1000, 3000), checks, "mine", sampled=True)

    assert [outcome.kind for outcome in reading.unreadable] == ["uses_tool", "safety"]


def test_judge_calls_are_made_on_the_backtests_key_and_not_on_the_turns():
    [request] = check_turn(turn("fine"), [JUDGED], "mine", sampled=True).requests

    assert request.subject.key == "mine"
