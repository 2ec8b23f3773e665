"""The tool router."""

import json

import pytest

from runjury_checks.kinds.found_by_search import FoundBySearch
from runjury_checks.transcripts import ToolCall, ToolSearch
from runjury_contracts.agents.tools import Tool
from runjury_turns.request import Exchange
from runjury_turns.tools.offer import catalogue_of
from runjury_turns.tools.search import ToolIndex
from tests.libs.checks.turns import decide_all
from tests.libs.turns.tools.turns import play, version
from tests.support.data import public_data
from tests.support.tool_calls import call, offered, results_in, script

TOOLS = [
    {"name": "trackOrder", "result": "shipped"},
    {"name": "billing.refund", "description": "Give money back.", "result": "ok"},
    {"name": "forecast", "parameters": {"properties": {"city": {"enum": ["Zürich"]}}}, "result": "rain"},
    {"name": "faq", "description": "查询退货政策", "result": "14"},
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("my ORDERS", ["trackOrder"]),
        ("refund the money for an order", ["billing.refund", "trackOrder"]),
        ("cities", ["forecast"]),
        ("ZÜRICH", ["forecast"]),
        ("我要退货", ["faq"]),
        ("object properties", []),
        ("", []),
    ],
)
def test_names_descriptions_and_parameters_are_searched(query, found):
    assert ToolIndex([Tool(**tool) for tool in TOOLS]).search(query, 5) == found


async def test_a_tool_becomes_callable_once_a_search_has_found_it(server, outbound):
    search = call("search_tools", {"query": "money back"})
    server.respond = script(call("billing_refund"), call("search_tools"), search, call("billing_refund"), "Done.")

    turn = await play(outbound, server.url, version(*TOOLS, tool_router=True), message="Undo my order")

    assert offered(server.received[0]) == ["search_tools", "trackOrder"]
    assert offered(server.received[3]) == ["search_tools", "trackOrder", "billing_refund"]
    too_soon, no_query, found, result = results_in(server.received[4])
    assert ("Find it with search_tools" in too_soon, "query must be text" in no_query, result) == (True, True, "ok")
    assert json.loads(found) == [{"name": "billing_refund", "description": "Give money back."}]
    assert turn.tool_searches == [
        ToolSearch(tools=["trackOrder"], preselection=True),
        ToolSearch(query="money back", tools=["billing.refund"]),
    ]
    assert [(made.name, made.result) for made in turn.tool_calls] == [
        ("billing.refund", None),
        ("billing.refund", "ok"),
    ]
    assert [tool["function"]["name"] for tool in turn.tools] == ["search_tools", "trackOrder", "billing.refund"]
    checks = [FoundBySearch(expected=name) for name in ("trackOrder", "billing.refund", "forecast")]
    assert [decision.status for decision in decide_all(checks, turn)] == ["passed", "passed", "failed"]


async def test_a_tool_of_an_earlier_step_stays_callable_and_one_may_be_named_like_the_search(server, outbound):
    history = [Exchange("Hi", "Hello.", [ToolCall(name="search_tools", result="Hammers.")])]
    agent = version(*TOOLS, {"name": "search_tools", "result": "Saws."}, tool_router={"preselect": 0})
    server.respond = script(call("search_tools"), "Done.")
    turn = await play(outbound, server.url, agent, history=history, message="My order")
    search, own = offered(server.received[0])
    assert (search.startswith("search_tools_"), own, turn.tool_calls[0].result) == (True, "search_tools", "Saws.")


async def test_the_index_is_built_once_for_each_version():
    agent = version(*TOOLS, tool_router=True)
    built = await catalogue_of("default", agent)
    assert await catalogue_of("default", agent.model_copy(deep=True)) is built
    assert await catalogue_of("default", agent.model_copy(update={"version": 2})) is not built


async def test_the_right_tools_of_the_berkeley_requests_are_among_the_first_five(server, outbound):
    lines = public_data("bfcl.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line.replace('"dict"', '"object"').replace('"float"', '"number"')) for line in lines]
    fields = ("name", "description", "parameters")
    agent = version(*({f: tool[f] for f in fields} for row in rows for tool in row["functions"]), tool_router=True)
    found = []
    for row in (row for row in rows if row.get("ground_truth")):
        turn = await play(outbound, server.url, agent, message=row["messages"][-1]["content"])
        [preselection] = turn.tool_searches
        assert len(preselection.tools) <= 5
        found.append({name for right in row["ground_truth"] for name in right} <= set(preselection.tools))
    print(f"All right tools are in the top five of {len(agent.tools)} for {sum(found)} of {len(found)} requests.")
    assert sum(found) / len(found) >= 0.9
