import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from runjury_checks.kinds.near_match import NearMatch
from tests.libs.checks.turns import decide


def test_case_and_runs_of_white_space_are_ignored():
    decision = decide(NearMatch(expected="Große  caf\u00e9", threshold=1), " GROSSE\n\tCAFE\u0301 ")

    assert (decision.status, decision.score, decision.reason) == ("passed", 1, None)


@pytest.mark.parametrize("shared", range(1, 10))
def test_a_score_equal_to_the_threshold_passes_and_one_just_below_fails(shared):
    expected, answer = "a" * 10, "a" * shared + "b" * (10 - shared)

    assert decide(NearMatch(expected=expected, threshold=shared * 0.1), answer).status == "passed"
    failed = decide(NearMatch(expected=expected, threshold=shared / 10 + 1e-6), answer)
    assert (failed.status, failed.score) == ("failed", shared / 10)


@given(st.text("abc", min_size=1), st.text("abc", min_size=1), st.text("ab", max_size=300))
def test_the_score_is_rapidfuzzs_ratio(one, other, shared):
    expected, answer = one + shared * 3 + one, other + shared * 3 + other

    assert decide(NearMatch(expected=expected), answer).score == pytest.approx(fuzz.ratio(expected, answer) / 100)


def test_texts_at_the_size_limit_get_an_exact_score():
    middle = "abcdef" * 33_333

    assert decide(NearMatch(expected=f"x{middle}x"), f"y{middle}y").score == 0.99999
