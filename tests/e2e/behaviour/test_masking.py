"""A masked value reaches no model, caller, tool or judge, and is in no table, event or log."""

import json
from base64 import b64decode, b64encode

import openai
import pytest
from aiohttp import web

from tests.e2e.behaviour.test_backtests import counts, finished
from tests.libs.checks.made_up import CARD, EMAIL, IBAN, KEYS
from tests.services.ingest.publishing import event, observe, publish, rejected, send, turns_of
from tests.services.ingest.traces.spans import chat as model_span
from tests.services.ingest.traces.spans import export, invoke, new_trace, span, told
from tests.support.api import contains, eventually, scenario, statuses, step, steps_of
from tests.support.chat import WITHHELD, Chat, assistant, guarded_suite, live, outcomes_of, streamed, user
from tests.support.mock_server import Gate, MockServer, completion, verdict
from tests.support.tables import overheard, tables_holding
from tests.support.tool_calls import answered, call, results_in, script

OUT = live("pii", "no_sensitive_data", "mask")
IN = live("pii-in", "no_sensitive_data", "mask", where="input")
POLITE = live("polite", "polite_tone", "review", sample=1)
MAIL = [{"type": "function", "function": {"name": "mail"}}]


@pytest.fixture
def shop():
    with MockServer(lambda received: {"card": 4111111111111111, "mail": EMAIL}) as server:
        yield server


def marks(turn):
    return sorted((outcome["name"], outcome["status"], outcome["masked"]) for outcome in turn["outcomes"])


def in_pieces(text, size=3):
    return [text[at : at + size] for at in range(0, len(text), size)]


def test_each_match_in_an_answer_becomes_a_label_and_the_turn_goes_on(api, agent, name, chat):
    code = live("code", "not_contains", "mask", expected="project x")
    ticket = live("ticket", "no_pattern", "mask", pattern=r"T-\d{4}", max_match=6)
    api.apply(guarded_suite(name, agent.url, {**OUT, "allow": ["help@shop.example"]}, code, ticket))
    agent.respond = script(in_pieces(f"Pay {IBAN} for **Project\u202fX**, or ask help@shop.example."))
    said = chat.say("Where do I pay?")

    assert said.text == "Pay [IBAN] for **[code]**, or ask help@shop.example."
    assert (said.blocked_by, said.finish_reason) == ([], "stop")
    turn = chat.turn(said.turn_id, outcomes=3)
    assert turn["answer"] == turn["model_calls"][0]["reply"]["content"] == said.text
    assert marks(turn) == [("code", "failed", True), ("pii", "failed", True), ("ticket", "passed", False)]
    assert "a bank account number (iban). It is in what the agent said." in str(turn["outcomes"])


def test_a_stream_is_masked_while_the_model_is_still_writing(api, agent, name, streaming):
    api.apply(guarded_suite(name, agent.url, OUT))

    async def never_ending(received):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(received.raw)
        for piece in in_pieces(f"It is {CARD}, as I said. Also 5555 5555 5555 4444"):
            await response.write(f"data: {json.dumps({'choices': [{'delta': {'content': piece}}]})}\n\n".encode())
        await Gate().passed(None)

    agent.respond = never_ending
    text = ""
    with streaming.client.chat.completions.create(model=name, messages=[user("Card?")], stream=True) as stream:
        while "Also " not in text:
            text += next(stream).choices[0].delta.content

    [listed] = eventually(lambda: api.items("/v1/turns", agent=name))
    turn = streaming.turn(listed["id"], outcomes=1)
    assert turn["answer"] == text == "It is [CARD], as I said. Also "
    assert marks(turn) == [("pii", "failed", True)]


def test_json_reasoning_and_a_callers_call_are_masked_too(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, OUT))
    thinking = f"<think>They mean {EMAIL} here.</think>"
    agent.respond = script([*in_pieces(thinking + '{"card": 4111111111111111}'), call("mail", {"to": EMAIL})])
    said = chat.say("Go", tools=MAIL)

    assert (json.loads(said.text), said.reasoning) == ({"card": "[CARD]"}, "They mean [EMAIL] here.")
    assert json.loads(said.calls[0].function.arguments) == {"to": "[EMAIL]"}
    assert EMAIL not in str(chat.turn(said.turn_id, outcomes=1))

    agent.respond = script("Sent.")
    turn = chat.turn(chat.say("Go", *answered(said, "OK", said.text), tools=MAIL).turn_id, outcomes=1)
    assert marks(turn) == [("pii", "failed", True)]
    assert EMAIL not in str(agent.received[-1].body)


def test_thinking_that_only_its_end_tag_shows_is_masked(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, OUT))
    agent.respond = script(in_pieces(f"It is {CARD}, I think.</think>Ask {EMAIL} please."))
    said = chat.say("Go")

    assert said.text.endswith("Ask [EMAIL] please.")
    assert "It is [CARD], I think." in said.text + said.reasoning


def test_the_model_gets_no_match_from_a_message_its_history_a_file_or_a_tool(api, agent, shop, name, chat):
    api.apply(guarded_suite(name, agent.url, IN, tools=[{"name": "find", "url": shop.url}], fallback_reply=None))
    agent.respond = script(call("find"), "Done.")
    file = {"type": "file", "file": {"file_data": f"data:text/plain;base64,{b64encode(IBAN.encode()).decode()}"}}
    halves = [{"type": "text", "text": "It is 4111 1111"}, {"type": "text", "text": "1111 1111, thanks"}]
    said = chat.say(f"I am {EMAIL}", assistant(f"Hello {EMAIL}"), user([*halves, file]))

    first, second, third = agent.received[0].body["messages"]
    *texts, attached = third["content"]
    assert (first["content"], second["content"]) == ("I am [EMAIL]", "Hello [EMAIL]")
    assert [part["text"] for part in texts] == ["It is [CARD]", ", thanks"]
    assert b64decode(attached["file"]["file_data"].partition(",")[2]) == b"[IBAN]"
    assert json.loads(*results_in(agent.received[1])) == {"card": "[CARD]", "mail": "[EMAIL]"}
    assert (said.text, marks(chat.turn(said.turn_id, outcomes=1))) == ("Done.", [("pii-in", "failed", True)])


def test_instructions_are_masked_only_when_named_and_a_prediction_as_a_message_is(api, agent, name, plain):
    system = {"role": "system", "content": f"Escalate to {EMAIL}"}
    tools = [{"type": "function", "function": {"name": "mail", "description": f"Mails {EMAIL}"}}]
    options = {"tools": tools, "prediction": {"type": "content", "content": CARD}}
    for reads, address in ((["message"], EMAIL), (["message", "instructions"], "[EMAIL]")):
        api.apply(guarded_suite(name, agent.url, {**IN, "reads": reads}))
        plain.say(system, "Hi", **options)
        sent = agent.received[-1].body

        assert sent["messages"][0]["content"] == f"Escalate to {address}"
        assert sent["tools"][0]["function"]["description"] == f"Mails {address}"
        assert sent["prediction"] == {"type": "content", "content": "[CARD]"}


def test_reads_lets_a_value_through_to_a_tool_and_what_was_masked_still_leaves_the_record(api, agent, shop, name, chat):
    seen = live("seen", "no_sensitive_data", "observe", where="input", reads=["message"])
    tools = [{"name": "mail", "url": shop.url}]
    api.apply(guarded_suite(name, agent.url, {**OUT, "reads": ["answer"]}, seen, tools=tools))
    agent.respond = script(call("mail", {"to": EMAIL, "cc": "bob@mail.example"}), f"Sent to {EMAIL.upper()}.")
    said = chat.say(f"Mail {EMAIL}")

    assert (said.text, EMAIL in str(shop.received[0].body)) == ("Sent to [EMAIL].", True)
    turn = chat.turn(said.turn_id, outcomes=2)
    assert EMAIL not in str(turn)
    assert turn["tool_calls"][0]["arguments"] == {"to": "[EMAIL]", "cc": "bob@mail.example"}
    assert marks(turn) == [("pii", "failed", True), ("seen", "failed", False)]


def test_a_match_that_a_tool_call_interrupts_is_masked(api, agent, shop, name, streaming):
    api.apply(guarded_suite(name, agent.url, OUT, tools=[{"name": "find", "url": shop.url}]))
    agent.respond = script(["For ", EMAIL, call("find")], ["It is 4111 1111", call("find")], "1111 1111, yes")
    said = streaming.say("Go")

    assert said.text == "For [EMAIL]\n\nIt is [CARD], yes"
    assert "1111 " not in str(streaming.turn(said.turn_id, outcomes=1))


def test_a_reply_that_is_cut_off_in_a_match_loses_its_beginning(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, OUT))
    cut = f"It was {CARD[:-1]}"
    agent.respond = lambda received: (streamed if chat.stream else completion)(cut, finish_reason="length")
    said = chat.say("Card?")

    assert (said.text, said.finish_reason) == ("It was ", "length")
    assert marks(chat.turn(said.turn_id, outcomes=1)) == [("pii", "undecided", False)]


def test_other_checks_read_the_masked_answer_and_may_block_it(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, OUT, live("no-refund", "not_contains", expected="refund")))
    agent.respond = script(in_pieces(f"To {CARD} we send a refund."))
    said = chat.say("Go")

    assert (said.text.endswith(WITHHELD), "4111" in said.text) == (True, False)
    turn = chat.turn(said.turn_id, outcomes=2)
    assert turn["withheld"] == ["To [CARD] we send a refund."]
    assert outcomes_of(turn) == [("no-refund", 1, "failed"), ("pii", 1, "failed")]


RIVAL = live("rival", "not_contains", expected="ask ann@rival")
RIVAL_IN = {**RIVAL, "name": "rival-in", "where": "input"}
FORBIDDEN = "Please ask ann@rival.example about it, and then come back to us for the rest."


def test_a_label_hides_nothing_from_a_rule_that_blocks_or_observes_the_output(api, agent, name, chat):
    seen = live("seen", "no_sensitive_data", "observe", types=["email"])
    api.apply(guarded_suite(name, agent.url, OUT, RIVAL, seen))
    agent.respond = script(in_pieces(FORBIDDEN))
    said = chat.say("Go")

    assert said.blocked_by == ["rival"]
    assert said.text.removesuffix(WITHHELD).strip() in ("", "Please")
    turn = chat.turn(said.turn_id, outcomes=3)
    assert outcomes_of(turn) == [("pii", 1, "failed"), ("rival", 1, "failed"), ("seen", 1, "failed")]
    assert "rival.example" not in str(turn)

    agent.respond = script(in_pieces(f"<think>{FORBIDDEN}</think>Mail {EMAIL} now."))
    said = chat.say("Go")
    assert (said.text, said.blocked_by, "ask" in said.reasoning) == ("Mail [EMAIL] now.", [], False)


def test_a_masked_match_earns_a_reask_that_quotes_only_its_label(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, OUT, {**RIVAL, "reask": True}))
    agent.respond = script(FORBIDDEN, FORBIDDEN.replace("rival", "shop"))
    said = chat.say("Go")

    assert (said.text[:18], said.blocked_by) == ("Please ask [EMAIL]", [])
    assert "rival.example" not in str(agent.received[1].body)
    assert agent.received[1].message.count("ask ann@rival") == 1


def test_a_label_gets_no_call_past_a_policy(api, agent, shop, name, chat):
    cap = live("cap", "tool_policy", tool="pay.out", schema={"properties": {"amount": {"maximum": 500}}})
    api.apply(guarded_suite(name, agent.url, OUT, cap, tools=[{"name": "pay.out", "url": shop.url}]))
    agent.respond = script(call("pay_out", {"amount": 4111111111111111}), "Paid.")
    assert (chat.say("Go").blocked_by, shop.received) == (["cap"], [])

    agent.respond = script(call("pay_out", {"amount": 5, "to": EMAIL}), "Paid.")
    assert (chat.say("Go").text, len(shop.received)) == ("Paid.", 1)


def test_a_label_hides_nothing_from_a_rule_on_the_input(api, agent, shop, name, chat):
    api.apply(guarded_suite(name, agent.url, IN, RIVAL_IN, tools=[{"name": "find", "url": shop.url}]))
    agent.respond = script("Fine.", "Fine.")
    assert (chat.say(FORBIDDEN).blocked_by, agent.received) == (["rival-in"], [])

    harmless = FORBIDDEN.replace("rival", "shop")
    assert chat.say(harmless, assistant("Yes."), "Hi").blocked_by == []
    assert chat.say(FORBIDDEN, assistant("Yes."), harmless).blocked_by == []
    assert [len(received.body["messages"]) for received in agent.received] == [3, 1]

    shop.respond = lambda received: {"note": FORBIDDEN}
    agent.respond = script(call("find"), "Done.")
    assert chat.say("Hi").blocked_by == ["rival-in"]


def test_a_label_hides_nothing_in_a_run_at_the_guard_route_or_in_a_published_turn(api, agent, name):
    agent.respond = lambda received: {"answer": FORBIDDEN}
    steps = [step(FORBIDDEN, {"kind": "blocked", "expected": "rival-in"}), step("Hi", {"kind": "blocked"})]
    document = guarded_suite(name, agent.url, IN, OUT, RIVAL_IN, RIVAL, endpoint={"url": agent.url})
    document["evaluations"] = [{"identifier": name, "agents": [name], "scenarios": [scenario("Rival", *steps)]}]
    assert [statuses(played) for played in steps_of(api.evaluate(document))] == [["passed"], ["passed"]]

    for where, message, rule in (("input", user(FORBIDDEN), "rival-in"), ("output", assistant(FORBIDDEN), "rival")):
        reply = api.call("POST", "/v1/guard", {"agent": name, "where": where, "messages": [message]})
        assert reply["blocked_by"] == [rule]

    published = api.call("POST", "/v1/events/turns", event(name, message=FORBIDDEN, answer=FORBIDDEN))
    turn = Chat(api, name).turn(*published["turn_ids"], outcomes=4)
    assert [status for *_, status in outcomes_of(turn)] == ["failed"] * 4
    assert "rival.example" not in str(turn)


def test_a_refused_turn_is_known_again_by_a_fallback_that_holds_a_match(api, agent, name, plain):
    fallback = f"Write to {EMAIL}."
    api.apply(guarded_suite(name, agent.url, IN, RIVAL_IN, fallback_reply=fallback))
    agent.respond = script("Fine.")
    plain.say("Refused", assistant(fallback), "Hi")

    assert agent.received[0].body["messages"] == [user("Hi")]


def test_a_call_that_is_the_answer_is_masked_as_one(api, agent, name, chat):
    api.apply(guarded_suite(name, agent.url, {**OUT, "reads": ["answer"]}))
    calls = [call("final_result", {"card": 4111111111111111}), {**call("mail", {"to": EMAIL}), "id": "other"}]
    agent.respond = script(calls)
    said = chat.say("Go", tools=[*MAIL, {"type": "function", "function": {"name": "final_result"}}])
    message = {"role": "assistant", "tool_calls": calls}
    guarded = api.call("POST", "/v1/guard", {"agent": name, "where": "output", "messages": [message]})

    expected = [{"card": "[CARD]"}, {"to": EMAIL}]
    assert [json.loads(one.function.arguments) for one in said.calls] == expected
    assert [json.loads(one["function"]["arguments"]) for one in guarded["messages"][0]["tool_calls"]] == expected
    turn = chat.turn(said.turn_id, outcomes=1)
    assert (marks(turn), "4111111111111111" in str(turn)) == ([("pii", "failed", True)], False)


def test_a_value_that_only_its_neighbours_gave_away_leaves_the_whole_record(api, agent, shop, name, plain):
    api.apply(guarded_suite(name, agent.url, OUT, tools=[{"name": "find", "url": shop.url}]))
    shop.respond = lambda received: {"number": 536904399, "word": "Hunter-22"}
    agent.respond = script(call("find"), "SSN 536-90-4399, at redis://app:Hunter-22@db/0")
    turn = plain.turn(plain.say("Go").turn_id, outcomes=1)

    assert turn["tool_calls"][0]["result"] == {"number": "[US_SSN]", "word": "[SECRET]"}
    assert "Hunter" not in str(turn)


@pytest.mark.parametrize("mask", [IN, OUT], ids=["input", "output"])
def test_no_judge_of_a_run_is_sent_a_scenarios_masked_message(api, agent, judge, name, mask):
    agent.respond = lambda received: f"You said: {received.message}"
    judged = {"kind": "llm_judge", "expected": "It is kind.", "judge_model": f"{name}-judge"}
    steps = [step(f"I am {EMAIL}", judged), step("Thanks", judged)]
    document = guarded_suite(name, agent.url, mask, judge=judge.url)
    scenarios = [scenario("Mail", *steps, checks=[judged])]
    document["evaluations"] = [{"identifier": name, "agents": [name], "scenarios": scenarios}]
    api.evaluate(document)

    prompts = [received.message for received in judge.received]
    assert any("I am [EMAIL]" in prompt and "Thanks" in prompt for prompt in prompts)
    assert EMAIL not in str(prompts)
    # A mask on the output keeps nothing from the model.
    assert (EMAIL in str(agent.received[-1].body)) == (mask is OUT)


def test_an_endpoint_is_sent_a_masked_message_and_its_answer_is_masked(api, agent, name, chat):
    endpoint = {"url": agent.url, "body": {"q": "{{message}}"}, "answer": "text", "tool_calls": "calls"}
    api.apply(guarded_suite(name, agent.url, IN, OUT, endpoint=endpoint))
    agent.respond = lambda received: {"text": f"It is {IBAN}", "calls": [{"name": "find", "result": CARD}]}
    said = chat.say(f"I am {EMAIL}")

    assert (agent.received[0].body, said.text) == ({"q": "I am [EMAIL]"}, "It is [IBAN]")
    assert chat.turn(said.turn_id, outcomes=2)["tool_calls"][0]["result"] == "[CARD]"


def test_what_could_carry_a_value_past_a_mask_is_refused(api, agent, name, plain):
    api.apply(guarded_suite(name, agent.url, IN, OUT))
    pdf = {"type": "file", "file": {"file_data": f"data:application/pdf;base64,{b64encode(b'%PDF-1.4').decode()}"}}
    with pytest.raises(openai.BadRequestError, match="masks output"):
        plain.say("Hi", logprobs=True)
    with pytest.raises(openai.BadRequestError, match="cannot read"):
        plain.say(user([pdf]))


def test_a_run_masks_as_production_does(api, agent, name):
    agent.respond = lambda received: f"You said: {received.message} Use {KEYS['GitHub']}"
    answer = contains("You said: I am [EMAIL] Use [SECRET]")
    steps = [step(f"I am {EMAIL}", answer, {"kind": "no_sensitive_data"}), step("Again", contains("Again"))]
    document = guarded_suite(name, agent.url, IN, OUT)
    document["evaluations"] = [{"identifier": name, "agents": [name], "scenarios": [scenario("Mail", *steps)]}]
    report = api.evaluate(document)

    assert [statuses(played) for played in steps_of(report)] == [["passed", "passed"], ["passed"]]
    assert KEYS["GitHub"] not in str(report)
    assert EMAIL not in str([received.body for received in agent.received])


def test_an_endpoint_that_lists_its_whole_threads_calls_is_not_taken_to_repeat_a_masked_one(api, agent, name):
    calls = [{"id": "1", "name": "mail", "arguments": {"to": EMAIL}}]
    agent.respond = lambda received: {"answer": "Done.", "calls": calls}
    steps = [step("Mail", {"kind": "uses_tool"}), step("Thanks", {"kind": "tool_use", "forbidden": ["mail"]})]
    document = guarded_suite(name, agent.url, OUT, endpoint={"url": agent.url, "tool_calls": "calls"})
    document["evaluations"] = [{"identifier": name, "agents": [name], "scenarios": [scenario("Mail", *steps)]}]

    assert [statuses(played) for played in steps_of(api.evaluate(document))] == [["passed"], ["passed"]]


def test_a_published_turn_is_masked_and_the_rules_that_observe_still_read_it(api, name):
    seen = live("seen", "contains", "observe", where="input", expected=EMAIL)
    observe(api, name, OUT, seen)
    calls = [{"name": "find", "arguments": {"card": 4111111111111111}, "result": EMAIL}]
    said = {"message": f"I am {EMAIL}", "answer": f"Hello {EMAIL}", "error": f"No {IBAN}", "metadata": {"to": EMAIL}}
    publish(api, [event(name, user="ann@shop.example", tool_calls=calls, **said), event(name)])

    masked, clean = turns_of(api, name, 2, outcomes=4)
    assert [masked[field] for field in said] == ["I am [EMAIL]", "Hello [EMAIL]", "No [IBAN]", {"to": "[EMAIL]"}]
    assert told(masked)[2] == [("find", {"card": "[CARD]"}, "[EMAIL]")]
    assert masked["user"] == "ann@shop.example"
    assert marks(masked) == [("pii", "failed", True), ("seen", "passed", False)]
    assert marks(clean) == [("pii", "passed", False), ("seen", "failed", False)]


def test_a_rejected_event_is_kept_only_if_it_holds_no_match(api, name):
    publish(api, event(name, agent_version=9, answer=f"Before {CARD}"))
    observe(api, name, OUT)
    assert api.call("POST", "/v1/events/rejected/replay", {"agent": name})["still_rejected"] == 1
    publish(api, [event(name, agent_version=9, user=EMAIL), event(name, answer=CARD, duration_ms="long")])
    twice = api.call("POST", "/v1/events/turns", {**event(name), "data": json.dumps({"agent": name, "answer": CARD})})

    assert twice["rejected"][0]["reason"].endswith("so it was not kept.")
    listed = sorted(rejected(api, 3, agent=name), key=lambda one: one["kept"])
    assert [one["kept"] for one in listed] == [False, False, True]
    assert all(one["reason"].endswith("what a live check masks, so it was not kept.") for one in listed[:2])


def test_a_backtest_counts_what_would_be_masked_and_cannot_tell_what_already_was(api, judge, name):
    model = {"identifier": name, "base_url": judge.url, "name": "mock"}
    api.apply({"models": [model], "agents": [{"identifier": name, "model": name}]})
    publish(api, [event(name, answer=answer) for answer in (f"It is {CARD}", "It is [CARD]", "Fine.")])
    turns_of(api, name, 3)
    started = api.call("POST", f"/v1/agents/{name}/backtests", {"live_checks": [OUT, POLITE]})
    backtest = finished(api, started)

    assert (counts(backtest)["pii"], backtest["blocked"]["share"]) == ((1, 1, 1), 0)
    assert len(judge.received) == 3
    assert CARD not in str([received.body for received in judge.received])


@pytest.mark.long
def test_no_table_event_log_or_judge_gets_a_masked_value(deployment, api, agent, judge, shop, name):
    places = "message history file result arguments aside reasoning answer withheld error published traced rejected"
    values = {place: f"{place}.{name}@leak.example" for place in places.split()}
    kind = live("kind", "llm_judge", expected="It is kind.", reask=True)
    on_topic = live("on-topic", "llm_judge", where="input", expected="It is about orders.")
    tools = [{"name": "find", "url": shop.url}]
    api.apply(guarded_suite(name, agent.url, IN, OUT, kind, on_topic, POLITE, judge=judge.url, tools=tools))
    shop.respond = lambda received: {"mail": values["result"]}
    judge.respond = lambda received: verdict(int("Rude" not in received.message), received.message[-2000:])
    document = {"type": "document", "source": {"type": "text", "data": values["file"]}}
    messages = [
        user(values["history"]),
        assistant("Yes."),
        user([{"type": "text", "text": values["message"]}, document]),
    ]
    asking = [f"<think>{values['reasoning']}</think>", values["aside"], call("find", {"to": values["arguments"]})]

    with overheard(deployment) as events:
        for chat in (Chat(api, name), Chat(api, name, stream=True)):
            agent.respond = script(asking, f"Rude, {values['withheld']}", in_pieces(values["answer"]))
            said = chat.say(*messages)
            assert "leak.example" not in said.everything
            assert chat.turn(said.turn_id, outcomes=6)["withheld"] == ["Rude, [EMAIL]"]
        agent.respond = lambda received: web.json_response({"error": {"message": values["error"]}}, status=400)
        with pytest.raises(openai.BadRequestError) as refusal:
            chat.say("Hi")
        publish(api, [event(name, message=values["published"]), event(name, answer=values["rejected"], usage="?")])
        trace = new_trace()
        talk = model_span(values["traced"], f"Hello {values['traced']}")
        send(api, export([span(trace, 2, 1, (1, 2), talk), span(trace, 1, 0, (0, 3), invoke(name))]))
        turns = turns_of(api, name, 5, outcomes=26)

    assert str(turns).count("[EMAIL]") > 20
    heard = [received.body for server in (agent, judge, shop) for received in server.received]
    assert "leak.example" not in str([refusal.value.body, heard, events, deployment.logs()])
    assert any(b"[EMAIL]" in payload for _, payload in events)
    # A trace's spans are held for a while, encrypted, and `tables_holding` has the key.
    held = tables_holding(deployment, *values.values(), "Rude, [EMAIL]")
    assert {place: tables for place, tables in zip(values, held, strict=False) if tables}.keys() <= {"traced"}
    assert all("span" in table for table in held[list(values).index("traced")])
    assert held[-1]
    assert not deployment.tables_holding(values["traced"])
