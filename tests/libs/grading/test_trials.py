"""Trying a rule on a sample text."""

import pytest

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_contracts.live.trials import TrialRequest
from runjury_grading.validation import try_rule


def tried(text, kind, **fields):
    return try_rule(TrialRequest(check={"kind": kind, **fields}, text=text), Limits(max_text_characters=100))


@pytest.mark.parametrize(
    ("check", "status", "match"),
    [
        ({"kind": "no_pattern", "pattern": "[0-9]{2}", "max_match": 2}, "failed", (4, 6, "12")),
        ({"kind": "no_pattern", "pattern": "x", "max_match": 1}, "passed", None),
        ({"kind": "matches_pattern", "pattern": ".1"}, "passed", (3, 5, "🙂1")),
        ({"kind": "matches_pattern", "pattern": r"\B"}, "passed", (1, 1, "")),
    ],
)
def test_a_patterns_first_match_is_placed_in_whole_characters(check, status, match):
    trial = tried("aéb🙂12 34", **check)
    assert (trial.status, trial.match and (trial.match.start, trial.match.end, trial.match.text)) == (status, match)


@pytest.mark.parametrize(
    ("text", "shown"), [("Да, **1４**\u202fдней.", "1４**\u202fдней"), ('["a\\n14\\nдней"]', "14\\nдней")]
)
def test_a_match_in_the_read_form_is_shown_as_it_was_written(text, shown):
    assert tried(text, "no_pattern", pattern=r"\b\d\d \w{4}", max_match=7).match.text == shown


def test_a_match_between_the_bytes_of_a_character_takes_in_all_of_it():
    assert tried("a🙂b", "matches_pattern", pattern=r"\B").match.text == "🙂"


def test_a_trial_has_the_rules_reason_and_its_warnings():
    trial = tried("", "contains", expected="a")
    assert (trial.status, trial.reason) == ("failed", "The text does not contain what was expected.")
    assert [warning.field for warning in tried("b", "matches_pattern", pattern="a*").warnings] == ["check.pattern"]


@pytest.mark.parametrize(
    ("text", "check", "field", "message"),
    [
        ("a", {"kind": "polite_tone"}, "check.kind", "needs a model"),
        ("a", {"kind": "uses_tool"}, "check.kind", "reads what a turn did"),
        ("a", {"kind": "no_pattern", "pattern": "a+", "max_match": 9}, "check.pattern", "no longest match"),
        ("a" * 101, {"kind": "contains", "expected": "a"}, "text", "100 characters"),
    ],
)
def test_what_could_not_be_saved_or_needs_more_than_a_text_is_refused_by_field(text, check, field, message):
    with pytest.raises(Refused) as refusal:
        tried(text, **check)
    [error] = refusal.value.problem.errors
    assert (error.field, message in error.message) == (field, True)
