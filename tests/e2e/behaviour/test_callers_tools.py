"""A turn in which the caller runs tools is checked and counted once, whether or not the caller comes back."""

import json

import openai
import pytest

from tests.e2e.behaviour.test_erasure import erase
from tests.support.api import eventually, unique
from tests.support.chat import IBAN, WITHHELD, Chat, guarded_suite, live, no_iban, outcomes_of, user
from tests.support.tables import tables_holding
from tests.support.tool_calls import answered, call, reply, script


def tools(*names):
    return [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in names]


def billed_turns(api, name, output_tokens):
    """Once usage shows all the requests, each of which wrote seven tokens."""

    def total():
        spent = api.get("/v1/usage", agent=name)["total"]
        return spent["output_tokens"] >= output_tokens and spent

    return eventually(total)["turns"]


def rates(api, name):
    return {one["name"]: (one["passed"], one["failed"]) for one in api.get(f"/v1/agents/{name}/live-checks")["checks"]}


HAS_CITY = live("has-city", "json_schema", schema={"type": "object", "required": ["city"]})
FINAL = [
    ("final_result", {"tools": tools("weather", "final_result"), "tool_choice": "required"}),
    ("Place", {"tools": tools("Place"), "tool_choice": "required"}),
    ("Place", {"tools": tools("Place"), "tool_choice": {"type": "function", "function": {"name": "Place"}}}),
    ("Place", {"tools": tools("weather", "Place"), "extra_body": {"runjury": {"answer_tools": ["Place"]}}}),
]


@pytest.mark.parametrize(("tool", "options"), FINAL)
def test_an_answer_that_is_a_tool_call_meets_every_check_and_is_listed(api, agent, judge, name, chat, tool, options):
    watching = [
        live("ghent", "contains", "observe", expected="Ghent"),
        live("polite", "polite_tone", "review", sample=1),
    ]
    api.apply(guarded_suite(name, agent.url, HAS_CITY, *watching, judge=judge.url))
    agent.respond = script(call(tool, {"city": "Ghent"}), call(tool, {"town": "Ghent"}))

    said = chat.say("Where?", **options)
    assert ([json.loads(made.function.arguments) for made in said.calls], said.text) == ([{"city": "Ghent"}], "")
    turn = chat.turn(said.turn_id, outcomes=3)
    assert (turn["answer"], {status for _, _, status in outcomes_of(turn)}) == ('{"city": "Ghent"}', {"passed"})
    assert "Ghent" in judge.received[0].message
    assert [listed["id"] for listed in api.items("/v1/turns", agent=name)] == [said.turn_id]
    assert billed_turns(api, name, 7) == 1

    refused = chat.say("Where?", **options)
    assert (refused.text, refused.calls, refused.blocked_by) == (WITHHELD, [], ["has-city"])


def test_a_loop_of_several_requests_is_one_turn_in_lists_usage_and_pass_rates(api, agent, name, chat):
    api.apply(
        guarded_suite(
            name, agent.url, HAS_CITY, no_iban("in", where="input", reads=["tool_results"]), no_iban(mode="observe")
        )
    )
    looks = [[f"Paying {IBAN}.", call("weather", id="a")], ["Again.", call("weather", id="b")]]
    agent.respond = script(*looks, call("final_result", {"city": "Ghent"}, "c"))
    messages = [user("Where?")]
    ids = []
    for _ in range(3):
        said = chat.say(*messages, tools=tools("weather", "final_result"), tool_choice="required")
        ids.append(said.turn_id)
        messages += answered(said, "Rain.", content=said.text)

    turn = chat.turn(ids[-1], outcomes=3)
    assert outcomes_of(turn) == [("has-city", 1, "passed"), ("in", 1, "passed"), ("no-iban", 1, "failed")]
    assert [remark["text"] for remark in turn["remarks"]] == [f"Paying {IBAN}.", "Again."]
    assert [chat.turn(one)["pending"] for one in ids] == [True, True, False]
    assert [listed["id"] for listed in api.items("/v1/turns", agent=name)] == ids[-1:]
    assert outcomes_of(chat.turn(ids[0], outcomes=1)) == [("no-iban", 1, "failed")]
    assert billed_turns(api, name, 21) == 1
    assert rates(api, name) == {"has-city": (1, 0), "in": (1, 0), "no-iban": (0, 1)}


@pytest.mark.parametrize(
    ("tool", "choice", "turns"), [("final_result", "auto", 2), ("Place", "required", 2), ("weather", "auto", 1)]
)
def test_a_users_message_after_the_results_begins_a_turn_unless_the_model_had_yet_to_answer(
    api, agent, name, plain, tool, choice, turns
):
    api.apply(guarded_suite(name, agent.url))
    agent.respond = script(call(tool), call("final_result"))
    options = {"tools": tools("weather", "Place", "final_result"), "tool_choice": choice}
    first = plain.say("Where?", **options)
    plain.say("Where?", *answered(first, "Noted."), "And now?", **options)
    assert (billed_turns(api, name, 14), len(api.items("/v1/turns", agent=name))) == (turns, turns)


def test_erasing_a_user_takes_a_turn_that_waits_for_results(deployment, api, agent, name, plain):
    api.apply(guarded_suite(name, agent.url))
    agent.respond = script(call("weather"))
    words = unique("words")
    plain.turn(plain.say(words, tools=tools("weather"), user=name).turn_id)
    assert "gateway_open_turns" in tables_holding(deployment, words)[0]
    erase(api, user=name)
    assert tables_holding(deployment, words) == [set()]


def looping(api, agent, name, turns):
    agent.respond = lambda received: reply(received, call("weather", id=unique("call")))
    api.apply(guarded_suite(name, agent.url))
    return Chat(api.with_new_key("turns", monthly_limit={"turns": turns}), name)


def test_a_limit_in_turns_lets_a_loop_finish_and_stops_one_that_does_not(api, agent, name):
    chat = looping(api, agent, name, turns=2)
    messages = [user("Go")]
    for _ in range(22):
        messages += answered(chat.say(*messages, tools=tools("weather")), "Rain.")
    with pytest.raises(openai.RateLimitError, match="monthly limit of 2 turns"):
        chat.say(*messages, tools=tools("weather"))
    assert len(agent.received) == 22


def test_results_that_are_made_up_or_sent_again_begin_a_new_turn(api, agent, name):
    chat = looping(api, agent, name, turns=2)
    messages = [user("Go"), *answered(chat.say("Go", tools=tools("weather")), "Rain.")]
    for _ in range(2):
        chat.say(*messages, tools=tools("weather"))
    with pytest.raises(openai.RateLimitError):
        chat.say(*messages, tools=tools("weather"))
    assert len(agent.received) == 3
