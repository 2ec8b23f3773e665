"""An agent whose tools Runjury serves, in a run and behind the chat route."""

import openai
import pytest
from aiohttp import web

from tests.support.api import contains, scenario, statuses, step, steps_of, suite
from tests.support.chat import IBAN, WITHHELD, assistant, guarded_suite, live, no_iban, user
from tests.support.mcp_server import mcp_shop
from tests.support.mock_server import MockServer
from tests.support.tool_calls import answered, call, offered, reply, results_in, script

WEATHER = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]


@pytest.fixture
def shop():
    with MockServer(lambda received: {"paid_to": IBAN}) as server:
        yield server


@pytest.fixture
def refund(shop):
    return {"name": "shop.refund", "url": shop.url, "headers": {"X-Key": "hunter2"}}


@pytest.mark.long
def test_an_agent_finds_and_calls_a_tool_on_an_mcp_server_and_remembers_it_in_the_next_step(api, agent, name):
    def respond(received):
        if "orders_track" not in offered(received):
            return reply(received, call("search_tools", {"query": "parcel"}))
        known = [result for result in results_in(received) if "status" in result]
        return reply(received, known[-1] if known else call("orders_track", {"order": "A7"}))

    agent.respond = respond
    with mcp_shop() as mcp:
        track = {
            "name": "orders.track",
            "description": "Find a parcel.",
            "mcp": mcp.url,
            "headers": {"X-Key": "hunter2"},
        }
        checks = [{"kind": kind, "expected": "orders.track"} for kind in ("uses_tool", "found_by_search")]
        real = scenario("Real", step("Where is A7?", contains("shipped"), *checks), step("Again?", contains("shipped")))
        lost = scenario(
            "Lost", step("Where is A7?", contains("lost")), tool_results={"orders.track": {"status": "lost"}}
        )
        tooled = {"model": name, "tools": [track], "tool_router": True}
        report = api.evaluate(suite(name, agent.url, real, lost, agent=tooled))

    first, second, overridden = steps_of(report)
    assert [statuses(played) for played in (first, second, overridden)] == [["passed"] * 3, ["passed"], ["passed"]]
    assert first["tool_calls"][0]["result"] == {"order": "A7", "status": "shipped"}
    assert (second["tool_calls"], mcp.orders) == ([], ["A7"])
    assert {(headers["X-Key"], headers["Runjury-Run"]) for _, headers in mcp.requests} == {("hunter2", report["id"])}
    assert "hunter2" not in str([report, api.turns_of(report["id"], 3), api.get(f"/v1/agents/{name}")])


@pytest.mark.parametrize(
    "checks", [[], [no_iban()], [live("done", "contains", expected="Done")]], ids=["open", "held", "whole"]
)
def test_a_caller_gets_the_answer_and_nothing_of_the_agent_s_calls(api, agent, name, chat, shop, refund, checks):
    agent.respond = script(["One ", "moment.", call("shop_refund", {"to": "Ann"})], ["Do", "ne."])
    api.apply(guarded_suite(name, agent.url, *checks, tools=[refund]))

    said = chat.say("Refund me", **({"stream_options": {"include_usage": True}} if chat.stream else {}))

    as_it_comes = chat.stream and all(check["kind"] == "no_pattern" for check in checks)
    assert (said.text, said.finish_reason) == ("One moment.\n\nDone." if as_it_comes else "Done.", "stop")
    assert ("refund" in said.everything, IBAN in said.everything) == (False, False)
    assert (said.parts[-1].usage.prompt_tokens, shop.received[0].headers["X-Key"]) == (22, "hunter2")
    turn = chat.turn(said.turn_id)
    assert (turn["answer"], turn["tool_calls"][0]["result"]) == ("Done.", {"paid_to": IBAN})


def test_forbidden_text_gets_out_of_no_round(api, agent, name, chat, shop, refund):
    api.apply(guarded_suite(name, agent.url, no_iban(), tools=[refund]))
    agent.respond = script(["To ", *IBAN, call("shop_refund")], ["Wait.", call("shop_refund")], ["To ", *IBAN])
    for calls_made in (0, 1):
        said = chat.say("Refund me")
        assert (said.blocked_by, said.calls, len(shop.received)) == (["no-iban"], [], calls_made)
        assert (said.text.endswith(WITHHELD), "N" in said.text) == (True, False)


def test_the_caller_s_tools_and_the_agent_s_share_a_turn_and_none_is_forgotten(api, agent, name, chat, shop, refund):
    api.apply(guarded_suite(name, agent.url, no_iban(), tools=[refund, {"name": "ui.confirm"}]))
    agent.respond = script([call("weather", id="w"), call("shop_refund", id="r")], call("ui_confirm"), "Done.", "Bye.")
    messages = [user("Refund me")]

    for asked, result in [("weather", "Rain."), ("ui.confirm", "Yes.")]:
        said = chat.say(*messages, tools=WEATHER)
        assert ([made.function.name for made in said.calls], said.finish_reason) == ([asked], "tool_calls")
        assert ("refund" in said.everything, IBAN in said.everything) == (False, False)
        messages += answered(said, result)
    said = chat.say(*messages, tools=WEATHER)

    assert (said.text, len(shop.received)) == ("Done.", 1)
    assert offered(agent.received[0]) == ["weather", "shop_refund", "ui_confirm"]
    calls = [made for message in agent.received[2].body["messages"] for made in message.get("tool_calls", [])]
    assert calls == [call("weather", id="w"), call("shop_refund", id="r"), call("ui_confirm")]
    assert results_in(agent.received[2]) == ["Rain.", f'{{"paid_to": "{IBAN}"}}', "Yes."]
    made = [(made["name"], made["result"]) for made in chat.turn(said.turn_id)["tool_calls"]]
    assert made == [("shop.refund", {"paid_to": IBAN}), ("weather", "Rain."), ("ui.confirm", "Yes.")]

    for stranger in ({"user": "eve"}, {"extra_body": {"runjury": {"thread": "other"}}}):
        with pytest.raises(openai.BadRequestError, match="another agent, key, user or thread"):
            chat.say(*messages, tools=WEATHER, **stranger)
    messages[1]["tool_calls"][0]["id"] = messages[2]["tool_call_id"] = messages[2]["tool_call_id"][:64]
    with pytest.raises(openai.BadRequestError, match="id has been changed"):
        chat.say(*messages, tools=WEATHER)
    assert chat.say(*messages, assistant("Done."), "Thanks").text == "Bye."


def test_a_client_is_not_invited_to_retry_once_a_tool_has_acted(api, agent, name, plain, shop, refund):
    api.apply(guarded_suite(name, agent.url, tools=[refund]))
    agent.respond = script(call("shop_refund"), web.Response(status=429, headers={"Retry-After": "86400"}))
    with pytest.raises(openai.InternalServerError, match="HTTP 429"):
        plain.say("Refund me")
    assert (len(shop.received), len(agent.received)) == (1, 2)


def test_a_loop_that_does_not_end_is_an_error_and_more_than_one_choice_is_refused(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, tools=[{"name": "track", "result": "?"}]))
    agent.respond = lambda received: reply(received, call("track"))
    with pytest.raises(openai.APIError, match="RUNJURY_MAX_TOOL_ROUNDS"):
        chat.say("Where is it?")
    with pytest.raises(openai.BadRequestError, match="an agent with tools"):
        chat.say("Where is it?", n=2)
