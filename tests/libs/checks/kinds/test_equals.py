import pytest

from runjury_checks.kinds.equals import Equals
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("expected", "answer", "trimmed", "untrimmed"),
    [
        ("Yes", "Yes", "passed", "passed"),
        ("Yes", " Yes\n", "passed", "failed"),
        ("Yes\n", "Yes", "passed", "failed"),
        ("Yes", "yes", "failed", "failed"),
        ("a b", "a  b", "failed", "failed"),
        ("\u00e9", "e\u0301", "failed", "failed"),
    ],
)
def test_only_outer_white_space_is_ignored_and_only_when_trimming(expected, answer, trimmed, untrimmed):
    assert decide(Equals(expected=expected), answer).status == trimmed
    assert decide(Equals(expected=expected, trim=False), answer).status == untrimmed


def test_a_difference_that_cannot_be_seen_is_named():
    assert "white space" in decide(Equals(expected="Yes", trim=False), "Yes\n").reason
