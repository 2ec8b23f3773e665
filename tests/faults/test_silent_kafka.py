"""Connections to Kafka that stay open and say nothing more, as after a firewall has forgotten them."""

import pytest

from deploy.local.kafka import Kafka
from deploy.local.server import HOST
from tests.support.api import eventually
from tests.support.balancer import Balancer
from tests.support.chat import Chat, guarded_suite
from tests.support.deployments import Distributed
from tests.support.servers import fresh_database, own_server

pytestmark = pytest.mark.timeout(500)


class RelayedKafka(Kafka):
    def __init__(self, relay):
        super().__init__()
        relay.ports.append(self.port)
        self.relayed = f"{HOST}:{relay.port}"

    def _settings(self):
        return super()._settings() | {"advertised.listeners": f"PLAINTEXT://{self.relayed}"}


def test_guarded_turns_reach_kafka_by_new_connections_when_postgresql_stops_later(tmp_path, postgres, agent):
    with (
        Balancer([]) as relay,
        own_server(lambda: RelayedKafka(relay)) as kafka,
        fresh_database(postgres.url) as url,
        Distributed(tmp_path, url, kafka.relayed) as deployment,
    ):
        deployment.api.apply(guarded_suite("shop", agent.url))
        chat = Chat(deployment.api, "shop")
        chat.client = chat.client.with_options(max_retries=0)
        taken = [chat.say("Before").turn_id]
        eventually(lambda: deployment.api.items("/v1/turns", agent="shop"))

        relay.silence()
        postgres.crash()
        try:
            taken += [chat.say("During").turn_id for _ in range(3)]
        finally:
            postgres.start()

        def stored():
            reply = deployment.api.http.get("/v1/turns", params={"agent": "shop"})
            return reply.is_success and sorted(turn["id"] for turn in reply.json()["items"])

        eventually(lambda: stored() == sorted(taken), within=180)
