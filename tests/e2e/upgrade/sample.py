"""One of everything that a deployment stores, made through the API, and the calls that read it back."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asyncpg
from aiohttp import web

from tests.support.api import contains, eventually, scenario, step
from tests.support.chat import IBAN, live, no_iban, user
from tests.support.mock_server import completion
from tests.support.people import ADMIN, sign_in
from tests.support.scripted_judge import ScriptedJudge

STORED = Path(__file__).with_name("stored")
SETTINGS = {"RUNJURY_SECRET_KEY": "the-tests-secret-key"}
TOKEN = "t0ken4address"
ORDER = '{"id": 7, "phone": "555", "pin": "a"}'
FORMATS = {"id": "int64", "phone": "phone", "pin": "password"}
SCHEMA = {"type": "object", "properties": {name: {"format": form} for name, form in FORMATS.items()}}
LABELS = [
    {"name": "good", "description": "Good", "passes": True},
    {"name": "bad", "description": "Bad", "passes": False},
]
JUDGED = ("polite_tone", "no_hallucination", "general_quality", "final_response_quality", "tool_use_quality", "safety")


class World:
    """The model, the judge, the endpoint, the tool and the check's service. Each refuses a call without its token."""

    def __init__(self):
        self.judge = ScriptedJudge()
        self.holding = False
        """While it is set, the endpoint and the judge do not answer."""
        self.held = 0

    async def __call__(self, received):
        who = received.raw.path.split("/")[1]
        if TOKEN not in received.path:
            return web.Response(status=404)
        if self.holding and who in ("endpoint", "judge"):
            self.held += 1
            while self.holding:
                await asyncio.sleep(0.02)
        if who == "judge":
            return self.judge(received)
        if who == "model":
            return _model(received)
        return {"endpoint": {"answer": ORDER}, "tool": {"days": 14}, "check": {"passed": True}}[who]


def _model(received):
    if received.body["messages"][-1]["role"] == "tool":
        return "A refund takes 14 days."
    if "account" in received.message:
        return f"It is {IBAN}."
    call = {"id": "1", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
    return completion(None, tool_calls=[call], finish_reason="tool_calls")


def suite_at(url):
    service = {"kind": "http", "url": f"{url}/check?key={TOKEN}"}
    rules = [
        contains("14 days"),
        {"kind": "not_contains", "expected": "never"},
        {"kind": "no_pattern", "pattern": r"\d{9}", "max_match": 9},
        {"kind": "equals", "expected": "A refund takes 14 days."},
        {"kind": "near_match", "expected": "A refund takes 14 days"},
        {"kind": "response_time", "max_ms": 60_000},
        {"kind": "uses_tool", "expected": "lookup"},
        {"kind": "found_by_search", "expected": "lookup", "required": False},
        {"kind": "keywords", "keywords": ["refund"]},
        {"kind": "matches_pattern", "pattern": r"\d+"},
        {"kind": "tool_use", "tools": ["lookup"], "forbidden": ["pay"]},
    ]
    judged = [
        *({"kind": kind} for kind in JUDGED),
        *({"kind": kind, "expected": "It names the days."} for kind in ("llm_judge", "format", "compare_meaning")),
        {"kind": "custom_labels", "name": "mood", "instructions": "Pick.", "labels": LABELS},
        {"kind": "hallucination"},
    ]
    return {
        "models": [
            {"identifier": "main", "base_url": f"{url}/model/{TOKEN}/v1", "name": "mock", "api_key": "a-provider-key"},
            {"identifier": "judge", "base_url": f"{url}/judge/{TOKEN}/v1", "name": "mock-judge"},
        ],
        "agents": [
            {
                "identifier": "support",
                "model": "main",
                "prompt": "Look refunds up.",
                "tools": [{"name": "lookup", "url": f"{url}/tool?key={TOKEN}"}],
                "live_checks": [
                    no_iban(alert={"failure_share": 0.5, "over_last": 1}),
                    live("polite", "polite_tone", "review", sample=1, judge_model="judge"),
                    {**service, "name": "service", "mode": "observe"},
                ],
            },
            {
                "identifier": "orders",
                "endpoint": {
                    "url": f"{url}/endpoint?key={TOKEN}",
                    "headers": {"x-key": "a-header"},
                    "answer": "answer",
                },
                "live_checks": [live("shape", "json_schema", schema=SCHEMA)],
            },
        ],
        "evaluations": [
            {
                "identifier": "refunds",
                "agents": ["support"],
                "judge_model": "judge",
                "scenarios": [
                    scenario("Rules", step("When is my refund?", *rules)),
                    scenario("Judges", step("How long?", *judged), checks=[{"kind": "task_success"}]),
                    scenario("Blocked", step("Which account?", contains("account"))),
                    scenario("Service", step("Is it late?", service)),
                ],
            },
            {
                "identifier": "orders",
                "agents": ["orders"],
                "judge_model": "judge",
                "test_set": {
                    "methods": [{"kind": "general_quality"}],
                    "cases": [{"question": "My order?", "expected": "Number 7"}],
                },
            },
        ],
    }


def load_into_postgres(url, sql):
    async def execute():
        connection = await asyncpg.connect(url)
        try:
            await connection.execute(sql)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute()).result()


def say(api, agent, message):
    reply = api.call("POST", "/v1/chat/completions", {"model": agent, "messages": [user(message)]})
    return reply["choices"][0]["message"]["content"], reply["runjury"]["turn_id"]


def outcomes_of(api, turn_id, count):
    """The statuses by the checks' names, once there are that many."""

    def stored():
        outcomes = api.http.get(f"/v1/turns/{turn_id}").json().get("outcomes", [])
        return len(outcomes) >= count and outcomes

    return {outcome["name"]: outcome["status"] for outcome in eventually(stored)}


def fill(api, url):
    """Returns the paths that read it all, and the run of `refunds`."""
    suite = suite_at(url)
    api.apply(suite)
    admin = sign_in(api, ADMIN)
    admin.call("POST", "/v1/agents/support/drafts", {**suite["agents"][0], "prompt": "A draft."})
    admin.call(
        "POST", "/v1/evaluations/refunds/drafts", {"scenarios": [scenario("Drafted", step("Why?", contains("14")))]}
    )
    api.call("POST", "/v1/schedules", {"evaluation": "orders", "cron": "@yearly", "paused": True})
    api.with_new_key("turns", "read", monthly_limit={"turns": 100})
    recording = {"messages": [user("Hello?"), {"role": "assistant", "content": "Hello."}], "expected": "Hello"}
    recorded = {"name": "recorded", "conversations": [recording], "methods": [{"kind": "contains"}]}
    runs = [api.start("refunds"), api.start("orders"), api.call("POST", "/v1/runs", recorded)["runs"][0]["id"]]
    report, *_ = map(api.finished, runs)
    api.turns_of(runs[0], 4, outcomes=25)
    api.call("PUT", f"/v1/labels/{report['scenarios'][1]['steps'][0]['outcomes'][0]['id']}", {"correct": False})
    analysis = api.call("POST", "/v1/analyses", {"run": runs[0]})["id"]
    eventually(lambda: api.get(f"/v1/analyses/{analysis}")["status"] == "completed")
    outcomes_of(api, say(api, "support", "When?")[1], 3)
    outcomes_of(api, say(api, "support", "Which account?")[1], 1)
    eventually(lambda: api.items("/v1/alerts"))
    paths = [
        *("models", "agents", "agents/support/versions", "agents/support/drafts", "agents/support/versions/2"),
        *("evaluations", "evaluations/refunds", "evaluations/refunds/drafts", "evaluations/orders/test-set"),
        *("evaluations/refunds/rubrics", "evaluations/refunds/runs", "runs", "turns", "threads", "labels"),
        *("agreement", "alerts", "settings", f"analyses/{analysis}"),
        *(f"runs/{run}/{part}" for run in runs for part in ("report", "summary")),
    ]
    return [f"/v1/{path}" for path in paths], runs[0]


def differences(old, new, place=""):
    """Where `new` has lost or changed something of `old`. It may have gained fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [one for key in old for one in differences(old[key], new.get(key, "(missing)"), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            one for at, pair in enumerate(zip(old, new, strict=True)) for one in differences(*pair, f"{place}[{at}]")
        ]
    # The secret part of an address is no longer shown.
    if old == new or (isinstance(old, str) and isinstance(new, str) and _is_hidden(old, new)):
        return []
    return [f"{place}: {json.dumps(old)[:200]} became {json.dumps(new)[:200]}"]


def _is_hidden(old, new):
    return old.startswith("http") and new.startswith("http") and old.startswith(new.partition("?hidden-")[0])
