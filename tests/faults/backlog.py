"""What a deployment still has to do, seen from outside: in Kafka, and in its outboxes and queues."""

from contextlib import closing, suppress
from functools import partial

from confluent_kafka import OFFSET_BEGINNING, Consumer, ConsumerGroupTopicPartitions, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec

from runjury_contracts.events.topics import CATALOGUE
from runjury_kit.service import SERVICES
from tests.support.api import eventually

TURN_TOPICS = ("internal.ungraded", "internal.graded")


class Backlog:
    def __init__(self, deployment):
        self._deployment, prefix = deployment, deployment.topic_prefix
        self._options = {"bootstrap.servers": deployment.kafka_bootstrap, "enable.metrics.push": False, "log_level": 0}
        self.admin = AdminClient(self._options)
        internal = [one for one in CATALOGUE if one.event.topic.startswith("internal.")]
        readers = {f"{service}.{one.event.topic}": one.event.topic for one in internal for service in one.consumers}
        readers["ingest.inbox"] = "ingest.default"
        self.topics = {f"{prefix}.{group}": f"{prefix}.{topic}" for group, topic in readers.items()}
        """By consumer group."""

    def members(self, group):
        name = f"{self._deployment.topic_prefix}.{group}"
        return len(self.admin.describe_consumer_groups([name])[name].result(60).members)

    def leaders_if_in_sync(self, topic="internal.graded"):
        """The brokers that lead its partitions, if every replica of every topic is in sync."""
        with suppress(KafkaException):
            topics = self.admin.list_topics(timeout=10).topics
            partitions = [one for each in topics.values() for one in each.partitions.values()]
            if partitions and all(not one.error and len(one.isrs) == len(one.replicas) for one in partitions):
                return [one.leader for one in topics[f"{self._deployment.topic_prefix}.{topic}"].partitions.values()]
        return None

    def records(self, *topics):
        """How many have ever been written to them."""
        return sum(self._ends([f"{self._deployment.topic_prefix}.{topic}" for topic in topics]).values())

    def read(self, topic):
        """The value of every record that has been written to it."""
        partitions = self._partitions(f"{self._deployment.topic_prefix}.{topic}")
        count = self.records(topic)
        with closing(Consumer({**self._options, "group.id": "onlooker", "enable.auto.commit": False})) as consumer:
            consumer.assign([TopicPartition(part.topic, part.partition, OFFSET_BEGINNING) for part in partitions])
            records = consumer.consume(count, timeout=60)
        assert [record.error() for record in records] == [None] * count
        return [record.value() for record in records]

    def unsent(self):
        return self._rows(self._deployment.table(service, "outbox") for service in SERVICES)

    def wait_until_done(self, within=240):
        """Until then, a redelivery could still spoil counts that look right."""
        try:
            eventually(lambda: not self._what_is_left(), within)
        except AssertionError as late:
            late.add_note(f"Left: {self._what_is_left()}.")
            raise

    def wait_until_read(self, *groups, within=240):
        """Each in turn has handled what is on its topic by then."""
        for group in (f"{self._deployment.topic_prefix}.{name}" for name in groups):
            eventually(partial(self._has_read, group, self._ends([self.topics[group]])), within)

    def rewind(self, moment):
        """As Kafka's own `--reset-offsets --to-datetime`, for every group. None may have a member."""
        for group, topic in self.topics.items():
            since = OffsetSpec.for_timestamp(int(moment.timestamp() * 1000))
            found = self.admin.list_offsets(dict.fromkeys(self._partitions(topic), since))
            firsts = [TopicPartition(topic, part.partition, first.result(60).offset) for part, first in found.items()]
            if parts := [part for part in firsts if part.offset >= 0]:
                altering = self.admin.alter_consumer_group_offsets([ConsumerGroupTopicPartitions(group, parts)])
                assert not any(part.error for part in altering[group].result(60).topic_partitions)

    def _what_is_left(self):
        """Work that moved from one place to another while they were looked at has made a topic longer."""
        table = self._deployment.table
        jobs = [f"{table(service, 'jobs')} WHERE ready_at IS NOT NULL" for service in ("orchestrator", "judge")]
        # The first release drops spans that it has judged before, and then has their empty trace wait ten minutes.
        has_spans = f"id IN (SELECT trace_id FROM {table('ingest', 'spans')})"
        stored = [*jobs, f"{table('ingest', 'traces')} WHERE due_at IS NOT NULL AND {has_spans}"]
        try:
            ends = self._ends(self.topics.values())
            if self.unsent():
                return "events in an outbox"
            if behind := next((group for group in self.topics if not self._has_read(group, ends)), None):
                return f"records for {behind}"
            if self._rows(stored):
                return "jobs or traces"
            return "new events" if self.unsent() or ends != self._ends(self.topics.values()) else None
        except KafkaException as error:
            # The client keeps the epoch of a former leader, and would be refused for good.
            self.admin = AdminClient(self._options)
            return f"what Kafka does not tell: {error}"

    def _has_read(self, group, ends):
        asked = ConsumerGroupTopicPartitions(group, self._partitions(self.topics[group]))
        committed = self.admin.list_consumer_group_offsets([asked])[group].result(60).topic_partitions
        return all(max(part.offset, 0) >= ends[part.topic, part.partition] for part in committed)

    def _ends(self, topics):
        asked = {part: OffsetSpec.latest() for topic in set(topics) for part in self._partitions(topic)}
        return {(p.topic, p.partition): end.result(60).offset for p, end in self.admin.list_offsets(asked).items()}

    def _partitions(self, topic):
        return [TopicPartition(topic, n) for n in range(int(self._deployment.environment["RUNJURY_KAFKA_PARTITIONS"]))]

    def _rows(self, sources):
        return self._deployment.sql("SELECT " + " + ".join(f"(SELECT count(*) FROM {one})" for one in sources))[0][0]
