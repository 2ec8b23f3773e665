"""Callers and models of every protocol, in every pair, on the vendors' own clients and on strict stand-ins."""

import json
from functools import partial

import httpx
import pytest
from aiohttp import web
from pydantic import BaseModel

from tests.support.api import NO_TLS, contains, scenario, statuses, step, steps_of, suite
from tests.support.chat import FALLBACK, IBAN, WITHHELD, assistant, guarded_suite, live, no_iban, user
from tests.support.mock_server import completion, verdict
from tests.support.protocols import NEW_PAIRS, PROTOCOLS
from tests.support.protocols.callers import caller_of, errors_named
from tests.support.protocols.providers import named_events, speaking
from tests.support.strict_providers import deepseek, qwen, refusal, says
from tests.support.tool_calls import answered, call, reply, script

# What a codec does is the same in both ways to run. The first test tries the way between the services.
embedded = pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
CROSSED = [("responses", "anthropic"), ("anthropic", "responses")]
"""Between them, these use each new codec in each direction."""
every_pair = pytest.mark.parametrize(
    "pair",
    [pytest.param(pair, marks=() if pair in CROSSED else pytest.mark.long) for pair in NEW_PAIRS],
    ids="-to-".join,
)
new_protocols = pytest.mark.parametrize("protocol", ["responses", "anthropic"])

WEATHER = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]
TRACK = {"name": "track", "result": "shipped"}
SCHEMA = {"type": "object", "properties": {"days": {"type": "integer"}}, "required": ["days"]}
AS_JSON = {
    "chat": {"response_format": {"type": "json_schema", "json_schema": {"name": "term", "schema": SCHEMA}}},
    "responses": {"text": {"format": {"type": "json_schema", "name": "term", "schema": SCHEMA}}},
    "anthropic": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
}
CAP = {"chat": "max_completion_tokens", "responses": "max_output_tokens", "anthropic": "max_tokens"}
SEARCH = {"responses": {"type": "web_search"}, "anthropic": {"type": "web_search_20250305", "name": "web_search"}}


def calling(*calls, **fields):
    return {"role": "assistant", "content": None, "tool_calls": list(calls), **fields}


@pytest.fixture
def guarded(api, agent, name):
    """Makes the agent, and gives a plain and a streaming caller of it."""

    def make(pair, respond, *checks, model=None, **fields):
        inbound, outbound = pair
        agent.respond = speaking(outbound, respond)
        api.apply(guarded_suite(name, agent.url, *checks, model={"protocol": outbound, **(model or {})}, **fields))
        return [caller_of(inbound, api, name, stream) for stream in (False, True)]

    return make


def refused(ask):
    """The status and the message of an error, which the caller's own client has raised."""
    with pytest.raises(errors_named("APIStatusError")) as raised:
        ask()
    return raised.value.status_code, raised.value.response.json()["error"]["message"]


def resent(caller, said):
    return getattr(caller, "resent", answered)(said, "sunny")


@pytest.mark.long
@pytest.mark.parametrize("pair", CROSSED, ids="-to-".join)
def test_a_turn_is_guarded_recorded_and_charged_whatever_the_protocols(guarded, agent, pair):
    prices = {"input_price": 1e6, "output_price": 1e6, "api_key": "provider-key"}
    callers = guarded(
        pair, lambda received: reply(received, "Pay ", received.message, " now."), no_iban(), model=prices
    )

    for caller in callers:
        clean, blocked = (caller.say(text, extra_body={"runjury": {"thread": "c-9"}}) for text in ("me", IBAN))

        assert (clean.text, clean.blocked_by, blocked.blocked_by) == ("Pay me now.", [], ["no-iban"])
        assert blocked.text == (f"Pay \n\n{WITHHELD}" if caller.stream else WITHHELD)
        assert clean.ending == blocked.ending in ("completed", "end_turn")
        turn = caller.turn(clean.turn_id, outcomes=1)
        assert (turn["message"], turn["answer"], turn["thread"]) == ("me", "Pay me now.", "c-9")
        assert turn["usage"] == {"input_tokens": 11, "output_tokens": 7, "cost": 18}
    sent = agent.received[0].headers
    keys = (None, "provider-key") if pair[1] == "anthropic" else ("Bearer provider-key", None)
    assert (sent.get("Authorization"), sent.get("x-api-key")) == keys


@embedded
@every_pair
def test_the_prompt_and_the_callers_instructions_go_as_one_with_one_token_cap(guarded, agent, pair):
    model = {"parameters": {"max_tokens": 900}}
    callers = guarded(pair, qwen(lambda received: "Hello."), prompt="Help.", model=model)
    brief = {"role": "system", "content": "Be brief."}
    kind = {"role": "developer", "content": [{"type": "text", "text": "Be kind."}]}

    for caller in callers:
        said = caller.say(brief, "Hi", assistant("Yes?"), kind, "Well?", **{CAP[pair[0]]: 50})

        request = agent.received[-1].chat
        contents = [message["content"] for message in request["messages"]]
        assert contents == ["Help.\n\nBe brief.\n\nBe kind.", "Hi", "Yes?", "Well?"]
        assert (said.text, request["max_tokens"]) == ("Hello.", 50)
        assert "Help." not in said.everything
        assert caller.turn(said.turn_id)["usage"]["input_tokens"] == 11


@embedded
@every_pair
def test_pictures_and_a_schema_reach_the_model(guarded, agent, pair):
    plain, _ = guarded(pair, lambda received: '{"days": 14}', no_iban(where="input"))
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0K"}}

    said = plain.say(user([{"type": "text", "text": "How long?"}, picture]), **AS_JSON[pair[0]])

    request = agent.received[0].chat
    written = {
        "chat": picture,
        "responses": {"type": "input_image", "image_url": picture["image_url"]["url"], "detail": "auto"},
        "anthropic": {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0K"}},
    }
    assert request["messages"][0]["content"][1] == written[pair[1]]
    assert request["response_format"]["json_schema"]["schema"] == SCHEMA
    assert json.loads(said.text) == {"days": 14}


@embedded
@every_pair
@pytest.mark.parametrize("checks", [[], [no_iban()]], ids=["unguarded", "guarded"])
def test_reasoning_comes_back_through_a_caller_and_its_tool_loop_is_one_turn(guarded, agent, pair, checks):
    first = calling(call("weather", {"city": "Leeds"}), reasoning_content=f"Pay {IBAN}.")
    callers = guarded(pair, deepseek(says(*[first, assistant("Sunny.")] * 2)), *checks)

    for caller in callers:
        asked = caller.say("Weather?", tools=WEATHER)
        final = caller.say("Weather?", *resent(caller, asked), tools=WEATHER)

        assert (IBAN in asked.everything, final.text) == (not checks, "Sunny.")
        assert agent.received[-1].chat["messages"][1] == first
        turn = caller.turn(final.turn_id)
        assert [(made["name"], made["result"]) for made in turn["tool_calls"]] == [("weather", "sunny")]
        assert turn["continues"]["previous"] == asked.turn_id


@embedded
@every_pair
def test_a_reply_that_calls_the_callers_tool_and_ours_goes_back_as_one_message(guarded, agent, pair):
    calls = [call(tool, {"n": place}, f"call_{place}") for place, tool in enumerate(["weather", "track", "weather"])]
    first = calling(*calls, reasoning_content="Both.")
    callers = guarded(pair, deepseek(says(*[first, assistant("Shipped, and sunny.")] * 2)), tools=[TRACK])

    for caller in callers:
        asked = caller.say("Both?", tools=WEATHER)
        final = caller.say("Both?", *resent(caller, asked), tools=WEATHER)

        assert ([made.function.name for made in asked.calls], final.text) == (["weather"] * 2, "Shipped, and sunny.")
        _, message, *results = agent.received[-1].chat["messages"]
        assert message == first
        assert [result["tool_call_id"] for result in results] == [made["id"] for made in calls]


@embedded
@every_pair
def test_a_reply_that_was_cut_off_says_so_and_ends_before_a_match_begins(guarded, pair):
    callers = guarded(pair, lambda received: completion("Pay NL91ABNA04", finish_reason="length"), no_iban())
    endings = {"chat": "length", "responses": "max_output_tokens", "anthropic": "max_tokens"}

    for caller in callers:
        said = caller.say("Hi")
        assert (said.text, getattr(said, "ending", None) or said.finish_reason) == ("Pay ", endings[pair[0]])


@embedded
@new_protocols
def test_a_blocked_answer_that_was_to_be_json_is_a_refusal_which_the_client_does_not_parse(guarded, protocol):
    answer = json.dumps({"days": IBAN})
    callers = guarded((protocol, "chat"), lambda received: answer, no_iban())

    for caller in callers:
        said = caller.say("Hi", **AS_JSON[protocol])
        assert (said.refusal, said.blocked_by) == (WITHHELD, ["no-iban"])
        assert IBAN not in said.everything


@embedded
@pytest.mark.parametrize("stream", [False, True])
def test_anthropics_client_parses_a_typed_answer_and_gives_none_for_one_that_is_blocked_midway(guarded, name, stream):
    class Term(BaseModel):
        note: str

    def respond(received):
        return reply(received, '{"note": "Pay ', received.message, '"}')

    messages = guarded(("anthropic", "chat"), respond, no_iban())[0].client.messages

    def parsed(text):
        asked = {"model": name, "max_tokens": 9, "messages": [user(text)], "output_format": Term}
        if not stream:
            return messages.parse(**asked).parsed_output
        with messages.stream(**asked) as events:
            return events.get_final_message().parsed_output

    assert (parsed("me"), parsed(IBAN)) == (Term(note="Pay me"), None)


@embedded
def test_a_call_that_anthropic_cut_off_is_not_made_though_what_came_of_its_input_is_an_object(guarded, agent):
    def cut_off(tool):
        return completion(None, tool_calls=[call(tool, {"account": "NL91ABNA04"})], finish_reason="length")

    replies = iter([cut_off("track"), "Sorry.", cut_off("weather")])
    plain, _ = guarded(("anthropic", "anthropic"), lambda received: next(replies), no_iban(), tools=[TRACK])

    [made] = plain.turn(plain.say("Where?").turn_id)["tool_calls"]
    said = plain.say("Weather?", tools=WEATHER)

    assert (made["result"], made["error"].startswith("The arguments are not a JSON object")) == (None, True)
    assert (said.calls, said.ending, "NL91" in said.everything) == ([], "max_tokens", False)


@embedded
@new_protocols
def test_a_refused_turn_stays_from_the_model_when_the_caller_resends_it(guarded, agent, protocol):
    plain, _ = guarded((protocol, protocol), lambda received: "Fine.", no_iban(where="input"))

    assert plain.say(IBAN).text == FALLBACK
    assert plain.say(IBAN, assistant(FALLBACK), "Hi").text == "Fine."
    assert [received.chat["messages"] for received in agent.received] == [[user("Hi")]]


@embedded
@new_protocols
def test_an_endpoint_agent_answers_a_caller_of_any_protocol(api, agent, name, protocol):
    agent.respond = lambda received: {"reply": json.dumps(received.body["all"])}
    endpoint = {"url": agent.url, "body": {"all": "{{ messages }}"}, "answer": "reply"}
    api.apply(guarded_suite(name, agent.url, endpoint=endpoint))

    for stream in (False, True):
        said = caller_of(protocol, api, name, stream).say("Hi", assistant("Yes?"), "Well?", tools=[SEARCH[protocol]])
        assert json.loads(said.text) == [user("Hi"), assistant("Yes?"), user("Well?")]


SEARCHED = {
    "responses": [
        {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": {"type": "search", "query": IBAN}}
    ],
    "anthropic": [
        {"type": "server_tool_use", "id": "ws_1", "name": "web_search", "input": {"query": IBAN}},
        {"type": "web_search_tool_result", "tool_use_id": "ws_1", "content": []},
    ],
}


def searching(protocol):
    """A provider that searches the web, and whose reply has a field that Runjury does not know."""
    field = "output" if protocol == "responses" else "content"
    provider = speaking(protocol, lambda received: "It rains.")

    def respond(received):
        whole = provider(received)
        return {**whole, field: [*SEARCHED[protocol], *whole[field]], "novelty": 7}

    return respond


@embedded
@new_protocols
def test_between_equal_protocols_the_unknown_passes_and_is_still_observed(guarded, agent, protocol):
    plain, _ = guarded((protocol, protocol), None, no_iban(mode="observe"))
    agent.respond = searching(protocol)
    field, own = ("output", {"truncation": "auto"}) if protocol == "responses" else ("content", {"top_k": 5})
    betas = {"anthropic-beta": "novelty-2027"}

    said = plain.say("Rain?", tools=[SEARCH[protocol]], extra_body=own, extra_headers=betas)
    history = said.reply[field] if protocol == "responses" else [{"role": "assistant", "content": said.reply[field]}]
    plain.say("Rain?", *history, "Sure?")

    first, second = agent.received
    assert {**own, "tools": [SEARCH[protocol]]}.items() <= first.body.items()
    assert ("anthropic-beta" in first.headers) == (protocol == "anthropic")
    assert (said.reply["novelty"], said.reply[field][:-1]) == (7, SEARCHED[protocol])
    came_back = second.body["input"][1:-2] if protocol == "responses" else second.body["messages"][1]["content"][:-1]
    assert came_back == SEARCHED[protocol]
    turn = plain.turn(said.turn_id, outcomes=1)
    assert [made["name"] for made in turn["tool_calls"]] == ["web_search"]
    assert [outcome["status"] for outcome in turn["outcomes"]] == ["failed"]


@embedded
@new_protocols
def test_under_a_blocking_check_a_providers_own_work_is_refused_or_read_and_never_passed_on(guarded, agent, protocol):
    plain, _ = guarded((protocol, protocol), None, no_iban())
    agent.respond = searching(protocol)
    history = SEARCHED[protocol] if protocol == "responses" else [{"role": "assistant", "content": SEARCHED[protocol]}]

    status, message = refused(lambda: plain.say("Rain?", tools=[SEARCH[protocol]]))
    assert (status, message.startswith("tools[0]: is the built-in tool 'web_search")) == (400, True)
    assert "while a live check blocks or masks" in refused(lambda: plain.say("Rain?", *history, "Sure?"))[1]
    assert agent.received == []

    # As if the model's own parameters had given it the tool.
    said = plain.say("Rain?")
    assert (said.text, IBAN in said.everything, "novelty" in said.everything) == (WITHHELD, False, False)


PDF = "data:application/pdf;base64,JVBERi0x"
UNTRANSLATABLE = [
    ("chat", "anthropic", {"seed": 0}, "seed: cannot be translated for the agent's model, whose protocol is anthropic"),
    ("chat", "anthropic", {"response_format": {"type": "json_object"}}, "response_format: holds a format that is no"),
    ("chat", "responses", {"extra_body": {"input": "Unread."}}, "input: cannot be translated"),
    ("chat", "responses", {"n": 2}, "n: cannot be translated"),
    ("responses", "chat", {"tools": [SEARCH["responses"]]}, "tools[0]: holds a tool of the type 'web_search', which"),
    ("responses", "anthropic", {"text": {"verbosity": "low"}}, "text.verbosity: cannot be translated"),
    (
        "responses",
        "chat",
        {"input": [user([{"type": "input_file", "file_data": PDF}])]},
        "input: holds a part of the type 'input_file', which cannot be translated",
    ),
    ("responses", "chat", {"input": SEARCHED["responses"]}, "input: holds a 'web_search_call', which cannot"),
    ("anthropic", "responses", {"stop_sequences": ["."]}, "stop_sequences: cannot be translated"),
    ("anthropic", "chat", {"thinking": {"type": "adaptive"}}, "thinking: cannot be translated"),
    (
        "anthropic",
        "anthropic",
        {"extra_body": {"thread": {"type": "create"}}},
        "thread: would give the model a history",
    ),
    ("anthropic", "anthropic", {"extra_body": {"resumption": {"type": "enabled"}}}, "resumption: would divide one"),
    ("anthropic", "anthropic", {"extra_body": {"fallbacks": "default"}}, "fallbacks: would have another model answer"),
    ("responses", "responses", {"previous_response_id": "resp_1"}, "previous_response_id: would give the model a his"),
    ("responses", "responses", {"conversation": "conv_1"}, "conversation: would give the model a history that is kept"),
    ("responses", "responses", {"prompt": {"id": "pmpt_1"}}, "prompt: names a prompt that is kept at the provider"),
    ("responses", "responses", {"background": True}, "background: would leave the reply at the provider"),
    ("responses", "responses", {"input": [{"type": "item_reference", "id": "msg_1"}]}, "input[0]: refers to an item"),
]


@embedded
def test_what_cannot_be_translated_or_is_kept_at_the_provider_is_refused_by_name(api, agent, name):
    for protocol in PROTOCOLS:
        api.apply(guarded_suite(f"{name}-{protocol}", agent.url, model={"protocol": protocol}))
    callers = {protocol: caller_of(protocol, api, None) for protocol in PROTOCOLS}

    for inbound, outbound, options, expected in UNTRANSLATABLE:
        status, message = refused(partial(callers[inbound].say, "Hi", model=f"{name}-{outbound}", **options))

        assert (status, message[: len(expected)]) == (400, expected)
    assert agent.received == []


@embedded
def test_anthropics_tool_runner_goes_on_without_the_thread_that_it_asks_for(guarded, name):
    from anthropic import beta_tool

    plain, _ = guarded(("anthropic", "anthropic"), script(call("weather"), "Sunny."), no_iban())
    weather = beta_tool(lambda: "sunny", name="weather", description="The weather.")

    runner = plain.client.beta.messages.tool_runner(model=name, max_tokens=9, messages=[user("Hi")], tools=[weather])

    assert runner.until_done().content[0].text == "Sunny."


@embedded
def test_reasoning_stays_before_its_call_when_a_caller_has_put_a_text_there(guarded, agent):
    first = calling(call("weather"), reasoning_content="I will look.")
    plain, _ = guarded(("responses", "responses"), says(first, assistant("Sunny.")), no_iban())

    _, *rest = plain.resent(plain.say("Weather?", tools=WEATHER), "sunny")
    plain.say("Weather?", {"type": "message", **assistant("<think>I will look.</think>")}, *rest, tools=WEATHER)

    kinds = [item.get("type", "message") for item in agent.received[1].body["input"]]
    assert kinds == ["message", "message", "reasoning", "function_call", "function_call_output"]


@embedded
@new_protocols
def test_under_an_input_check_only_reasoning_that_came_through_it_goes_back_to_the_model(guarded, agent, protocol):
    first = calling(call("weather"), reasoning_content="I will look.")
    callers = guarded((protocol, protocol), deepseek(says(*[first, assistant("Sunny.")] * 2)), no_iban(where="input"))
    from_elsewhere = {**assistant("Yes?"), "reasoning_content": "Its signature could hold anything."}

    for caller in callers:
        asked = caller.say("Weather?", tools=WEATHER)
        caller.say("Weather?", *resent(caller, asked), tools=WEATHER)
        assert agent.received[-1].chat["messages"][1] == first
    agent.respond = speaking(protocol, lambda received: "Fine.")
    callers[0].say("Hi", from_elsewhere, "Well?")

    assert agent.received[-1].chat["messages"] == [user("Hi"), assistant("Yes?"), user("Well?")]


@embedded
@pytest.mark.parametrize("hands_over", [False, True])
def test_an_items_id_stays_from_the_model_with_its_reasoning(guarded, api, agent, name, hands_over):
    first = calling(call("weather"), content="Wait.", reasoning_content="I will look.")
    plain, _ = guarded(("responses", "responses"), says(first, assistant("Sunny.")), no_iban(where="input"))
    api.apply(guarded_suite(f"{name}-next", agent.url, model={"protocol": "responses"}))

    history = plain.resent(plain.say("Weather?", tools=WEATHER), "sunny")
    if hands_over:
        plain.say("Weather?", *history, model=f"{name}-next")
    else:
        plain.say("Hi", {**assistant("Yes?"), "reasoning_content": "From elsewhere."}, "Well?")

    assert [item for item in agent.received[1].body["input"] if "id" in item] == []


@embedded
def test_anthropics_client_lists_the_agents_and_is_told_why_it_cannot_count_tokens(guarded, agent, name):
    from anthropic.types import ModelInfo

    client = guarded(("anthropic", "anthropic"), None)[0].client

    listed = [ModelInfo.model_validate(model.to_dict()) for model in client.models.list()]
    assert client.models.retrieve(name).to_dict() in [model.to_dict() for model in listed]
    assert refused(lambda: client.models.retrieve("nobody")) == (404, "This key can call no such agent.")
    assert refused(client.with_options(api_key="wrong").models.list)[0] == 401
    status, message = refused(lambda: client.messages.count_tokens(model=name, messages=[user("Hi")]))
    assert (status, "counts no tokens" in message, agent.received) == (404, True, [])


@embedded
def test_errors_have_each_protocols_shape(guarded, api, name):
    failures = iter([refusal("prompt is too long: 9 tokens > 8"), refusal("No.", status=401)] * 2)
    guarded(("anthropic", "anthropic"), lambda received: next(failures), no_iban())

    def error(path, body, headers):
        answer = httpx.post(api.url + path, json=body, headers=headers, verify=NO_TLS)
        document = answer.json()
        return answer.status_code, document.get("type"), document["error"]["type"], document["error"].get("code")

    asked = {"model": name, "messages": [user("Hi")]}
    key = {"x-api-key": api.key}
    assert error("/v1/messages", asked, {"x-api-key": "wrong"}) == (401, "error", "authentication_error", None)
    assert error("/v1/messages", {**asked, "model": "nobody"}, key) == (404, "error", "not_found_error", None)
    assert error("/v1/messages", {"model": name}, key) == (400, "error", "invalid_request_error", None)
    assert error("/v1/messages", asked, key) == (400, "error", "invalid_request_error", None)
    assert error("/v1/messages", asked, key) == (502, "error", "api_error", None)
    asked = {"model": name, "input": "Hi"}
    bearer = {"Authorization": f"Bearer {api.key}"}
    assert error("/v1/responses", asked, key) == (401, None, "authentication_error", "invalid_api_key")
    assert error("/v1/responses", asked, bearer) == (400, None, "invalid_request_error", "context_length_exceeded")
    assert error("/v1/responses", asked, bearer) == (502, None, "server_error", None)


@embedded
@every_pair
@pytest.mark.parametrize("checks", [[], [no_iban()]], ids=["unguarded", "guarded"])
def test_a_stream_that_breaks_off_makes_the_callers_client_raise(guarded, agent, pair, checks):
    _, streaming = guarded(pair, script(["Some words, ", "and more."]), *checks)
    whole = agent.respond

    def broken(received):
        events = whole(received).body.split(b"\n\n")
        [last] = [at for at, event in enumerate(events) if b"and more." in event][:1]
        return web.Response(body=b"\n\n".join(events[: last + 1]) + b"\n\n", content_type="text/event-stream")

    agent.respond = broken

    with pytest.raises(errors_named("APIError"), match=r"stream ended before|The agent failed"):
        streaming.say("Hi")


@embedded
def test_a_tool_is_not_run_with_arguments_that_anthropics_protocol_cannot_carry(guarded):
    plain, _ = guarded(("anthropic", "chat"), script(call("weather", '{"city": ')))

    assert refused(lambda: plain.say("Weather?", tools=WEATHER))[0] == 502


@embedded
def test_an_overloaded_provider_that_says_so_in_its_stream_is_an_outage(api, agent, name):
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    agent.respond = lambda received: named_events(overloaded)
    document = suite(name, agent.url, scenario("Busy", step("Hi", contains("Hello"))))
    document["models"][0] |= {"protocol": "anthropic", "parameters": {"stream": True}}

    [played] = steps_of(api.evaluate(document))

    assert ("Overloaded" in played["error"], played["outage"]) == (True, True)


def in_protocol(protocol, document, **fields):
    return {**document, "models": [{**model, "protocol": protocol, **fields} for model in document["models"]]}


@embedded
@new_protocols
@pytest.mark.parametrize("stream", [False, True])
def test_a_run_grades_the_answer_and_sends_reasoning_back_with_each_message(api, agent, name, protocol, stream):
    first = calling(call("track", id="a"), call("track", {"again": 1}, id="b"), reasoning_content="I will look.")
    answer = {**assistant("Shipped."), "reasoning_content": "It is lost."}
    agent.respond = speaking(protocol, deepseek(says(first, answer, assistant("<think>Lost?</think>Still shipped."))))
    steps = [step("Where?", contains("shipped")), step("And now?", contains("still"))]
    document = suite(name, agent.url, scenario("Twice", *steps), agent={"model": name, "tools": [TRACK]})

    report = api.evaluate(in_protocol(protocol, document, parameters={"stream": stream}))

    assert [played["answer"] for played in steps_of(report)] == ["Shipped.", "Still shipped."]
    replies = [message for message in agent.received[2].chat["messages"] if message["role"] == "assistant"]
    assert replies == [first, answer]


@embedded
@new_protocols
def test_a_judge_of_any_protocol_decides_and_passes_nothing_if_its_prompt_was_cut(api, agent, judge, name, protocol):
    agent.respond = speaking(protocol, lambda received: "The parcel left on Monday. " * int(received.message))
    judge.respond = speaking(protocol, lambda received: completion(verdict(1), usage=(2048, 9)))
    cases = [scenario(f"Times {times}", step(times, {"kind": "polite_tone"})) for times in ("1", "2000")]

    short, long = steps_of(api.evaluate(in_protocol(protocol, suite(name, agent.url, *cases, judge=judge.url))))

    assert (statuses(short), statuses(long)) == (["passed"], ["undecided"])
    assert "response_format" in judge.received[-1].chat


@pytest.mark.long
@embedded
@new_protocols
def test_a_model_of_any_protocol_plays_the_user(api, agent, judge, name, protocol):
    lines = iter(["Where is my refund?", "And the rest?"])
    agent.respond = speaking(protocol, lambda received: f"You said: {received.message}")
    judge.respond = speaking(
        protocol, lambda received: verdict(1) if "response_format" in received.body else next(lines)
    )
    simulated = {"title": "Refund", "simulate": {"goal": "Get a refund.", "max_turns": 2}, "checks": [contains("said")]}

    report = api.evaluate(in_protocol(protocol, suite(name, agent.url, simulated, judge=judge.url)))

    assert [played["answer"] for played in steps_of(report)] == [
        "You said: Where is my refund?",
        "You said: And the rest?",
    ]


@embedded
@new_protocols
def test_a_live_check_asks_a_model_of_any_protocol_again(guarded, protocol):
    polite = live("thanks", "contains", expected="Thanks", reask=True)
    plain, _ = guarded((protocol, protocol), script("No.", "Thanks, no."), polite)

    assert plain.say("Hi").text == "Thanks, no."


@embedded
def test_azures_address_gets_its_key_header_and_its_routes(api, agent, name):
    base_url = f"{agent.url}/openai/deployments/shop?api-version=2025-04-01-preview"
    for protocol in ("chat", "responses"):
        agent.respond = speaking(protocol, lambda received: "Hello.")
        api.apply(guarded_suite(f"{name}-{protocol}", base_url, model={"protocol": protocol, "api_key": "azure-key"}))
        assert caller_of("chat", api, f"{name}-{protocol}").say("Hi").text == "Hello."

    assert [(received.path, received.headers["api-key"]) for received in agent.received] == [
        ("/openai/deployments/shop/chat/completions?api-version=2025-04-01-preview", "azure-key"),
        ("/openai/responses?api-version=2025-04-01-preview", "azure-key"),
    ]
