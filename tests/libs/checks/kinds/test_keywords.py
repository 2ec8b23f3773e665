import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.keywords import Keywords
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide


@pytest.mark.parametrize(
    ("keywords", "some", "every"),
    [
        (["STRASSE", "cafe\u0301 au lait"], "passed", "passed"),
        (["straße", "tea"], "passed", "failed"),
        (["cafe", "tea"], "failed", "failed"),
    ],
)
def test_any_or_all_of_the_keywords_must_occur_ignoring_case(keywords, some, every):
    answer = "Café au lait in der Straße."

    assert decide(Keywords(keywords=keywords), answer).status == some
    assert decide(Keywords(keywords=keywords, match="all"), answer).status == every


def test_the_reason_counts_the_keywords_that_are_missing():
    decision = decide(Keywords(keywords=["a", "x", "y"], match="all"), "a")

    assert decision.reason == "The text lacks 2 of the keywords, and all are required."


@pytest.mark.parametrize(
    ("keywords", "refusal"),
    [
        (["a", " \u00a0"], "keywords[1]: must not be blank"),
        (["a"] * 1001, "limit of 1,000 keywords"),
        (["a" * 100_001] * 2, "RUNJURY_MAX_TEXT_CHARACTERS"),
    ],
)
def test_blank_keywords_and_too_many_are_refused(keywords, refusal):
    [error] = check_errors(Keywords(keywords=keywords), Limits())

    assert refusal in str(error)
