import pytest
from pydantic import TypeAdapter

from runjury_base.limits import Limits
from runjury_checks.kinds import KINDS
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.equals import Equals
from runjury_checks.kinds.tool_use import ToolUse
from runjury_contracts.evaluations.test_sets import Case, Method
from runjury_grading.methods import IncompleteMethod, checks_for, conversations
from runjury_grading.validation import check_errors

METHODS = TypeAdapter(list[Method])
FROM_CASE = [name for name, kind in KINDS.items() if kind.from_case and not kind.case_may_lack_it]


def made(*methods, last=True, **case):
    return checks_for(Case(question="Why?", **case), METHODS.validate_python(methods), last=last)


def test_cases_that_share_a_conversation_are_its_steps_even_when_they_stand_apart():
    cases = [Case(question="Why?", conversation=name) for name in ("1", None, "b", "1", None)]

    assert conversations(cases) == [[0, 3], [1], [2], [4]]


@pytest.mark.parametrize("kind", FROM_CASE)
def test_a_method_is_fit_to_save_without_its_value_and_takes_it_from_the_case(kind, monkeypatch):
    monkeypatch.setattr("runjury_checks.local_models.are_installed", lambda: True)
    [method] = METHODS.validate_python([{"kind": kind}])
    [check] = made({"kind": kind}, expected="a", keywords=["a"], tools=["a"])

    assert check_errors(method, Limits()) == list(method.warnings()) == check_errors(check, Limits()) == []
    assert method.about is None
    assert type(check) is KINDS[kind]
    assert getattr(check, check.from_case) in ("a", ["a"])


@pytest.mark.parametrize("kind", FROM_CASE)
def test_a_case_without_the_value_is_lacking_and_the_reason_names_the_method(kind):
    [lacking] = made({"kind": kind}, expected=" \n")

    assert isinstance(lacking, IncompleteMethod)
    assert kind in lacking.reason


def test_a_value_in_the_method_holds_for_every_case():
    [check] = made({"kind": "contains", "expected": "all", "name": "n", "required": False}, expected="own")

    assert check == Contains(expected="all", name="n", required=False)


def test_a_cases_own_method_replaces_the_shared_ones():
    assert made({"kind": "contains"}, {"kind": "safety"}, method="equals", expected="a") == [Equals(expected="a")]


def test_a_cases_threshold_even_zero_replaces_that_of_each_method_that_has_one():
    near, exact = made({"kind": "near_match", "threshold": 0.9}, {"kind": "equals"}, expected="a", threshold=0)

    assert (near.threshold, exact) == (0, Equals(expected="a"))


def test_a_method_for_a_whole_conversation_applies_to_its_last_case_alone():
    assert [len(made({"kind": "task_success"}, {"kind": "safety"}, last=last)) for last in (False, True)] == [1, 2]


def test_forbidden_tools_hold_for_a_case_that_expects_none_and_its_other_calls_are_free():
    assert made({"kind": "tool_use", "order": "exact", "forbidden": ["x"]}) == [ToolUse(forbidden=["x"])]
