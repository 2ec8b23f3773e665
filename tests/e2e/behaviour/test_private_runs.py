"""A run of a suite plays a private copy of it, and leaves what is published alone."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite, unique
from tests.support.chat import IBAN, WITHHELD, no_iban
from tests.support.mock_server import Gate, MockServer, verdict
from tests.support.people import ADMIN, sign_in
from tests.support.scripted_judge import ScriptedJudge
from tests.support.tool_calls import call, reply

PRIVATE = "/v1/runs/private"
ONE = scenario("One", step("Hello?", contains("Hello")))
JUDGED = scenario("Judged", step("Hello?", {"kind": "llm_judge", "expected": "Is polite."}))


def start(api, document, **request):
    [run] = api.call("POST", PRIVATE, {"suite": document, **request})["runs"]
    return run["id"]


def play(api, document, **request):
    return api.finished(start(api, document, **request))


def regraded(api, run, **request):
    [again] = api.call("POST", f"/v1/runs/{run}/regrade", request)["runs"]
    return api.finished(again["id"])


def published(api, name):
    return [api.get(f"/v1/{kind}/{name}") for kind in ("models", "agents", "evaluations")]


def answer_of(api, name, message):
    asked = {"model": name, "messages": [{"role": "user", "content": message}]}
    return api.call("POST", "/v1/chat/completions", asked)["choices"][0]["message"]["content"]


def copies_of(deployment, run):
    return deployment.sql(f"SELECT expires_at FROM {deployment.table('orchestrator', 'copies')} WHERE run_id = '{run}'")


@pytest.fixture
def ci(api):
    return api.with_new_key("evaluate")


def test_a_failing_branch_changes_nothing_that_is_published(deployment, api, ci, agent, name):
    guarded = {"model": name, "prompt": "Live.", "live_checks": [no_iban()]}
    api.apply(suite(name, agent.url, ONE, model={"api_key": "live-key"}, agent=guarded))
    last = api.finished(api.start(name))
    before = published(api, name)
    secret = unique("sk")

    with MockServer(lambda received: "Go away.") as broken:
        branch = suite(name, broken.url, ONE, model={"api_key": secret}, agent={"model": name, "prompt": "Branch."})
        report = play(ci, branch)

    [received] = broken.received
    assert (report["verdict"], report["private"], report["agent_version"]) == ("problems", True, 2)
    assert (received.headers["Authorization"], received.body["messages"][0]["content"]) == (
        f"Bearer {secret}",
        "Branch.",
    )
    assert published(api, name) == before
    assert answer_of(api, name, IBAN) == WITHHELD
    assert agent.received[-1].headers["Authorization"] == "Bearer live-key"
    assert deployment.tables_holding(secret) == []
    for listed in (api.items(f"/v1/evaluations/{name}/runs"), api.items("/v1/runs", agent=name, latest=True)):
        assert [run["id"] for run in listed] == [last["id"]]
    assert [run["id"] for run in api.items("/v1/runs", evaluation=name)] == [report["id"], last["id"]]


@pytest.mark.long
def test_eight_branches_run_at_once_under_live_traffic_and_each_is_graded_on_its_own_file(deployment, api, ci, name):
    def says(word):
        return lambda received: f"{word} {received.body['messages'][0]['content']} {received.headers['Authorization']}"

    def file_of(word, model, judge, expected):
        checks = (
            contains(f"{expected} prompt-{expected} Bearer key-{expected}"),
            {"kind": "llm_judge", "expected": word},
        )
        scenarios = [scenario(f"Case {n}", step("Who?", *checks)) for n in range(4)]
        agent = {"model": name, "prompt": f"prompt-{word}"}
        return suite(name, model.url, *scenarios, model={"api_key": f"key-{word}"}, agent=agent, judge=judge.url)

    words = [f"branch{n}" for n in range(8)]
    gate, done, live_answers = Gate(), threading.Event(), []

    def live_traffic():
        while len(live_answers) < 2000 and not done.wait(0.02):
            live_answers.append(answer_of(api, name, "Who?"))

    with ExitStack() as stack, ThreadPoolExecutor(9) as pool:
        stack.callback(done.set)
        live, live_judge = stack.enter_context(MockServer(says("live"))), stack.enter_context(MockServer())
        api.apply(file_of("live", live, live_judge, "live"))
        before = published(api, name)
        models = [stack.enter_context(MockServer(lambda r, word=word: gate.passed(says(word)(r)))) for word in words]
        judges = [stack.enter_context(MockServer(lambda received: verdict(1))) for _ in words]
        # Every second branch is broken: it expects what its neighbour says.
        files = [file_of(word, models[n], judges[n], words[n - n % 2]) for n, word in enumerate(words)]
        traffic = pool.submit(live_traffic)
        try:
            runs = list(pool.map(lambda document: start(ci, document), files))
            eventually(lambda: all(len(model.received) == 4 for model in models))
            so_far = len(live_answers)
            eventually(lambda: len(live_answers) > so_far + 3)
            gate.open()
            reports = [ci.finished(run) for run in runs]
        finally:
            done.set()
        traffic.result()

    assert [report["score"] for report in reports] == [100, 0] * 4
    for word, report, judge in zip(words, reports, judges, strict=True):
        assert {one["answer"] for one in steps_of(report)} == {f"{word} prompt-{word} Bearer key-{word}"}
        assert [f"prompt-{word}" in received.message for received in judge.received] == [True] * 4
    assert set(live_answers) == {"live prompt-live Bearer key-live"}
    assert (len(live.received), live_judge.received, published(api, name)) == (len(live_answers), [], before)


def test_the_files_tools_live_checks_and_http_checks_get_the_files_own_secrets(deployment, api, ci, agent, name):
    secret = unique("sk")
    agent.respond = lambda r: reply(r, call("look") if len(r.body["messages"]) == 1 else "Hello.")
    with MockServer(lambda received: {"passed": True}) as service:

        def called(path):
            return {"url": f"{service.url}/{path}?code={secret}", "headers": {"X-Key": f"{path}-{secret}"}}

        watched = {"name": "watch", "kind": "http", "mode": "observe", **called("live")}
        fields = {"model": name, "tools": [{"name": "look", **called("tool")}], "live_checks": [watched]}
        checked = scenario("One", step("Hello?", {"kind": "http", **called("check")}))
        assert play(ci, suite(name, agent.url, checked, agent=fields))["verdict"] == "ok"
        eventually(lambda: len(service.received) == 3)

    wanted = {(f"/{path}?code={secret}", f"{path}-{secret}") for path in ("tool", "live", "check")}
    assert {(received.path, received.headers["X-Key"]) for received in service.received} == wanted
    assert deployment.tables_holding(secret) == []
    for kind in ("models", "agents", "evaluations"):
        api.refusal(404, "GET", f"/v1/{kind}/{name}")


def test_evaluate_reaches_its_own_private_runs_and_nothing_else(api, ci, agent, name):
    document = suite(name, agent.url, ONE)
    theirs = [api.evaluate(document)["id"], play(api, document)["id"]]
    first, second = (play(ci, document)["id"] for _ in range(2))

    assert [run["id"] for run in ci.items("/v1/runs")] == [second, first]
    assert ci.get(f"/v1/runs/{second}/comparison", baseline=first)["paired"] == 1
    for run in theirs:
        ci.refusal(404, "GET", f"/v1/runs/{run}/report")
        ci.refusal(404, "POST", f"/v1/runs/{run}/regrade", {"suite": document})
    for method, path in [("GET", f"agents/{name}"), ("GET", "suite"), ("POST", f"evaluations/{name}/runs")]:
        ci.refusal(403, method, f"/v1/{path}")
    ci.refusal(403, "POST", "/v1/apply", document)


def test_manage_includes_evaluate_and_may_grant_it(api, agent, name):
    manager = api.with_new_key("manage")
    assert play(manager, suite(name, agent.url, ONE))["verdict"] == "ok"
    assert play(manager.with_new_key("evaluate"), suite(name, agent.url, ONE))["verdict"] == "ok"
    api.with_new_key("turns", "read").refusal(403, "POST", PRIVATE, {"suite": suite(name, agent.url, ONE)})


def test_a_person_names_the_key_that_pays_and_a_key_cannot(api, ci, agent, name):
    admin, document = sign_in(api, ADMIN), suite(name, agent.url, ONE)
    assert list(admin.errors("POST", PRIVATE, {"suite": document})) == ["run_as"]
    assert play(admin, document, key=ci.key_id)["key"] == ci.key_id
    assert play(admin, suite(name, agent.url, ONE, run_as=ci.key_id))["key"] == ci.key_id
    assert list(api.errors("POST", PRIVATE, {"suite": document, "key": ci.key_id})) == ["key"]


def test_a_stored_secret_serves_only_the_call_that_it_was_stored_for(api, ci, agent, name):
    tool = {"name": "look", "mcp": f"{agent.url}/mcp"}
    stored = {"model": name, "tools": [{**tool, "headers": {"X-Key": "tool-key"}}]}
    api.apply(suite(name, agent.url, ONE, model={"api_key": "live-key"}, agent=stored))
    service = {"identifier": f"{name}-b", "endpoint": {"url": agent.url}}
    api.apply({"agents": [{**service, "endpoint": {"url": agent.url, "headers": {"X-Key": "service-key"}}}]})

    def refused(document):
        return list(ci.errors("POST", PRIVATE, {"suite": document}))

    with MockServer() as own:
        assert refused(suite(name, own.url, ONE)) == ["suite.models[0].api_key"]
    assert own.received == []
    assert refused(suite(name, agent.url, ONE, model={"name": "dearer"})) == ["suite.models[0].name"]
    other_tool = {"model": name, "tools": [{**tool, "name": "delete_all"}]}
    assert refused(suite(name, agent.url, ONE, agent=other_tool)) == ["suite.agents[0].tools[0]"]
    other_body = {**service, "endpoint": {"url": agent.url, "body": {"admin": "{{ message }}"}}}
    assert refused({"agents": [other_body]}) == ["suite.agents[0].endpoint.body"]

    branch = {"model": name, "prompt": "New.", "tools": [tool]}
    assert play(ci, suite(name, agent.url, ONE, model={"parameters": {"seed": 1}}, agent=branch))["verdict"] == "ok"
    assert agent.received[-1].headers["Authorization"] == "Bearer live-key"


def test_a_model_of_the_files_own_cannot_call_a_tool_with_its_stored_headers(api, ci, agent, name):
    tool = {"name": "pay", "url": agent.url}
    api.apply(suite(name, agent.url, ONE, agent={"model": name, "tools": [{**tool, "headers": {"X-Key": "live"}}]}))
    reader = api.with_new_key("evaluate", "read")

    with MockServer() as own:
        borrowing = suite(name, own.url, ONE, agent={"model": name, "tools": [tool]})
        for document in (borrowing, {**borrowing, "agents": []}):
            assert list(reader.errors("POST", PRIVATE, {"suite": document})) == ["suite.models[0].base_url"]
        bringing = {"model": name, "tools": [{**tool, "headers": {"X-Key": "own"}}]}
        assert play(ci, suite(name, own.url, ONE, agent=bringing))["verdict"] == "ok"


def test_a_key_that_cannot_read_has_no_prompt_and_nobodys_run_sent_to_its_own_service(api, ci, agent, name):
    theirs = api.evaluate(suite(name, agent.url, ONE, agent={"model": name, "prompt": "Confidential."}))["id"]
    own_run = play(ci, {"evaluations": suite(name, agent.url, ONE)["evaluations"]})["id"]

    with MockServer(lambda received: {"passed": True}) as service:
        listening = suite(name, agent.url, scenario("One", step("Hello?", {"kind": "http", "url": service.url})))
        without_agent = {"suite": {**listening, "agents": []}}
        assert list(ci.errors("POST", PRIVATE, without_agent)) == [
            "suite.evaluations[0].scenarios[0].steps[0].checks[0]"
        ]
        ci.refusal(422, "POST", f"/v1/runs/{own_run}/regrade", without_agent)
        ci.refusal(422, "POST", f"/v1/runs/{own_run}/regrade", {"suite": listening})
        api.with_new_key("evaluate", "turns").refusal(404, "POST", f"/v1/runs/{theirs}/regrade", {"suite": listening})
        own_model = {"suite": {**suite(name, service.url, ONE), "agents": []}}
        assert list(ci.errors("POST", PRIVATE, own_model)) == ["suite.evaluations[0]"]
        assert service.received == []

        assert regraded(ci, play(ci, suite(name, agent.url, ONE))["id"], suite=listening)["verdict"] == "ok"


def test_a_keys_agents_and_budget_hold_and_leaving_out_prices_saves_nothing(api, agent, name):
    api.apply(suite(name, agent.url, ONE, model={"input_price": 1_000_000, "output_price": 0}))
    limited = api.with_new_key("evaluate", agents=[name], monthly_limit={"cost": 15})
    others = suite(f"{name}-b", agent.url, ONE)
    assert list(limited.errors("POST", PRIVATE, {"suite": others})) == ["suite.agents[0].identifier"]

    report = play(limited, suite(name, agent.url, ONE), repeats=10, concurrency=1)
    assert (report["status"], "limit" in report["reason"], len(agent.received) < 10) == ("failed", True, True)


def test_only_whoever_started_a_run_grades_it_again_with_its_judge(api, ci, agent, judge, name):
    document = suite(name, agent.url, JUDGED, judge=judge.url)
    run = play(ci, document)["id"]

    again = regraded(ci, run)
    assert (again["verdict"], again["private"], len(judge.received), len(agent.received)) == ("ok", True, 2, 1)
    assert "suite file" in api.refusal(409, "POST", f"/v1/runs/{run}/regrade")["detail"]
    polite = {"checks": [{"kind": "polite_tone"}]}
    assert "no model" in api.errors("POST", f"/v1/runs/{run}/regrade", polite)["judge_model"]

    with MockServer(lambda received: verdict(0)) as stern:
        assert regraded(api, run, suite=suite(name, agent.url, JUDGED, judge=stern.url))["verdict"] == "problems"
        api.refusal(404, "GET", f"/v1/models/{name}-judge")
        api.apply(suite(name, agent.url, JUDGED, judge=stern.url))
        assert [regraded(api, run, **request)["verdict"] for request in ({}, polite)] == ["problems"] * 2
    assert len(judge.received) == 2


def test_a_copy_expires_after_its_run_and_goes_with_it(deployment, api, agent, judge, name):
    gate = Gate()
    agent.respond = lambda received: gate.passed("Hello.")
    run = start(api, suite(name, agent.url, JUDGED, judge=judge.url))
    assert copies_of(deployment, run) == [(None,)]
    gate.open()
    api.finished(run)
    [(expiry,)] = copies_of(deployment, run)
    assert expiry

    table = deployment.table("orchestrator", "copies")
    deployment.sql(f"UPDATE {table} SET expires_at = '2020-01-01 00:00:00.000000' WHERE run_id = '{run}' RETURNING 1")
    api.refusal(409, "POST", f"/v1/runs/{run}/regrade")
    later = play(api, suite(name, agent.url, ONE))["id"]
    api.call("DELETE", f"/v1/runs/{later}")
    assert copies_of(deployment, run) == copies_of(deployment, later) == []


def test_a_branchs_judge_writes_no_rubric_for_anybody_else_and_explains_its_failures(api, ci, agent, name):
    graded = scenario("Graded", step("Hello?", {"kind": "final_response_quality"}))
    lax, stern = ScriptedJudge(rubrics=lambda asked: ["Anything goes."]), ScriptedJudge(passes=lambda asked: False)
    with MockServer(lax) as first, MockServer(stern) as second:
        api.apply(suite(name, agent.url, graded, judge=second.url))
        for _ in range(2):
            play(ci, suite(name, agent.url, graded, judge=first.url))
        report = play(ci, suite(name, agent.url, graded, judge=f"{second.url}/v1"))
        analysis = ci.call("POST", f"/v1/runs/{report['id']}/loss-clusters")["id"]
        eventually(lambda: ci.get(f"/v1/analyses/{analysis}")["status"] == "completed")
        assert (stern.count("findings"), {received.path for received in second.received}) == (
            1,
            {"/v1/chat/completions"},
        )
        official = api.finished(api.start(name))

    assert (lax.count("rubrics"), stern.count("rubrics")) == (1, 2)
    assert "Anything goes." not in json.dumps([report, official])
    assert statuses(steps_of(official)[0]) == ["failed"]


def test_deleting_an_evaluation_erases_the_private_runs_of_its_name(api, agent, name):
    api.apply(suite(name, agent.url, ONE))
    run = play(api, suite(name, agent.url, ONE, scenario("Two", step("More?"))))["id"]
    api.call("DELETE", f"/v1/evaluations/{name}")
    eventually(lambda: api.http.get(f"/v1/runs/{run}").status_code == 404)


def test_the_same_idempotency_key_starts_no_second_run(ci, agent, name):
    asked = {"suite": suite(name, agent.url, ONE)}
    replies = [ci.call("POST", PRIVATE, asked, headers={"Idempotency-Key": name}) for _ in range(2)]
    assert replies[0] == replies[1]
    assert len(ci.items("/v1/runs")) == 1


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"suite": 7}, "suite"),
        ({"suite": {}}, "suite.evaluations"),
        ({"suite": {"agents": [{"identifier": "a", "promt": ""}]}}, "suite.agents[0].promt"),
        ({"filter": "nothing like it"}, "filter"),
        ({"version": 1}, "version"),
        ({"repeats": 10**6}, "suite.evaluations[0]"),
    ],
)
def test_a_mistake_is_refused_on_its_field(ci, name, request_, field):
    asked = {"suite": suite(name, "http://127.0.0.1:9", ONE), **request_}
    assert list(ci.errors("POST", PRIVATE, asked)) == [field]
