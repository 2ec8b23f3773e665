"""The manual's LangGraph service and its suite, around a real graph."""

import json
import os
import re
import sys
from types import SimpleNamespace

import pytest

from tests.docs.pages import code_blocks
from tests.support.api import statuses, steps_of
from tests.support.asgi_server import serving
from tests.support.processes import complete


def tracking_graph():
    """A real graph with a real tool. A function stands in for the model, and gives every call the same id."""
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def track(order: str) -> str:
        """Find an order."""
        return f"{order} has shipped"

    def model(state):
        last = state["messages"][-1]
        if last.type == "tool":
            return {"messages": [AIMessage(last.content)]}
        call = {"id": "call_0", "name": "track", "args": {"order": re.search(r"[A-Z]\d", last.content)[0]}}
        return {"messages": [AIMessage("", tool_calls=[call])]}

    graph = StateGraph(MessagesState).add_node("model", model).add_node("tools", ToolNode([track]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer=InMemorySaver())


@pytest.mark.long
def test_a_langgraph_agent_is_evaluated_by_following_the_manual(tmp_path, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    monkeypatch.setitem(sys.modules, "my_agent", SimpleNamespace(graph=tracking_graph()))
    [code] = (block for block in code_blocks("docs/reference/endpoints.md", "python") if "my_agent" in block)
    [suite] = (block for block in code_blocks("docs/reference/endpoints.md", "yaml") if "identifier: graph" in block)
    service = {}
    exec(code, service)

    with serving(service["app"]) as url:
        (tmp_path / "suite.yaml").write_text(suite.replace("http://127.0.0.1:8000", url), encoding="utf-8")
        ran = complete(["run", "suite.yaml", "--json", "report.json"], os.environ, folder=tmp_path)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    [report] = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))["runs"]
    assert [statuses(played) for played in steps_of(report)] == [["passed", "passed"], ["passed"]]
    calls = [[(call["name"], call["result"]) for call in played["tool_calls"]] for played in steps_of(report)]
    assert calls == [[("track", "A7 has shipped")], [("track", "B2 has shipped")]]
