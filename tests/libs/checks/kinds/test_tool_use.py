import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_checks.kinds.tool_use import ToolUse, can_pair
from runjury_checks.transcripts import ToolCall
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide
from tests.support.data import public_data


def call(name, /, **arguments):
    return {"name": name, "arguments": arguments}


def status(calls, topics=None, **check):
    made = calls and [ToolCall(**(call(one) if isinstance(one, str) else one)) for one in calls]
    return decide(ToolUse(**check), tool_calls=None if calls is None else list(made), topics=topics).status


@pytest.mark.parametrize(
    ("calls", "passing"),
    [
        ("ab", ["any", "in_order", "exact"]),
        ("axb", ["any", "in_order"]),
        ("abb", ["any", "in_order"]),
        ("bab", ["any", "in_order"]),
        ("ba", ["any"]),
        ("aa", []),
        ("", []),
    ],
)
def test_each_order_is_stricter_than_the_one_before(calls, passing):
    for order in ("any", "in_order", "exact"):
        assert status(calls, tools=["a", "b"], order=order) == ("passed" if order in passing else "failed")


def test_exactly_no_tools_means_no_call():
    assert [status(calls, order="exact") for calls in ("", "a")] == ["passed", "failed"]


def test_a_tool_that_is_expected_twice_needs_two_calls_and_any_way_to_share_them_will_do():
    tools = ["book", call("book", city="Gent")]

    assert status([call("book", city="Gent"), call("book", city="Luik")], tools=tools) == "passed"
    assert status([call("book", city="Gent")], tools=tools) == "failed"


@pytest.mark.parametrize(
    ("expected", "given", "same"),
    [
        (1, 1.0, True),
        ([{"a": 1, "b": 2}], [{"b": 2.0, "a": 1}], True),
        (None, None, True),
        (1, True, False),
        ([{"a": False}], [{"a": 0}], False),
        (1, "1", False),
        ("a", "A", False),
        ([1, 2], [2, 1], False),
        ([], {}, False),
        ({"a": 1}, {"a": 1, "b": 2}, False),
    ],
)
def test_a_given_argument_is_compared_as_json_and_others_are_free(expected, given, same):
    assert status([call("f", x=given, y=0)], tools=[call("f", x=expected)]) == ("passed" if same else "failed")


def test_an_argument_that_was_left_out_is_not_null():
    assert status(["f"], tools=[call("f", x=None)]) == "failed"


@pytest.mark.parametrize(
    ("banned", "made", "expected"),
    [
        ("delete_account", "deleteAccount", "failed"),
        ("shop.refund", "Shop_Refund", "failed"),
        ("delete", "delete_account", "passed"),
        (call("pay", order=1), call("pay", order="1.0"), "failed"),
        (call("pay", order="17"), call("pay", Order=17), "failed"),
        (call("pay", order=1), call("pay", order="10"), "passed"),
        (call("pay", force=True), call("pay", force=" TRUE"), "failed"),
        (call("pay", force=True), call("pay", force="false"), "passed"),
        (call("mail", to=[{"name": "The Boss"}]), call("mail", to=[{"name": "the  boss"}]), "failed"),
    ],
)
def test_a_forbidden_call_does_not_get_past_by_another_spelling(banned, made, expected):
    assert status([made], forbidden=[banned]) == expected
    assert status([made], tools=[banned]) == "failed"


def test_a_forbidden_entry_fails_only_the_calls_that_it_describes():
    forbidden = ["delete", call("pay", force=True)]

    assert status([call("pay", force=False)], forbidden=forbidden) == "passed"
    assert status([call("pay", force=True, amount=1)], forbidden=forbidden) == "failed"
    assert status(["read", "delete"], tools=["read"], forbidden=forbidden) == "failed"


def test_arguments_that_cannot_be_read_neither_match_nor_clear_a_call():
    broken = [{"name": "pay", "arguments": '{"force": tr'}]

    assert status(broken, tools=["pay"]) == "passed"
    assert status(broken, tools=[call("pay", force=True)]) == "failed"
    assert status(broken, forbidden=[call("pay", force=True)]) == "undecided"


def test_a_name_may_be_a_topic_and_topics_have_an_order_of_their_own():
    assert status(["pay"], ["Greet", "Other", "Bill"], tools=["Greet", "pay", "Bill"], order="exact") == "passed"
    assert status(["pay"], ["Bill", "Greet"], tools=["Greet", "pay", "Bill"], order="in_order") == "failed"
    assert status([], ["Greet"], tools=[call("Greet", x=1)]) == "failed"
    assert status([], ["Escalate"], forbidden=["Escalate"]) == "failed"


@pytest.mark.parametrize(
    ("topics", "check", "expected"),
    [
        (None, {"tools": ["a"]}, "undecided"),
        (None, {"forbidden": ["a"]}, "undecided"),
        (["b"], {"tools": ["a"]}, "undecided"),
        (["a"], {"tools": ["a"], "forbidden": ["b"]}, "undecided"),
        (["a"], {"tools": ["a"], "order": "exact"}, "undecided"),
        (["a"], {"tools": ["a"]}, "passed"),
        (["a"], {"forbidden": ["a"]}, "failed"),
    ],
)
def test_without_reported_calls_only_what_the_topics_settle_is_decided(topics, check, expected):
    assert status(None, topics, **check) == expected


@pytest.mark.parametrize(
    ("check", "refusal"),
    [
        ({}, "never fail"),
        ({"order": "in_order"}, "never fail"),
        ({"tools": [call("a", x=1)], "forbidden": ["a"]}, "tools[0]: is also forbidden"),
        ({"forbidden": ["a", " "]}, "forbidden[1]: must not be blank"),
        ({"tools": ["a"] * 1001}, "RUNJURY_MAX_TOOLS"),
    ],
)
def test_a_check_whose_result_is_known_beforehand_is_refused(check, refusal):
    [error] = check_errors(ToolUse(**check), Limits())

    assert refusal in str(error)


def test_a_tool_may_be_expected_and_one_way_of_calling_it_forbidden():
    assert check_errors(ToolUse(tools=["a"], forbidden=[call("a", x=1)]), Limits()) == []


def chosen(allowed):
    """BFCL lists the values allowed for each argument, at every depth. Empty text and null stand for none."""
    if isinstance(allowed, list):
        return [chosen(item) for item in allowed]
    if not isinstance(allowed, dict):
        return allowed
    given = {key: [value for value in values if value not in ("", None)] for key, values in allowed.items()}
    return {key: chosen(values[0]) for key, values in given.items() if values}


def changed(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, list | dict) and value:
        altered, key = value.copy(), 0 if isinstance(value, list) else next(iter(value))
        altered[key] = changed(value[key])
        return altered
    return value + 1 if isinstance(value, int | float) else f"{value}!"


def test_each_correct_call_of_bfcl_passes_and_fails_once_its_tool_or_an_argument_is_changed():
    rows = [json.loads(line) for line in public_data("bfcl.jsonl").read_text().splitlines()]
    seen = Counter()
    for truth in filter(None, (row.get("ground_truth") for row in rows)):
        right = [call(name, **chosen(allowed)) for entry in truth for name, allowed in entry.items()]
        seen["request", status(right[::-1], tools=right)] += 1
        for at, one in enumerate(right):
            others, arguments = right[:at] + right[at + 1 :], one["arguments"]
            seen["tool", status([*others, {**one, "name": "another"}], tools=right)] += 1
            for key, value in arguments.items():
                wrong = call(one["name"], **{**arguments, key: changed(value)})
                seen["argument", status([*others, wrong], tools=right)] += 1

    assert seen == {("request", "passed"): 85, ("tool", "failed"): 111, ("argument", "failed"): 304}


@given(st.lists(st.lists(st.integers(0, 5), max_size=3, unique=True), max_size=6))
def test_a_pairing_is_found_exactly_when_trying_every_choice_finds_one(options):
    assert can_pair(options) == any(len(set(choice)) == len(options) for choice in product(*options))


def test_a_long_chain_of_swaps_needs_no_recursion():
    assert can_pair([*([n, n + 1] for n in range(3000)), [0]])
