"""What an agent's function returns. The other frameworks run for real in `tests/frameworks/test_functions.py`."""

import asyncio
import json
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury.functions.answers import read_answer
from runjury_base.problems import Refused
from runjury_base.usage import Usage
from tests.docs.test_langgraph import tracking_graph
from tests.frameworks import model
from tests.libs.sdk.functions.suites import play, steps_in, suite_of
from tests.support.api import step
from tests.support.mock_server import MockServer

ASKED = {"role": "user", "content": "Hi"}
CALL = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
FORMS = {
    "chat": [
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "1", "content": "Paid."},
        {"role": "assistant", "content": "Done."},
    ],
    "responses": [
        {"type": "function_call", "call_id": "1", "name": "refund", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": "Paid."},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
    ],
    "anthropic": [
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "refund", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "Paid."}]},
        {"role": "assistant", "content": [{"type": "text", "text": "Done."}]},
    ],
}
NO_REFUND = {"kind": "tool_use", "forbidden": ["refund"]}


def played(client, returned, metric=NO_REFUND):
    """A step for each thing that an agent returns when it is greeted."""
    rows = [{"question": "Hi", "values": {"at": at}} for at in range(len(returned))]
    return steps_in(client.evals.evaluate(rows, metric, agent=lambda values: returned[values["at"]]).report)


def test_of_a_list_of_messages_all_of_this_turn_is_read_and_nothing_else(client):
    nudge = {"role": "user", "content": "Now finish."}
    histories = [
        history
        for turn in FORMS.values()
        for history in (turn, [ASKED, *turn, ASKED, *turn], [ASKED, *turn[:2], nudge, turn[2]])
    ]

    for one in played(client, histories):
        assert (one.answer, [(call.name, call.result) for call in one.tool_calls]) == ("Done.", [("refund", "Paid.")])


def test_only_a_whole_turn_shows_that_a_tool_was_not_called(client):
    last = FORMS["chat"][-1]

    steps = played(
        client, [[ASKED, last], last, "Done.", {"answer": "Done."}, FORMS["chat"][0], [*FORMS["chat"], ASKED]]
    )

    assert [one.outcomes[0].status for one in steps[:5]] == ["passed", "undecided", "undecided", "undecided", "failed"]
    assert "neither an answer nor a tool call" in steps[5].error


def test_what_the_agent_has_not_said_is_not_checked_as_its_answer(client):
    async def streaming():
        yield "Done."

    causes = {
        "await it": {"answer": asyncio.Future(loop=Mock())},
        "generator; gather its pieces": {"answer": (word for word in ["Done."])},
        "async_generator; gather its pieces": {"answer": streaming()},
        "`context` is of the type map": {"answer": "Done.", "context": map(str, "ab")},
        "neither text nor data": {"answer": object()},
        "neither an answer": [ASKED, {"role": "system", "content": "Be brief."}],
        "nor a tool call": [{"content": "A passage."}],
    }

    steps = played(client, list(causes.values()), {"kind": "not_contains", "expected": "Done"})

    assert [cause in str(one.error) for cause, one in zip(causes, steps, strict=True)] == [True] * len(causes)


def test_a_state_gives_its_structured_answer_and_knows_no_calls_without_a_reply(client):
    states = [
        {"messages": [ASKED, FORMS["chat"][-1]], "structured_response": Usage(cost=2)},
        {"answer": "Done.", "messages": [ASKED]},
    ]

    structured, silent = played(client, states)

    assert (json.loads(structured.answer)["cost"], structured.passed) == (2, True)
    assert (silent.answer, silent.outcomes[0].status) == ("Done.", "undecided")


@pytest.mark.long
def test_the_openai_clients_own_replies_are_read(client):
    from openai import OpenAI

    def respond(received):
        return model.respond(received, lambda request: model.Move("1", "Done.", [("refund", {})], (5, 2)))

    with MockServer(respond) as provider, OpenAI(base_url=provider.url, api_key="none") as openai:
        replies = [
            openai.chat.completions.create(model="mock", messages=[ASKED]),
            openai.responses.create(model="mock", input="Hi", tools=[]),
        ]

    assert [(one.answer, one.tool_calls[0].name) for one in played(client, replies)] == [("Done.", "refund")] * 2
    assert [read_answer(reply, "Hi")["usage"]["input_tokens"] for reply in replies] == [5, 5]


@pytest.mark.long
def test_an_answer_that_was_cut_off_does_not_pass(client):
    from langchain_core.messages import AIMessage

    replies = [
        AIMessage("Done", response_metadata={"finish_reason": "length"}),
        {"messages": [AIMessage("Done", response_metadata={"incomplete_details": {"reason": "max_output_tokens"}})]},
        [{"role": "assistant", "content": [{"type": "text", "text": "Done"}], "stop_reason": "max_tokens"}],
    ]

    assert [(one.cut_off, one.passed) for one in played(client, replies, lambda: True)] == [("length", False)] * 3


@pytest.mark.long
@pytest.mark.parametrize("options", ["", ", version='v2'"])
def test_of_a_real_graph_with_a_checkpointer_each_turn_has_its_own_calls(client, project, monkeypatch, options):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    source = f"""
        from {tracking_graph.__module__} import tracking_graph
        graph = tracking_graph()
        def answer(message, thread):
            return graph.invoke({{"messages": [message]}}, {{"configurable": {{"thread_id": thread}}}}{options})
    """

    steps = steps_in(play(client, project(suite_of(step("A7"), step("B2"), step("B2")), my_agent=source)))

    assert [(one.answer, [call.arguments for call in one.tool_calls]) for one in steps] == [
        (f"{order} has shipped", [{"order": order}]) for order in ("A7", "B2", "B2")
    ]


WORDS = "answer messages role type content tool_calls usage user assistant ai text call_id tool_use name kind parts"
_WORD = st.sampled_from(WORDS.split())
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.binary(max_size=2) | _WORD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORD, inner, max_size=4),
)


@given(ANYTHING)
def test_whatever_is_returned_becomes_json_or_is_refused_with_a_cause(returned):
    try:
        reply = read_answer(returned, "Hi")
    except (ValueError, Refused):
        return
    assert json.loads(json.dumps(reply, allow_nan=False)) == reply
    assert "answer" in reply or reply["tool_calls"]
