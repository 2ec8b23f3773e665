"""Holds what a deployment says to the ledger. All but the dead letters is read through the public API."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.faults.drill.faults import OPS
from tests.faults.drill.ledger import CHECKS, STEPS
from tests.faults.drill.models import AGENT_TOKENS, answer_to
from tests.support.api import statuses, steps_of
from tests.support.people import ADMIN

STATUSES = ("passed", "failed", "undecided")
WINDOWS = {"24h": timedelta(days=1), "7d": timedelta(days=7), "30d": timedelta(days=30)}
_HOUR = len("2026-12-25T10")
_DAY = len("2026-12-25")


class Audit:
    """Each stored turn is compared as it is read, and is not kept."""

    def __init__(self, drill):
        self._drill, self._api, self._ledger = drill, drill.cluster.api, drill.ledger
        self._agents = [*CHECKS, *self._ledger.alerts]
        self._wrong_turns = []
        self._wrong_outcomes = []
        self._hours = {}
        """Of each stored turn, by its message."""
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(self._compare_turns, self._agents))
        # A guarded turn whose reply was lost may have been recorded or not. If it was, it counts like any other.
        self.due = [sent for sent in self._ledger.turns if sent.acknowledged or sent.message in self._hours]
        self._alike = self._count_alike()
        self.billed = {row["agent"]: row for row in self._api.items("/v1/usage", by="agent", since="2000-01-01")}

    @property
    def statuses(self):
        """How many outcomes are due of each."""
        due = Counter()
        for (*_, outcomes), turns in self._alike.items():
            for _, status in outcomes:
                due[status] += turns
        return due

    def findings(self):
        """By subject, whatever differs from the ledger."""
        found = {
            "turns": self._turns(),
            "outcomes": self._wrong_outcomes,
            "pass rates": self._pass_rates(),
            "trends": self._trends(),
            "usage": self._usage(),
            "runs": self._runs(),
            "audit log": self._audit_log(),
            "alerts": self._alerts(),
            "rejected events": self._rejected_events(),
            "dead letters": self._dead_letters(),
            "replies": self._ledger.wrong_replies,
            "mishaps": self._ledger.mishaps,
        }
        return {subject: _first_of(differences) for subject, differences in found.items() if differences}

    def _compare_turns(self, agent):
        unseen = {sent.message: sent for sent in self._ledger.by_agent[agent]}
        for turn in self._api.each("/v1/turns", agent=agent, limit=500):
            sent = unseen.pop(turn["message"], None)
            if not sent or turn["agent"] != agent or sent.id not in (None, turn["id"]):
                self._wrong_turns.append(f"{turn['id']} ({turn['message']}): stored twice, or never sent so")
                continue
            self._hours[sent.message] = turn["time"][:_HOUR]
            stored = sorted((one["name"], one["status"]) for one in turn["outcomes"])
            due = sorted(sent.statuses(self._drill.judge).items())
            if stored != due:
                self._wrong_outcomes.append(f"{sent.message} of {agent}: {stored}, not {due}")

    def _count_alike(self):
        """The turns that are due, by all that decides where they count: agent, hour, windows and outcomes."""
        alike = Counter()
        now = datetime.now(UTC)
        for sent in self.due:
            hour = sent.time.isoformat()[:_HOUR] if sent.time else self._hours.get(sent.message, "")
            age = now - (sent.time or now)
            windows = tuple(window for window, length in WINDOWS.items() if age < length)
            alike[sent.agent, hour, windows, tuple(sent.statuses(self._drill.judge).items())] += 1
        return alike

    def _turns(self):
        lost = [f"{sent.message} of {sent.agent}: lost" for sent in self.due if sent.message not in self._hours]
        return lost + self._wrong_turns

    def _pass_rates(self):
        counted, due = Counter(), Counter()
        for window in WINDOWS:
            for agent in self._agents:
                for check in self._api.get(f"/v1/agents/{agent}/live-checks", window=window)["checks"]:
                    counted.update({(window, agent, check["name"], status): check[status] for status in STATUSES})
            for row in self._api.get("/v1/trends", window=window)["agents"]:
                counted[window, row["agent"]] = row["turns"]
        for (agent, _, windows, outcomes), turns in self._alike.items():
            for window in windows:
                due[window, agent] += turns
                due.update({(window, agent, *outcome): turns for outcome in outcomes})
        return _differences(counted, due)

    def _trends(self):
        counted, due = Counter(), Counter()
        for interval, length in {"hour": _HOUR, "day": _DAY}.items():
            for agent in self._agents:
                for point in self._api.items(f"/v1/agents/{agent}/trends", interval=interval):
                    counted.update({(point["start"][:length], agent, point["name"], s): point[s] for s in STATUSES})
            for (agent, hour, _, outcomes), turns in self._alike.items():
                due.update({(hour[:length], agent, *outcome): turns for outcome in outcomes})
        return _differences(counted, due)

    def _usage(self):
        """A call that a killed process made is not always billed, and a step that was taken again may be twice."""
        billed = Counter({(a, f): row[f] for a, row in self.billed.items() for f in ("turns", "input_tokens")})
        due = Counter((sent.agent, "turns") for sent in self.due)
        for sent in self.due:
            due[sent.agent, "input_tokens"] += sent.tokens
        of_runs = [sum(billed.pop((name, field), 0) for name in STEPS) for field in ("turns", "input_tokens")]
        asked = [call for call in self._drill.agent.calls if call.mark.startswith("TRN-")]
        steps = sum(len(STEPS[name]) for name in self._ledger.runs.values())
        bounds = {
            "steps": (steps, of_runs[0], len(asked)),
            "their tokens": (steps * AGENT_TOKENS, of_runs[1], len(asked) * AGENT_TOKENS),
            "judge calls": (self._drill.surviving_judge_calls(), self.judge_calls, self._drill.judge_calls()),
        }
        return _differences(billed, due) + [one for one in bounds.items() if list(one[1]) != sorted(one[1])]

    @property
    def judge_calls(self):
        return sum(row["judge_calls"] for row in self.billed.values())

    def _runs(self):
        found = _differences([run["id"] for run in self._api.items("/v1/runs", limit=100)], list(self._ledger.runs))
        reported = []
        for run, evaluation in self._ledger.runs.items():
            report = self._api.get(f"/v1/runs/{run}/report")
            played = [(step["answer"], statuses(step)) for step in steps_of(report)]
            answers = map(answer_to, STEPS[evaluation], (step["turn_id"] for step in steps_of(report)))
            due = [(answer, ["passed", self._drill.judge.status_of(answer)]) for answer in answers]
            verdict = (
                "ok" if [both for _, both in due] == [["passed", "passed"]] * len(STEPS[evaluation]) else "problems"
            )
            if (report["status"], report["verdict"], played) != ("completed", verdict, due):
                found.append((run, report["status"], report["verdict"], played))
            reported += [(step["turn_id"], step["answer"], *statuses(step)) for step in steps_of(report)]
        stored = self._api.items("/v1/turns", origin="run", limit=500)
        return found + _differences([(turn["id"], turn["answer"], *statuses(turn)) for turn in stored], reported)

    def _audit_log(self):
        entries = self._api.items("/v1/audit", action="start_runs", limit=100)
        return _differences([made["id"] for entry in entries for made in entry["results"]], list(self._ledger.runs))

    def _alerts(self):
        mails = [(to, mail["Subject"]) for [to], mail in self._drill.mailbox.mails]
        due = [(to, f"Live check failing: no-secret on {a}") for a in self._ledger.alerts for to in (OPS, ADMIN)]
        listed = [alert["agent"] for alert in self._api.items("/v1/alerts")]
        return _differences(mails, due) + _differences(listed, self._ledger.alerts)

    def _rejected_events(self):
        rejected = self._api.items("/v1/events/rejected", limit=500)
        return _differences([one["origin"] for one in rejected], self._ledger.bad_events)

    def _dead_letters(self):
        cluster, readers = self._drill.cluster, ("evaluator", "aggregator")
        letters = [
            one
            for reader in readers
            for one in cluster.sql(f"SELECT origin FROM {cluster.table(reader, 'dead_letters')}")
        ]
        found = _differences([origin for (origin,) in letters], self._ledger.planted)
        return found + (cluster.dead_letters() if len(cluster.dead_letters()) != len(letters) else [])


def _differences(found, due):
    found, due = Counter(found), Counter(due)
    return [f"{key}: {found[key]}, not {due[key]}" for key in {**found, **due} if found[key] != due[key]]


def _first_of(differences, shown=5):
    more = len(differences) - shown
    return differences[:shown] + [f"and {more} more"] * (more > 0)
