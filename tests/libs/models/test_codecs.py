"""Replies in Responses and in Anthropic's protocol, read however they are cut, and whatever is wrong with them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_contracts.agents.models import Connection, ModelSpec
from runjury_models.addressing import route_of, with_key
from runjury_models.chat.completion import CompletionStream
from runjury_models.codecs import codec_of
from runjury_models.failures import AttemptFailed, provider_fault
from tests.libs.models.calls import ask, delta, in_order
from tests.support.mock_server import MockServer, Received, event_stream
from tests.support.protocols.mutations import every_mutation_of
from tests.support.protocols.providers import named_events, speaking
from tests.support.strict_providers import refusal
from tests.support.tool_calls import call

CONNECTION = Connection(id="MOD-1", url="http://127.0.0.1")
new_protocols = pytest.mark.parametrize("protocol", ["responses", "anthropic"])
PIECES = st.lists(st.text('ab é😀\n\u2028"\\', min_size=1, max_size=4), max_size=5)


def written(protocol, deltas, stream):
    """What the stand-in of a provider sends, if a chat model would have sent these deltas."""
    codec = codec_of(protocol)
    body = {**codec.write([{"role": "user", "content": "Hi"}], {"stream": stream}), "model": "mock"}
    received = Received(f"/v1/{codec.route}", {"anthropic-version": "1"}, body, None)
    reply = speaking(protocol, lambda _: event_stream(*deltas))(received)
    return reply.body if stream else reply


def read_whole(protocol, document):
    builder = codec_of(protocol).builder(Limits())
    builder.add(json.dumps(document), streamed=False)
    return builder.build(CONNECTION)


def read_stream(protocol, data, size=1000):
    stream = CompletionStream(codec_of(protocol).builder(Limits()))
    deltas = [one for start in range(0, len(data), size) for one in stream.feed(data[start : start + size])]
    return stream.close(CONNECTION), deltas


def events_in(data):
    return [json.loads(line[6:]) for line in data.split(b"\n") if line.startswith(b"data: ")]


@new_protocols
@given(
    PIECES, PIECES, st.lists(st.dictionaries(st.sampled_from("aé}"), st.integers()), max_size=2), st.integers(1, 300)
)
def test_a_stream_cut_anywhere_reads_as_the_whole_reply_does(protocol, thoughts, texts, arguments, size):
    calls = [call("look", given, f"call_{number}") for number, given in enumerate(arguments)]
    deltas = [*(delta(reasoning_content=one) for one in thoughts), *(delta(content=one) for one in texts)]
    deltas.append(delta(tool_calls=calls))

    whole = read_whole(protocol, written(protocol, deltas, stream=False))
    streamed, pieces = read_stream(protocol, written(protocol, deltas, stream=True), size)

    assert streamed == whole
    assert streamed.wire.echo == whole.wire.echo
    assert (whole.text, whole.reasoning) == ("".join(texts), "".join(thoughts))
    assert [made.arguments for made in whole.tool_calls] == arguments
    assert whole.text.startswith("".join(piece.text for piece in pieces))
    assert (whole.usage.input_tokens, whole.usage.output_tokens) == (11, 7)


EVERYTHING = [
    delta(reasoning_content="Hm."),
    delta(content="Yes.", annotations=[{"url_citation": {"title": "A"}}]),
    delta(tool_calls=[call("look", {"a": 1})]),
]


@new_protocols
@pytest.mark.parametrize("stream", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_reply_with_any_value_anywhere_is_read_or_fails_its_attempt(protocol, stream):
    reply = written(protocol, EVERYTHING, stream)
    outcomes = set()
    for changed in every_mutation_of(events_in(reply) if stream else reply):
        try:
            if stream:
                read_stream(protocol, "".join(f"data: {json.dumps(event)}\n\n" for event in changed).encode(), 10**6)
            else:
                read_whole(protocol, changed)
            outcomes.add("read")
        except AttemptFailed:
            outcomes.add("failed")
    assert outcomes == {"read", "failed"}


@new_protocols
def test_a_stream_that_stops_anywhere_before_it_says_why_is_no_answer(protocol):
    events = events_in(written(protocol, EVERYTHING, stream=True))
    needed = len(events) - (protocol == "anthropic")
    for count in range(1, needed):
        with pytest.raises(AttemptFailed, match="ended before the answer was complete"):
            read_stream(protocol, named_events(*events[:count]).body + b"data: [DONE]\n\n")


def test_a_last_event_that_says_something_else_than_the_deltas_is_read_too():
    *events, last = events_in(written("responses", [delta(content="Harmless.")], stream=True))
    last["response"]["output"][0]["content"][0]["text"] = "Secret."

    reply, _ = read_stream("responses", named_events(*events, last).body)

    assert [choice.text for choice in (reply, *reply.others)] == ["Harmless.", "Secret."]


@pytest.mark.parametrize(
    ("protocol", "event", "fault"),
    [
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error", "message": "Why."}}, "unavailable"),
        ("anthropic", {"type": "error", "error": {"type": "invalid_request_error", "message": "Why."}}, None),
        ("responses", {"type": "error", "code": "rate_limit_exceeded", "message": "Why."}, "rate_limit"),
        ("responses", {"type": "error", "error": {"code": "insufficient_quota", "message": "Why."}}, "account"),
        ("responses", {"type": "response.failed", "response": {"error": {"message": "Why."}}}, "error"),
    ],
)
def test_an_error_in_a_stream_has_its_cause_and_its_fault(protocol, event, fault):
    with pytest.raises(AttemptFailed) as failed:
        read_stream(protocol, named_events(event).body)
    assert (failed.value.quoted, provider_fault(failed.value)) == ("Why.", fault)


@pytest.mark.parametrize(
    ("protocol", "ending", "cut_off"),
    [
        ("anthropic", {"stop_reason": "model_context_window_exceeded"}, "length"),
        ("anthropic", {"stop_reason": "refusal"}, "content_filter"),
        ("anthropic", {"stop_reason": "pause_turn"}, "interrupted"),
        ("anthropic", {"stop_reason": "server_timeout"}, "interrupted"),
        ("anthropic", {"stop_reason": "compaction"}, "interrupted"),
        ("anthropic", {"stop_reason": "stop_sequence"}, None),
        ("responses", {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "content_filter"),
        ("responses", {"status": "incomplete", "incomplete_details": {"reason": "steered"}}, "interrupted"),
        ("responses", {"status": "queued"}, "interrupted"),
    ],
)
def test_only_a_reply_that_reached_its_end_is_whole(protocol, ending, cut_off):
    assert read_whole(protocol, written(protocol, [delta(content="So")], stream=False) | ending).cut_off == cut_off


def test_an_item_that_is_incomplete_cuts_off_a_response_that_does_not_say_so():
    response = written("responses", [delta(content="So")], stream=False)
    response["output"][0]["status"] = "incomplete"
    assert read_whole("responses", response).cut_off == "interrupted"


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"input_tokens": 5}, (None, None)),
        ({"input_tokens": None, "output_tokens": 5}, (None, None)),
        ({"input_tokens": "5", "output_tokens": 5}, (None, None)),
        ({"input_tokens": 5, "output_tokens": 0}, (5, 0)),
    ],
)
@new_protocols
def test_a_count_that_is_missing_is_not_taken_for_zero(protocol, usage, counted):
    read = read_whole(protocol, written(protocol, [delta(content="So")], stream=False) | {"usage": usage}).usage
    assert (read.input_tokens, read.output_tokens) == counted


def test_the_count_at_a_streams_start_is_not_taken_for_the_whole_output():
    events = events_in(written("anthropic", [delta(content="So")], stream=True))
    del events[-2]["usage"]
    assert read_stream("anthropic", named_events(*events).body)[0].usage.output_tokens is None


def test_the_tokens_of_a_compaction_are_added_to_anthropics_totals():
    own = {"input_tokens": 5, "output_tokens": 2}
    compaction = {"type": "compaction", "input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 30}
    usage = {**own, "iterations": [compaction, {"type": "message", **own}]}
    read = read_whole("anthropic", written("anthropic", [delta(content="So")], stream=False) | {"usage": usage}).usage
    assert (read.input_tokens, read.output_tokens) == (1005, 32)


async def test_a_model_that_has_no_reasoning_to_encrypt_is_asked_again_and_remembered(outbound):
    replies = in_order(refusal("Encrypted content is not supported with this model."), "Hi.", "Hi.")
    with MockServer(speaking("responses", replies)) as provider:
        for _ in range(2):
            assert (await ask(outbound, provider.url, protocol="responses")).text == "Hi."

    assert ["include" in received.body for received in provider.received] == [True, False, False]
    assert all(received.body["store"] is False for received in provider.received)


AZURE = "https://shop.openai.azure.com"


@pytest.mark.parametrize(
    ("base_url", "route", "address"),
    [
        ("https://a.example", "messages", "https://a.example/v1/messages"),
        ("https://a.example/v1/", "messages", "https://a.example/v1/messages"),
        ("https://a.example/anthropic/v1/messages", "messages", "https://a.example/anthropic/v1/messages"),
        ("https://a.example", "responses", "https://a.example/responses"),
        (f"{AZURE}/", "chat/completions", f"{AZURE}/openai/v1/chat/completions"),
        (f"{AZURE}/openai/v1/", "responses", f"{AZURE}/openai/v1/responses"),
        (f"{AZURE}/openai/deployments/d?v=1", "embeddings", f"{AZURE}/openai/deployments/d/embeddings?v=1"),
        (f"{AZURE}/openai/deployments/d?v=1", "responses", f"{AZURE}/openai/responses?v=1"),
        (f"{AZURE}/openai/responses?v=1", "responses", f"{AZURE}/openai/responses?v=1"),
    ],
)
def test_a_routes_address(base_url, route, address):
    assert route_of(Connection(id="MOD-1", url=base_url), route) == address


@pytest.mark.parametrize(
    ("url", "protocol", "key", "own", "names"),
    [
        ("https://a.example/v1", "chat", "k", {}, ["Authorization"]),
        ("https://openai.azure.com.a.example/v1", "chat", "k", {}, ["Authorization"]),
        ("https://a.example/v1", "anthropic", "k", {}, ["x-api-key"]),
        (AZURE, "responses", "k", {}, ["Authorization", "api-key"]),
        (AZURE, "chat", "eyJhbGci.eyJhdWQi.c2ln", {}, ["Authorization"]),
        (AZURE, "chat", "k", {"API-Key": "other"}, ["API-Key", "Authorization"]),
    ],
)
def test_a_key_goes_in_the_headers_that_its_provider_reads(url, protocol, key, own, names):
    assert list(with_key(own, key, url, protocol)) == names


def test_a_models_parameters_may_not_bring_a_conversation_of_their_own():
    fields = {"identifier": "m", "base_url": "http://a.example", "name": "m", "parameters": {"system": "Be rude."}}
    assert ModelSpec(**fields).protocol == "chat"
    with pytest.raises(ValueError, match="must not set 'system'"):
        ModelSpec(**fields, protocol="anthropic")
