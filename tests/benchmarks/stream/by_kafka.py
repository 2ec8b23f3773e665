"""Turns published to a Kafka of the run's own, and stored in a PostgreSQL that flushes its commits."""

import json
import subprocess
import sys
import threading
import time
from bisect import bisect_left

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic
from sqlalchemy.dialects import postgresql
from sqlalchemy.schema import CreateIndex, CreateTable

from deploy.local.kafka import Kafka, fetch_kafka
from deploy.local.postgres import Postgres, fetch_postgres
from runjury_aggregator.turns import tables
from tests.benchmarks.comparing import percentile, require
from tests.benchmarks.processes import LIMIT_SECONDS, PLAYERS, environment, scratch, wait_until
from tests.benchmarks.product import counted, verify_stored, wait_until_counted
from tests.benchmarks.stream.turns import BATCH, OBSERVED_AGENT, WARM_UP, cloud_event, following, message
from tests.benchmarks.workloads import ANSWER, CHECKS
from tests.support.deployments import Distributed
from tests.support.servers import query

PARTITIONS = 2


class OnServers:
    def install(self):
        fetch_kafka()
        fetch_postgres()

    def measure(self, sizes):
        with Kafka() as kafka, Postgres(durable=True) as postgres, scratch() as folder:
            return self.play(kafka.bootstrap, postgres.url, folder, sizes)


class Services(OnServers):
    title = "Runjury on Kafka and PostgreSQL, four checks"

    def play(self, bootstrap, database_url, folder, sizes):
        with Distributed(folder, database_url, bootstrap, RUNJURY_KAFKA_PARTITIONS=PARTITIONS) as deployment:
            api, topic = deployment.api, Topic.of(deployment)
            api.apply({"agents": [OBSERVED_AGENT]})
            rate, sent = topic.flood(sizes.turns, lambda turns: wait_until_counted(api, turns))
            paced = following(sent, max(1, round(rate / 2 * sizes.paced_seconds)))
            delays = _delays(api, topic, paced, rate / 2)
            wait_until_counted(api, paced.stop)
            verify_stored(api, list(map(message, range(paced.stop))), ANSWER, len(CHECKS))
        return {"turns_per_s": rate, "p99_s": percentile(delays, 99)}


class BareLoop(OnServers):
    title = "Bare consume-and-insert loop (the floor)"

    def play(self, bootstrap, database_url, folder, sizes):
        for table in (tables.turns, tables.outcomes):
            for statement in (CreateTable(table), *map(CreateIndex, table.indexes)):
                query(database_url, str(statement.compile(dialect=postgresql.dialect())))
        admin = AdminClient({"bootstrap.servers": bootstrap})
        admin.create_topics([NewTopic("turns", PARTITIONS)])["turns"].result()
        plan = {"bootstrap": bootstrap, "database_url": database_url, "topic": "turns", "checks": CHECKS}
        (folder / "plan.json").write_text(json.dumps(plan))
        stored = folder / "stored"
        stored.write_text("0")
        command = [sys.executable, PLAYERS / "bare_consumer.py", "plan.json"]
        with subprocess.Popen(command, cwd=folder, env=environment(folder)) as loop:

            def has_stored(turns):
                require("The loop's exit status", loop.poll(), None)
                return int(stored.read_text() or 0) >= turns

            try:
                topic = Topic(bootstrap, "turns")
                rate, sent = topic.flood(sizes.turns, lambda n: wait_until(lambda: has_stored(n), "Storing", 0.01))
            finally:
                loop.kill()
        passed = f"{tables.outcomes.name} WHERE content::json ->> 'status' = 'passed'"
        found = [query(database_url, f"SELECT count(*) FROM {rows}")[0][0] for rows in (tables.turns.name, passed)]
        require("Stored turns and passed outcomes", found, [sent.stop, sent.stop * len(CHECKS)])
        return {"turns_per_s": rate}


class Topic:
    """Published to by librdkafka, which leaves the cores to the consumers."""

    def __init__(self, bootstrap, name):
        settings = {"enable.idempotence": True, "batch.num.messages": BATCH, "queue.buffering.max.messages": 0}
        self._producer, self._name = Producer({"bootstrap.servers": bootstrap, **settings}), name

    @classmethod
    def of(cls, deployment):
        return cls(deployment.kafka_bootstrap, f"{deployment.topic_prefix}.ingest.default")

    def publish(self, number, event):
        self._producer.produce(self._name, event, key=str(number))

    def flush(self):
        require("Events that Kafka did not take", self._producer.flush(LIMIT_SECONDS), 0)

    def flood(self, count, wait_for):
        """Turns a second from the first publish until `wait_for` returns, and the numbers of the timed turns."""
        for numbers in (WARM_UP, following(WARM_UP, count)):
            events, started = list(map(cloud_event, numbers)), time.perf_counter()
            for number, event in zip(numbers, events, strict=True):
                self.publish(number, event)
            self.flush()
            wait_for(numbers.stop)
        return count / (time.perf_counter() - started), numbers


def _delays(api, topic, numbers, rate):
    """For the nth turn, the seconds from when it was due to be published until the rates were seen to hold n."""
    events, seen, started = list(map(cloud_event, numbers)), [], time.perf_counter()

    def publish():
        for place, (number, event) in enumerate(zip(numbers, events, strict=True)):
            time.sleep(max(0, started + place / rate - time.perf_counter()))
            topic.publish(number, event)
        topic.flush()

    def look():
        seen.append((counted(api), time.perf_counter() - started))
        return seen[-1][0] >= numbers.stop

    publisher = threading.Thread(target=publish)
    publisher.start()
    try:
        wait_until(look, "Counting")
    finally:
        publisher.join()
    return [seen[bisect_left(seen, (number + 1,))][1] - place / rate for place, number in enumerate(numbers)]
