import pytest

from runjury_base.limits import Limits
from runjury_checks.validation import check_errors, check_warnings
from runjury_contracts import checks


@pytest.mark.parametrize(
    "model",
    [
        checks.Contains,
        checks.NotContains,
        checks.Equals,
        checks.NearMatch,
        checks.FoundBySearch,
        checks.Format,
        checks.LlmJudge,
    ],
)
def test_a_blank_expected_is_refused_where_text_is_needed(model):
    assert [str(e) for e in check_errors(model(expected=" \n\u00a0"), Limits())] == ["expected: must not be blank"]


@pytest.mark.parametrize(
    "check",
    [
        checks.Contains(expected=" a "),
        checks.Equals(expected=" ", trim=False),
        checks.UsesTool(expected=""),
        checks.PoliteTone(expected=" "),
        checks.NoHallucination(),
        checks.ResponseTime(max_ms=1),
    ],
)
def test_a_meaningful_check_has_no_error_and_no_warning(check):
    assert check_errors(check, Limits()) == check_warnings(check) == []


def test_an_expected_longer_than_any_answer_is_refused_naming_the_limit():
    limits = Limits(max_text_characters=5)

    [error] = check_errors(checks.NearMatch(expected="123456"), limits)

    assert str(error) == "expected: has 6 characters, past the limit of 5 characters (RUNJURY_MAX_TEXT_CHARACTERS)"
    assert check_errors(checks.NearMatch(expected="12345"), limits) == []


@pytest.mark.parametrize(
    ("check", "about"),
    [
        (checks.Keywords(keywords=["a", "b"], match="all"), "all of: a, b"),
        (
            checks.ToolUse(tools=["a", {"name": "b", "arguments": {"x": "é"}}], order="exact"),
            'only a, then b {"x": "é"}',
        ),
        (checks.ToolUse(tools=["a", "b"], forbidden=["c"]), "a, b; not c"),
        (checks.ToolUse(order="exact"), "no call"),
        (checks.Http(url="http://127.0.0.1:9/check?code=sesame"), "http://127.0.0.1:9"),
    ],
)
def test_a_check_says_what_it_looks_for(check, about):
    assert check.about == about
