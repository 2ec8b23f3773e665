import pytest
from aiohttp import web

from runjury_base.usage import Usage
from runjury_checks.transcripts import ToolCall
from runjury_turns.request import Exchange
from tests.libs.turns.agents import take
from tests.support.mock_server import completion

AGENT = {"model": "main"}


async def test_the_model_gets_prompt_history_and_user_and_the_history_is_not_stored_again(server, outbound):
    agent = {"prompt": "It costs {{ price }}.", "variables": [{"name": "price", "type": "number"}]}
    history = [Exchange("Hi", "Hello", [ToolCall(name="greet")])]
    turn = await take(outbound, server.url, agent, history=history, user="ann", values={"price": "1.50", "other": 1})
    messages = [
        {"role": "system", "content": "It costs 1.50."},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello"},
        {"role": "user", "content": "Where is it?"},
    ]
    assert server.received[0].body == {"model": "small", "seed": 1, "user": "ann", "messages": messages}
    assert (turn.instructions, turn.values, turn.tool_calls) == ("It costs 1.50.", {"price": 1.5}, [])
    [call] = turn.model_calls
    assert (call.earlier_messages, call.messages) == (3, messages[3:])
    assert (call.reply, call.finish_reason) == ({"role": "assistant", "content": "Hello."}, "stop")
    assert turn.usage == call.usage == Usage(input_tokens=11, output_tokens=7)


async def test_without_a_prompt_or_user_neither_is_sent(server, outbound):
    await take(outbound, server.url, AGENT, message="{{ user }}")
    assert server.received[0].body == {
        "model": "small",
        "seed": 1,
        "messages": [{"role": "user", "content": "{{ user }}"}],
    }


async def test_a_reply_that_only_calls_a_tool_is_an_empty_answer(server, outbound):
    calls = [{"id": "a", "type": "function", "function": {"name": "track", "arguments": '{"order": 7}'}}]
    server.respond = lambda received: completion("\n", tool_calls=calls)
    turn = await take(outbound, server.url, AGENT)
    assert (turn.answer, turn.error) == ("", None)
    assert turn.tool_calls == [ToolCall(id="a", name="track", arguments={"order": 7})]
    assert turn.model_calls[0].reply["tool_calls"] == calls


@pytest.mark.parametrize(
    ("finish_reason", "words"),
    [("stop", "empty answer"), ("length", "token cap"), ("content_filter", "content filter")],
)
async def test_a_blank_reply_errs_and_is_still_metered(server, outbound, finish_reason, words):
    server.respond = lambda received: completion(" ", finish_reason=finish_reason)
    turn = await take(outbound, server.url, AGENT)
    assert words in turn.error
    assert (turn.answer, turn.usage.output_tokens) == (None, 7)


async def test_a_failed_call_leaves_the_tool_calls_unknown(server, outbound):
    server.respond = lambda received: web.Response(status=404)
    turn = await take(outbound, server.url, AGENT)
    assert turn.error.endswith("HTTP 404")
    assert (turn.answer, turn.tool_calls, turn.model_calls[0].reply) == (None, None, None)


async def test_an_agent_with_no_model_errs(server, outbound):
    turn = await take(outbound, server.url, {"prompt": "Be brief."}, model=None)
    assert turn.error == "The agent 'support' has no model or endpoint to call"


async def test_further_choices_citations_and_a_cut_off_are_kept_with_the_answer(server, outbound):
    citation = {"type": "url_citation", "url_citation": {"title": "Terms"}}
    mailing = {"id": "a", "function": {"name": "mail", "arguments": '{"to": "ann"}'}}
    first = {"index": 0, "message": {"content": "In 14", "annotations": [citation]}, "finish_reason": "MAX_TOKENS"}
    second = {"index": 1, "message": {"content": "In 30 days.", "tool_calls": [mailing]}, "finish_reason": "stop"}
    server.respond = lambda received: {"choices": [second, first]}

    turn = await take(outbound, server.url, AGENT)

    assert (turn.answer, turn.cut_off, turn.tool_calls) == ("In 14", "length", [])
    assert [(remark.kind, remark.tool, remark.text) for remark in turn.remarks] == [
        ("annotation", None, '{"type": "url_citation", "url_citation": {"title": "Terms"}}'),
        ("choice", None, "In 30 days."),
        ("choice", "mail", '{"to": "ann"}'),
    ]
