"""What providers really send, and what they really refuse."""

import json
from contextlib import suppress

import pytest
from aiohttp import web
from hypothesis import given, seed
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_base.usage import Usage
from runjury_contracts.agents.models import Connection
from runjury_models.chat.call import chat
from runjury_models.chat.completion import CompletionBuilder, CompletionStream
from runjury_models.chat.messages import with_prompt
from runjury_models.failures import AttemptFailed, ErrorCodes
from tests.libs.models.calls import HELLO, admit_all, ask, delta, failure_of
from tests.support.data import public_data
from tests.support.mock_server import completion, event_stream
from tests.support.strict_providers import deepseek, mistral, refusal


def sent(server):
    """The parameters of each request since the last look."""
    bodies = [dict(received.body) for received in server.received]
    server.received.clear()
    return [{name: body[name] for name in body.keys() - {"model", "messages"}} for body in bodies]


def read_stream(body):
    stream = CompletionStream(CompletionBuilder(Limits()))
    deltas = stream.feed(body)
    return deltas, stream.close(Connection(id="MOD-1", url=""))


@pytest.mark.parametrize("start", ["<think>", ""])
async def test_thinking_is_reasoning_whether_or_not_it_is_streamed(server, outbound, start):
    text = f"{start}14 days?</think>\n\nI do not know."
    server.respond = lambda received: text

    whole = await ask(outbound, server.url)
    deltas, streamed = read_stream(event_stream(*(delta(content=character) for character in text)).body)

    for reply in (whole, streamed):
        assert (reply.reasoning, reply.text, reply.wire.echo) == ("14 days?", "I do not know.", {"content": text})
    assert "".join(one.text for one in deltas) == streamed.preamble + "I do not know."
    assert streamed.preamble == ("" if start else "14 days?</think>\n\n")


def test_every_choice_of_a_stream_is_read_also_before_its_end():
    second = {"index": 1, "delta": {"content": "B", "annotations": [{"type": "url_citation"}]}}
    refusing = {"index": 2, "delta": {"refusal": "No."}, "finish_reason": "length"}
    chunks = [{"choices": [second]}, delta(content="A"), {"choices": [refusing, second]}]

    [last] = CompletionStream(CompletionBuilder(Limits())).feed(event_stream(*chunks, done=False).body)[-1:]

    reply = last.so_far()
    choices = [(one.text, one.content, len(one.annotations), one.cut_off) for one in (reply, *reply.others)]
    assert choices == [("A", "A", 0, None), ("BB", "BB", 2, None), ("No.", "", 0, "length")]


def test_streamed_reasoning_details_are_put_together_as_a_whole_reply_has_them():
    text = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    sealed = {"type": "reasoning.encrypted", "data": "x", "index": 1}
    details = [{**text, "text": "Let me"}, {**text, "text": " see."}, {**text, "signature": "s"}, sealed, sealed]

    _, reply = read_stream(event_stream(*(delta(reasoning_details=[detail]) for detail in details)).body)

    assert reply.wire.echo == {"reasoning_details": [{**text, "text": "Let me see.", "signature": "s"}, sealed, sealed]}


ODD = st.recursive(
    st.sampled_from([None, True, -1, 1, 1e999, "", "reasoning.text", "<think>", "\ud800", "\x00"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "index"]), inner),
    max_leaves=4,
)
FIELDS = ["content", "refusal", "annotations", "reasoning", "reasoning_content", "reasoning_details", "extra_content"]


@seed(1)
@given(st.lists(st.fixed_dictionaries({"index": ODD, "delta": st.dictionaries(st.sampled_from(FIELDS), ODD)})))
def test_odd_fields_are_refused_or_read_as_text_that_can_be_stored(choices):
    with suppress(AttemptFailed):
        _, reply = read_stream(event_stream(*({"choices": [choice]} for choice in choices)).body)
        for one in (reply, *reply.others):
            read = [one.text, one.reasoning, one.refusal, one.annotations, one.wire.echo]
            assert b"\\u0000" not in json.dumps(read, ensure_ascii=False, allow_nan=False).encode()


def test_thinking_that_came_as_a_part_goes_back_as_one():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}

    _, reply = read_stream(event_stream(delta(content=[thinking]), delta(content="Yes.")).body)

    assert reply.wire.echo == {"content": [thinking, {"type": "text", "text": "Yes."}]}


def test_the_reasoning_of_a_recorded_stream_goes_back_under_its_own_name():
    _, reply = read_stream(public_data("streams/ollama_qwen3.sse").read_bytes())

    assert reply.reasoning.startswith("Okay, the user")
    assert reply.wire.echo == {"reasoning": reply.reasoning}


@pytest.mark.parametrize(("total", "written"), [(135, 103), (41, 9), (0, 9)])
async def test_reasoning_that_is_counted_only_in_the_total_is_output(server, outbound, total, written):
    usage = {"prompt_tokens": 32, "completion_tokens": 9, "total_tokens": total}
    server.respond = lambda received: {**completion("Hi."), "usage": usage}

    reply = await ask(outbound, server.url, input_price=0, output_price=1e6)

    assert reply.usage == Usage(input_tokens=32, output_tokens=written, cost=written)


UPSTREAM = {"error": {"message": "The prompt is too long.", "code": "context_length_exceeded", "param": "messages"}}


@pytest.mark.parametrize("status", [400, 200])
@pytest.mark.parametrize("raw", [json.dumps(UPSTREAM), UPSTREAM], ids=["as text", "as JSON"])
async def test_openrouters_error_gives_its_cause(server, outbound, status, raw):
    error = {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw, "provider_name": "OpenAI"}}
    server.respond = lambda received: web.json_response({"error": error}, status=status)

    failure = await failure_of(ask(outbound, server.url))

    assert str(failure).endswith("Provider returned error: The prompt is too long.")
    assert failure.codes == ErrorCodes(code="context_length_exceeded", param="messages")


async def test_a_code_is_neither_prose_nor_a_secret(server, outbound):
    server.respond = lambda received: refusal("No.", code="sesame-1", param="The answer was 14 days")

    failure = await failure_of(ask(outbound, server.url, headers={"X-Key": "sesame-1"}))

    assert failure.codes == ErrorCodes(type="invalid_request_error")


async def test_an_error_in_a_recorded_stream_keeps_its_code(server, outbound):
    body = public_data("streams/groq_error.sse").read_bytes()
    server.respond = lambda received: web.Response(body=body, content_type="text/event-stream")

    assert (await failure_of(ask(outbound, server.url))).codes.code == "tool_use_failed"


async def test_what_mistral_refuses_is_left_out_from_then_on_and_only_for_that_model(server, outbound):
    server.respond = mistral(lambda received: "Hi.")
    parameters = {"stream": True, "user": "u-1", "max_completion_tokens": 50}

    await ask(outbound, server.url, parameters=parameters)
    first, *_, last = sent(server)
    await ask(outbound, server.url, parameters=parameters)

    assert first == {**parameters, "stream_options": {"include_usage": True}}
    assert [last] == sent(server) == [{"stream": True, "max_tokens": 50}]
    await ask(outbound, server.url, parameters=parameters, id="MOD-2")
    assert sent(server)[0] == first


@pytest.mark.parametrize(
    "words",
    [
        "Unrecognized request argument supplied: user",
        "Unknown parameter: 'user'.",
        'Invalid JSON payload received. Unknown name "user": Cannot find field.',
        "property 'user' is unsupported",
    ],
)
async def test_an_unknown_field_is_known_in_other_providers_words(server, outbound, words):
    server.respond = lambda received: refusal(words) if "user" in received.body else "Hi."

    assert (await ask(outbound, server.url, parameters={"user": "u-1"})).text == "Hi."


@pytest.mark.parametrize(
    "respond",
    [
        lambda received: refusal("Unknown user 'u-1'."),
        lambda received: refusal("'user' is too long."),
        lambda received: refusal("Images are not supported in a message of the user."),
        lambda received: refusal("Unknown parameter: 'brand_new'."),
        lambda received: refusal("max_tokens is too large: 50."),
        lambda received: event_stream(delta(content="Hi"), {"error": {"message": "Unknown field 'user'", "code": 400}}),
    ],
)
async def test_a_request_that_is_refused_for_another_cause_is_not_sent_again(server, outbound, respond):
    server.respond = respond

    await failure_of(ask(outbound, server.url, parameters={"user": "u-1", "brand_new": 1, "max_tokens": 50}))

    assert len(server.received) == 1


async def test_a_request_has_one_token_cap_under_the_name_that_the_model_knows(server, outbound):
    words = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    server.respond = lambda received: refusal(words) if "max_tokens" in received.body else "Hi."

    await ask(outbound, server.url, parameters={"max_tokens": 50, "max_completion_tokens": 900})

    assert sent(server) == [{"max_tokens": 50}, {"max_completion_tokens": 50}]


async def go_on_from(outbound, server, reply):
    messages = [*HELLO, reply, *HELLO]
    await chat(outbound, Connection(id="MOD-1", url=server.url), "small", messages, {"tools": [{}]}, admit=admit_all)
    return server.received[-1].body["messages"][1]


async def test_reasoning_that_nobody_has_is_sent_empty_to_a_provider_that_insists(server, outbound):
    server.respond = deepseek(lambda received: "Hi.")
    reply = {"role": "assistant", "content": "Yes?"}

    assert await go_on_from(outbound, server, reply) == {**reply, "reasoning_content": ""}


async def test_reasoning_is_left_out_for_a_provider_that_refuses_it_back(server, outbound):
    words = "'messages.1' : property 'reasoning' is unsupported"
    server.respond = lambda received: refusal(words) if "reasoning" in received.body["messages"][1] else "Hi."
    reply = {"role": "assistant", "content": "Yes?"}

    assert await go_on_from(outbound, server, {**reply, "reasoning": "Hm."}) == reply


def test_an_instruction_that_is_marked_for_a_cache_stays_a_part():
    marked = {"type": "text", "text": "Terms.", "cache_control": {"type": "ephemeral"}}

    messages = with_prompt("Help.", [{"role": "system", "content": [marked]}, *HELLO])

    assert messages == [{"role": "system", "content": [{"type": "text", "text": "Help."}, marked]}, *HELLO]
