"""One of everything, made through the API.

Each function returns what it made, by the parameter that names it. `agent/id` is another value for `agent`.
"""

import re
import uuid
from contextlib import contextmanager

from tests.services.ingest.publishing import event, publish, rejected, turns_of
from tests.services.judge.analyses.explainer import Explainer
from tests.support.api import eventually, scenario, step
from tests.support.chat import live
from tests.support.mock_server import Gate, MockServer
from tests.support.people import new_organization, new_person

CANARY = re.compile(r"canary-[a-z]+-[0-9a-f]{8}")
JUDGED = {"kind": "final_response_quality"}
"""It writes rubrics, and fails, so that its run is analysed."""


def canary(kind):
    """Text that no call sends, so that a reply can only have it from the tables."""
    return f"canary-{kind}-{uuid.uuid4().hex[:8]}"


@contextmanager
def model_server():
    """An agent, a judge and an embedder, each of which repeats the canaries it is given. `gate` can hold it."""
    judge = Explainer()

    def reply(received):
        if received.path.endswith("/embeddings"):
            return {"data": [{"embedding": [1, 2]} for _ in received.body["input"]]}
        if received.path.endswith("/openid-configuration"):
            return dict.fromkeys(["issuer", "authorization_endpoint", "token_endpoint", "jwks_uri"], server.url)
        if "messages" not in (received.body or {}):
            return {"answer": "Fine."}
        heard = " ".join(found for found in CANARY.findall(str(received.message)) if "-prompt-" not in found) or "Fine."
        return judge(received).replace("Because.", heard) if "response_format" in received.body else heard

    with MockServer(lambda received: server.gate.passed(reply(received))) as server:
        server.gate = Gate()
        server.gate.open()
        yield server


def ended(api, path):
    found = eventually(lambda: (state := api.get(path))["finished_at"] and state)
    assert found.get("status") in ("completed", "erased"), found
    return found


def furnish_organization(organization, url):
    admin, api, model = organization.admin, organization.api, canary("model")
    secrets = {"api_key": canary("secret"), "headers": {"x-token": canary("secret")}}
    applied = api.apply({"models": [{"identifier": model, "base_url": url, "name": canary("model"), **secrets}]})
    admin.call("PUT", "/v1/settings", {"default_judge": model})
    admin.call("PUT", "/v1/notifications", {"slack_webhook": f"{url}/{canary('secret')}"})
    admin.call("POST", "/v1/notifications/test")
    eventually(lambda: admin.items("/v1/notifications/deliveries")[0]["status"] != "pending")
    provider = {"issuer": url, "client_id": canary("provider"), "client_secret": canary("secret")}
    admin.call("PUT", "/v1/identity-provider", {**provider, "redirect_uris": [url]})
    erasure = admin.call("POST", "/v1/erasures", {"user": canary("user")})["id"]
    ended(admin, f"/v1/erasures/{erasure}")
    return {
        "model": model,
        "model/id": applied["models"][0]["id"],
        "key": api.key_id,
        "payer": api.key_id,
        "actor": api.key_id,
        "person": new_person(admin, "viewer").person["id"],
        "token": admin.call("POST", "/v1/tokens", {"name": canary("token")})["id"],
        "session": admin.items("/v1/sessions")[0]["id"],
        "organization": new_organization(api, organization).identifier,
        "erasure": erasure,
    }


def furnish_agent(api, shared):
    agent, evaluation = canary("agent"), canary("evaluation")
    checks = [live("tone", "polite_tone", "review", sample=1)]
    applied = api.apply(
        {
            "agents": [
                {"identifier": agent, "model": shared["model"], "prompt": canary("prompt"), "live_checks": checks}
            ],
            "evaluations": [
                {
                    "identifier": evaluation,
                    "agents": [agent],
                    "run_as": shared["payer"],
                    "scenarios": [scenario(canary("scenario"), step(canary("scenario"), JUDGED))],
                    "test_set": {"methods": [JUDGED], "cases": [{"question": canary("scenario")}]},
                }
            ],
        }
    )
    run = api.start(evaluation)
    thread, user = canary("thread"), canary("user")
    said = {"message": canary("traffic"), "answer": canary("traffic"), "thread": thread, "user": user}
    [turn] = publish(api, [event(agent, **said), event(agent, agent_version=77, **said)])["turn_ids"]
    schedule = api.call("POST", "/v1/schedules", {"evaluation": evaluation, "cron": "0 0 29 2 *"})
    measured = _measure(api, shared, run, 2)
    turns_of(api, agent, 3, outcomes=3)
    api.call("PUT", f"/v1/labels/{api.get(f'/v1/turns/{turn}')['outcomes'][0]['id']}", {"correct": True})
    live_analysis = api.call("POST", "/v1/analyses", {"agent": agent, "embedding_model": shared["model"]})
    ended(api, f"/v1/analyses/{live_analysis['id']}")
    return measured | {
        "agent": agent,
        "agent/id": applied["agents"][0]["id"],
        "evaluation": evaluation,
        "evaluation/id": applied["evaluations"][0]["id"],
        "scenario": api.get(f"/v1/evaluations/{evaluation}")["scenarios"][0]["id"],
        "turn": turn,
        "thread": thread,
        "user": user,
        "analysis/live": live_analysis["id"],
        "backtest": _backtest(api, agent, {}),
        "review": api.call("POST", f"/v1/agents/{agent}/reviews", {"check": "tone"})["id"],
        "schedule": schedule["id"],
        "rollout": _past_rollout(api, agent, shared["model"]),
        "event": rejected(api, 1, agent=agent)[0]["id"],
        **dict.fromkeys(["agent_version", "evaluation_version", "agent_draft", "evaluation_draft", "cluster"], 1),
        "position": 0,
    }


def start_rollout(api, agent, model):
    content = {"identifier": agent, "model": model, "prompt": canary("prompt")}
    return api.call("POST", f"/v1/agents/{agent}/rollouts", {"content": content})["id"]


def _past_rollout(api, agent, model):
    rollout = start_rollout(api, agent, model)
    api.call("POST", f"/v1/agents/{agent}/rollouts/{rollout}/roll-back")

    def is_told():
        deliveries = api.items("/v1/notifications/deliveries")
        return any(one["notice"]["agent"] == agent and one["status"] != "pending" for one in deliveries)

    eventually(is_told)
    return rollout


def make_drafts(admin, names):
    """A draft of the agent and one of its evaluation."""
    spec = {"identifier": names["agent"], "model": names["model"], "prompt": canary("draft")}
    checks = [live(canary("draft"), "polite_tone", "review", sample=1)]
    scenarios = [scenario(canary("draft"), step(canary("draft"), JUDGED))]
    agent = admin.call("POST", f"/v1/agents/{names['agent']}/drafts", {**spec, "live_checks": checks})
    evaluation = admin.call("POST", f"/v1/evaluations/{names['evaluation']}/drafts", {"scenarios": scenarios})
    return {"agent_draft": agent["version"], "evaluation_draft": evaluation["version"]}


def furnish_drafts(admin, names):
    drafts, unpublished = make_drafts(admin, names), canary("draft")
    agent, evaluation = drafts["agent_draft"], drafts["evaluation_draft"]
    spec = {"identifier": unpublished, "model": names["model"]}
    never_published = admin.call("POST", f"/v1/agents/{unpublished}/drafts", spec)
    run = admin.start(names["evaluation"], agent=f"{names['agent']}@{agent}", version=evaluation)
    thread, tries = canary("draft"), []
    for tried in (f"{names['agent']}@{agent}", f"{unpublished}@{never_published['version']}"):
        chat = {"model": tried, "messages": [{"role": "user", "content": canary("draft")}]}
        reply = admin.call(
            "POST", "/v1/chat/completions", {**chat, "runjury": {"key": names["payer"], "thread": thread}}
        )
        tries.append(reply["runjury"]["turn_id"])
    measured = _measure(admin, names, run, 2)
    eventually(lambda: len(admin.items("/v1/turns", thread=thread)) == 2)
    return {
        **drafts,
        **measured,
        "agent_version": agent,
        "evaluation_version": evaluation,
        "agent/unpublished": unpublished,
        "agent/id": never_published["id"],
        "turn": tries[0],
        "thread": thread,
        "backtest": _backtest(admin, names["agent"], {"version": agent, "key": names["payer"]}),
    }


def _measure(api, names, run, turns):
    """Labels and analyses a run, once it has ended."""
    ended(api, f"/v1/runs/{run}")
    turn = next(one for one in api.turns_of(run, turns, outcomes=turns) if one["outcomes"])
    outcome = turn["outcomes"][0]["id"]
    api.call("PUT", f"/v1/labels/{outcome}", {"correct": False})
    unasked = eventually(lambda: api.items("/v1/analyses", run=run))[0]["id"]
    ended(api, f"/v1/analyses/{unasked}")
    return {"run": run, "baseline": run, "turn/of a run": turn["id"], "outcome": outcome, "analysis": unasked}


def _backtest(api, agent, request):
    backtest = api.call("POST", f"/v1/agents/{agent}/backtests", request)["id"]
    return ended(api, f"/v1/backtests/{backtest}")["id"]
