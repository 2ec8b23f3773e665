import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_base.usage import Usage
from runjury_contracts.agents.models import Connection
from runjury_models.chat.completion import CompletionBuilder
from runjury_models.failures import AttemptFailed
from tests.support.mock_server import completion

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "text", "{", "\ud800\x00"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "thinking", "function", "name", "code"]), inner)
    ),
    max_leaves=4,
)


def read(document, streamed=False, **prices):
    builder = CompletionBuilder(Limits())
    builder.add(json.dumps(document), streamed=streamed)
    return builder.build(Connection(id="MOD-1", url="", **prices))


def test_content_may_be_a_list_of_parts():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
    reply = read(completion([thinking, {"type": "text", "text": "A"}, {"type": "image_url"}, {"text": "B"}]))
    assert (reply.text, reply.reasoning) == ("AB", "Hmm")


def test_a_refusal_is_the_text():
    assert read({"choices": [{"message": {"content": None, "refusal": "I won't."}}]}).text == "I won't."


@pytest.mark.parametrize(
    ("written", "arguments"),
    [
        ('{"a\\u0000": "\\ud800"}', {"a\ufffd": "\ufffd"}),
        ({"a": 1}, {"a": 1}),
        (" ", {}),
        (None, {}),
        ('{"cut": \x00', '{"cut": \ufffd'),
        ('{"a": NaN}', '{"a": NaN}'),
        ("[" * 100 + "]" * 100, "[" * 100 + "]" * 100),
    ],
)
def test_arguments_are_parsed_and_cleaned_or_else_kept_as_text(written, arguments):
    reply = read(completion(None, tool_calls=[{"id": "a", "function": {"name": "f", "arguments": written}}]))
    assert reply.tool_calls[0].arguments == arguments


def test_cost_comes_from_the_prices_and_is_unknown_without_them():
    reply = completion("Hi", usage=(1000, 500))
    assert read(reply, input_price=2, output_price=8).usage == Usage(input_tokens=1000, output_tokens=500, cost=0.006)
    assert read(reply, input_price=0, output_price=0).usage.cost == 0
    assert read(reply, input_price=2).usage.cost is None


def test_usage_that_makes_no_sense_is_unknown():
    assert read(completion("Hi", usage=(-1, 10**30)), input_price=2, output_price=8).usage == Usage()


@pytest.mark.parametrize(
    "document",
    [[], {}, {"choices": []}, {"error": "No credit"}, completion(7), completion(None, tool_calls=[{"id": "a"}])],
)
def test_what_is_not_a_completion_is_refused(document):
    with pytest.raises(AttemptFailed):
        read(document)


@pytest.mark.long
@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(range(12)), max_size=2).flatmap(
        lambda odd: st.fixed_dictionaries(dict.fromkeys(odd, ANYTHING))
    ),
    st.booleans(),
)
def test_any_shape_gives_a_storable_completion_or_a_refusal(odd, streamed):
    function = odd.get(0, {"name": odd.get(1, "f"), "arguments": odd.get(2)})
    calls = odd.get(3, [{"id": odd.get(4), "index": odd.get(5), "function": function}])
    message = odd.get(6, {"content": odd.get(7), "reasoning": odd.get(8), "tool_calls": calls})
    choice = {"message": message, "delta": message, "finish_reason": odd.get(9)}
    try:
        reply = read({"choices": [choice], "usage": odd.get(10), "error": odd.get(11)}, streamed)
    except AttemptFailed:
        return
    stored = reply.text + reply.reasoning + "".join(call.model_dump_json() for call in reply.tool_calls)
    assert b"\x00" not in stored.encode()
