import asyncio
import json
import re

import pytest
from aiokafka import AIOKafkaProducer

from runjury_contracts.events.recorded import TurnGraded
from runjury_contracts.events.topics import CATALOGUE
from runjury_contracts.generate import example
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.deployments import WAYS, Embedded, deploy

[TURN] = (example(channel) for channel in CATALOGUE if channel.event is TurnGraded)
TURN["data"]["checks"].pop()


def deliver(deployment, payload):
    """Puts a record where turns are read from."""

    async def publish():
        async with AIOKafkaProducer(bootstrap_servers=deployment.kafka_bootstrap) as producer:
            await producer.send_and_wait(f"{deployment.topic_prefix}.{TurnGraded.topic}", payload)

    if isinstance(deployment, Embedded):
        values = f"'default', '{TurnGraded.topic}', '', 1, '2026-01-01 00:00:00', x'{payload.hex()}'"
        deployment.sql(
            f"INSERT INTO orchestrator_outbox (organization, topic, key, size, created_at, payload) VALUES ({values})"
        )
    else:
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            runner.run(publish())


def refuse_turns(deployment):
    """Makes the aggregator's table refuse every row, as a bug would. Returns the statement that mends it."""
    turns = deployment.table("aggregator", "stored_turns")
    if isinstance(deployment, Embedded):
        deployment.sql(f"CREATE TRIGGER bug BEFORE INSERT ON {turns} BEGIN SELECT RAISE(ABORT, 'a bug'); END")
        return "DROP TRIGGER bug"
    deployment.sql(f"ALTER TABLE {turns} ADD CONSTRAINT bug CHECK (false) NOT VALID")
    return f"ALTER TABLE {turns} DROP CONSTRAINT bug"


@pytest.mark.long
@pytest.mark.parametrize("way", WAYS)
def test_dead_letters_are_listed_replayed_and_discarded_while_the_rest_moves_on(request, tmp_path, agent, way):
    with deploy(way, request, tmp_path) as deployment:

        def dead_letters(*arguments, status=0):
            done = deployment.command("dead-letters", *arguments, *deployment.database_flags)
            assert done.returncode == status, done.stderr
            return done.stdout + done.stderr

        mend = refuse_turns(deployment)
        deliver(deployment, json.dumps(TURN).encode())
        deliver(deployment, b'{"type": "\\u001b[2J"}\n{}')
        assert deployment.api.evaluate(suite("t", agent.url, scenario("One", step("a", contains("a")))))["score"] == 100
        eventually(lambda: len(deployment.dead_letters()) == 4)
        deployment.sql(mend)

        listed = re.findall(r"^(DLT-\w+)  .*Z  (\w+)  (.+)\n    (\w+)", dead_letters("list"), re.MULTILINE)
        assert sorted((service, reason) for _, service, _, reason in listed) == [
            *[("aggregator", "IntegrityError")] * 2,
            *[("aggregator", "Not")] * 2,
        ]
        origin = r"orchestrator_outbox row \d+" if way == "embedded" else rf".*\.{TurnGraded.topic}\[\d\]@\d+"
        assert all(re.fullmatch(origin, found) for _, _, found, _ in listed)
        unreadable = sorted(letter for letter, *_, reason in listed if reason == "Not")

        assert dead_letters("replay", "--all").startswith("4 will be replayed")
        eventually(lambda: sorted(letter for letter, _ in deployment.dead_letters()) == unreadable)
        assert len(deployment.api.items("/v1/turns")) == 2
        assert [one["status"] for one in deployment.api.get(f"/v1/turns/{TURN['data']['turn']['id']}")["outcomes"]] == [
            "passed"
        ]

        assert "--all" in dead_letters("discard", status=2)
        assert "There is no dead letter 'DLT-0'" in dead_letters("discard", unreadable[0], "DLT-0", status=2)
        assert [letter for letter, _ in deployment.dead_letters()] == unreadable[1:]
        assert dead_letters("discard", "--all") == "1 discarded.\n"
        assert dead_letters() == "There are no dead letters.\n"


@pytest.mark.parametrize("content", [None, "My notes. " * 100])
def test_a_folder_without_a_database_is_named(tmp_path, content):
    if content:
        (tmp_path / "runjury.db").write_text(content)
    done = Embedded(tmp_path).command("dead-letters", "--data", str(tmp_path))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert str(tmp_path / "runjury.db") in done.stderr
