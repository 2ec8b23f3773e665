"""An evaluation that a test can hold in mid-run, and what must be true of it after any fault."""

from collections import Counter

from tests.support.api import contains, eventually, scenario, step, steps_of, suite, unique
from tests.support.mock_server import Gate, verdict

SCENARIOS, STEPS, HELD_STEP = 6, 4, 2
TURNS = SCENARIOS * STEPS
PATIENCE = 150
_VARYING = {"id", "turn_id", "duration_ms", "queued_at", "started_at", "finished_at"}


def comparable(value):
    if isinstance(value, dict):
        return {key: comparable(member) for key, member in value.items() if key not in _VARYING}
    return [comparable(member) for member in value] if isinstance(value, list) else value


def place_of(received):
    return tuple(int(number) for number in received.message.split("/"))


def answer(received):
    """It depends on the whole history, so a turn taken without that shows in the report."""
    return f"Heard {[message['content'][:40] for message in received.body['messages']]}"


def judgement(received):
    return verdict(0.25 if "1/3" in received.message else 1)


class Trial:
    """Making one plays it once, undisturbed. That gives the report to expect, and shows that all services work."""

    def __init__(self, deployment, agent, judge):
        self.api, self.agent, self.judge, self.name = deployment.api, agent, judge, unique("t")
        agent.respond, judge.respond = answer, judgement
        checks = [contains("0/0", required=False), contains("heard"), {"kind": "polite_tone"}]
        scenarios = [scenario(f"S{s}", *(step(f"{s}/{n}", *checks) for n in range(STEPS))) for s in range(SCENARIOS)]
        self.api.apply(suite(self.name, agent.url, *scenarios, judge=judge.url))
        self.expected = self.api.finished(self.api.start(self.name), PATIENCE)
        assert (self.expected["verdict"], self.expected["steps_passed"]) == ("problems", TURNS - 1)
        self.expected_requests = {place_of(received): received.body for received in agent.received}
        agent.received.clear()
        judge.received.clear()

    def start_and_hold(self, reply=answer):
        """Returns once every conversation has a turn in flight, and the judge a call for each turn before that."""
        self.gate = gate = Gate()
        self.agent.respond = lambda r: gate.passed(reply(r)) if place_of(r)[1] == HELD_STEP else answer(r)
        self.judge.respond = lambda r: gate.passed(judgement(r))
        self.run = self.api.start(self.name)
        eventually(lambda: len(self.agent.received) == SCENARIOS * (HELD_STEP + 1))
        eventually(lambda: len(self.judge.received) >= SCENARIOS * HELD_STEP)

    def calls_by_step(self):
        calls = Counter(place_of(received)[1] for received in self.agent.received)
        return [calls[position] / SCENARIOS for position in range(STEPS)]

    def assert_same_as_undisturbed(self):
        report = self.api.finished(self.run, PATIENCE)
        assert comparable(report) == comparable(self.expected)

        played = {one["turn_id"]: (one["answer"], one["outcomes"]) for one in steps_of(report)}
        turns = self.api.turns_of(self.run, TURNS, outcomes=3 * TURNS)
        assert len(turns) == TURNS
        assert {turn["id"]: (turn["answer"], turn["outcomes"]) for turn in turns} == played

        for received in self.agent.received:
            position, at = place_of(received)
            assert received.headers["Idempotency-Key"] == report["scenarios"][position]["steps"][at]["turn_id"]
            assert received.body == self.expected_requests[position, at]
