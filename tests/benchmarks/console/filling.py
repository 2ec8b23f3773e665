"""Fills a deployment through its public API: the demo's workspace, and a busy agent with a large evaluation."""

import sys
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from random import Random
from typing import NamedTuple

from anyio.from_thread import start_blocking_portal

from runjury_cli.sample.workspace.definitions import EMBEDDER, JUDGE, QUESTIONS, SUPPORT, Definitions
from runjury_cli.sample.workspace.seed import THREADS_A_DAY, seed_workspace
from runjury_cli.sample.workspace.services import serve_shop
from runjury_cli.sample.workspace.traffic import event_of, past_turns
from tests.benchmarks.comparing import require
from tests.benchmarks.processes import wait_until
from tests.support.people import ADMIN, PASSWORD, sign_in

AGENT, EVALUATION = "busy-support", "many-questions"
LONG_THREAD, REGULAR = "chat-long", "customer-regular"
"""Each has one in a hundred of the turns: the first as one thread, the second as a user with many."""
SPAN = timedelta(days=29)
"""The oldest turn stays in every 30-day window for a day."""
_JUDGED_SHARE, _BATCH, _AHEAD = 0.02, 500, 5000


class Filled(NamedTuple):
    turns: int
    threads: int
    cases: int
    baseline: str
    run: str
    side_by_side: str
    """One of two that were started together, so that its page has a leaderboard."""
    run_analysis: str
    live_analysis: str
    backtest: str


def fill(deployment, turns, cases):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(serve_shop(pace=0)) as shop:
        _say("the demo's workspace")
        payer = portal.call(seed_workspace, deployment.url, ADMIN, PASSWORD, shop).keys["runs"]
        admin, definitions = sign_in(deployment.api, ADMIN), Definitions(shop.url, payer)
        for version in (1, 2):
            admin.apply({"agents": [_agent(definitions, version)]})
        admin.apply({"evaluations": [_evaluation(definitions, cases)]})
        _say(f"{turns:,} turns")
        threads = _publish(deployment.api, _events(portal.call(past_turns, shop, definitions, THREADS_A_DAY), turns))
        _say(f"four runs of {cases:,} cases")
        runs = [_run(admin, version, cases) for version in (1, 2)]
        runs.append(_side_by_side(admin))
        _say("analyses and a backtest")
        recent = {"key": payer, "since": (datetime.now(UTC) - timedelta(days=30)).isoformat()}
        analyses = [
            _completed(admin, "analyses", admin.call("POST", "/v1/analyses", {**of, "embedding_model": EMBEDDER}))
            for of in ({"run": runs[1]}, {"agent": AGENT, "judge_model": JUDGE, **recent})
        ]
        require("The analyses found failures", [one["failures"] > 0 for one in analyses], [True, True])
        backtest = _completed(admin, "backtests", admin.call("POST", f"/v1/agents/{AGENT}/backtests", recent))
        wait_until(lambda: all(one["finished_at"] for one in admin.items("/v1/analyses")), "Analysing", every=1)
        require("Turns in the pass rates", _counted(admin), turns)
    return Filled(turns, threads, cases, *runs, *(one["id"] for one in (*analyses, backtest)))


def _say(what):
    print(f"{time.strftime('%X')} Filling: {what}", file=sys.stderr)


def _agent(definitions, version):
    spec = definitions.support(version)
    checks = [check | {"sample": _JUDGED_SHARE} if "sample" in check else check for check in spec["live_checks"]]
    return spec | {"identifier": AGENT, "live_checks": checks}


def _evaluation(definitions, size):
    """The demo's questions over and over, each time with another ticket number, so that no two cases are the same."""
    [spec] = [one for one in definitions.suite["evaluations"] if one["identifier"] == QUESTIONS]
    cases = (
        case | {"question": f"{case['question']} (ticket {lap}.{row})"} | _conversation(case, lap)
        for lap in count(1)
        for row, case in enumerate(spec["test_set"]["cases"], 1)
    )
    methods = [method for method in spec["test_set"]["methods"] if method["kind"] in ("keywords", "tool_use")]
    test_set = {"methods": methods, "cases": list(islice(cases, size))}
    return spec | {"identifier": EVALUATION, "agents": [AGENT], "test_set": test_set}


def _conversation(case, lap):
    return {"conversation": f"{case['conversation']} {lap}"} if "conversation" in case else {}


def _events(samples, turns):
    """The demo's conversations with its support agent, told again by other customers at other times. Oldest first."""
    by_thread = defaultdict(list)
    for event in samples:
        if event["data"]["agent"] == SUPPORT:
            by_thread[event["data"]["thread"]].append(event["data"])
    conversations, chance, began = list(by_thread.values()), Random(7), datetime.now(UTC) - SPAN

    def told():
        for number in count(1):
            user = REGULAR if number % 100 == 0 else f"customer-{chance.randrange(turns // 5 + 1)}"
            for turn in chance.choice(conversations):
                yield turn | {"agent": AGENT, "thread": f"chat-{number}", "user": user}

    for number, turn in enumerate(islice(told(), turns)):
        long = {"thread": LONG_THREAD, "user": "customer-talkative"} if number % 100 == 0 else {}
        yield event_of(f"turn-{number}", began + SPAN * number / turns, turn | long)


def _publish(api, events):
    """Returns the number of threads, once all turns are counted."""
    sent, threads = 0, set()
    while batch := list(islice(events, _BATCH)):
        api.call("POST", "/v1/events/turns", batch)
        sent += len(batch)
        threads.update(event["data"]["thread"] for event in batch)
        wait_until(lambda sent=sent: _counted(api) >= sent - _AHEAD, "Counting", every=0.5)
    wait_until(lambda: _counted(api) >= sent, "Counting", every=0.5)
    return len(threads)


def _counted(api):
    """By the one check that applies to every turn, even to one that erred."""
    checks = api.get(f"/v1/agents/{AGENT}/live-checks", window="30d")["checks"]
    return max(check["passed"] + check["failed"] + check["undecided"] for check in checks)


def _run(admin, version, cases):
    run = _completed(admin, "runs", {"id": admin.start(EVALUATION, agent=f"{AGENT}@{version}")})
    require("Steps done", run["steps_done"], cases)
    require("Some steps failed and some passed", 0 < run["steps_passed"] < cases, True)
    return run["id"]


def _side_by_side(admin):
    models = [
        model["identifier"] for model in admin.items("/v1/models") if model["identifier"] not in (JUDGE, EMBEDDER)
    ]
    started = admin.call("POST", f"/v1/evaluations/{EVALUATION}/runs", {"models": models[:2]})["runs"]
    first, _ = (_completed(admin, "runs", run)["id"] for run in started)
    require("Rows of the leaderboard", len(admin.get(f"/v1/runs/{first}/leaderboard")["rows"]), 2)
    return first


def _completed(api, collection, started):
    path = f"/v1/{collection}/{started['id']}"
    # The limit is on standing still, since a large run on a slow machine takes longer than that.
    while not (now := api.get(path))["finished_at"]:
        time.sleep(1)
        wait_until(lambda seen=now: api.get(path) != seen, path, every=1)
    require(path, (now["status"], now["reason"]), ("completed", None))
    return now
