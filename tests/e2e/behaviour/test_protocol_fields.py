"""A forbidden text in each field that the vendors' clients give a request or a reply, one field at a time."""

import json
from copy import deepcopy

import httpx
import pytest

from tests.support.api import NO_TLS
from tests.support.chat import IBAN, guarded_suite, no_iban
from tests.support.protocols.providers import named_events

pytestmark = [
    pytest.mark.long,
    pytest.mark.parametrize("deployment", ["embedded"], indirect=True),
    pytest.mark.parametrize("protocol", ["responses", "anthropic"]),
    pytest.mark.parametrize("mode", ["block", "mask"]),
]

T = "<text>"
"""A place where the vendor's types allow any text."""
TEXT = {"type": "text", "text": T}
INPUT_TEXT = {"type": "input_text", "text": T}
SCHEMA = {"type": "object", "description": T, "properties": {"id": {"type": "string", "format": T, "enum": [T]}}}
ARGUMENTS = {"a": T, "id": T, "type": T}
CITATIONS = [
    {"type": "char_location", "cited_text": T, "document_title": T},
    {"type": "search_result_location", "cited_text": T, "source": T, "title": T},
    {"type": "web_search_result_location", "cited_text": T, "url": T, "title": T},
]
BLOCKS = [
    {**TEXT, "citations": CITATIONS},
    {"type": "document", "title": T, "context": T, "source": {"type": "text", "media_type": "text/plain", "data": T}},
    {"type": "document", "source": {"type": "content", "content": T}},
    {"type": "document", "source": {"type": "content", "content": [TEXT]}},
    {"type": "search_result", "source": T, "title": T, "content": [TEXT]},
]
ONLY_IN_A_RESULT = [
    {"type": "tool_reference", "tool_name": T},
    {"type": "browser_state", "tabs": [{"tab_id": T, "title": T, "url": T}]},
]
SAID_BLOCKS = [
    {"type": "thinking", "thinking": T, "signature": "c2ln"},
    {**TEXT, "citations": CITATIONS},
    {"type": "tool_use", "id": "c", "name": T, "input": ARGUMENTS, "toolset_name": T},
]
ANNOTATIONS = [
    {"type": "url_citation", "url": T, "title": T},
    {"type": "file_citation", "file_id": "file_1", "filename": T},
]
SAID_ITEMS = [
    {
        "type": "reasoning",
        "id": "rs_1",
        "summary": [{"type": "summary_text", "text": T}],
        "content": [{"type": "reasoning_text", "text": T}],
    },
    {
        "type": "message",
        "id": "msg_1",
        "role": "assistant",
        "content": [
            {"type": "output_text", "text": T, "annotations": ANNOTATIONS, "logprobs": [{"token": T}]},
            {"type": "refusal", "refusal": T},
        ],
    },
    {"type": "function_call", "call_id": "c", "name": T, "namespace": T, "arguments": json.dumps(ARGUMENTS)},
    {"type": "custom_tool_call", "call_id": "d", "name": T, "namespace": T, "input": T},
]
PARTS = [INPUT_TEXT, {"type": "input_file", "filename": T, "file_data": f"data:text/plain,{T}"}]
RESULT = {"type": "tool_result", "tool_use_id": "c", "toolset_name": T, "content": [*BLOCKS, *ONLY_IN_A_RESULT]}
REQUESTS = {
    "anthropic": {
        "system": [TEXT],
        "messages": [
            {"role": "user", "content": BLOCKS},
            {"role": "system", "content": [TEXT]},
            {"role": "assistant", "content": SAID_BLOCKS},
            {"role": "user", "content": [RESULT]},
        ],
        "tools": [{"name": T, "description": T, "input_schema": SCHEMA, "input_examples": [ARGUMENTS]}],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
    },
    "responses": {
        "instructions": T,
        "input": [
            {"role": "developer", "content": PARTS},
            {"role": "user", "content": PARTS},
            *SAID_ITEMS,
            {"type": "function_call_output", "call_id": "c", "name": T, "namespace": T, "output": PARTS},
            {"type": "custom_tool_call_output", "call_id": "d", "output": T},
        ],
        "tools": [
            {"type": "function", "name": T, "description": T, "parameters": SCHEMA, "output_schema": SCHEMA},
            {"type": "custom", "name": T, "format": {"type": "grammar", "syntax": "regex", "definition": T}},
        ],
        "text": {"format": {"type": "json_schema", "name": T, "description": T, "schema": SCHEMA}},
    },
}
USAGE = {"input_tokens": 1, "output_tokens": 1, "service_tier": T}
REPLIES = {
    "anthropic": {
        "content": [
            {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": T}},
            {"type": "web_search_tool_result", "tool_use_id": "s", "content": [{"title": T}]},
            {"type": "compaction", "content": T},
            {"type": "redacted_thinking", "data": T},
            *SAID_BLOCKS,
        ],
        "incomplete_content": [TEXT],
        "stop_reason": "tool_use",
        "stop_sequence": T,
        "stop_details": {"type": "refusal", "explanation": T},
        "usage": USAGE,
    },
    "responses": {
        "status": "completed",
        "output": [{"type": "web_search_call", "id": "ws_1", "action": {"query": T}}, *SAID_ITEMS],
        "instructions": T,
        "metadata": {"a": T},
        "usage": USAGE,
    },
}
HELLO = {"anthropic": {"messages": [{"role": "user", "content": "Hi"}]}, "responses": {"input": "Hi"}}


def planted_in(document):
    """First with no forbidden text, and then with one at each place in turn."""
    pieces = json.dumps(document).split(T)
    yield json.loads("fine".join(pieces))
    for place in range(1, len(pieces)):
        yield json.loads("fine".join(pieces[:place]) + IBAN + "fine".join(pieces[place:]))


def as_events(protocol, reply):
    if protocol == "responses":
        done = [{"type": "response.output_item.done", "item": item} for item in reply["output"]]
        return named_events(*done, {"type": "response.completed", "response": reply})
    ending = deepcopy(reply)
    blocks = enumerate(ending.pop("content"))
    starts = [{"type": "content_block_start", "index": index, "content_block": block} for index, block in blocks]
    return named_events(*starts, {"type": "message_delta", "delta": ending, "usage": ending["usage"]})


@pytest.fixture
def post(api, name, protocol):
    path = "/v1/responses" if protocol == "responses" else "/v1/messages"
    with httpx.Client(base_url=api.url, headers={"Authorization": f"Bearer {api.key}"}, verify=NO_TLS) as client:
        yield lambda body: client.post(path, json={**body, "model": name}).raise_for_status()


def test_no_field_of_a_request_brings_it_to_the_model(api, agent, name, post, protocol, mode):
    check = no_iban(mode=mode, where="input", reads=["message", "tool_results", "instructions"])
    api.apply(guarded_suite(name, agent.url, check, model={"protocol": protocol}))
    agent.respond = lambda received: next(planted_in(REPLIES[protocol]))
    clean, *requests = planted_in(REQUESTS[protocol])

    assert post(clean).json()["runjury"]["blocked_by"] == []
    for request in requests:
        post(request)

    assert [received.body for received in agent.received if IBAN in json.dumps(received.body)] == []
    assert mode == "block" or len(agent.received) == 1 + len(requests)


@pytest.mark.parametrize("stream", [False, True])
def test_no_field_of_a_reply_brings_it_to_the_caller(api, agent, name, post, protocol, mode, stream):
    api.apply(guarded_suite(name, agent.url, no_iban(mode=mode), model={"protocol": protocol}))
    replies = list(planted_in(REPLIES[protocol]))
    waiting = iter(replies)
    agent.respond = lambda received: as_events(protocol, next(waiting)) if stream else next(waiting)

    got = [post({**HELLO[protocol], "stream": stream}).text for _ in replies]

    assert "fine" in got[0]
    assert all('"blocked_by"' in text and "event: error" not in text for text in got)
    assert [text for text in got if IBAN in text] == []
