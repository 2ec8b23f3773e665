"""The drill's load and audit, with an upgrade from the first release in place of its faults."""

import json
import os
import signal
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from deploy.local.postgres import fetch_postgres
from tests.faults.drill.audit import Audit
from tests.faults.drill.cluster import Cluster
from tests.faults.drill.drill import Drill
from tests.faults.drill.ledger import documents
from tests.faults.drill.load import Load
from tests.faults.drill.traps import PATIENCE
from tests.faults.upgrade.calls import TAKEN, Calls
from tests.support.api import eventually
from tests.support.deployments import KEY, RUNJURY
from tests.support.processes import complete
from tests.support.release import fetch_release
from tests.support.servers import own_server

BEFORE, MIGRATED, AFTER = "The first release", "Migrated, and every service is old", "Every service is new"


class WatchedLoad(Load):
    """It also reads, as people and dashboards do."""

    def __init__(self, cluster, ledger, kafka_batch):
        super().__init__(cluster, ledger, kafka_batch)
        self.calls = Calls()
        self.calls.watch(self._http)
        self.calls.watch(self._browser)

    def _read_a_page(self):
        super()._read_a_page()
        reports = [f"/v1/runs/{run}/report" for run in list(self._ledger.runs)[:1]]
        for path in ("/v1/turns?limit=5", "/v1/agents/http/live-checks", *reports):
            with suppress(httpx.TransportError):
                self._http.get(path)

    def _publish_a_trace(self):
        """The first release drops a late span, so only traces that came after it get one."""
        is_new = self.calls.step == AFTER
        super()._publish_a_trace()
        if not is_new:
            self._traced.clear()


class Upgrade(Drill):
    """The rounds of its form name services. Those of one round are replaced at the same time."""

    def __init__(self, form, folder, postgres, kafka, replicas):
        super().__init__(form, folder, postgres, kafka)
        self._replicas = replicas

    def play(self, rounds):
        self._began = time.monotonic()
        with WatchedLoad(self.cluster, self.ledger, self.form.kafka_batch) as self.load:
            self.calls = self.load.calls
            self._serve_the_first_release()
            self._migrate()
            for services in rounds:
                self._begin(f"Replacing {', '.join(services)}")
                with ThreadPoolExecutor(len(services)) as threads:
                    list(threads.map(self._replace, services))
            self._apply_the_suite()
        self._settle()
        self._say("Nothing is on its way. The audit begins")
        return Audit(self)

    def _deploy(self, database, **settings):
        release = own_server(fetch_release)
        # The first command of this checkout does the imports for all, and should not have the load to compete with.
        assert complete(["--version"], os.environ).returncode == 0
        settings |= {"program": release, "replicas": self._replicas}
        return self.enter_context(Cluster(self._folder, database, self.kafka.bootstrap, **settings))

    def _serve_the_first_release(self):
        self._begin(BEFORE)
        self.load.turns_wanted = self.form.turns
        self.load.set_off_an_alert()
        eventually(lambda: self.mailbox.mails and len(self.ledger.turns) >= self.form.turns, PATIENCE)
        self._await_answers("reading a report", *TAKEN.values())

    def _migrate(self):
        self._begin("Backing up")
        dump = [fetch_postgres() / "pg_dump", "--format=custom", f"--file={self._folder / 'runjury.dump'}"]
        subprocess.run([*dump, self.cluster.database_url], check=True)
        self.cluster.program = RUNJURY
        self._begin("Migrating")
        self._command("migrate")
        self._begin(MIGRATED)
        self.load.set_off_an_alert()
        self._await_answers(*TAKEN.values())

    def _replace(self, service):
        """As a Deployment of the chart does: an old replica goes once a new one is ready."""
        cluster = self.cluster
        balancer = cluster.balancers[service]
        for old in cluster.replicas[service]:
            new = cluster.add_replica(service)
            cluster.replicas[service] += (new,)
            balancer.ports.append(cluster.ports[new])
            # An upgrade is not always quick, and each mixture has to take its share of the load.
            time.sleep(self.form.seconds_between)
            balancer.ports.remove(cluster.ports[old])
            # The chart's delay before it stops a pod.
            time.sleep(self.form.outage_seconds)
            assert cluster.kill(old, signal.SIGTERM) == 0

    def _apply_the_suite(self):
        self._begin(AFTER)
        suite = defaultdict(list)
        for document in documents(self.agent.url, self.judge.url):
            for part, items in document.items():
                suite[part] += items
        file = self._folder / "suite.json"
        file.write_text(json.dumps(suite))
        self.cluster.environment["RUNJURY_API_KEY"] = KEY
        self._command("apply", file, "--server", self.cluster.url)
        self._await_answers(*self.calls.answered(BEFORE))

    def _command(self, *arguments):
        done = self.cluster.command(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr

    def _await_answers(self, *kinds):
        time.sleep(self.form.seconds_between)
        eventually(lambda: self.calls.answered(self.calls.step) >= set(kinds), PATIENCE)

    def _begin(self, step):
        self.calls.step = step
        self._say(step)
