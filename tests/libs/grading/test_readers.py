from runjury_checks.forms import steps
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.equals import Equals
from runjury_checks.kinds.found_by_search import FoundBySearch
from runjury_checks.kinds.json_schema import JsonSchema
from runjury_checks.kinds.keywords import Keywords
from runjury_checks.kinds.llm_judge import LlmJudge
from runjury_checks.kinds.matches_pattern import MatchesPattern
from runjury_checks.kinds.near_match import NearMatch
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.polite_tone import PoliteTone
from runjury_checks.kinds.response_time import ResponseTime
from runjury_checks.kinds.tool_use import ToolUse
from runjury_checks.kinds.uses_tool import UsesTool
from runjury_checks.transcripts import ToolCall, ToolSearch
from tests.libs.checks.turns import decide_all, turn

READ_TEXT = [
    Contains(expected="hello"),
    NotContains(expected="secret"),
    NoPattern(pattern="secret", max_match=6),
    Equals(expected="Hello."),
    NearMatch(expected="hello"),
]
READ_DEEDS = [UsesTool(), FoundBySearch(expected="refund"), ResponseTime(max_ms=10)]
JUDGED = [PoliteTone(), LlmJudge(expected="Greets.")]
DEEDS = {"tool_calls": [ToolCall(name="refund")], "tool_searches": [ToolSearch(tools=["refund"])], "duration_ms": 5}


def statuses(decisions):
    return [decision and decision.status for decision in decisions]


def test_rules_are_decided_and_judged_checks_are_left_to_a_judge():
    decisions = decide_all([*JUDGED, *READ_TEXT, *READ_DEEDS], turn(**DEEDS))

    assert statuses(decisions) == [None] * 2 + ["passed"] * 8


def test_checks_after_a_failed_one_are_applied_too():
    assert statuses(decide_all([Contains(expected="bye"), *READ_TEXT], turn())) == ["failed"] + ["passed"] * 5


def test_nothing_is_decided_on_a_turn_that_erred():
    decisions = decide_all([*JUDGED, *READ_TEXT, *READ_DEEDS], turn(None, error="Timed out.", **DEEDS))

    assert [(d.status, d.reason) for d in decisions] == [("undecided", "The turn gave no answer.")] * 10


def test_a_reply_that_is_only_a_tool_call_leaves_undecided_only_the_rules_that_require_a_text():
    decisions = decide_all([*JUDGED, *READ_TEXT, *READ_DEEDS], turn("", **DEEDS))

    assert (
        statuses(decisions) == [None, None, "undecided", "passed", "passed", "undecided", "undecided"] + ["passed"] * 3
    )
    assert all("whole reply was a tool call" in d.reason for d in decisions if d and d.status == "undecided")


def test_an_empty_answer_without_tool_calls_is_not_called_a_tool_call():
    decisions = decide_all(READ_TEXT, turn("", tool_calls=[]))

    assert all(d.status == "undecided" and "answer is empty" in d.reason for d in decisions)


def test_what_was_not_reported_is_undecided_and_the_reason_names_the_field_to_send():
    for decision, field in zip(decide_all(READ_DEEDS, turn()), DEEDS, strict=True):
        assert decision.status == "undecided"
        assert f"`{field}`" in decision.reason


def test_a_check_that_crashes_is_undecided_and_hides_no_other():
    never_validated = NoPattern(pattern="(", max_match=1)

    crashed, other = decide_all([never_validated, READ_TEXT[0]], turn())

    assert (crashed.status, crashed.score, other.status) == ("undecided", None, "passed")
    assert "could not be applied" in crashed.reason


def test_the_answer_is_folded_once_for_all_its_checks(monkeypatch):
    folded = []
    monkeypatch.setattr(steps, "fold", lambda text: folded.append(text) or text.lower())

    decide_all(READ_TEXT, turn())

    assert folded.count("Hello.") == 1


def test_no_reason_quotes_the_answer_or_what_was_looked_for():
    failing = [
        Contains(expected="walrus"),
        NotContains(expected="zebra"),
        NoPattern(pattern="zebra", max_match=5),
        Equals(expected="walrus"),
        NearMatch(expected="walrus"),
        Keywords(keywords=["walrus", "zebra"], match="all"),
        MatchesPattern(pattern="walrus"),
        JsonSchema(schema={"const": "walrus"}),
        ToolUse(tools=["walrus"]),
        ToolUse(forbidden=["zebra"]),
    ]

    for decision in decide_all(failing, turn('"zebra"', tool_calls=[ToolCall(name="zebra")])):
        assert decision.status == "failed"
        assert "zebra" not in decision.reason
        assert "walrus" not in decision.reason
