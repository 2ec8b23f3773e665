"""What a caller of the chat route gets while parts of a deployment are down."""

import signal
import time

import openai
import pytest

from deploy.local.kafka import Kafka
from deploy.local.postgres import Postgres
from tests.support.api import eventually
from tests.support.chat import FALLBACK, IBAN, WITHHELD, Chat, assistant, guarded_suite, live, no_iban
from tests.support.deployments import Distributed
from tests.support.mock_server import verdict
from tests.support.servers import own_server


@pytest.mark.timeout(500)
def test_guarded_turns_go_on_until_nothing_can_record_them_and_each_is_counted_once(tmp_path, agent, judge, name):
    agent.respond = lambda received: IBAN if received.message == "leak" else "Fine."
    judge.respond = lambda received: verdict(0 if "poem" in received.message else 1)
    on_topic = live("on-topic", "llm_judge", where="input", expected="It is about orders.")
    with (
        own_server(Postgres) as postgres,
        own_server(Kafka) as kafka,
        Distributed(tmp_path, postgres.url, kafka.bootstrap, RUNJURY_LEASE_SECONDS=2) as deployment,
    ):
        api, taken = deployment.api, []
        api.apply(guarded_suite(name, agent.url, no_iban(), on_topic, judge=judge.url))
        chat = Chat(api, name)

        def converse():
            replies = [chat.say("A poem"), chat.say("A poem", assistant(FALLBACK), "Hi"), chat.say("leak", stream=True)]
            assert [said.text for said in replies] == [FALLBACK, "Fine.", WITHHELD]
            assert "poem" not in str([received.body for received in agent.received])
            taken.extend(said.turn_id for said in replies)

        def converse_past_the_caches():
            fresh_until = time.monotonic() + 2.5
            while time.monotonic() < fresh_until:
                converse()
                time.sleep(0.2)
            converse()

        converse()
        deployment.kill("registry")
        converse_past_the_caches()
        assert (
            api.http.post("/v1/chat/completions", json={"model": "other", "messages": [{"role": "user"}]}).status_code
            == 503
        )
        deployment.revive()

        kafka.crash()
        converse()
        # What was acknowledged is in the outbox, and not only in the gateway's memory.
        deployment.kill("gateway", signal.SIGKILL)
        deployment.revive()
        converse()
        kafka.start()
        eventually(
            lambda: deployment.sql(f"SELECT count(*) FROM {deployment.table('gateway', 'outbox')}") == [(0,)], 120
        )

        postgres.crash()
        converse_past_the_caches()

        kafka.crash()
        calls = len(agent.received), len(judge.received)
        with pytest.raises(openai.InternalServerError) as refusal:
            chat.say("Hi")
        assert (refusal.value.status_code, len(agent.received), len(judge.received)) == (503, *calls)

        postgres.start()
        kafka.start()
        eventually(lambda: api.http.get(f"/v1/agents/{name}").is_success)
        converse()

        rounds = len(taken) // 3
        expected = {"no-iban": (rounds, rounds), "on-topic": (2 * rounds, rounds)}

        def counted():
            reply = api.http.get(f"/v1/agents/{name}/live-checks")
            return reply.is_success and {c["name"]: (c["passed"], c["failed"]) for c in reply.json()["checks"]}

        eventually(lambda: counted() == expected, 180)
        eventually(
            lambda: sorted(turn["id"] for turn in api.items("/v1/turns", agent=name, limit=500)) == sorted(taken)
        )
        assert deployment.dead_letters() == []
