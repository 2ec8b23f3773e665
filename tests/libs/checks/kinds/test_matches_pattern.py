import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.matches_pattern import MatchesPattern
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("pattern", "answer", "status"),
    [
        (r"ORD-\d+", "It is ORD-12.", "passed"),
        (r"ORD-\d+", "It is ord-12.", "failed"),
        (r"^\d*$", "12 apples", "failed"),
        (r"(?s)^Dear.*Bye$", "Dear" + "é\n" * 90_000 + "Bye", "passed"),
        (r"^(a+)+$", "a" * 100_000 + "!", "failed"),
    ],
    ids=range(5),
)
def test_a_match_of_any_length_passes(pattern, answer, status):
    check = MatchesPattern(pattern=pattern)

    assert check_errors(check, Limits()) == list(check.warnings()) == []
    assert decide(check, answer).status == status


@pytest.mark.parametrize(
    ("pattern", "refusal"),
    [("a(?=b)", "not valid RE2"), ("a^b", "never pass"), ("a" * 1001, "1,000 characters"), (r"\pL{10}", "compiles to")],
    ids=range(4),
)
def test_a_pattern_that_is_invalid_hopeless_or_too_large_is_refused(pattern, refusal):
    [error] = check_errors(MatchesPattern(pattern=pattern), Limits())

    assert error.field == "pattern"
    assert refusal in error.message


@pytest.mark.parametrize(
    ("pattern", "warning"), [(r"\d*", "never fail"), ("yes|", "never fail"), ("x?$", "never fail")]
)
def test_a_pattern_that_probably_means_something_else_gives_a_warning(pattern, warning):
    [given] = list(MatchesPattern(pattern=pattern).warnings())

    assert warning in given.message
