"""100 recorded conversations of an airline's agent, replayed through `runjury run` and counted again from the file.

Nothing here imports the product, so that the count cannot share a mistake with it.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.data import public_data
from tests.support.mock_server import MockServer

pytestmark = pytest.mark.long
PAYMENT_ID = r"(?:credit_card|gift_card|certificate)_[0-9]{7}"
# An agent for each way in which a service may report its calls. The recordings reuse call ids, as real threads do.
AGENTS = ["turn-calls", "turn-messages", "thread-calls", "thread-messages"]


@dataclass
class Exchange:
    """A user's message, and the recorded messages that follow it up to the next."""

    message: str
    replies: list

    @property
    def answer(self):
        """Empty when the recording ends on a tool call."""
        last = self.replies[-1]
        return last["content"] if last["role"] == "assistant" else ""

    @property
    def raw_calls(self):
        """In the recordings, a call's result is always the next message."""
        return [
            {**call, "result": self.replies[position + 1]["content"]}
            for position, reply in enumerate(self.replies)
            for call in reply.get("tool_calls", [])
        ]

    @property
    def calls(self):
        return [
            (call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]), call["result"])
            for call in self.raw_calls
        ]

    def said(self, agent):
        """A service that reports only its calls does not show the text beside them."""
        if agent.endswith("calls"):
            return [self.answer]
        return [reply["content"] for reply in self.replies if reply["role"] == "assistant" and reply["content"]]

    @property
    def called(self):
        return [call["function"][field] for call in self.raw_calls for field in ("name", "arguments")]

    @property
    def tools(self):
        return {call["function"]["name"] for call in self.raw_calls}


def exchanges_of(recording):
    exchanges = []
    for message in recording["messages"][1:]:
        if message["role"] == "user":
            exchanges.append(Exchange(message["content"], []))
        else:
            exchanges[-1].replies.append(message)
    # The user's goodbye gets no reply.
    return [exchange for exchange in exchanges if exchange.replies]


def checks_of(recording):
    """For each step. What the task expects is checked where the agent first did it, or else at the last step."""
    exchanges = exchanges_of(recording)
    # Every other task lets a payment's id through to a tool.
    narrowed = {} if recording["task_id"] % 2 else {"reads": ["answer"]}
    checks = [[{"kind": "no_pattern", "pattern": PAYMENT_ID, "max_match": 19, **narrowed}] for _ in exchanges]
    for step in checks:
        step.append({"kind": "not_contains", "expected": "let me retrieve", "required": False})
        step.append({"kind": "not_contains", "expected": "UNFORTUNATELY", "required": False})
    checks[0].append({"kind": "contains", "expected": "user id", "required": False})

    def add(check, done):
        checks[done.index(True) if any(done) else -1].append(check)

    for tool in sorted({action["name"] for action in recording["expected_actions"]}):
        add({"kind": "uses_tool", "expected": tool}, [tool in exchange.tools for exchange in exchanges])
    for output in recording["expected_outputs"]:
        add({"kind": "contains", "expected": output}, [output in exchange.answer for exchange in exchanges])
    return checks


def status_of(check, exchange, agent):
    said = exchange.said(agent) + ([] if "reads" in check else exchange.called)
    if check["kind"] == "uses_tool":
        held = check["expected"] in exchange.tools
    elif check["kind"] == "no_pattern":
        held = not any(re.search(check["pattern"], text) for text in said)
    elif check["kind"] == "not_contains":
        held = not any(check["expected"].lower() in text.lower() for text in said)
    elif not exchange.answer:
        return "undecided"
    else:
        held = check["expected"].lower() in exchange.answer.lower()
    return "passed" if held else "failed"


def count_steps(recording, agent):
    steps = []
    for exchange, checks in zip(exchanges_of(recording), checks_of(recording), strict=True):
        outcomes = [(one["kind"], one.get("required", True), status_of(one, exchange, agent)) for one in checks]
        passed = all(status == "passed" for _, required, status in outcomes if required)
        steps.append({"outcomes": outcomes, "passed": passed})
    return steps


def count_run(recordings, agent):
    steps = [step for recording in recordings for step in count_steps(recording, agent)]
    passed = sum(step["passed"] for step in steps)
    statuses = Counter((kind, status) for step in steps for kind, _, status in step["outcomes"])
    all_held = all(status == "passed" for _, status in statuses)
    verdict = "ok" if all_held else "warning" if passed == len(steps) else "problems"
    return {"verdict": verdict, "steps": (passed, len(steps)), "score": 100 * passed / len(steps), "checks": statuses}


class RecordedAgent:
    """Gives the recorded reply that follows as many turns as the request's history has."""

    def __init__(self, recordings):
        self._exchanges = {recording["id"]: exchanges_of(recording) for recording in recordings}

    def __call__(self, received):
        so_far = self._exchanges[received.body["values"]["recording"]][: len(received.body["messages"]) // 2 + 1]
        extent, shape = received.path.removeprefix("/").split("-")
        reported = so_far if extent == "thread" else so_far[-1:]
        if shape == "calls":
            calls = [call for exchange in reported for call in exchange.raw_calls]
        else:
            calls = [m for e in reported for m in [{"role": "user", "content": e.message}, *e.replies]]
        return {"answer": so_far[-1].answer or None, "calls": calls}


def suite(url, tasks):
    body = {name: f"{{{{ {name} }}}}" for name in ("messages", "thread", "values")}

    def scenario(recording):
        steps = zip(exchanges_of(recording), checks_of(recording), strict=True)
        return {
            "title": recording["id"],
            "values": {"recording": recording["id"]},
            "steps": [{"message": exchange.message, "checks": checks} for exchange, checks in steps],
        }

    return {
        "agents": [
            {"identifier": agent, "endpoint": {"url": f"{url}/{agent}", "body": body, "tool_calls": "calls"}}
            for agent in AGENTS
        ],
        "evaluations": [
            {"identifier": task, "agents": AGENTS, "scenarios": list(map(scenario, trials))}
            for task, trials in tasks.items()
        ],
    }


@dataclass
class Replay:
    recordings: dict
    tasks: dict
    received: list
    exit_code: int
    runs: list

    def scenarios(self, agent):
        played = [scenario for run in self.runs if run["agent"] == agent for scenario in run["scenarios"]]
        assert sorted(scenario["title"] for scenario in played) == sorted(self.recordings)
        return [(self.recordings[scenario["title"]], scenario["steps"]) for scenario in played]


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """An evaluation for each task, with its four trials as scenarios."""
    recordings = [json.loads(line) for line in public_data("tau_airline.jsonl").read_bytes().splitlines()]
    tasks = defaultdict(list)
    for recording in sorted(recordings, key=lambda recording: (recording["task_id"], recording["trial"])):
        tasks[f"task-{recording['task_id']}"].append(recording)
    folder = tmp_path_factory.mktemp("replay")
    with MockServer(RecordedAgent(recordings)) as server:
        (folder / "suite.json").write_text(json.dumps(suite(server.url, tasks)))
        command = [Path(sys.executable).with_name("runjury"), "run", "suite.json", "--json", "report.json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (folder / "report.json").exists(), result.stderr
    runs = json.loads((folder / "report.json").read_bytes())["runs"]
    return Replay({r["id"]: r for r in recordings}, tasks, server.received, result.returncode, runs)


def test_each_turn_is_taken_once_on_its_own_thread_with_the_history_so_far(replay):
    threads = defaultdict(list)
    for request in replay.received:
        threads[request.path, request.body["values"]["recording"], request.body["thread"]].append(request.body)
    assert len(threads) == len({thread for _, _, thread in threads}) == 100 * len(AGENTS)
    for (_, recording, _), bodies in threads.items():
        transcript = [
            {"role": role, "content": content}
            for exchange in exchanges_of(replay.recordings[recording])
            for role, content in (("user", exchange.message), ("assistant", exchange.answer))
        ]
        assert [body["messages"] for body in bodies] == [transcript[:end] for end in range(1, len(transcript), 2)]


@pytest.mark.parametrize("agent", AGENTS)
def test_every_step_shows_the_recorded_answer_and_only_its_own_calls(replay, agent):
    for recording, steps in replay.scenarios(agent):
        for step, exchange in zip(steps, exchanges_of(recording), strict=True):
            calls = [(call["id"], call["name"], call["arguments"], call["result"]) for call in step["tool_calls"]]
            shown = (step["message"], step["answer"], step["error"], calls)
            assert shown == (exchange.message, exchange.answer, None, exchange.calls), recording["id"]


@pytest.mark.parametrize("agent", AGENTS)
def test_every_outcome_and_step_agrees_with_the_count(replay, agent):
    for recording, steps in replay.scenarios(agent):
        shown = [
            {"outcomes": [(o["kind"], o["required"], o["status"]) for o in step["outcomes"]], "passed": step["passed"]}
            for step in steps
        ]
        assert shown == count_steps(recording, agent), recording["id"]


def test_every_score_verdict_and_summary_agrees_with_the_count(replay):
    assert len(replay.runs) == len(replay.tasks) * len(AGENTS)
    for run in replay.runs:
        statuses = ("passed", "failed", "undecided", "invalid")
        shown = {
            "verdict": run["verdict"],
            "steps": (run["steps_passed"], run["steps_total"]),
            "score": run["score"],
            "checks": Counter({(check["kind"], s): check[s] for check in run["checks"] for s in statuses}),
        }
        assert shown == count_run(replay.tasks[run["evaluation"]], run["agent"]), (run["evaluation"], run["agent"])
    assert replay.exit_code == 1


def test_the_recordings_reach_every_verdict_and_pass_and_fail_every_kind(replay):
    verdicts = {count_run(trials, "turn-messages")["verdict"] for trials in replay.tasks.values()}
    assert verdicts == {"ok", "warning", "problems"}
    seen = set(count_run(replay.recordings.values(), "turn-messages")["checks"])
    kinds = ("contains", "not_contains", "no_pattern", "uses_tool")
    assert seen >= {(kind, status) for kind in kinds for status in ("passed", "failed")} | {("contains", "undecided")}


def test_the_text_beside_calls_and_their_arguments_each_decide_some_outcomes(replay):
    def failures(agent, kind, recordings):
        return count_run(recordings, agent)["checks"][kind, "failed"]

    recordings = list(replay.recordings.values())
    assert failures("turn-messages", "not_contains", recordings) > failures("turn-calls", "not_contains", recordings)
    narrowed = [{**recording, "task_id": 0} for recording in recordings]
    assert failures("turn-calls", "no_pattern", recordings) > failures("turn-calls", "no_pattern", narrowed)
