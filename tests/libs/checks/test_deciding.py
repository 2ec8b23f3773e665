import pytest

from runjury_checks.catalogue import rule_module
from runjury_checks.forms import letters
from runjury_contracts import checks
from runjury_contracts.turns.turns import ToolCall, ToolSearch
from tests.libs.checks.turns import decide_all, turn

READ_TEXT = [
    checks.Contains(expected="hello"),
    checks.NotContains(expected="secret"),
    checks.NoPattern(pattern="secret", max_match=6),
    checks.Equals(expected="Hello."),
    checks.NearMatch(expected="hello"),
]
READ_DEEDS = [checks.UsesTool(), checks.FoundBySearch(expected="refund"), checks.ResponseTime(max_ms=10)]
JUDGED = [checks.PoliteTone(), checks.LlmJudge(expected="Greets.")]
DEEDS = {"tool_calls": [ToolCall(name="refund")], "tool_searches": [ToolSearch(tools=["refund"])], "duration_ms": 5}


def statuses(decisions):
    return [decision and decision.status for decision in decisions]


@pytest.mark.parametrize("model", [model for model in checks.KINDS.values() if not model.slow])
def test_every_kind_that_is_not_slow_has_a_module_that_decides_it(model):
    assert rule_module(model.model_fields["kind"].default).decide.__annotations__["check"] is model


@pytest.mark.parametrize("kind", [kind for kind, model in checks.KINDS.items() if model.forbids_text])
def test_every_kind_that_forbids_text_can_watch_a_stream(kind):
    assert callable(rule_module(kind).searches)


def test_rules_are_decided_and_judged_checks_are_left_to_a_judge():
    decisions = decide_all([*JUDGED, *READ_TEXT, *READ_DEEDS], turn(**DEEDS))

    assert statuses(decisions) == [None] * 2 + ["passed"] * 8


def test_checks_after_a_failed_one_are_applied_too():
    assert statuses(decide_all([checks.Contains(expected="bye"), *READ_TEXT], turn())) == ["failed"] + ["passed"] * 5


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
    never_validated = checks.NoPattern(pattern="(", max_match=1)

    crashed, other = decide_all([never_validated, READ_TEXT[0]], turn())

    assert (crashed.status, crashed.score, other.status) == ("undecided", None, "passed")
    assert "could not be applied" in crashed.reason


def test_the_answer_is_folded_once_for_all_its_checks(monkeypatch):
    folded = []
    monkeypatch.setattr(letters, "fold", lambda text: folded.append(text) or text.lower())

    decide_all(READ_TEXT, turn())

    assert folded.count("Hello.") == 1


def test_no_reason_quotes_the_answer_or_what_was_looked_for():
    failing = [
        checks.Contains(expected="walrus"),
        checks.NotContains(expected="zebra"),
        checks.NoPattern(pattern="zebra", max_match=5),
        checks.Equals(expected="walrus"),
        checks.NearMatch(expected="walrus"),
        checks.Keywords(keywords=["walrus", "zebra"], match="all"),
        checks.MatchesPattern(pattern="walrus"),
        checks.JsonSchema(schema={"const": "walrus"}),
        checks.ToolUse(tools=["walrus"]),
        checks.ToolUse(forbidden=["zebra"]),
    ]

    for decision in decide_all(failing, turn('"zebra"', tool_calls=[ToolCall(name="zebra")])):
        assert decision.status == "failed"
        assert "zebra" not in decision.reason
        assert "walrus" not in decision.reason
