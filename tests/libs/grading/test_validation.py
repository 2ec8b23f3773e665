import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.equals import Equals
from runjury_checks.kinds.format import Format
from runjury_checks.kinds.found_by_search import FoundBySearch
from runjury_checks.kinds.http import Http
from runjury_checks.kinds.keywords import Keywords
from runjury_checks.kinds.llm_judge import LlmJudge
from runjury_checks.kinds.near_match import NearMatch
from runjury_checks.kinds.no_hallucination import NoHallucination
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.polite_tone import PoliteTone
from runjury_checks.kinds.response_time import ResponseTime
from runjury_checks.kinds.tool_use import ToolUse
from runjury_checks.kinds.uses_tool import UsesTool
from runjury_grading.validation import check_errors


@pytest.mark.parametrize(
    "model",
    [
        Contains,
        NotContains,
        Equals,
        NearMatch,
        FoundBySearch,
        Format,
        LlmJudge,
    ],
)
def test_a_blank_expected_is_refused_where_text_is_needed(model):
    assert [str(e) for e in check_errors(model(expected=" \n\u00a0"), Limits())] == ["expected: must not be blank"]


@pytest.mark.parametrize(
    "check",
    [
        Contains(expected=" a "),
        Equals(expected=" ", trim=False),
        UsesTool(expected=""),
        PoliteTone(expected=" "),
        NoHallucination(),
        ResponseTime(max_ms=1),
    ],
)
def test_a_meaningful_check_has_no_error_and_no_warning(check):
    assert check_errors(check, Limits()) == list(check.warnings()) == []


def test_an_expected_longer_than_any_answer_is_refused_naming_the_limit():
    limits = Limits(max_text_characters=5)

    [error] = check_errors(NearMatch(expected="123456"), limits)

    assert str(error) == "expected: has 6 characters, past the limit of 5 characters (RUNJURY_MAX_TEXT_CHARACTERS)"
    assert check_errors(NearMatch(expected="12345"), limits) == []


@pytest.mark.parametrize(
    ("check", "about"),
    [
        (Keywords(keywords=["a", "b"], match="all"), "all of: a, b"),
        (
            ToolUse(tools=["a", {"name": "b", "arguments": {"x": "é"}}], order="exact"),
            'only a, then b {"x": "é"}',
        ),
        (ToolUse(tools=["a", "b"], forbidden=["c"]), "a, b; not c"),
        (ToolUse(order="exact"), "no call"),
        (Http(url="http://127.0.0.1:9/check?code=sesame"), "http://127.0.0.1:9"),
    ],
)
def test_a_check_says_what_it_looks_for(check, about):
    assert check.about == about
