"""What was sent, and what must have become of it. It shares no code with the product."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.faults.drill.models import AGENT_TOKENS, answer_to
from tests.services.ingest.publishing import NO_SECRET
from tests.support.api import contains, scenario, step, suite
from tests.support.chat import guarded_suite, live

ALERT = {"failure_share": 0.3, "over_last": 50}
RULES = [
    NO_SECRET,
    live("no-card", "no_pattern", "observe", pattern=r"\d{16}", max_match=16, where="input"),
    live("finds", "uses_tool", "observe", expected="find"),
    live("quick", "response_time", "observe", max_ms=1000),
]
POLITE = live("polite", "polite_tone", "review", sample=1)
CHECKS = {
    "guarded": [*RULES[:2], POLITE],
    "http": [*RULES, POLITE],
    "otlp": [*RULES[:2], POLITE],
    "kafka": RULES,
    "batches": RULES,
}
"""An agent is named for the way that its turns come."""
ALERTING = [{**NO_SECRET, "alert": ALERT}]
"""The checks of any other agent. Each alert has an agent of its own, since a check's notice is sent once a day."""
STEPS = {"smooth": ["step a", "step b", "step c", "step d"], "rough": ["step a", "step rude", "step c", "step d"]}
"""Of each evaluation, in two scenarios."""
_STATUS_IF_FAILED = {True: "failed", False: "passed", None: "undecided"}


def documents(agent_url, judge_url):
    for name, checks in CHECKS.items():
        yield guarded_suite(name, agent_url, *checks, judge=judge_url)
    for name, messages in STEPS.items():
        steps = [step(message, contains("heard"), {"kind": "polite_tone"}) for message in messages]
        yield suite(name, agent_url, scenario("One", *steps[:2]), scenario("Two", *steps[2:]), judge=judge_url)


@dataclass(slots=True)
class Sent:
    agent: str
    message: str
    """Unique, so that a turn is known even if its id never came back."""
    answer: str | None
    tokens: int = AGENT_TOKENS
    slow: bool = False
    tool_calls: list | None = None
    time: datetime | None = None
    late_call: bool = False
    acknowledged: bool = False
    id: str | None = None

    def statuses(self, judge):
        failed = {
            "no-secret": self.late_call or (self.answer and "secret" in self.answer),
            "no-card": "4111" * 4 in self.message,
            "finds": None if None in (self.answer, self.tool_calls) else not self.tool_calls,
            "quick": self.answer and self.slow,
        }
        known = {name: _STATUS_IF_FAILED[failed[name]] for name in failed}
        checks = CHECKS.get(self.agent, ALERTING)
        if POLITE in checks:
            known["polite"] = judge.status_of(self.answer) if self.answer else "undecided"
        return {check["name"]: known[check["name"]] for check in checks}


@dataclass
class Ledger:
    turns: list = field(default_factory=list)
    by_agent: dict = field(default_factory=lambda: defaultdict(list))
    runs: dict = field(default_factory=dict)
    """The evaluation of each."""
    resent: int = 0
    bad_events: list = field(default_factory=list)
    planted: list = field(default_factory=list)
    """Where in Kafka they are."""
    alerts: list = field(default_factory=list)
    wrong_replies: list = field(default_factory=list)
    mishaps: list = field(default_factory=list)
    """What a client or a fault waited for in vain, or did not expect."""
    killed: set = field(default_factory=set)
    _numbers: count = field(default_factory=count)

    def new_turn(self, agent, leaks=None):
        number = next(self._numbers)
        draw = random.Random(number)
        shares = {"secret": 0.1 if leaks is None else leaks, "rude": 0.2, "4111" * 4: 0.05}
        message = " ".join([f"turn {number}", *(word for word, share in shares.items() if draw.random() < share)])
        sent = Sent(agent, message, answer_to(message, message))
        if agent in ("http", "kafka", "batches"):
            sent.tokens, sent.slow = draw.randrange(100), draw.random() < 0.2
            sent.tool_calls = draw.choice([None, [], [{"name": "find"}]])
            # Well to either side of the edge of the shortest window.
            sent.time = datetime.now(UTC) - timedelta(hours=draw.choice([0, 0, 1, 5, 30]))
            sent.answer = None if draw.random() < 0.02 else sent.answer
        self.turns.append(sent)
        self.by_agent[agent].append(sent)
        return sent

    def acknowledged(self, agent):
        return sum(sent.acknowledged for sent in self.by_agent[agent])
