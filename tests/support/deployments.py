"""Runjury as users run it: the `runjury` command, in real processes, either way."""

import os
import signal
import socket
import sqlite3
import time
import uuid
import zlib
from contextlib import closing, contextmanager, suppress

import httpx
import zstandard

from deploy.local.server import free_port
from runjury_kit.service import SERVICES
from runjury_kit.settings import Settings
from tests.support.api import NO_TLS, Api, eventually
from tests.support.people import ADMIN, PASSWORD
from tests.support.processes import RUNJURY as RUNJURY
from tests.support.processes import complete, launch
from tests.support.servers import fresh_database, query
from tests.support.worker_groups import own_share

KEY = "the-tests-bootstrap-key"
WAYS = ["embedded", "distributed"]
SHORT_TIMERS = {
    "RUNJURY_BATCH_SECONDS": 0.03,
    "RUNJURY_CACHE_SECONDS": 0.5,
    "RUNJURY_TRACE_QUIET_SECONDS": 0.5,
    "RUNJURY_GUARD_WAIT_SECONDS": 1,
    "RUNJURY_ROLLOUT_SECONDS": 1,
}
"""What tests would otherwise wait out. The fault drill and the benchmarks keep the defaults."""
# No other worker, no local server and no outgoing connection takes one of these while its process is not listening.
_OWN_PORTS = own_share(10_100, 15_000)


def readable(cell):
    """A cell as text, unpacked if it is compressed."""
    if not isinstance(cell, bytes):
        return str(cell)
    with suppress(zstandard.ZstdError):
        cell = zstandard.decompress(cell)
    with suppress(zlib.error):
        cell = zlib.decompress(cell, zlib.MAX_WBITS | 32)
    return cell.decode(errors="replace")


def free_ports(count):
    return [free_port(_OWN_PORTS) for _ in range(count)]


class Deployment:
    """Processes are named for their service. Embedded, every name means the one process.

    Unless `forked`, each is the installed command started anew, which imports only what it asks for.
    `program` is that command, and may be another release's.
    """

    def __init__(self, folder, settings, forked=True, program=RUNJURY):
        self.folder, self._forked = folder, forked
        self.program = program
        first = {"RUNJURY_BOOTSTRAP_KEY": KEY, "RUNJURY_BOOTSTRAP_ADMIN": f"{ADMIN}:{PASSWORD}"}
        self.environment = first | {key: str(value) for key, value in settings.items()}
        self.ports = {}
        self._commands = {}
        self._processes = {}

    def __enter__(self):
        try:
            self.start(*self._commands)
        except BaseException:
            self.__exit__()
            raise
        self.url = self.url_of("gateway")
        self.api = Api(self.url, KEY)
        return self

    def __exit__(self, *exception):
        for process in self._processes.values():
            process.kill()
            process.wait()

    def url_of(self, name):
        return f"http://127.0.0.1:{self.ports[self._process_of(name)]}"

    def start(self, *names):
        names = {self._process_of(name) for name in names}
        for name in names:
            with (self.folder / f"{name}.log").open("a") as log:
                arguments = [*self._commands[name], "--port", self.ports[name]]
                self._processes[name] = launch(
                    arguments, self._environ(), log, log, forked=self._forked, program=self.program
                )
        for name in names:
            eventually(lambda name=name: self._ready(name), within=90)

    def kill(self, name, how=signal.SIGKILL):
        """Returns the exit status."""
        process = self._processes[self._process_of(name)]
        process.send_signal(how)
        return process.wait(60)

    def pid_of(self, name):
        return self._processes[self._process_of(name)].pid

    def send(self, name, how):
        """Sends a signal, such as SIGSTOP, and does not wait."""
        self._processes[self._process_of(name)].send_signal(how)

    def wait(self, name):
        """The exit status, once the process has ended."""
        return self._processes[self._process_of(name)].wait(60)

    def revive(self):
        """Starts the processes that have ended."""
        self.start(*(name for name, process in self._processes.items() if process.poll() is not None))

    def listens(self, name):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports[self._process_of(name)])) == 0

    def outlast_caches(self):
        """Returns once every service has to ask the registry again."""
        default = Settings.model_fields["cache_seconds"].default
        time.sleep(float(self.environment.get("RUNJURY_CACHE_SECONDS", default)) + 0.1)

    def dead_letters(self):
        tables = [self.table(service, "dead_letters") for service in SERVICES]
        return self.sql(" UNION ALL ".join(f"SELECT id, reason FROM {table}" for table in tables))

    def command(self, *arguments):
        return complete(arguments, self._environ(), forked=self._forked, program=self.program)

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))

    def tables_as_text(self, read=readable):
        tables = self.tables().items()
        return {table: "\n".join(read(cell) for row in rows for cell in row) for table, rows in tables}

    def tables_holding(self, text):
        """Those from which it can be read without the secret key."""
        return sorted(table for table, content in self.tables_as_text().items() if text in content)

    def _environ(self):
        return {**os.environ, **self.environment}

    def _ready(self, name):
        if self._processes[name].poll() is not None:
            raise RuntimeError(f"{name} stopped:\n{self.logs()}")
        try:
            return httpx.get(f"{self.url_of(name)}/readyz", verify=NO_TLS).is_success
        except httpx.TransportError:
            return False


class Embedded(Deployment):
    def __init__(self, folder, *, forked=True, program=RUNJURY, **settings):
        super().__init__(folder, settings, forked, program)
        self.data = folder / "data"
        self.ports["serve"] = free_ports(1)[0]
        self._commands["serve"] = ["serve", "--data", str(self.data)]
        self.database_flags = ["--data", str(self.data)]

    def sql(self, statement):
        with closing(sqlite3.connect(self.data / "runjury.db", timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    def table(self, service, name):
        return f"{service}_{name}"

    def tables(self):
        names = self.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name: self.sql(f"SELECT * FROM {name}") for (name,) in names}

    def _process_of(self, name):
        return "serve"


class Distributed(Deployment):
    def __init__(self, folder, database_url, kafka_bootstrap, *, forked=True, program=RUNJURY, **settings):
        self.database_url, self.kafka_bootstrap = database_url, kafka_bootstrap
        self.topic_prefix = f"test-{uuid.uuid4().hex[:12]}"
        defaults = {
            "RUNJURY_DATABASE_URL": database_url,
            "RUNJURY_KAFKA_BOOTSTRAP": kafka_bootstrap,
            "RUNJURY_KAFKA_PARTITIONS": 2,
            "RUNJURY_TOPIC_PREFIX": self.topic_prefix,
            "RUNJURY_SECRET_KEY": "the-tests-secret-key",
            "RUNJURY_ALLOWED_NETWORKS": "127.0.0.0/8",
            # As the chart has.
            "RUNJURY_DATABASE_CONNECTIONS": 3,
        }
        super().__init__(folder, defaults | settings, forked, program)
        self.database_flags = []
        for name, port in zip(SERVICES, free_ports(len(SERVICES)), strict=True):
            self.ports[name], self._commands[name] = port, ["service", name]
            self.environment[f"RUNJURY_{name.upper()}_URL"] = self.url_of(name)

    def __enter__(self):
        migrated = self.command("migrate")
        assert migrated.returncode == 0, migrated.stderr
        return super().__enter__()

    def add_replica(self, service):
        """Starts one more process of the service, and returns its name."""
        name = f"{service}-{len(self.ports)}"
        self.ports[name], self._commands[name] = free_ports(1)[0], ["service", service]
        self.start(name)
        return name

    def remove_replica(self, name):
        """Stops it in good order, and returns the exit status."""
        status = self.kill(name, signal.SIGTERM)
        del self._processes[name]
        return status

    def sql(self, statement):
        return [tuple(row) for row in query(self.database_url, statement)]

    def table(self, service, name):
        return f"{service}.{service}_{name}"

    def tables(self):
        names = self.sql("SELECT schemaname, relname FROM pg_stat_user_tables")
        # One query is one connection, and one snapshot that a row on its way between two tables cannot slip past.
        # asyncpg reads an array inside a row only once a column has had its type.
        selects = (f"SELECT '{name}', ROW(t.*), NULL::integer[] FROM {at}.{name} t" for at, name in names)
        rows = self.sql(" UNION ALL ".join(selects))
        return {name: [row for table, row, _ in rows if table == name] for _, name in names}

    def _process_of(self, name):
        return name


class WithConsole(Distributed):
    """The console is a further process, at `url_of("console")`."""

    def __init__(self, *servers, **settings):
        super().__init__(*servers, **settings)
        self.ports["console"] = free_ports(1)[0]
        self._commands["console"] = ["service", "console"]
        self.environment["RUNJURY_GATEWAY_URL"] = self.url_of("gateway")


@contextmanager
def deploy(way, request, folder, **settings):
    """A running deployment of its own. `request` is pytest's, through which the shared servers are found."""
    settings = SHORT_TIMERS | settings
    if way == "embedded":
        with Embedded(folder, **settings) as deployment:
            yield deployment
    else:
        kafka, postgres = request.getfixturevalue("kafka_bootstrap"), request.getfixturevalue("postgres_url")
        with fresh_database(postgres) as database, Distributed(folder, database, kafka, **settings) as deployment:
            yield deployment
