"""A caller's request on its way to a model of each protocol, with no server."""

import json
from datetime import UTC, datetime

import pytest

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_gateway.chat.protocols.anthropic import Messages
from runjury_gateway.chat.protocols.chat import Chat
from runjury_gateway.chat.protocols.responses import Responses
from runjury_gateway.chat.protocols.translation import Translation, refuse_built_in
from runjury_gateway.chat.request import ChatMessages
from runjury_grading.texts import given
from runjury_models.codecs import codec_of
from tests.libs.turns.agents import MODEL
from tests.support.protocols import NEW_PAIRS
from tests.support.protocols.mutations import every_mutation_of

AGENT = ResolvedAgent.model_construct(
    agent=AgentVersion(id="AGT-1", identifier="a", version=1, created_at=datetime.now(UTC)), model=MODEL
)
INBOUND = {inbound.protocol: inbound for inbound in (Chat(), Responses(), Messages())}
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
PICTURE = "data:image/png;base64,AAAA"
CALL = {"name": "look", "arguments": '{"a": 1}'}
REQUESTS = {
    "chat": {
        "messages": [
            {"role": "system", "content": "Help."},
            {
                "role": "user",
                "content": [{"type": "text", "text": "Hi"}, {"type": "image_url", "image_url": {"url": PICTURE}}],
            },
            {
                "role": "assistant",
                "content": "Wait.",
                "tool_calls": [{"id": "c", "type": "function", "function": CALL}],
            },
            {"role": "tool", "tool_call_id": "c", "content": "Seen."},
        ],
        "max_tokens": 9,
        "user": "u",
        "reasoning_effort": "low",
        "tools": [{"type": "function", "function": {"name": "look", "parameters": SCHEMA, "strict": True}}],
        "tool_choice": {"type": "function", "function": {"name": "look"}},
        "parallel_tool_calls": False,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA}},
    },
    "responses": {
        "input": [
            {"role": "system", "content": "Help."},
            {
                "role": "user",
                "content": [
                    {"type": "input_text", "text": "Hi"},
                    {"type": "input_image", "image_url": PICTURE, "detail": "auto"},
                ],
            },
            {"role": "assistant", "content": "Wait."},
            {"type": "function_call", "call_id": "c", **CALL},
            {"type": "function_call_output", "call_id": "c", "output": "Seen."},
        ],
        "max_output_tokens": 9,
        "user": "u",
        "reasoning": {"effort": "low"},
        "tools": [{"type": "function", "name": "look", "parameters": SCHEMA, "strict": True}],
        "tool_choice": {"type": "function", "name": "look"},
        "parallel_tool_calls": False,
        "text": {"format": {"type": "json_schema", "name": "answer", "strict": True, "schema": SCHEMA}},
        "store": False,
        "include": ["reasoning.encrypted_content"],
    },
    "anthropic": {
        "system": "Help.",
        "messages": [
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": "Hi"},
                    {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
                ],
            },
            {
                "role": "assistant",
                "content": [
                    {"type": "text", "text": "Wait."},
                    {"type": "tool_use", "id": "c", "name": "look", "input": {"a": 1}},
                ],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "Seen."}]},
        ],
        "max_tokens": 9,
        "metadata": {"user_id": "u"},
        "tools": [{"name": "look", "input_schema": SCHEMA, "strict": True}],
        "tool_choice": {"type": "tool", "name": "look", "disable_parallel_tool_use": True},
        "output_config": {"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}},
    },
}
"""One request, as each vendor's client writes it."""
MARK = {"cache_control": {"type": "ephemeral"}}
OWN = {
    "responses": {
        "input": [
            {"role": "user", "content": [{"type": "input_file", "file_id": "file_1"}]},
            {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VhbGVk"},
            {"type": "shell_call", "id": "sh_1", "call_id": "s", "action": {"commands": ["ls"]}},
            {"type": "shell_call_output", "call_id": "s", "output": [{"stdout": "a.txt"}]},
            {"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1"},
            {"type": "custom_tool_call_output", "call_id": "c", "output": "1"},
            {"type": "reasoning", "id": "rs_2", "summary": [], "encrypted_content": "c2VhbGVk"},
            {
                "type": "message",
                "id": "msg_1",
                "role": "assistant",
                "status": "completed",
                "phase": "commentary",
                "content": [{"type": "output_text", "text": "So.", "annotations": [{"type": "file_path"}]}],
            },
            {"type": "compaction", "encrypted_content": "c2VhbGVk"},
        ],
        "tools": [
            {"type": "shell"},
            {"type": "custom", "name": "sql", "format": {"type": "grammar", "syntax": "regex", "definition": ".*"}},
        ],
        "reasoning": {"effort": "low", "summary": "detailed"},
        "store": True,
    },
    "anthropic": {
        "system": [{"type": "text", "text": "Help.", **MARK}],
        "messages": [
            {"role": "user", "content": [{"type": "document", "source": {"type": "text", "data": "Terms."}}]},
            {
                "role": "assistant",
                "content": [
                    {"type": "redacted_thinking", "data": "c2VhbGVk"},
                    {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
                    {"type": "web_search_tool_result", "tool_use_id": "s", "content": []},
                    {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"},
                    {"type": "text", "text": "So.", "citations": [{"type": "char_location", "cited_text": "Terms."}]},
                    {"type": "tool_use", "id": "c", "name": "bash", "input": {}, **MARK},
                ],
            },
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "tool_use_id": "c", "content": "No.", "is_error": True, **MARK},
                    {"type": "text", "text": "And?"},
                ],
            },
        ],
        "max_tokens": 9,
        "stop_sequences": ["."],
        "thinking": {"type": "adaptive"},
        "tools": [{"type": "bash_20250124", "name": "bash"}, {"name": "look", "input_schema": SCHEMA, **MARK}],
    },
}
"""What only a provider of the same protocol can take."""


def sent_on(request, inbound, outbound):
    asked = INBOUND[inbound].read({**request, "model": "a"})
    ChatMessages(asked.messages, Limits())
    if inbound != outbound:
        asked = Translation(AGENT, outbound).of(asked)
    given(asked.messages)
    parameters = {**asked.model_extra, **({"user": asked.user} if asked.user else {})}
    return codec_of(outbound).write(asked.messages, parameters)


@pytest.mark.parametrize(("inbound", "outbound"), NEW_PAIRS)
def test_a_request_reaches_a_model_as_its_own_client_would_have_written_it(inbound, outbound):
    sent = json.dumps(sent_on(REQUESTS[inbound], inbound, outbound))
    if outbound == "chat":
        sent = sent.replace(', "detail": "auto"', "")
    assert json.loads(sent) == REQUESTS[outbound]


@pytest.mark.parametrize("protocol", OWN)
def test_between_equal_protocols_a_request_stays_as_it_is(protocol):
    assert sent_on(OWN[protocol], protocol, protocol) == OWN[protocol]


def test_only_anthropics_tools_that_the_caller_runs_are_allowed_under_a_check():
    def asking_for(tool):
        return INBOUND["anthropic"].read({**REQUESTS["anthropic"], "model": "a", "tools": [tool]})

    refuse_built_in(asking_for({"type": "bash_20250124", "name": "bash"}), "here")
    with pytest.raises(Refused, match="'code_execution_20250825', which is refused here"):
        refuse_built_in(asking_for({"type": "code_execution_20250825", "name": "code_execution"}), "here")


WEB_SEARCH = {"type": "tool_definition", "definition": {"type": "web_search_20250305", "name": "web_search"}}


@pytest.mark.parametrize(
    ("message", "field"),
    [
        ({"role": "system", "content": "Once.", "clear_at": "next_user_message"}, "clear_at"),
        ({"role": "system", "content": "Think.", "output_config": {"effort": "high"}}, "output_config"),
        ({"role": "system", "content": [{"type": "tool_addition", "tool": WEB_SEARCH}]}, "content"),
        ({"role": "user", "content": [{"type": "tool_removal", "tool": {"name": "look"}}]}, "content"),
    ],
)
def test_what_holds_from_a_place_in_anthropics_conversation_is_refused_by_name(message, field):
    with pytest.raises(Refused) as raised:
        INBOUND["anthropic"].read({"model": "a", "messages": [{"role": "user", "content": "Hi"}, message]})
    assert raised.value.problem.errors[0].field == f"messages[1].{field}"


def test_a_tools_error_keeps_its_picture_in_translation():
    picture = REQUESTS["anthropic"]["messages"][0]["content"][1]
    result = {"type": "tool_result", "tool_use_id": "c", "is_error": True, "content": [picture]}

    [sent] = sent_on({"messages": [{"role": "user", "content": [result]}]}, "anthropic", "responses")["input"]

    assert [part.get("text") or part["image_url"] for part in sent["output"]] == ["Error: ", PICTURE]


def test_a_summary_that_the_provider_encrypted_is_refused_under_a_check():
    summary = {"role": "assistant", "content": [{"type": "compaction", "encrypted_content": "c2VhbGVk"}]}
    with pytest.raises(Refused, match="holds a 'compaction', which is refused here"):
        refuse_built_in(INBOUND["anthropic"].read({"model": "a", "messages": [summary]}), "here")


@pytest.mark.long
@pytest.mark.parametrize(("inbound", "outbound"), NEW_PAIRS)
def test_a_request_with_any_value_anywhere_is_sent_on_or_refused(inbound, outbound):
    outcomes = set()
    for request in filter(None, [REQUESTS[inbound], OWN.get(inbound)]):
        for changed in every_mutation_of(request):
            try:
                json.dumps(sent_on(changed, inbound, outbound))
                if inbound == outbound:
                    refuse_built_in(INBOUND[inbound].read({**changed, "model": "a"}), "here")
                outcomes.add("sent")
            except Refused:
                outcomes.add("refused")
    assert outcomes == {"sent", "refused"}
