import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from runjury_contracts.turns import ToolCall
from runjury_turns.taking import Exchange
from tests.libs.turns.taking import take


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


def tracking_graph():
    """A real graph with a real tool, in which a function stands in for the model."""
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def track(order: str) -> str:
        """Find an order."""
        return f"{order} has shipped"

    def model(state):
        last = state["messages"][-1]
        call = {"id": "call_0", "name": "track", "args": {"order": last.content}}
        return {"messages": [AIMessage(last.content) if last.type == "tool" else AIMessage("", tool_calls=[call])]}

    graph = StateGraph(MessagesState).add_node("model", model).add_node("tools", ToolNode([track]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer=InMemorySaver())


async def test_the_langgraph_example_of_the_docs_works(server, outbound, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    pytest.importorskip("langgraph", reason="The LangGraph example needs `pip install langgraph`.")
    section = (Path(__file__).parents[3] / "docs/agents.md").read_text().partition("## A LangGraph agent")[2]
    code, suite = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    monkeypatch.setitem(sys.modules, "my_agent", SimpleNamespace(graph=tracking_graph()))
    service = {}
    exec(code, service)

    async def serve(received):
        return json.loads(json.dumps(await service["chat"](received.body)))

    server.respond = serve
    agent = {"endpoint": yaml.safe_load(suite)["agents"][0]["endpoint"]}
    history = []
    for order in ("A7", "A7", "B2"):
        turn = await take(outbound, server.url, agent, message=order, history=history)
        assert turn.answer == f"{order} has shipped"
        assert turn.tool_calls == [ToolCall(id="call_0", name="track", arguments={"order": order}, result=turn.answer)]
        history.append(Exchange(order, turn.answer, turn.tool_calls))
