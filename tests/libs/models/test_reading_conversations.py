"""Responses items and Anthropic's messages, read into the chat form."""

import pytest

from runjury_base.problems import Refused
from runjury_models.anthropic.messages import read_messages, read_system
from runjury_models.responses.items import read_items

CALL = {"id": "c1", "type": "function", "function": {"name": "track", "arguments": '{"order": 7}'}}
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
CONVERSATION = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Where is it?"}, PICTURE]},
    {"role": "assistant", "content": "One moment.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "In Leeds."},
    {"role": "assistant", "content": "It is in Leeds."},
]


def test_items_become_the_same_conversation_as_chat_has():
    picture = {"type": "input_image", "image_url": "data:image/png;base64,AAAA"}
    items = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "input_text", "text": "Where is it?"}, picture]},
        {"role": "assistant", "content": [{"type": "output_text", "text": "One moment.", "annotations": []}]},
        {"type": "function_call", "call_id": "c1", "name": "track", "arguments": '{"order": 7}'},
        {"type": "function_call_output", "call_id": "c1", "output": "In Leeds."},
        {"type": "message", "role": "assistant", "content": "It is in Leeds."},
    ]
    assert read_items(items) == CONVERSATION


def test_anthropics_messages_become_the_same_conversation_as_chat_has():
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    use = {"type": "tool_use", "id": "c1", "name": "track", "input": {"order": 7}}
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "Where is it?"}, picture]},
        {"role": "assistant", "content": [{"type": "text", "text": "One moment.", "citations": None}, use]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "In Leeds."}]},
        {"role": "assistant", "content": "It is in Leeds."},
    ]
    assert [*read_system("Be brief."), *read_messages(messages)] == CONVERSATION


SEARCHED_ITEMS = [
    {"type": "web_search_call", "id": "s1", "status": "completed", "action": {"query": "rain"}},
    {"role": "assistant", "content": "It rains."},
]
SEARCHED_BLOCKS = [
    {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "rain"}},
    {"type": "web_search_tool_result", "tool_use_id": "s1", "content": []},
    {"type": "text", "text": "It rains."},
]


@pytest.mark.parametrize(
    "messages", [read_items(SEARCHED_ITEMS), read_messages([{"role": "assistant", "content": SEARCHED_BLOCKS}])]
)
def test_a_built_in_tool_shows_as_a_call_before_the_answer(messages):
    asked, result, answer = messages
    [call] = asked["tool_calls"]
    assert call["function"]["name"] == "web_search"
    assert "rain" in call["function"]["arguments"]
    assert result["tool_call_id"] == call["id"]
    assert answer == {"role": "assistant", "content": "It rains."}


@pytest.mark.parametrize(
    ("read", "member", "refusal"),
    [
        (read_items, "Hello", "at[0]: must be an object"),
        (read_items, {"role": "critic", "content": "Hm."}, "at[0].role: must be one of"),
        (read_items, {"role": "user", "content": [{"type": "input_text"}]}, "at[0].content[0].text: must be text"),
        (read_items, {"type": "function_call", "call_id": "c1"}, "at[0].name: must be text"),
        (read_items, {"id": "msg_1"}, "at[0]: refers to an item that only the provider has"),
        (read_messages, {"role": "tool", "content": "7"}, "at[0].role: must be one of"),
        (read_messages, {"role": "user"}, "at[0].content: must be a list"),
        (read_messages, {"role": "assistant", "content": [{"type": 7}]}, "at[0].content[0].type: must be text"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_place(read, member, refusal):
    with pytest.raises(Refused) as refused:
        read([member], ["at"])
    assert str(refused.value).startswith(refusal)
