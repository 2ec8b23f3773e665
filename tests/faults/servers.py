"""Servers as a platform team runs them, which outlive the loss of one."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import permutations

from deploy.local.kafka import Kafka, new_cluster_id
from deploy.local.pgbouncer import PgBouncer
from deploy.local.postgres import Postgres
from deploy.local.server import HOST, free_port
from tests.support.api import eventually
from tests.support.balancer import Balancer
from tests.support.servers import query

NODES = (1, 2, 3)
PATIENCE = 180


class Broker(Kafka):
    """One of several, each of which is a controller too.

    It knows the others as `node-1` and so on, and finds them all at `outlet`, a loopback address of its own. So what
    passes between two brokers can be told from all else, and be cut.
    """

    def __init__(self, node, controllers, cluster_id):
        super().__init__()
        self.node = node
        self.outlet = f"127.0.0.{10 + node}"
        self.inner_ports = {"CONTROLLER": controllers[node], "REPLICATION": free_port()}
        self._controllers = controllers
        self._cluster_id = cluster_id

    def _settings(self):
        alone = super()._settings()
        del alone["controller.quorum.bootstrap.servers"]
        ports = {"PLAINTEXT": self.port, **self.inner_ports}
        inner = [f"{name}://node-{self.node}:{port}" for name, port in self.inner_ports.items()]
        return alone | {
            "node.id": self.node,
            "listeners": ",".join(f"{name}://{HOST}:{port}" for name, port in ports.items()),
            "advertised.listeners": ",".join([f"PLAINTEXT://{self.bootstrap}", *inner]),
            "listener.security.protocol.map": ",".join(f"{name}:PLAINTEXT" for name in ports),
            "inter.broker.listener.name": "REPLICATION",
            "controller.quorum.voters": ",".join(f"{n}@node-{n}:{port}" for n, port in self._controllers.items()),
            "offsets.topic.replication.factor": len(NODES),
            "offsets.topic.num.partitions": len(NODES),
            "min.insync.replicas": 2,
            "broker.session.timeout.ms": 9000,
            "broker.heartbeat.interval.ms": 1000,
            # Otherwise one broker would soon lead everything.
            "leader.imbalance.check.interval.seconds": 20,
        }

    def _prepare(self):
        others = [f"{self.outlet} node-{node}" for node in NODES if node != self.node]
        (self.folder / "hosts").write_text("\n".join([f"{HOST} localhost node-{self.node}", *others]))
        super()._prepare()

    def _java(self, *arguments):
        return super()._java("-Djdk.net.hosts.file=hosts", *arguments)

    def _format_options(self):
        return [f"--cluster-id={self._cluster_id}"]


class KafkaCluster:
    """Three brokers."""

    def __init__(self):
        controllers = {node: free_port() for node in NODES}
        cluster_id = new_cluster_id()
        self.brokers = [Broker(node, controllers, cluster_id) for node in NODES]
        self.bootstrap = ",".join(broker.bootstrap for broker in self.brokers)
        self._links = {
            Balancer([port], (caller.outlet, port)): (caller, called)
            for caller, called in permutations(self.brokers, 2)
            for port in called.inner_ports.values()
        }

    def __enter__(self):
        with ExitStack() as stack:
            for link in self._links:
                stack.enter_context(link)
            stack.callback(self._each, Broker.__exit__)
            self._each(Broker.__enter__)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @contextmanager
    def lost(self, broker):
        broker.crash()
        try:
            yield
        finally:
            broker.start()

    @contextmanager
    def cut_off(self, broker):
        """From the other brokers. Clients still reach it, and it goes on believing that it leads."""
        links = [link for link, ends in self._links.items() if broker in ends]
        for link in links:
            link.cut()
        try:
            yield
        finally:
            for link in links:
                link.mend()

    @contextmanager
    def frozen(self, broker):
        """To brokers and clients alike it is a machine that has dropped off the network: no answer, and no refusal."""
        os.kill(broker.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(broker.pid, signal.SIGCONT)

    def start(self):
        self._each(Broker.start)

    def crash(self):
        self._each(Broker.crash)

    def _each(self, action):
        """At once, since none is ready before most are there."""
        with ThreadPoolExecutor(len(self.brokers)) as threads:
            list(threads.map(action, self.brokers))


class Standby(Postgres):
    """A copy of a running server, which it follows."""

    ready_line = "database system is ready to accept"

    def __init__(self, primary):
        super().__init__()
        self._password = primary._password
        self._source = primary.url

    def _fill(self, password_file):
        options = ["--pgdata=data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
        self._run([self._binaries / "pg_basebackup", f"--dbname={self._source}", *options])


class PostgresPair:
    """A primary whose commits wait for its standby, and PgBouncer before it.

    `url` leads past PgBouncer, to whichever server is the primary.
    """

    def __init__(self):
        self._primary = Postgres()
        self.pooler = PgBouncer(self._primary.url)

    def __enter__(self):
        with ExitStack() as stack:
            self._stack = stack
            stack.enter_context(self._primary)
            stack.enter_context(self.pooler)
            self._address = stack.enter_context(Balancer([self._primary.port]))
            self.url = self._primary.url.replace(f":{self._primary.port}/", f":{self._address.port}/")
            self._set(wal_keep_size="2GB", max_wal_size="4GB", wal_retrieve_retry_interval="200ms")
            self.add_standby()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def start(self):
        self._primary.start()

    def crash(self):
        self._primary.crash()

    def add_standby(self):
        """Returns once commits wait for it."""
        self._standby = self._stack.enter_context(Standby(self._primary))
        self._await_sender("state = 'streaming'")
        self._set(synchronous_standby_names="*")
        self._await_sender("sync_state = 'sync'")

    def stop_replicating(self):
        """From now on commits reach only the primary's own log, and wait. Only a crash ends that."""
        os.kill(self._await_sender("sync_state = 'sync'"), signal.SIGSTOP)

    def promote(self):
        """The primary is gone for good. Commits wait for nobody until `add_standby`."""
        self._primary.__exit__()
        self._primary = self._standby
        self._address.ports = [self._primary.port]
        self._set(synchronous_standby_names="")
        assert query(self.url, f"SELECT pg_promote(wait_seconds => {PATIENCE})")[0][0]
        self.pooler.lead_to(self._primary.url)

    def _set(self, **settings):
        for name, value in settings.items():
            query(self.url, f"ALTER SYSTEM SET {name} = '{value}'")
        query(self.url, "SELECT pg_reload_conf()")

    def _await_sender(self, condition):
        """The id of the process that sends to the standby."""
        senders = f"SELECT pid FROM pg_stat_replication WHERE {condition}"
        return eventually(lambda: query(self.url, senders), PATIENCE)[0][0]
