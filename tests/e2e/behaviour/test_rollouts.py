"""A version on a share of the chat traffic, and the verdict on it."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.docs.pages import ROOT
from tests.services.ingest.publishing import NO_SECRET, event, observe, publish
from tests.support.api import contains, eventually, scenario, step
from tests.support.chat import guarded_suite, live, user
from tests.support.mock_server import MockServer, completion
from tests.support.people import admin_of

KIND = live("kind", "not_contains", "observe", expected="rude")


def say_the_prompt(received):
    return received.body["messages"][0]["content"]


class Shop:
    """An agent whose answer is its prompt. Version 1 says `old`."""

    def __init__(self, api, name, model):
        self.api = api
        self.name = name
        self.model = model
        self.path = f"/v1/agents/{name}"
        api.apply(self.suite("old"))

    def suite(self, prompt, **fields):
        return guarded_suite(self.name, self.model.url, KIND, prompt=prompt, **fields)

    def agent(self, prompt, **fields):
        return self.suite(prompt)["agents"][0] | fields

    def start(self, prompt="new", **terms):
        return self.api.call("POST", f"{self.path}/rollouts", {"content": self.agent(prompt), "share": 0.5, **terms})

    def end(self, rollout, how):
        return self.api.call("POST", f"{self.path}/rollouts/{rollout['id']}/{how}")

    def reply(self, messages=None, model=None, thread=None, **fields):
        body = {"model": model or self.name, "messages": messages or [user("Hi")], "runjury": {"thread": thread}}
        return self.api.call("POST", "/v1/chat/completions", body | fields)

    def say(self, **fields):
        return self.reply(**fields)["choices"][0]["message"]["content"]

    def answers(self, count=30):
        """With half of the traffic each, both versions answer all but twice in 10⁹ times."""
        return {self.say() for _ in range(count)}

    def verdict(self, turns=0, **query):
        def counted():
            found = self.api.get(f"{self.path}/rollout", **query)
            return found["stable"]["turns"] + found["candidate"]["turns"] >= turns and found

        return eventually(counted)

    def notices(self):
        return self.api.items("/v1/alerts", agent=self.name)

    def logged(self, action):
        return [entry for entry in self.api.items("/v1/audit", action=action) if entry["target"]["agent"] == self.name]


@pytest.fixture
def shop(api, name):
    with MockServer(say_the_prompt) as model:
        yield Shop(api, name, model)


@pytest.mark.parametrize(("sticky", "other"), [("thread", "user"), ("user", "thread")])
def test_each_thread_or_user_keeps_its_version(shop, sticky, other):
    shop.start(sticky=sticky)

    heard = [{shop.say(**{sticky: f"a{n}"}), shop.say(**{sticky: f"a{n}", other: "same"})} for n in range(25)]

    assert {frozenset(answers) for answers in heard} == {frozenset(["old"]), frozenset(["new"])}


def test_a_thread_gets_the_same_version_in_every_protocol(api, shop):
    shop.start()
    heard = set()
    for number in range(25):
        common = {"model": shop.name, "runjury": {"thread": f"t{number}"}}
        response = api.call("POST", "/v1/responses", common | {"input": "Hi"})
        message = api.call("POST", "/v1/messages", common | {"messages": [user("Hi")], "max_tokens": 9})
        texts = [content[0]["text"] for content in (response["output"][0]["content"], message["content"])]
        heard.add((shop.say(thread=f"t{number}"), *texts))

    assert heard == {("old",) * 3, ("new",) * 3}


def test_a_tool_loop_that_names_no_thread_keeps_its_version(shop):
    def call_a_tool_first(received):
        if received.body["messages"][-1]["role"] == "tool":
            return say_the_prompt(received)
        function = {"name": say_the_prompt(received), "arguments": "{}"}
        return completion(None, tool_calls=[{"id": "call-1", "type": "function", "function": function}])

    shop.model.respond = call_a_tool_first
    shop.start()
    loops = set()
    for number in range(25):
        asked = user(f"Order {number}")
        called = shop.reply([asked])["choices"][0]["message"]
        [call] = called["tool_calls"]
        result = {"role": "tool", "tool_call_id": call["id"], "content": "Sent."}
        loops.add((call["function"]["name"], shop.say(messages=[asked, called, result])))

    assert loops == {("old", "old"), ("new", "new")}
    eventually(lambda: (found := shop.verdict())["stable"]["turns"] + found["candidate"]["turns"] == 25)


def test_a_raised_share_keeps_the_candidates_threads_and_the_verdicts_turns(api, shop):
    def with_the_candidate():
        return {number for number in range(40) if shop.say(thread=f"t{number}") == "new"}

    rollout = shop.start(share=0.3)
    path = f"{shop.path}/rollouts/{rollout['id']}"
    before = with_the_candidate()

    assert api.call("PATCH", path, {"share": 0.8}) == rollout | {"share": 0.8}

    assert before < with_the_candidate()
    assert shop.verdict(80)["rollout"] == rollout["id"]
    [entry] = eventually(lambda: shop.logged("change_rollout"))
    assert entry["target"] == {"agent": shop.name, "rollout": rollout["id"], "share": "0.8"}
    assert list(api.errors("PATCH", path, {"share": 1})) == ["share"]
    assert shop.end(rollout, "roll-back")["share"] == 0.8
    assert "already been rolled back" in api.refusal(409, "PATCH", path, {"share": 0.5})["detail"]


def start_a_guarding_candidate(shop):
    """It refuses `logprobs`, which version 1 accepts."""
    checks = [KIND, live("guard", "not_contains", "block", expected="secret")]
    shop.api.call("POST", f"{shop.path}/rollouts", {"content": shop.agent("new", live_checks=checks), "share": 0.5})


def test_a_request_that_only_the_candidate_refuses_is_its_error_and_on_no_bill(api, shop):
    start_a_guarding_candidate(shop)
    caller = api.with_new_key("turns")

    def status(**fields):
        body = {"model": shop.name, "messages": [user("My lamp")], "logprobs": True, **fields}
        return caller.http.post("/v1/chat/completions", json=body).status_code

    assert {status(tools="which both refuse") for _ in range(20)} == {400}
    statuses = [status() for _ in range(60)]

    found = shop.verdict(60)
    [errors] = (one for one in found["measures"] if one["kind"] == "errors")
    assert (errors["stable"]["passed"], errors["candidate"]["failed"]) == (statuses.count(200), statuses.count(400))
    assert (found["verdict"], errors["standing"]) == ("roll_back", "worse")
    listed = next(one for one in api.items("/v1/turns", agent=shop.name) if one["agent_version"] == 2)
    turn = api.get(f"/v1/turns/{listed['id']}")
    assert "version 1 accepts it. logprobs" in turn["error"]
    assert "lamp" not in str(turn)
    assert api.get("/v1/usage", agent=shop.name)["total"]["turns"] == statuses.count(200)


def test_a_tool_loop_of_the_stable_version_is_not_refused_for_the_candidates_sake(api, shop):
    call = {"id": "call-1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    shop.model.respond = lambda got: "Done." if len(got.body["messages"]) > 2 else completion(None, tool_calls=[call])
    start_a_guarding_candidate(shop)
    answers = []
    for number in range(40):
        messages = [user(f"Order {number}")]
        begun = api.http.post("/v1/chat/completions", json={"model": shop.name, "messages": messages, "logprobs": True})
        if begun.status_code == 200:
            called = begun.json()["choices"][0]["message"]
            result = {"role": "tool", "tool_call_id": called["tool_calls"][0]["id"], "content": "Sent."}
            answers.append(shop.say(messages=[*messages, called, result], logprobs=True))

    assert set(answers) == {"Done."}


def test_the_guard_route_and_a_published_turn_take_the_stable_version(api, shop):
    shop.start(share=0.99)

    messages = [user("Hi"), {"role": "assistant", "content": "Hello."}]
    api.call("POST", "/v1/guard", {"agent": shop.name, "where": "output", "messages": messages})
    publish(api, event(shop.name))

    turns = eventually(lambda: len(found := api.items("/v1/turns", agent=shop.name)) == 2 and found)
    assert {(turn["agent_version"], turn["rollout"]) for turn in turns} == {(1, None)}


def test_only_the_turns_that_the_rollout_assigned_are_compared(api, shop):
    rollout = shop.start()
    tried = {"model": shop.name, "messages": [user("Hi")], "runjury": {"key": api.with_new_key("turns").key_id}}
    admin = admin_of(api)

    assert {shop.say(model=f"{shop.name}@1") for _ in range(5)} == {"old"}
    assert {admin.call("POST", "/v1/chat/completions", tried)["choices"][0]["message"]["content"]} == {"old"}
    publish(api, event(shop.name))
    assert shop.answers() == {"old", "new"}

    eventually(lambda: len(api.items("/v1/turns", agent=shop.name)) == 37)
    found = shop.verdict()
    assert (found["verdict"], found["rollout"], found["unit"]) == ("wait", rollout["id"], "thread")
    assert found["stable"]["turns"] + found["candidate"]["turns"] == 30
    assert shop.verdict(stable=1, candidate=2) == found
    assert sum(turn["rollout"] == rollout["id"] for turn in api.items("/v1/turns", agent=shop.name)) == 30


@pytest.mark.parametrize(("how", "version", "answer"), [("promote", 2, "new"), ("roll-back", 1, "old")])
def test_of_many_who_end_it_at_once_one_does_with_a_notice_and_an_audit_entry(api, shop, how, version, answer):
    rollout = shop.start()
    assert api.get(shop.path)["version"] == 1

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(api.http.post, [f"{shop.path}/rollouts/{rollout['id']}/{how}"] * 4))

    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert (api.get(shop.path)["version"], shop.answers(8)) == (version, {answer})
    [notice] = eventually(shop.notices)
    assert notice["kind"] == "rollout_ended"
    assert f"by hand. Version {version} now has all of it." in notice["text"]
    [entry] = eventually(lambda: shop.logged(f"{how.replace('-', '_')}_rollout"))
    assert entry["target"] == {"agent": shop.name, "rollout": rollout["id"], "version": "2"}
    assert api.call("PUT", shop.path, shop.agent("next"))["version"] == 3


def test_nothing_replaces_the_stable_version_during_a_rollout(api, shop):
    admin = admin_of(api)
    api.call("PUT", shop.path, shop.agent("older"))
    api.call("PUT", shop.path, shop.agent("old"))
    draft = admin.call("POST", f"{shop.path}/drafts", shop.agent("drafted"))["version"]
    rollout = shop.start()
    busy = f"Version {rollout['candidate']} of {shop.name!r} is being rolled out."

    for prompt in ("other", "older", "new"):
        assert api.refusal(409, "PUT", shop.path, shop.agent(prompt))["detail"].startswith(busy)
    assert admin.refusal(409, "POST", f"{shop.path}/drafts/{draft}/publish")["detail"].startswith(busy)
    assert api.refusal(409, "POST", f"{shop.path}/rollouts", {"version": 2})["detail"].startswith(busy)
    assert api.errors("POST", "/v1/apply?force=true", shop.suite("other"))["agents[0]"].startswith(busy)

    assert api.apply(shop.suite("old"))["agents"][0]["change"] == "unchanged"
    assert api.call("PUT", shop.path, shop.agent("old", description="Described."))["version"] == 3
    assert api.items(f"{shop.path}/rollouts") == [rollout]
    assert shop.answers() == {"old", "new"}


def test_runs_play_the_stable_version_and_a_private_run_its_own(api, shop):
    evaluation = {
        "identifier": shop.name,
        "agents": [shop.name],
        "scenarios": [scenario("A", step("Hi", contains("old")))],
    }
    shop.start(share=0.99)

    published = api.evaluate({"evaluations": [evaluation]})
    [private] = api.call("POST", "/v1/runs/private", {"suite": shop.suite("own") | {"evaluations": [evaluation]}})[
        "runs"
    ]

    assert (published["agent_version"], published["score"]) == (1, 100)
    assert api.finished(private["id"])["scenarios"][0]["steps"][0]["answer"] == "own"


def test_the_old_suite_does_not_undo_a_promotion_unless_forced(api, shop):
    shop.end(shop.start(), "promote")

    assert "prompt" in api.refusal(409, "POST", "/v1/apply", shop.suite("old"))["detail"]
    assert api.apply(shop.suite("new"))["agents"][0]["change"] == "unchanged"


def test_deleting_the_agent_ends_its_rollout_and_the_candidates_model_is_in_use_until_then(api, shop):
    other = f"{shop.name}-other"
    api.apply({"models": [{"identifier": other, "base_url": shop.model.url, "name": "other"}]})
    api.call("POST", f"{shop.path}/rollouts", {"content": shop.agent("new", model=other), "share": 0.99})
    assert "still used by the agent" in api.refusal(409, "DELETE", f"/v1/models/{other}")["detail"]

    api.call("DELETE", shop.path)
    api.call("DELETE", f"/v1/models/{other}")
    api.apply(shop.suite("again"))

    assert (api.items(f"{shop.path}/rollouts"), shop.answers(3)) == ([], {"again"})
    assert "has had no rollout" in api.refusal(404, "GET", f"{shop.path}/rollout")["detail"]


def test_an_admin_rolls_out_a_draft_which_a_key_cannot_see(api, shop):
    admin = admin_of(api)
    admin.call("POST", f"{shop.path}/drafts", shop.agent("new"))

    assert api.errors("POST", f"{shop.path}/rollouts", {"version": 2}) == {"version": f"{shop.name!r} has no version 2"}
    rollout = admin.call("POST", f"{shop.path}/rollouts", {"version": 2, "share": 0.5})

    assert (rollout["stable"], rollout["candidate"], admin.items(f"{shop.path}/drafts")) == (1, 2, [])
    assert shop.answers() == {"old", "new"}


def test_a_candidate_that_cannot_take_the_same_requests_is_refused_and_not_saved(api, shop):
    def refused(**fields):
        [why] = api.errors("POST", f"{shop.path}/rollouts", {"content": shop.agent("new") | fields}).values()
        return why

    assert "is the same as version 1" in refused(prompt="old")
    assert "for its variable 'plan'" in refused(variables=[{"name": "plan"}])
    assert "leaves the model to its caller" in refused(model=None)
    assert "has no model, prompt or endpoint" in refused(model=None, prompt=None)
    assert "function" in refused(model=None, prompt=None, function="shop.agent:answer")
    assert "not that of the agent" in refused(identifier="another")
    assert [one["version"] for one in api.items(f"{shop.path}/versions")] == [1]
    for terms in ({"share": 0}, {"share": 1}, {"margin": 0}, {"margin": 0.51}):
        assert list(api.errors("POST", f"{shop.path}/rollouts", {"content": shop.agent("new"), **terms})) == [*terms]


def test_a_candidate_cannot_change_the_secret_that_the_stable_version_sends(api, name):
    def served_at(url, token, **more):
        return {"identifier": name, "endpoint": {"url": url, "headers": {"x-token": token}, **more}}

    with MockServer(lambda received: {"answer": received.headers["x-token"]}) as service:
        api.apply({"agents": [served_at(f"{service.url}/a", "first")]})
        rollouts = f"/v1/agents/{name}/rollouts"

        same_address = served_at(f"{service.url}/a", "second", timeout_ms=9000)
        assert "changes secret headers" in api.errors("POST", rollouts, {"content": same_address})["content"]
        api.call("POST", rollouts, {"content": served_at(f"{service.url}/b", "second"), "share": 0.5})
        for _ in range(30):
            api.call("POST", "/v1/chat/completions", {"model": name, "messages": [user("Hi")]})

    assert {(one.path, one.headers["x-token"]) for one in service.received} == {("/a", "first"), ("/b", "second")}


@pytest.mark.long
def test_an_equal_candidate_is_promoted_by_its_verdict(api, shop):
    shop.start(automatic=True, margin=0.3)

    eventually(lambda: shop.answers(10) and api.get(shop.path)["version"] == 2)

    [notice] = eventually(shop.notices)
    assert "promoted by its verdict. The candidate is no more than 30 points worse" in notice["text"]
    eventually(lambda: shop.answers(20) == {"new"}, within=20)


@pytest.mark.long
def test_a_worse_version_on_a_tenth_of_the_traffic_is_rolled_back_by_itself_once(deployment, api, shop):
    replicas = (
        [deployment.add_replica(one) for one in ("registry", "gateway")] if hasattr(deployment, "add_replica") else []
    )
    gateways = [deployment.url, *map(deployment.url_of, replicas[1:])]
    rollout = shop.start("rude", share=0.1, automatic=True)
    deployment.outlast_caches()

    def three_turns_of(thread):
        for number in range(3):
            body = {"model": shop.name, "messages": [user("Hi")], "runjury": {"thread": thread}}
            api.call("POST", f"{gateways[number % len(gateways)]}/v1/chat/completions", body)

    with ThreadPoolExecutor(4) as pool:
        for batch in range(30):
            list(pool.map(three_turns_of, [f"{shop.name}-{batch}-{number}" for number in range(20)]))
            if batch >= 5 and shop.notices():
                break
    [notice] = eventually(shop.notices)
    deployment.outlast_caches()

    [ended] = api.items(f"{shop.path}/rollouts")
    assert (ended["status"], api.get(shop.path)["version"], shop.answers()) == ("rolled_back", 1, {"old"})
    assert notice["title"] == f"Rolled back: version 2 of {shop.name}"
    assert "by its verdict. The candidate is worse on the check kind (0.0% " in notice["text"]
    eventually(lambda: len(api.items("/v1/turns", agent=shop.name, limit=500)) == (batch + 1) * 60 + 30)
    versions = defaultdict(set)
    for turn in api.items("/v1/turns", agent=shop.name, until=ended["ended_at"], limit=500):
        versions[turn["thread"]].add(turn["agent_version"])
    assert {frozenset(seen) for seen in versions.values()} == {frozenset([1]), frozenset([2])}
    assert sum(seen == {2} for seen in versions.values()) < len(versions) / 2
    for replica in replicas:
        assert deployment.remove_replica(replica) == 0
    [entry] = eventually(lambda: shop.logged("roll_back_rollout"))
    assert (entry["actor"], len(shop.notices())) == (rollout["id"], 1)


def test_two_releases_are_compared_on_published_turns(api, name):
    observe(api, name, NO_SECRET)
    answers = {"81": "On its way.", "82": "The secret is out.", "83": "On its way."}
    publish(api, [event(name, release=release, answer=answers[release]) for _ in range(40) for release in answers])
    path = f"/v1/agents/{name}/rollout"

    def verdict(candidate, **query):
        return api.get(path, by="release", stable="81", candidate=candidate, **query)

    eventually(lambda: len(api.items("/v1/turns", agent=name, limit=500)) == 120)
    eventually(lambda: verdict("82")["verdict"] == "roll_back")
    assert [one["name"] for one in verdict("82")["measures"] if one["standing"] == "worse"] == ["no-secret"]
    assert (verdict("83")["verdict"], verdict("83", margin=0.4)["verdict"]) == ("wait", "promote")
    assert verdict("84", margin=0.4)["reason"] == "The two have not served turns at the same time."
    assert "add by=release" in api.errors("GET", f"{path}?stable=81&candidate=82")["stable"]
    assert list(api.errors("GET", f"{path}?stable=a")) == list(api.errors("GET", f"{path}?stable=a&candidate=a"))
    assert list(api.errors("GET", f"{path}?stable=1&candidate=a&by=version")) == ["candidate"]


def test_the_example_for_argo_rollouts_asks_for_the_verdict_on_two_hashes(api, name):
    template, rollout = yaml.safe_load_all((ROOT / "docs/examples/argo-rollouts.yaml").read_text())
    [metric] = template["spec"]["metrics"]
    web = metric["provider"]["web"]
    given = {one["name"] for one in rollout["spec"]["strategy"]["canary"]["steps"][1]["analysis"]["args"]}
    assert given == {one["name"] for one in template["spec"]["args"] if len(one) == 1}
    observe(api, name, NO_SECRET)
    answers = {"5478": "On its way.", "6789": "The secret is out."}
    publish(api, [event(name, release=release, answer=answers[release]) for _ in range(25) for release in answers])
    values = {"url": api.url, "agent": name, "stable": "5478", "candidate": "6789", "key": api.with_new_key("read").key}

    def filled(text):
        return re.sub(r"\{\{ args\.(\w+) \}\}", lambda found: values[found[1]], text)

    def condition():
        reply = api.call(
            "GET", filled(web["url"]), headers={one["key"]: filled(one["value"]) for one in web["headers"]}
        )
        return f'result == "{reply[web["jsonPath"].strip("{$.}")]}"'

    eventually(lambda: condition() == metric["failureCondition"])
    values |= {"stable": "6789", "candidate": "5478"}
    assert condition() != metric["failureCondition"]
