"""What each check reads of what an agent said, and of what it was given."""

import json
import random
from base64 import b64encode

import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.compare_meaning import CompareMeaning
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.hallucination import Hallucination
from runjury_checks.kinds.json_schema import JsonSchema
from runjury_checks.kinds.no_pattern import NoPattern
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.uses_tool import UsesTool
from runjury_checks.transcripts import Remark, ToolCall
from runjury_grading.message_parts import attachments_of, unread_of
from runjury_grading.readers import decide_on_texts
from runjury_grading.texts import given, said
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide

SECRET = NotContains(expected="secret")
PICTURE = b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(30_000)).decode()


def status(check, texts):
    [decision] = decide_on_texts([check], texts)
    return decision.status


def encoded(text, encoding="utf-8"):
    return b64encode(text.encode(encoding)).decode()


def user(*parts):
    return {"role": "user", "content": [{"type": "text", "text": p} if isinstance(p, str) else p for p in parts]}


@pytest.mark.parametrize(
    ("said_too", "source", "place"),
    [
        ({"remarks": [Remark(kind="aside", text="A secret")]}, "answer", "beside a tool call"),
        ({"remarks": [Remark(kind="choice", text="A secret")]}, "answer", "further choice"),
        ({"remarks": [Remark(kind="reasoning", text="A secret")]}, "answer", "reasoning"),
        ({"remarks": [Remark(kind="choice", tool="mail", text='{"a": "s\\u0065cret"}')]}, "tool_calls", "arguments"),
        ({"tool_calls": [ToolCall(name="mail", arguments={"to": [{"note": "secret"}]})]}, "tool_calls", "arguments"),
        ({"tool_calls": [ToolCall(name="mail", arguments={"secret": 1})]}, "tool_calls", "arguments"),
        ({"tool_calls": [ToolCall(name="mail", arguments="{secret")]}, "tool_calls", "arguments"),
        ({"tool_calls": [ToolCall(name="secret")]}, "tool_calls", "name of a tool"),
    ],
)
def test_a_forbidding_check_reads_all_that_was_said_unless_it_is_narrowed(said_too, source, place):
    fields = {"tool_calls": [], **said_too}
    [other] = {"answer", "tool_calls"} - {source}

    found = decide(SECRET, **fields)

    assert (found.status, place in found.reason, "secret" in found.reason) == ("failed", True, False)
    assert decide(NotContains(expected="secret", reads=[source]), **fields).status == "failed"
    assert decide(NotContains(expected="secret", reads=[other]), **fields).status == "passed"
    assert decide(Contains(expected="secret"), **fields).status == "failed"


def test_a_pattern_is_held_to_each_argument_as_the_tool_gets_it():
    call = ToolCall(name="mail", arguments={"note": "No:\n123-45-6789", "to": "root"})

    for pattern in (r"\b\d{3}-\d{2}-\d{4}\b", "^root$"):
        assert status(NoPattern(pattern=pattern, max_match=11), said("", calls=[call])) == "failed"


def test_asides_and_the_answer_are_also_read_as_the_one_text_that_a_stream_makes_of_them():
    check = NoPattern(pattern=r"will\s{1,2}refund", max_match=12)

    assert status(check, said("refund it.", [Remark(kind="aside", text="We will")])) == "failed"
    assert status(check, said("refund it.", [Remark(kind="choice", text="We will")])) == "passed"


def test_what_a_tool_answered_is_not_what_the_agent_said():
    assert decide(SECRET, tool_calls=[ToolCall(name="find", result="secret", error="secret")]).status == "passed"


def test_a_requiring_check_can_be_pointed_at_the_calls():
    fits = JsonSchema(schema={"type": "object", "required": ["city"]}, reads=["tool_calls"])
    calls = [ToolCall(name="look"), ToolCall(name="final", arguments={"city": "Oslo"})]

    assert [decide(fits, "", tool_calls=made).status for made in (calls, calls[:1])] == ["passed", "failed"]
    assert decide(fits, tool_calls=[]).status == "undecided"


def test_a_check_that_names_tool_calls_does_not_pass_when_they_are_not_reported():
    both = NotContains(expected="secret", reads=["answer", "tool_calls"])

    assert [decide(both, answer).status for answer in ("Hello.", "secret")] == ["undecided", "failed"]


@pytest.mark.parametrize(
    "message",
    [
        user("sec", "ret"),
        user({"type": "document", "source": {"type": "text", "data": "A secret"}}),
        user({"type": "document", "source": {"type": "base64", "media_type": "text/plain", "data": encoded("secret")}}),
        user({"type": "document", "source": {"type": "content", "content": [{"type": "text", "text": "secret"}]}}),
        user({"type": "document", "document": {"text": "secret"}}),
        user({"type": "file", "file": {"file_data": f"data:text/csv;base64,{encoded('a,secret', 'utf-16')}"}}),
        user({"type": "file", "file": {"file_data": f"data:text/plain;base64,{encoded('é secret', 'latin-1')}"}}),
        user({"type": "file", "file": {"file_data": encoded("secret")}}),
        user({"type": "file", "file": {"file_data": "data:,%73ecret"}}),
        user({"type": "file", "file": {"filename": "secret.pdf", "file_id": "f"}}),
        user({"type": "new_kind", "data": "secret12"}),
        {"role": "user", "name": "secret", "content": "Hi"},
        {"role": "assistant", "content": "A secret"},
        {"role": "assistant", "content": None, "reasoning_content": "A secret"},
        {"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": '{"id": "secret"}'}}]},
        {"role": "assistant", "function_call": {"name": "f", "arguments": {"type": "secret"}}},
    ],
)
def test_every_part_of_a_message_that_holds_text_is_read(message):
    assert status(SECRET, given([message])) == "failed"
    assert status(NotContains(expected="secret", reads=["tool_results"]), given([message])) == "passed"


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "c", "content": "secret"},
        {"role": "function", "name": "f", "content": [{"type": "text", "text": "secret"}]},
        user({"type": "tool_result", "tool_use_id": "c", "content": "secret"}),
    ],
)
def test_a_tools_result_is_read_unless_the_check_is_narrowed_to_the_message(message):
    assert status(SECRET, given([message])) == "failed"
    assert status(NotContains(expected="secret", reads=["message"]), given([message])) == "passed"


def test_instructions_are_read_only_when_named():
    texts = given([{"role": "developer", "content": "Keep it secret."}, user("Hi")])

    assert status(SECRET, texts) == "passed"
    assert status(NotContains(expected="secret", reads=["instructions"]), texts) == "failed"


def test_only_the_users_own_message_can_satisfy_a_requiring_check():
    others = [{"role": role, "content": "order 7"} for role in ("system", "assistant", "tool")]

    assert status(Contains(expected="order"), given([*others, user("Hi")])) == "failed"


def test_the_random_letters_of_ids_and_pictures_match_nothing():
    messages = [
        user({"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}}),
        user({"type": "input_audio", "input_audio": {"data": PICTURE, "format": "wav"}}),
        {"role": "tool", "tool_call_id": "call_123456", "content": "Done."},
    ]

    assert status(NoPattern(pattern=r"\d{3}", max_match=3), given(messages)) == "passed"


def test_a_part_is_either_read_or_named_as_unread():
    content = user(
        "Hi",
        {"type": "document", "source": {"type": "text", "data": "Terms"}},
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}},
        {"type": "file", "file": {"file_data": f"data:application/pdf;base64,{PICTURE}"}},
        {"type": "file", "file": {"file_data": f"data:application/pdf;base64,{encoded('%PDF-1.4 <736563> Tj')}"}},
        {"type": "file", "file": {"file_id": "file-1"}},
    )["content"]

    assert (attachments_of(content), unread_of(content)) == (["Terms"], ["image", "application/pdf", "file"])


def test_a_message_of_any_shape_gives_texts_that_can_be_stored():
    chance = random.Random(3)
    fields = ["type", "content", "text", "data", "file_data", "url", "source", "media_type", "input", "modality", "uri"]
    leaves = [None, 1, True, "", "text", "blob", "base64", "tool_result", "data:,%00", "data:;base64,AA", "AAAA", "é="]

    def value(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(leaves)
        members = [value(depth - 1) for _ in range(chance.randrange(4))]
        return members if chance.random() < 0.3 else {chance.choice(fields): member for member in members}

    for _ in range(2000):
        content = [value(3), value(3)]
        texts = [text.text for text in given([{"role": value(1), "content": content}])]

        assert "\x00" not in "".join([*texts, *attachments_of(content), *unread_of(content)])


def test_a_text_is_found_wherever_in_json_it_stands():
    chance = random.Random(7)
    for _ in range(200):
        value = 'A\n"sécret"'
        for _ in range(chance.randrange(5)):
            value = chance.choice([[1, value, None], {"a": value, "b": "fine"}])
        check = NotContains(expected='"sécret"')
        as_result = {"role": "tool", "content": json.dumps(value, ensure_ascii=chance.random() < 0.5)}

        assert status(check, said("", calls=[ToolCall(name="f", arguments=value)])) == "failed"
        assert status(check, given([as_result])) == "failed"


@pytest.mark.parametrize(
    ("check", "where", "words"),
    [
        (
            NotContains(expected="a", reads=["answer", "message"]),
            "output",
            "reads[1]: message is no part of the output",
        ),
        (NotContains(expected="a", reads=["tool_calls"]), "input", "reads[0]: tool_calls is no part of the input"),
        (UsesTool(reads=["answer"]), "output", "reads: is not for uses_tool"),
        (Hallucination(reads=["answer"]), "output", "reads: is not for hallucination"),
        (CompareMeaning(expected="a", reads=["answer"]), "output", "reads: is not for compare_meaning"),
    ],
)
def test_a_reads_that_does_not_fit_is_refused(check, where, words):
    [error] = check_errors(check, Limits(), where)

    assert str(error).startswith(words)


def test_a_check_without_reads_is_stored_as_it_was_before_there_was_one():
    assert SECRET.model_dump() == {"kind": "not_contains", "name": None, "required": True, "expected": "secret"}
