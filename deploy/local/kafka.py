"""A one-node Apache Kafka in KRaft mode, run from the jars that Apache publishes for Maven."""

import base64
import hashlib
import re
import shutil
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

from deploy.local.programs import CACHE, UnavailableError, fetch_with
from deploy.local.server import HOST, Server, free_port

_POM = Path(__file__).with_name("pom.xml")
_OLDEST_JAVA = 17
_ADVICE = f"Kafka needs Java {_OLDEST_JAVA}+ and Maven (Debian: apt-get install default-jre-headless maven)."

_JAVA_OPTIONS = (
    "-Xms64m",
    "-Xmx512m",
    # The simplest collector and compiler start soonest, and leave the cores to the code under test.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
)

_SETTINGS = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
    # A topic that the product forgets to create must fail here, as it would on a well-run cluster.
    "auto.create.topics.enable": "false",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "share.coordinator.state.topic.replication.factor": 1,
    "share.coordinator.state.topic.min.isr": 1,
    "group.initial.rebalance.delay.ms": 0,
    # Lets a test ask for a short session, so that a killed consumer is soon replaced.
    "group.min.session.timeout.ms": 1000,
    # The default of 128 MB would take a quarter of the heap.
    "log.cleaner.dedupe.buffer.size": 8 * 1024 * 1024,
    # There is no other broker to hand partitions to.
    "controlled.shutdown.enable": "false",
    # A restarted broker waits for its former session to lapse, by default for 9 s.
    "broker.session.timeout.ms": 3000,
    "broker.heartbeat.interval.ms": 300,
}


def fetch_kafka() -> Path:
    """The folder of the broker's jars, which Maven fills on first use. Raises UnavailableError."""
    if _java_version() < _OLDEST_JAVA:
        raise UnavailableError(f"No recent Java was found. {_ADVICE}")
    jars = CACHE / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
    if jars.is_dir():
        return jars
    if not shutil.which("mvn"):
        raise UnavailableError(f"Maven was not found. {_ADVICE}")
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        # Renamed only when complete: an interrupted download is never mistaken for a broker.
        partial = Path(scratch) / "jars"
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={partial}"]
        fetch_with(["mvn", "--batch-mode", "--quiet", "--file", _POM, *goal], what="Kafka")
        with suppress(OSError):  # Another process finished first.
            partial.rename(jars)
    return jars


def _java_version() -> int:
    if not shutil.which("java"):
        return 0
    banner = subprocess.run(["java", "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "(\d+)', banner)
    return int(found[1]) if found else 0


def new_cluster_id() -> str:
    return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")


class Kafka(Server):
    name = "Kafka"
    ready_line = "Kafka Server started"

    def __init__(self) -> None:
        super().__init__()
        self._jars = fetch_kafka()

    @property
    def bootstrap(self) -> str:
        return f"{HOST}:{self.port}"

    def _settings(self) -> dict[str, object]:
        controller = f"{HOST}:{free_port()}"
        return _SETTINGS | {
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://{controller}",
            "controller.quorum.bootstrap.servers": controller,
            "log.dirs": self.folder / "data",
        }

    def _prepare(self) -> None:
        lines = (f"{key}={value}\n" for key, value in self._settings().items())
        (self.folder / "server.properties").write_text("".join(lines))
        arguments = ["format", *self._format_options(), "--config=server.properties"]
        self._run(self._java("kafka.tools.StorageTool", *arguments))

    def _format_options(self) -> list[str]:
        return ["--standalone", f"--cluster-id={new_cluster_id()}"]

    def _command(self) -> list[str]:
        return self._java("kafka.Kafka", "server.properties")

    def _java(self, *arguments: str) -> list[str]:
        # Compression libraries unpack themselves into the temporary folder, and a crash would leave them there.
        return ["java", *_JAVA_OPTIONS, f"-Djava.io.tmpdir={self.folder}", "-cp", f"{self._jars}/*", *arguments]
