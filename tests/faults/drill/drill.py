"""Puts cluster, models, load and faults together."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

from tests.faults.backlog import Backlog
from tests.faults.drill.audit import Audit
from tests.faults.drill.cluster import Cluster
from tests.faults.drill.faults import OPS, Faults
from tests.faults.drill.ledger import Ledger, documents
from tests.faults.drill.load import Load
from tests.faults.drill.models import Agent, Judge
from tests.faults.drill.traps import PATIENCE, lay_traps
from tests.services.alerting.mailbox import Mailbox
from tests.support.api import eventually
from tests.support.balancer import Balancer
from tests.support.servers import fresh_database

_VICTIMS = ["alerting", "registry", "ingest", "console", "gateway", "orchestrator", "evaluator", "judge", "aggregator"]
KILLS = [f"kill_{service}" for service in _VICTIMS]
PAUSES = ["pause_orchestrator", "pause_judge", "pause_aggregator"]


@dataclass(frozen=True)
class Form:
    rounds: list
    """The faults of a round strike at the same time."""
    lease_seconds: int
    outage_seconds: int
    seconds_between: int
    kafka_batch: int


_ROUNDS = [
    KILLS[:4],
    [*KILLS[4:], "fail_the_judge_model"],
    [*PAUSES, "fail_the_mail_server"],
    ["crash_postgresql"],
    ["crash_kafka"],
]
SHORT = Form(_ROUNDS, lease_seconds=6, outage_seconds=0, seconds_between=0, kafka_batch=5)
FULL = Form(
    [[fault] for some in _ROUNDS for fault in some],
    lease_seconds=15,
    outage_seconds=20,
    seconds_between=10,
    kafka_batch=15,
)


class Drill(ExitStack):
    def __init__(self, form, folder, postgres, kafka):
        super().__init__()
        self.form, self.postgres, self.kafka, self._folder = form, postgres, kafka, folder
        self.ledger = Ledger()

    def __enter__(self):
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise
        return self

    def play(self, rounds):
        """Returns the audit, once the load has stopped and nothing is on its way any longer."""
        faults, began, self.struck = Faults(self, self.form.outage_seconds), time.monotonic(), []
        with Load(self.cluster, self.ledger, self.form.kafka_batch) as self.load:
            self.load.plant_bad_records()
            for names in rounds:
                time.sleep(self.form.seconds_between)
                with ThreadPoolExecutor(len(names)) as threads:
                    self.struck += threads.map(lambda name: _timed(faults, name), names)
            time.sleep(self.form.seconds_between)
        self.seconds_of_load = time.monotonic() - began
        self._settle()
        self.seconds_to_settle = time.monotonic() - began - self.seconds_of_load
        return Audit(self)

    def judge_calls(self):
        return sum(call.answered for call in self.judge.calls)

    def surviving_judge_calls(self):
        return sum(call.answered and call.process not in {None, *self.ledger.killed} for call in self.judge.calls)

    def _set_up(self):
        # Whatever happens, the next test finds both servers running, and the database can be dropped.
        database = self.enter_context(fresh_database(self.postgres.url))
        self.callback(self.postgres.start)
        self.callback(self.kafka.start)
        self.mailbox = self.enter_context(Mailbox())
        self.mail_relay = self.enter_context(Balancer([self.mailbox.port]))
        settings = {
            "RUNJURY_SMTP_URL": self.mailbox.url.replace(str(self.mailbox.port), str(self.mail_relay.port)),
            "RUNJURY_LEASE_SECONDS": self.form.lease_seconds,
            "RUNJURY_JUDGE_WAIT_SECONDS": 5,
        }
        self.cluster = cluster = self.enter_context(Cluster(self._folder, database, self.kafka.bootstrap, **settings))
        self.agent, self.judge = self.enter_context(Agent(cluster)), self.enter_context(Judge(cluster))
        self.backlog = Backlog(cluster)
        lay_traps(cluster)
        for document in documents(self.agent.url, self.judge.url):
            cluster.api.apply(document)
        cluster.api.call("PUT", "/v1/notifications", {"emails": [OPS]})

    def _settle(self):
        api = self.cluster.api
        self.backlog.wait_until_done()
        eventually(
            lambda: all(one["status"] != "pending" for one in api.items("/v1/notifications/deliveries")), PATIENCE
        )
        # A judge keeps its last calls in memory for a moment, where nobody can see them waiting.
        eventually(
            lambda: api.get("/v1/usage", since="2000-01-01")["total"]["judge_calls"] >= self.surviving_judge_calls()
        )


def _timed(faults, name):
    began = time.monotonic()
    seen = getattr(faults, name)()
    return name.replace("_", " "), time.monotonic() - began, seen
