"""Servers as a platform team runs them, which outlive the loss of one."""

from concurrent.futures import ThreadPoolExecutor

from deploy.local.kafka import Kafka, new_cluster_id
from deploy.local.server import HOST, free_port


class Broker(Kafka):
    """One of several, each of which is a controller too."""

    def __init__(self, node, controllers, cluster_id):
        super().__init__()
        self.node, self._controllers, self._cluster_id = node, controllers, cluster_id

    def _settings(self):
        alone = super()._settings()
        del alone["controller.quorum.bootstrap.servers"]
        return alone | {
            "node.id": self.node,
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://{self._controllers[self.node]}",
            "controller.quorum.voters": ",".join(f"{node}@{at}" for node, at in self._controllers.items()),
            "offsets.topic.replication.factor": len(self._controllers),
            "offsets.topic.num.partitions": len(self._controllers),
            "broker.session.timeout.ms": 9000,
        }

    def _format_options(self):
        return [f"--cluster-id={self._cluster_id}"]


class KafkaCluster:
    """Three brokers."""

    def __init__(self):
        controllers = {node: f"{HOST}:{free_port()}" for node in (1, 2, 3)}
        cluster_id = new_cluster_id()
        self.brokers = [Broker(node, controllers, cluster_id) for node in controllers]
        self.bootstrap = ",".join(broker.bootstrap for broker in self.brokers)

    def __enter__(self):
        try:
            self._each(Broker.__enter__)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self._each(Broker.__exit__)

    def start(self):
        self._each(Broker.start)

    def crash(self):
        self._each(Broker.crash)

    def _each(self, action):
        """At once, since none is ready before most are there."""
        with ThreadPoolExecutor(len(self.brokers)) as threads:
            list(threads.map(action, self.brokers))
