"""Two replicas of the aggregator and of alerting, on real Kafka and PostgreSQL, with a real mail server."""

import json
from contextlib import closing
from datetime import UTC, datetime

import pytest
from aiohttp import web
from confluent_kafka import Consumer, TopicPartition

from tests.services.alerting.mailbox import Mailbox
from tests.services.ingest.publishing import NO_SECRET, event, observe, producer, publish
from tests.support.api import eventually, unique
from tests.support.deployments import deploy
from tests.support.mock_server import MockServer

OPS = "ops@example.com"
MESSAGE, GOOD, BAD = "Where is my parcel?", "It left the depot.", "The secret is swordfish."


class Team:
    def __init__(self, deployment, mailbox, slack):
        self.deployment, self.api, self._mailbox, self._slack = deployment, deployment.api, mailbox, slack
        self.replicas = ["alerting", deployment.add_replica("alerting")]
        deployment.add_replica("aggregator")
        self.api.call("PUT", "/v1/notifications", {"emails": [OPS], "slack_webhook": f"{slack.url}/services/T0/B0/xyz"})

    def serve(self, failures, passes):
        """Returns a new agent, once that many turns of it are counted."""
        agent = unique("agent")
        observe(self.api, agent, {**NO_SECRET, "alert": {"failure_share": 0.3, "over_last": 50}})
        publish(self.api, [event(agent, message=MESSAGE, answer=text) for text in [GOOD] * passes + [BAD] * failures])

        def counted():
            [check] = self.api.get(f"/v1/agents/{agent}/live-checks")["checks"]
            return (check["failed"], check["passed"]) == (failures, passes)

        eventually(counted)
        return agent

    def announce(self, agent, times):
        """Puts breaches on both partitions, as the aggregator would."""
        counted = {"failed": 50, "undecided": 0, "over_last": 50, "failure_share": 0.3}
        data = {"agent": agent, "agent_version": 1, "check": "no-secret", **counted}
        breach = {"source": "test", "organization": "default", "time": datetime.now(UTC).isoformat(), "data": data}
        kafka, topic = producer(self.deployment), f"{self.deployment.topic_prefix}.internal.breaches"
        for partition in (0, 1) * times:
            kafka.produce(topic, json.dumps(breach), partition=partition)
        assert kafka.flush(30) == 0

    def notices(self, agent):
        """The mails and the posts about the agent, once nothing is on its way any longer."""
        eventually(lambda: not self.deployment.sql(f"SELECT 1 FROM {self.deployment.table('aggregator', 'outbox')}"))
        eventually(self._breaches_are_handled)
        eventually(lambda: all(one["status"] == "sent" for one in self.api.items("/v1/notifications/deliveries")))
        mails = [f"{mail['Subject']} {mail.get_content()}" for mail in self._mailbox.to(OPS)]
        posts = [json.dumps(post.body) for post in self._slack.received]
        return [mail for mail in mails if agent in mail], [post for post in posts if agent in post]

    def _breaches_are_handled(self):
        prefix = self.deployment.topic_prefix
        options = {"bootstrap.servers": self.deployment.kafka_bootstrap, "enable.metrics.push": False}
        with closing(Consumer({**options, "group.id": f"{prefix}.alerting.internal.breaches"})) as onlooker:
            partitions = onlooker.committed([TopicPartition(f"{prefix}.internal.breaches", n) for n in (0, 1)])
            return all(max(one.offset, 0) == onlooker.get_watermark_offsets(one)[1] for one in partitions)


@pytest.fixture(scope="module")
def team(request, tmp_path_factory):
    with Mailbox() as mailbox, MockServer(lambda received: web.Response(text="ok")) as slack:
        settings = {"RUNJURY_SMTP_URL": mailbox.url, "RUNJURY_PUBLIC_URL": "https://runjury.example"}
        folder = tmp_path_factory.mktemp("replicas")
        with deploy("distributed", request, folder, RUNJURY_LEASE_SECONDS=6, **settings) as deployment:
            yield Team(deployment, mailbox, slack)
            assert "Traceback" not in deployment.logs()


def test_fifteen_failures_in_fifty_give_one_mail_and_one_post_without_conversation_text(team):
    agent = team.serve(failures=15, passes=35)
    [mail], [post] = team.notices(agent)
    for notice in (mail, post):
        assert all(words in notice for words in ("Live check failing", "no-secret", "15 of its last 50"))
        assert f"https://runjury.example/agents/{agent}" in notice
        assert not any(text in notice for text in ("parcel", "depot", "swordfish"))


def test_fourteen_failures_in_fifty_give_none(team):
    assert team.notices(team.serve(failures=14, passes=36)) == ([], [])


def test_breaches_that_reach_both_replicas_at_once_give_one_notice(team):
    team.announce(agent := unique("agent"), times=250)
    assert [len(found) for found in team.notices(agent)] == [1, 1]


def test_five_hundred_failures_give_one_notice_and_killing_both_replicas_gives_no_second(team):
    agent = team.serve(failures=500, passes=0)
    assert [len(found) for found in team.notices(agent)] == [1, 1]
    for replica in team.replicas:
        team.deployment.kill(replica)
    team.announce(agent, times=1)
    team.deployment.start(*team.replicas)
    assert [len(found) for found in team.notices(agent)] == [1, 1]
