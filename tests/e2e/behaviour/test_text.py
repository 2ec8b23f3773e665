import json

from tests.support.api import contains, scenario, statuses, step, steps_of, suite
from tests.support.mock_server import verdict


def test_nul_and_lone_surrogates_are_stored_with_a_replacement_wherever_they_come_from(api, agent, judge, name):
    agent.respond = lambda received: {
        "answer": "an\0swer \ud800",
        "calls": [{"name": "look", "args": {"k\0ey": 1}, "result": "re\0sult"}],
    }
    judge.respond = lambda received: verdict(0, "rea\0son")
    asked = scenario("Ti\0tle", step("mes\0sage \udfff", contains("an\0swer"), {"kind": "polite_tone"}))
    document = suite(
        name, agent.url, asked, agent={"endpoint": {"url": agent.url, "tool_calls": "calls"}}, judge=judge.url
    )
    assert api.http.post("/v1/apply", content=json.dumps(document)).is_success
    report = api.finished(api.start(name))

    [played] = steps_of(report)
    [turn] = api.turns_of(report["id"], 1, outcomes=2)
    for stored in (played, turn):
        assert (stored["message"], stored["answer"]) == ("mes\ufffdsage \ufffd", "an\ufffdswer \ufffd")
        [call] = stored["tool_calls"]
        assert (call["arguments"], call["result"]) == ({"k\ufffdey": 1}, "re\ufffdsult")
        assert (statuses(stored), stored["outcomes"][1]["reason"]) == (["passed", "failed"], "rea\ufffdson")


def test_nul_in_a_path_or_query_finds_nothing(api):
    api.refusal(404, "GET", "/v1/agents/a%00b")
    api.refusal(404, "GET", "/v1/turns?agent=a%00b")
    assert api.items("/v1/turns", thread="a\0b") == []


def test_a_number_in_a_text_field_is_the_text_as_typed(api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a", contains("PRICE"), contains(14), contains(True))))
    assert api.http.post("/v1/apply", content=json.dumps(document).replace('"PRICE"', "1.50")).is_success
    checks = api.get(f"/v1/evaluations/{name}")["scenarios"][0]["steps"][0]["checks"]
    assert [check["expected"] for check in checks] == ["1.50", "14", "true"]


def test_a_turn_that_outgrows_its_event_is_checked_whole_and_recorded_cut(api, agent, judge, name):
    calls = [{"name": "dump", "args": {}, "result": "r" * 6_000_000}, {"name": "last", "args": {}}]
    agent.respond = lambda received: {"answer": "a" * 300_000 + " the end", "calls": calls}
    checks = [contains("the end"), {"kind": "uses_tool", "expected": "last"}, {"kind": "polite_tone"}]
    endpoint = {"endpoint": {"url": agent.url, "tool_calls": "calls"}}
    report = api.evaluate(suite(name, agent.url, scenario("One", step("a", *checks)), agent=endpoint, judge=judge.url))

    assert report["verdict"] == "ok"
    assert "the end" in str(judge.received[0].body)
    [turn] = api.turns_of(report["id"], 1, outcomes=3)
    for stored in (steps_of(report)[0], turn):
        assert stored["truncated"]
        assert (len(stored["answer"]), stored["answer"][-11:]) == (200_000, "[truncated]")
    assert 3_000_000 < len(json.dumps(turn)) < 4 * 1024 * 1024 + 4096
