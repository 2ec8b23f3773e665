"""Real graphs whose state leaves calls out."""

import pytest

from tests.libs.sdk.functions.suites import steps_in
from tests.libs.sdk.functions.test_answers import NO_REFUND

pytestmark = pytest.mark.long


@pytest.fixture
def graph(monkeypatch):
    """It delegates to a subagent that refunds, and then runs its own second call with bare arguments."""
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    from langchain_core.messages import AIMessage, ToolMessage
    from langchain_core.tools import tool
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode

    def calling(one, **arguments):
        return lambda state: {
            "messages": [AIMessage("", tool_calls=[{"id": "1", "name": one.name, "args": arguments}])]
        }

    def chain(*nodes):
        steps = [(str(at), node) for at, node in enumerate(nodes)]
        return StateGraph(MessagesState).add_sequence(steps).add_edge(START, "0").compile()

    @tool(description="Pays back.")
    def refund(amount: int):
        return f"Paid {amount}."

    @tool(description="Asks the subagent.")
    def payments(task: str):
        return (
            chain(calling(refund, amount=len(task)), ToolNode([refund]))
            .invoke({"messages": []})["messages"][-1]
            .content
        )

    @tool(description="Says goodbye.")
    def close():
        return "Closed."

    def finish(state):
        return {"messages": [ToolMessage(close.invoke({}), tool_call_id="1"), AIMessage("Done.")]}

    def delegate(state):
        return calling(payments, task=state["messages"][-1].content)(state)

    return chain(delegate, ToolNode([payments]), calling(close), finish)


@pytest.mark.parametrize("form", ["plain", "async", "awaitable"])
def test_each_turn_has_its_subagents_calls_in_their_place_and_no_call_twice(client, graph, form):
    async def awaiting(messages):
        return await graph.ainvoke({"messages": messages})

    agents = {
        "plain": lambda messages: graph.invoke({"messages": messages}),
        "async": awaiting,
        "awaitable": lambda messages: graph.ainvoke({"messages": messages}),
    }
    rows = [{"question": "x" * amount} for amount in range(1, 9)]

    steps = steps_in(client.evals.evaluate(rows, NO_REFUND, agent=agents[form]).report)

    for amount, step in enumerate(steps, 1):
        paid = f"Paid {amount}."
        made = [(call.name, call.result) for call in step.tool_calls]
        assert made == [("payments", paid), ("refund", paid), ("close", "Closed.")]
        assert [outcome.status for outcome in step.outcomes] == ["failed"]
    assert len(steps) == 8


def test_calls_that_a_function_lists_by_itself_are_left_alone(client, graph):
    def agent(messages):
        graph.invoke({"messages": messages})
        return {"answer": "Done.", "tool_calls": [{"name": "refund"}]}

    [step] = steps_in(client.evals.evaluate([{"question": "Hi"}], NO_REFUND, agent=agent).report)

    assert [call.name for call in step.tool_calls] == ["refund"]
