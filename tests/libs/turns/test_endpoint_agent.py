import pytest

from runjury_checks.transcripts import ToolCall
from runjury_turns.request import Exchange
from tests.libs.turns.agents import take


@pytest.fixture(autouse=True)
def answer(server):
    server.respond = lambda received: {"answer": "Here."}


async def test_the_default_body_holds_the_message_the_whole_thread_and_its_id(server, outbound):
    turn = await take(outbound, server.url, {"endpoint": {}}, history=[Exchange("Hi", "Hello")])
    messages = [("user", "Hi"), ("assistant", "Hello"), ("user", "Where is it?")]
    assert server.received[0].body == {
        "message": "Where is it?",
        "messages": [{"role": role, "content": content} for role, content in messages],
        "thread": "THR-1",
    }
    assert (turn.tool_calls, turn.tool_searches, turn.topics, turn.context) == (None, None, None, None)


async def test_values_are_sent_with_their_declared_types(server, outbound):
    agent = {"endpoint": {"body": {"v": "{{ values }}"}}, "variables": [{"name": "n", "type": "integer"}]}
    turn = await take(outbound, server.url, agent, values={"n": "007", "other": "x"})
    assert server.received[0].body["v"] == turn.values == {"n": 7}


@pytest.mark.parametrize("user", ["a/../b?c=d&e#f", "50% + é;", "%2F", "..."])
async def test_a_value_in_the_url_arrives_as_it_was(server, outbound, user):
    await take(outbound, server.url + "/u/{{ user }}/chat?who={{user}}", {"endpoint": {}}, user=user)
    url = server.received[0].raw.rel_url
    assert (url.parts, dict(url.query)) == (("/", "u", user, "chat"), {"who": user})


async def test_a_value_cannot_climb_the_urls_path(server, outbound):
    turn = await take(outbound, server.url + "/u/{{ user }}/chat", {"endpoint": {}}, user="..")
    assert turn.error.startswith("{{ user }} is '..'")
    assert server.received == []


async def test_a_service_that_reports_the_whole_threads_calls_gives_only_this_turns(server, outbound):
    calls = [{"id": "a", "name": "find", "args": {}}, {"id": "b", "name": "refund", "args": {}}]
    server.respond = lambda received: {"answer": "Done.", "calls": calls}
    history = [Exchange("Hi", "Found.", [ToolCall(id="a", name="find")])]
    turn = await take(outbound, server.url, {"endpoint": {"tool_calls": "calls"}}, history=history)
    assert turn.tool_calls == [ToolCall(id="b", name="refund")]
