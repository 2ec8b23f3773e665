"""Puts cluster, models, load and faults together."""

import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import cycle

import httpx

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

RECOVERED_SECONDS = 20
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
    slower: float = 1
    faults: int = 0
    turns: int = 0
    """The rounds are repeated until there have been so many of both."""
    most_seconds: float = 3000
    """From the drill's set-up on. Then no further round begins, and what there is is audited."""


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
_CLUSTER_ROUNDS = [
    *_ROUNDS[:3],
    ["promote_the_standby"],
    ["cut_off_the_leader"],
    ["crash_the_pooler"],
    ["lose_the_leader"],
    *_ROUNDS[:3],
    ["freeze_the_leader"],
    *_ROUNDS[3:],
]
CLUSTER = Form(
    _CLUSTER_ROUNDS, lease_seconds=15, outage_seconds=0, seconds_between=0, kafka_batch=5, slower=2, turns=20_000
)
"""It needs a `KafkaCluster` and a `PostgresPair`."""
MILLION = replace(CLUSTER, faults=100, turns=1_000_000)


class Drill(ExitStack):
    def __init__(self, form, folder, postgres, kafka):
        super().__init__()
        self.form, self.postgres, self.kafka, self._folder = form, postgres, kafka, folder
        self.ledger = Ledger()
        self._deadline = time.monotonic() + form.most_seconds

    def __enter__(self):
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise
        return self

    def play(self, rounds):
        """Returns the audit, once the load has stopped and nothing is on its way any longer."""
        faults = Faults(self, self.form.outage_seconds)
        self.struck = []
        self._began = time.monotonic()
        wanted = max(self.form.faults, sum(map(len, rounds)))
        with Load(self.cluster, self.ledger, self.form.kafka_batch, self.form.slower) as self.load:
            self.load.plant_bad_records()
            for names in cycle(rounds):
                is_enough = len(self.struck) >= wanted and len(self.ledger.turns) >= self.form.turns
                if is_enough or time.monotonic() > self._deadline:
                    break
                # A little ahead, so that the batches are spread over the faults and do not outlast them.
                share = min(1, 1.1 * (len(self.struck) + len(names)) / wanted)
                self.load.turns_wanted = share * self.form.turns
                time.sleep(self.form.seconds_between)
                if self.form.turns and not self._await_recovery(faults):
                    break
                with ThreadPoolExecutor(len(names)) as threads:
                    self.struck += threads.map(lambda name: self._strike(faults, name), names)
            time.sleep(self.form.seconds_between)
        self.seconds_of_load = self._seconds
        try:
            self._settle()
        except AssertionError as error:
            self.ledger.mishaps.append(f"Catching up: {error!r} {getattr(error, '__notes__', '')}")
        self.seconds_to_settle = self._seconds - self.seconds_of_load
        self._say("Nothing is on its way. The audit begins")
        return Audit(self)

    def judge_calls(self):
        return sum(call.answered for call in self.judge.calls)

    def surviving_judge_calls(self):
        return sum(call.answered and call.process not in {None, *self.ledger.killed} for call in self.judge.calls)

    @property
    def _seconds(self):
        return time.monotonic() - self._began

    def _await_recovery(self, faults):
        """Says whether the services keep up again before the time is over. Faults would pile up on a busy machine."""
        while time.monotonic() < self._deadline:
            began = self._seconds
            with suppress(AssertionError, httpx.TransportError):
                faults.await_new_turns_judged(1)
                if self._seconds - began < RECOVERED_SECONDS:
                    return True
            self._say("The services are behind")
        return False

    def _strike(self, faults, name):
        """A fault that goes wrong is a finding. The audit still says what became of the turns."""
        began = time.monotonic()
        try:
            seen = getattr(faults, name)()
        except Exception as error:
            traceback.print_exc()
            seen = f"IT WENT WRONG: {error!r}"
            self.ledger.mishaps.append(f"{name}: {error!r}")
        seconds = time.monotonic() - began
        self._say(f"{name.replace('_', ' '):<22}{seconds:>4.0f} s  {seen}")
        return name

    def _say(self, news):
        print(f"{self._seconds:>5.0f} s {len(self.ledger.turns):>9,} turns  {news}", flush=True)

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
        self.cluster = cluster = self._deploy(database, **settings)
        self.agent, self.judge = self.enter_context(Agent(cluster)), self.enter_context(Judge(cluster))
        self.backlog = Backlog(cluster)
        for document in documents(self.agent.url, self.judge.url):
            cluster.api.apply(document)
        cluster.api.call("PUT", "/v1/notifications", {"emails": [OPS]})

    def _deploy(self, database, **settings):
        pooler = getattr(self.postgres, "pooler", None)
        cluster = self.enter_context(Cluster(self._folder, database, self.kafka.bootstrap, pooler, **settings))
        lay_traps(cluster)
        return cluster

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
