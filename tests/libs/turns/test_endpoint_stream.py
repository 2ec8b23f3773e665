import asyncio
import json

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_contracts.agents.agents import Endpoint
from runjury_models.failures import AttemptFailed
from runjury_models.http.sse import EventReader
from runjury_turns.agents.endpoint_reply import read_streamed_reply
from runjury_turns.agents.endpoint_stream import stream_of
from tests.libs.turns.agents import take
from tests.support.api import unique


def written(*events):
    """An event is its data, or a pair of its name and its data. Data that is no text goes as JSON."""
    text = ""
    for event in events:
        name, data = event if isinstance(event, tuple) else ("", event)
        lines = (data if isinstance(data, str) else json.dumps(data)).split("\n")
        text += f"event: {name}\n" * bool(name) + "".join(f"data: {line}\n" for line in lines) + "\n"
    return text.encode()


def read(*events, **paths):
    stream = stream_of(EventReader().feed(written(*events)), Limits())
    return read_streamed_reply(stream, Endpoint(url="http://agent.test", **paths), [], 64, message="Hi")


def chunk(content, finish_reason=None):
    return {"choices": [{"delta": {"content": content}, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    "events",
    [
        ["It is", " ", "42", "\n[1]"],
        ['"It is"', '" 42"', '"\\n[1]"', "[DONE]"],
        [("status", "Thinking"), "It is 42", ("ping", "."), "\n[1]", ("done", "bye")],
        [("token", "It is 42"), ("token", "\n[1]"), ("sources", [{"text": "No"}])],
        [{"delta": "It is"}, {"usage": 3}, {"delta": " 42\n[1]"}, {"done": True}],
        [{"answer": "It is"}, {"answer": " 42\n[1]"}],
        [{"text": "It"}, {"text": "It is 42"}, {"text": "It is 42\n[1]"}],
        [{"token": "It is"}, {"token": " 42\n[1]"}, {"answer": "It is 42\n[1]"}],
        [{"content": "It is"}, {"content": " 42\n[1]"}, {"type": "final", "content": "It is 42\n[1]"}],
        [{"role": "assistant", "content": "It is"}, {"role": "assistant", "content": " 42\n[1]"}],
        [{"type": "tool_result", "error": "Busy."}, chunk("It is"), chunk(" 42\n[1]"), "[DONE]"],
        [{"type": "reasoning-delta", "delta": "Hmm."}, {"type": "text-delta", "delta": "It is 42\n[1]"}],
        [{"role": role, "content": "No"} for role in ("user", "tool")] + [{"content": "It is 42\n[1]"}],
        [{"answer": "It is 42\n[1]"}, {"answer": "It is 42\n[1]", "sources": []}],
        [("values", {"answer": "The turn before's"}), ("values", {"answer": "It is 42\n[1]"})],
        [chunk("A draft", "stop"), {"answer": "It is 42\n[1]"}],
    ],
)
def test_text_and_json_are_joined_with_no_path(events):
    assert read(*events)["answer"] == "It is 42\n[1]"


@settings(max_examples=50)
@given(st.lists(st.text("ab1 \n:", min_size=1, max_size=4), max_size=8), st.sampled_from(["text", "json", "chat"]))
def test_no_piece_is_lost(pieces, form):
    pieces = ["So", " yes", *pieces]
    wrap = {"text": str, "json": lambda piece: {"delta": piece}, "chat": chunk}[form]

    assert read(*map(wrap, pieces), "[DONE]")["answer"] == "".join(pieces)


def test_equal_pieces_are_not_taken_for_the_text_so_far():
    assert read("ha", "ha")["answer"] == "haha"
    assert read({"delta": "1"}, {"delta": "100"})["answer"] == "1100"


@pytest.mark.parametrize("other", [("status", "Searching"), {"type": "tool_result", "content": "Shipped"}])
def test_progress_or_a_tools_result_is_never_taken_for_the_answer(other):
    with pytest.raises(AttemptFailed, match="finds nothing"):
        read(other, {"response": "No idea."})


def test_a_written_path_has_to_find_the_answer_beside_a_models_events():
    draft = chunk("A draft", "stop")

    assert read(draft, {"final": "Edited"}, answer="final")["answer"] == "Edited"
    assert read(draft, answer="choices[0].delta.content")["answer"] == "A draft"
    with pytest.raises(AttemptFailed, match="finds nothing"):
        read(draft, answer="final")


def test_text_of_several_kinds_takes_a_path():
    events = [{"type": "title-delta", "delta": "Hmm."}, *({"type": "text-delta", "delta": one} for one in "OK")]

    with pytest.raises(AttemptFailed, match="several kinds"):
        read(*events)
    with pytest.raises(AttemptFailed, match="several kinds"):
        read({"text": "Searching"}, {"delta": "OK"})
    assert read(*events, answer="type == 'text-delta' && delta")["answer"] == "OK"


def test_a_path_joins_content_parts_and_takes_the_last_of_other_values():
    parts = [{"piece": [{"type": "text", "text": letter}]} for letter in "OK"]

    assert read(*parts, answer="piece")["answer"] == "OK"
    assert read({"answer": {"a": 1}}, {"answer": {"a": 1, "b": 2}})["answer"] == '{"a": 1, "b": 2}'
    with pytest.raises(AttemptFailed, match="cannot be read"):
        read({"answer": "It is "}, {"answer": 42})


def test_the_other_paths_gather_from_every_event():
    find, refund = ({"id": name, "name": name, "args": {}} for name in ("find", "refund"))
    events = [{"call": find}, {"sources": ["One"]}, {"call": refund}, {"sources": ["One", "Two"]}, chunk("Hi", "stop")]

    result = read(*events, tool_calls="call", context="sources", topics="topics")

    assert [call.name for call in result["tool_calls"]] == ["find", "refund"]
    assert (result["answer"], result["context"], list(result["unfound"])) == ("Hi", ["One", "Two"], ["topics"])


def test_a_graphs_last_state_gives_the_answer_and_the_calls():
    thread = [
        {"type": "human", "content": "Hi"},
        {"type": "ai", "content": "", "tool_calls": [{"id": "1", "name": "find", "args": {}}]},
        {"type": "tool", "tool_call_id": "1", "content": "Found."},
        {"type": "ai", "content": "Here.", "tool_calls": []},
    ]

    result = read(*(("values", {"messages": thread[:kept]}) for kept in range(1, 5)))

    assert (result["answer"], [call.result for call in result["tool_calls"]]) == ("Here.", ["Found."])
    for kept in (2, 3):
        state = ("values", {"messages": thread[:kept]})
        with pytest.raises(AttemptFailed, match="no reply follows"):
            read(state)
        assert read(state, {"__interrupt__": []})["tool_calls"][0].name == "find"


def test_a_reply_that_reached_its_cap_is_cut_off():
    assert read(chunk("It is"), chunk("", "length"))["cut_off"] == "length"
    assert read({"delta": "It is"}, {"type": "finish", "finishReason": "length"}, "[DONE]")["cut_off"] == "length"


@pytest.mark.parametrize(
    "last",
    [
        ("error", "Boom"),
        {"error": {"message": "Boom"}},
        {"type": "error", "message": "Boom"},
        {"status": "failed", "message": "Boom"},
        {"type": "abort"},
        '{"choices": [{"del',
    ],
)
@pytest.mark.parametrize("first", [chunk("It is"), chunk("It is", "stop")])
def test_an_error_in_the_stream_is_no_answer(first, last):
    with pytest.raises(AttemptFailed, match=r"reported an error|not JSON"):
        read(first, last, "[DONE]")


CALLING = {"choices": [{"delta": {"tool_calls": [{"function": {"name": "find"}}]}, "finish_reason": "tool_calls"}]}


@pytest.mark.parametrize("after", [[], ["[DONE]"], [{"type": "tool_result", "done": True}]])
def test_a_tool_loop_that_stops_between_rounds_is_an_error_unless_the_service_says_that_it_is_done(after):
    events = [chunk("I will refund it."), CALLING, *after]

    with pytest.raises(AttemptFailed, match="no reply follows"):
        read(*events)
    with pytest.raises(AttemptFailed, match="no reply follows"):
        read(("done", "step"), *events)
    assert read(*events, ("done", "{}"))["answer"] == "I will refund it."


def respond_with(body):
    return lambda received: web.Response(body=body, content_type="text/event-stream")


async def test_a_stream_is_the_endpoints_answer_until_it_lacks_the_ending_that_it_had(server, outbound):
    run = unique("run")
    turns = []
    for events in (["Here", "."], ["Here", ".", "[DONE]"], ["Here"]):
        server.respond = respond_with(written(*events))
        turns.append(await take(outbound, server.url, {"endpoint": {}}, run=run))

    assert [turn.answer for turn in turns] == ["Here.", "Here.", None]
    assert "ended before the answer was complete" in turns[2].error


@pytest.mark.parametrize(
    ("framing", "body", "answer"),
    [
        (b"Transfer-Encoding: chunked", b"c\r\ndata: Here\n\n\r\n", None),
        (b"Content-Length: 99", b"data: Here\n\n", None),
        (b"Content-Length: 19", b"data: Here\n\ndata: i", None),
        (b"Connection: close", b"data: Here\n\n", None),
        (b"Connection: close", b"data: Here\n\ndata: [DONE]", "Here"),
        (b"Connection: close", written("Wait.", "[DONE]", "It is"), None),
        (b"Connection: close", written(chunk("Here", "stop")), "Here"),
        (b"Connection: close", written(chunk("Wait."), CALLING), None),
    ],
)
async def test_a_stream_that_breaks_off_is_an_error_and_is_not_asked_for_again(outbound, framing, body, answer):
    run = unique("run")
    calls = []

    async def serve(reader, writer):
        calls.append(await reader.readuntil(b'"THR-1"}'))
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n" + framing + b"\r\n\r\n" + body)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        turn = await take(outbound, url, {"endpoint": {}}, run=run)

    assert (turn.answer, bool(turn.error), len(calls)) == (answer, answer is None, 1)
