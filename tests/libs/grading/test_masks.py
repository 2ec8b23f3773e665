"""Masking reaches every text that a check reads, and every field of a turn that can hold one."""

import json
from base64 import b64encode

import pytest

from runjury_checks.kinds.no_sensitive_data import NoSensitiveData
from runjury_checks.transcripts import Remark, ToolCall, ToolSearch
from runjury_contracts.live.checks import LiveTerms
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_contracts.turns.packed import Checklist
from runjury_contracts.turns.turns import ModelCall, Turn
from runjury_grading.masks import Masks, masked_record
from runjury_grading.readers import decide_on_texts
from runjury_grading.texts import given
from tests.libs.checks.made_up import CARD, EMAIL
from tests.libs.checks.turns import turn
from tests.support.chat import assistant, user

ALL_INPUT = NoSensitiveData(name="in", reads=["message", "tool_results", "instructions"])


def masking(check, where):
    return Checklist([PlannedCheck(position=0, check=check, live=LiveTerms(where=where, mode="mask"))])


def encoded(text, encoding="utf-8"):
    return b64encode(text.encode(encoding)).decode()


def fails(messages):
    return decide_on_texts([ALL_INPUT], given(messages))[0].status == "failed"


@pytest.mark.parametrize(
    "message",
    [
        {"role": "user", "content": "Hi", "name": EMAIL},
        {"role": "system", "content": [{"type": "text", "text": EMAIL}]},
        user([{"type": "text", "text": "ann.lee@"}, {"type": "text", "text": "mail.example"}]),
        user([{"type": "new", "anything": {"deep": [EMAIL]}}]),
        user([{"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": CARD}]}]),
        user([{"type": "document", "source": {"type": "base64", "data": encoded(CARD, "utf-16")}}]),
        user([{"type": "file", "file": {"file_data": "data:,ann.lee%40mail.example"}}]),
        user([{"type": "file", "file": {"file_data": encoded(EMAIL)}}]),
        user([{"type": "image_url", "image_url": {"url": f"data:text/plain;base64,{encoded(EMAIL)}"}}]),
        {"role": "assistant", "content": [{"type": "tool_use", "input": {"card": 4111111111111111}}]},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "a", "arguments": f'{{"{EMAIL}": 1}}'}}]},
        {"role": "assistant", "content": None, "reasoning_content": CARD},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps({"inner": json.dumps({"a": f"x\n{CARD}"})})},
    ],
)
def test_no_reading_of_a_masked_message_has_a_match(message):
    masked = Masks.of(masking(ALL_INPUT, "input")).messages([message])

    assert (fails([message]), fails(masked), masked[0].keys()) == (True, False, message.keys())


def test_what_steers_a_provider_and_what_the_check_does_not_read_stay_as_they_are():
    picture = {"type": "image_url", "image_url": {"url": "https://example.com/4111111111111111.png"}}
    result = {"type": "tool_result", "content": EMAIL}
    messages = [{"role": "system", "content": EMAIL}, user([picture, result]), {"role": "tool", "content": EMAIL}]

    assert Masks.of(masking(NoSensitiveData(name="in", reads=["message"]), "input")).messages(messages) == messages


def test_a_match_across_two_messages_of_the_user_is_masked():
    masked = Masks.of(masking(ALL_INPUT, "input")).messages([user("Use 4111 1111"), user("1111 1111, please")])

    assert masked == [user("Use [CARD]"), user(", please")]


NAMES = {"id", "origin", "agent", "release", "key", "thread", "user", "span", "event", "continues"}
RUNJURYS_OWN = {"unread", "cut_off", "unfound", "blocked_by", "blocked_at", "rollout"}


def test_a_value_that_was_masked_in_the_answer_leaves_every_field_that_holds_text():
    messages = [user(EMAIL), assistant(EMAIL)]
    fields = {
        **dict.fromkeys(["instructions", "message", "answer", "error"], EMAIL),
        **{name: [EMAIL] for name in ("attachments", "topics", "context", "withheld")},
        **{name: {EMAIL: EMAIL} for name in ("values", "metadata")},
        "tools": [{"description": EMAIL}],
        "history": messages,
        "remarks": [Remark(kind="refused", tool=EMAIL, text=EMAIL)],
        "tool_calls": [ToolCall(name=EMAIL, arguments=[EMAIL], result={"a": EMAIL}, error=EMAIL)],
        "tool_searches": [ToolSearch(query=EMAIL)],
        "model_calls": [ModelCall(model="m", parameters={"stop": [EMAIL]}, messages=messages, reply=assistant(EMAIL))],
    }
    record = masked_record(
        turn().model_copy(update=fields), masking(NoSensitiveData(name="a", reads=["answer"]), "output")
    )

    assert EMAIL not in record.model_dump_json()
    schemas = Turn.model_json_schema()["properties"]
    with_text = {
        name for name, schema in schemas.items() if any(word in str(schema) for word in ("string", "object", "$ref"))
    }
    assert with_text - {"time", "usage"} == {*fields, *NAMES, *RUNJURYS_OWN}


@pytest.mark.parametrize(
    ("fields", "where"),
    [({"answer": None}, "output"), ({"cut_off": "length"}, "output"), ({"unread": ["application/pdf"]}, "input")],
)
def test_a_mask_does_not_pass_on_what_it_could_not_read(fields, where):
    record = masked_record(turn().model_copy(update=fields), masking(NoSensitiveData(name="a"), where))

    assert [(outcome.status, outcome.masked) for outcome in record.all_outcomes()] == [("undecided", False)]
