"""promptfoo's files. Each verdict is the one that its documentation gives for the assertion."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_grading.promptfoo import checks_in
from runjury_grading.readers import decide_on_text
from runjury_grading.validation import check_errors
from runjury_registry.spreadsheets.writer import write_cases
from tests.services.registry.spreadsheets.files import cases, errors, read, warnings
from tests.support.data import public_data

CONFIG = {"prompts": ["{{question}}"], "providers": ["echo"], "tests": [{"vars": {"question": "Hi"}}]}


def table(*assertions):
    file = io.StringIO()
    headers = [f"__expected{number}" for number in range(1, len(assertions) + 1)]
    csv.writer(file).writerows([["question", "city", *headers], ["Hi", "Paris", *assertions]])
    return file.getvalue()


def passes(assertion, answer):
    [case] = read(table(assertion)).cases
    assert [error for check in case.checks for error in check_errors(check, Limits())] == []
    return all(decision.status == "passed" for decision in decide_on_text(case.checks, answer))


@pytest.mark.parametrize(
    ("assertion", "good", "bad"),
    [
        ("Paris", "Paris", "It is Paris"),
        ("Note: a follow-up", "Note: a follow-up", "a follow-up"),
        ("follow-up", "follow-up", "other"),
        ("equals: {{ city }}", "Paris", "{{ city }}"),
        ("icontains: 14 days", "In 14 DAYS.", "In 30 days."),
        ("contains:Paris (FR)", "In Paris (FR).", "In paris (FR)."),
        ("contains-all: a.b, c", "c a.b", "c axb"),
        ("icontains-all: a, b", "B A", "A"),
        ("contains-any: yes, sure", "unsure", "Yes"),
        ("icontains-any: yes, sure", "YES", "No"),
        ("not-contains: Error", "no error", "An Error"),
        ("not-icontains: error", "Fine", "An Error"),
        ("not-icontains-any: sorry, cannot", "Fine", "I Cannot"),
        ("starts-with: Dear", "Dear Ann", "My Dear"),
        (r"regex: \d{3}", "a 123", "a 12"),
        (r"not-regex: \d{3}", "a 12", "a 123"),
        ("is-json", "[1]", "[1"),
        ('is-json: {"required": ["a"]}', '{"a": 1}', "{}"),
    ],
)
def test_a_plain_assertion_becomes_checks_that_decide_as_it_does(assertion, good, bad):
    assert (passes(assertion, good), passes(assertion, bad)) == (True, False)


def test_each_column_adds_its_checks_and_an_export_keeps_them():
    reading = read(table("grade:Be brief", "", "similar(0.9): Hello", "latency(2000)"))

    [case] = reading.cases
    assert [check.kind for check in case.checks] == ["llm_judge", "text_similarity", "response_time"]
    assert (case.expected, case.checks[1].threshold, case.checks[2].max_ms) == (None, 0.9, 2000)
    for format in ("csv", "xlsx", "json"):
        assert read(write_cases(reading.cases, format), f"q.{format}").cases == reading.cases


@pytest.mark.parametrize(
    ("assertion", "cause"),
    [
        ("javascript: output.length < 9", "'javascript'"),
        ("fn:output", "'fn'"),
        ("file://check.py", "'file'"),
        ("levenshtein(5):Paris", "'levenshtein'"),
        ("is-refusal", "'is-refusal'"),
        ("not-contains-all: a, b", "'not-contains-all'"),
        ("context-recall(0.8): a", "'context-recall'"),
        ("contains: file://words.txt", "'contains'"),
        ("icontains:", "needs a value"),
        ("icontains: {{ city | upper }}", "templates"),
        ("icontains-all: " + "a," * 101, "more than 100"),
    ],
)
def test_any_other_assertion_is_refused_by_name_and_row(assertion, cause):
    [error] = errors(table(assertion))

    assert error.startswith("q.csv, row 2, column '__expected1': ")
    assert cause in error


def test_its_other_columns_are_metadata_and_those_that_would_matter_are_named():
    text = "question,__EXPECTED,__threshold,__description\nHi,Hello,0.5,A greeting\n"

    assert cases(text)[0]["metadata"] == {"__threshold": "0.5", "__description": "A greeting"}
    assert ["'__threshold' is not applied" in warning for warning in warnings(text)] == [True]


def test_a_column_of_remarks_called_checks_stays_metadata():
    assert cases("question,Checks\nHi,twice\n") == [{"question": "Hi", "metadata": {"Checks": "twice"}}]


def test_its_own_example_is_graded_by_its_rubrics():
    reading = read(public_data("evalsets/promptfoo_self-grading.csv").read_bytes())

    rule = "Do not mention that you are an AI or chat assistant"
    assert [[(check.kind, check.expected) for check in case.checks] for case in reading.cases] == [
        [("llm_judge", rule)]
    ] * 10


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "# A comment, with a comma\ndescription: Mine\nprompts:\n  - Hi\nproviders: [echo]\ntests: t.csv\n"),
        ("tests.yaml", "- vars:\n    question: Hi\n  assert:\n    - type: contains\n      value: a\n"),
        ("c.json", json.dumps(CONFIG)),
        ("tests.jsonl", json.dumps({"vars": {"question": "Hi"}, "assert": []})),
    ],
)
def test_its_configuration_is_named_as_such(name, text):
    [error] = errors(text, name)

    assert "this is a promptfoo configuration" in error


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            ["not-", "i", "contains", "-any", "regex", "is-json", "similar", "(1)", ":", ",", "{{", "a", "}}", "\\"]
        )
    )
)
def test_any_cell_gives_a_check_or_a_refusal(pieces):
    try:
        checks = checks_in("".join(pieces), {"a": "b"})
    except ValueError:
        return
    assert checks
