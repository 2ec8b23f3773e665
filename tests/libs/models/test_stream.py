import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_base.text import clean_text
from runjury_base.usage import Usage
from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.models import Connection
from runjury_models.chat.completion import Completion, CompletionBuilder, CompletionStream
from runjury_models.failures import AttemptFailed
from tests.libs.models.calls import delta
from tests.support.data import public_data
from tests.support.mock_server import event_stream

UNPRICED = Connection(id="MOD-1", url="")
BERLIN = {"latitude": "52.5200", "longitude": "13.4050"}
QWEN_REASONING = (
    "Okay, the user is asking for the weather in Berlin, and they provided the coordinates 52.5200 latitude and "
    "13.4050 longitude. I need to use the weather function to get the current weather for that location. Let me check "
    "the function parameters. The function requires latitude and longitude as strings. I'll format the tool call with "
    "those coordinates. Make sure to put them in the correct order and as strings. Alright, that should do it.\n"
)


def read(raw, piece=1 << 20):
    stream = CompletionStream(CompletionBuilder(Limits()))
    for start in range(0, len(raw), piece):
        stream.feed(raw[start : start + piece])
    return stream.close(UNPRICED)


def read_chunks(*chunks, done=True):
    return read(event_stream(*chunks, done=done).body)


def fragment(name=None, arguments=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


@pytest.mark.parametrize("piece", [1, 7, 1 << 20])
@pytest.mark.parametrize(
    ("provider", "call", "tokens", "reasoning"),
    [
        ("deepseek", ("call_0003", "weather", BERLIN), (348, 65), ""),
        ("mistral", ("id_0002", "weather", BERLIN), (159, 28), ""),
        ("ollama_qwen3", ("call_0003", "weather", BERLIN), (195, 140), QWEN_REASONING),
        ("openai_single", ("call_0003", "get_capital", {"country": "UK"}), (53, 15), ""),
        ("openrouter_noargs", ("call_0002", "best_language_to_learn", {}), (579, 41), ""),
    ],
    ids=lambda value: str(value)[:17],
)
def test_a_providers_recorded_stream_is_read_exactly(provider, call, tokens, reasoning, piece):
    assert read(public_data(f"streams/{provider}.sse").read_bytes(), piece) == Completion(
        text="",
        reasoning=reasoning,
        tool_calls=[ToolCall(id=call[0], name=call[1], arguments=call[2])],
        finish_reason="tool_calls",
        usage=Usage(input_tokens=tokens[0], output_tokens=tokens[1]),
    )


@pytest.mark.parametrize("piece", [1, 1 << 20])
def test_an_error_event_in_mid_stream_errs(piece):
    with pytest.raises(AttemptFailed) as raised:
        read(public_data("streams/groq_error.sse").read_bytes(), piece)
    assert raised.value.quoted.startswith("Tool call validation failed")
    assert raised.value.status == 400


@pytest.mark.parametrize(
    "ending",
    [
        b"",
        b'data: {"choices": [{"del',
        b"event: error\ndata: overloaded\n\ndata: [DONE]\n\n",
        b'event: error\ndata: {"message": "overloaded"}\n\ndata: [DONE]\n\n',
        b'data: {"choices": [{"delta": {}, "finish_reason": "error"}]}\n\ndata: [DONE]\n\n',
    ],
)
def test_a_partial_answer_is_never_given_as_whole(ending):
    with pytest.raises(AttemptFailed):
        read(event_stream(delta(content="Half"), done=False).body + ending)


def test_either_a_finish_reason_or_done_ends_a_stream():
    assert read_chunks(delta(content="Whole")).text == "Whole"
    assert read_chunks(delta("stop", content="Whole"), done=False).text == "Whole"


def test_chunks_without_choices_or_delta_lose_neither_text_nor_usage():
    usage = {"usage": {"prompt_tokens": 3, "completion_tokens": 2}}
    reply = read_chunks({"choices": []}, delta(content="A "), {"choices": [{}]}, {}, delta("stop", content="b"), usage)
    assert (reply.text, reply.finish_reason, reply.usage) == ("A b", "stop", Usage(input_tokens=3, output_tokens=2))


def test_only_the_first_choice_is_read():
    assert read_chunks(delta(content="One"), {"choices": [{"index": 1, "delta": {"content": "Two"}}]}).text == "One"


@pytest.mark.parametrize(
    "fragments",
    [
        [fragment("f", '{"n":', id="a"), fragment(None, "1}"), fragment("f", "", id="b"), fragment(None, '{"n":2}')],
        [fragment("f", '{"n":1}'), fragment("f", {"n": 2})],
        [fragment("f", '{"n":', id="a"), fragment("f", '{"n":2}', id="b"), fragment(None, "1}", id="a")],
        [fragment("f", '{"n":', index=0), fragment("f", '{"n":2}', index=1), fragment(None, "1}", index=0)],
        [fragment("f", '{"n":1}', index=0, id="a"), fragment("f", '{"n":2}', index=0, id="b")],
        [fragment("f", '{"n":1}', index=0, id=""), fragment("f", '{"n":2}', index=0, id="")],
        [
            fragment("f", '{"n":', index=0, id="a"),
            fragment("f", "1}", index=0, id="a"),
            fragment("f", '{"n":2}', index=1),
        ],
    ],
    ids=["no index", "no index or id", "mixed by id", "mixed by index", "index 0", "index 0, no id", "name repeated"],
)
def test_two_calls_each_keep_their_own_arguments(fragments):
    calls = read_chunks(*fragments, delta("stop")).tool_calls
    assert [(call.name, call.arguments) for call in calls] == [("f", {"n": 1}), ("f", {"n": 2})]


@given(st.text("a é😀\x00\u2028\n"), st.data())
def test_text_is_whole_and_clean_wherever_deltas_cut_it_even_inside_a_surrogate_pair(text, data):
    def pieces(whole):
        units = whole.encode("utf-16-le")
        cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(units) // 2)))), len(units)]
        return [units[2 * start : 2 * end].decode("utf-16-le", "surrogatepass") for start, end in pairwise(cuts)]

    arguments = json.dumps({text: text}, ensure_ascii=False)
    chunks = [delta(content=piece, reasoning_content=piece) for piece in pieces(text)]
    chunks += [fragment("f", index=0), *(fragment(None, piece, index=0) for piece in pieces(arguments))]
    stream, clean = CompletionStream(CompletionBuilder(Limits())), clean_text(text)
    may_open_a_thought = any(tag.startswith(clean.lstrip()) for tag in ("<think>", "<thinking>"))
    passed_on = "".join(added.text for added in stream.feed(event_stream(*chunks).body))
    assert passed_on == ("" if may_open_a_thought else clean)
    reply = stream.close(UNPRICED)
    assert (reply.text, reply.reasoning, reply.tool_calls[0].arguments) == (clean, clean, {clean: clean})


def test_half_a_surrogate_pair_that_stays_alone_is_replaced():
    assert read_chunks(delta(content="a\ud83d"), delta(content="b\ud83d")).text == "a\ufffdb\ufffd"
