import asyncio
import json
import random

import pytest

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.callers import ALL_CAPABILITIES
from runjury_contracts.access.organizations import FirstAdmin, OrganizationSpec, lineage, switched_off
from runjury_contracts.access.people import SignIn
from runjury_contracts.events.topics import topics_of
from runjury_distributed import process
from runjury_kit.loops import running
from runjury_kit.settings import Settings, SetupError
from runjury_registry.organizations import jobs
from runjury_registry.organizations.bootstrap import bootstrap, first_admin
from runjury_registry.organizations.store import create_child
from runjury_registry.people.service import sign_in
from runjury_registry.tables import schema
from tests.support.servers import fresh_database, query

ADA = "ada@example.com"


async def test_the_first_admin_is_made_once_and_a_bad_setting_is_refused_without_being_shown(registry):
    for bad in ("hunter2", f"{ADA}:hunter2", "ada:hunter2hunter2"):
        with pytest.raises(SetupError, match="RUNJURY_BOOTSTRAP_ADMIN must be email:password") as refusal:
            await first_admin(registry, bad)
        assert "hunter2" not in str(refusal.value)
    assert await first_admin(registry, f"{ADA}:with: a colon")
    assert not await first_admin(registry, "bob@example.com:another password")
    assert (await sign_in(registry, SignIn(email=ADA, password="with: a colon"))).person.role == "admin"


async def test_the_first_key_and_admin_are_logged_once_as_the_operators(registry):
    for _ in range(2):
        await bootstrap(registry, Settings(bootstrap_key="a key that is long enough"))
        await first_admin(registry, f"{ADA}:a long password")
    sent = await registry.context.db.read(lambda connection: connection.execute(schema.outbox.select()).all())
    logged = [(entry["actor"], entry["action"]) for entry in (json.loads(row.payload)["data"] for row in sent)]
    assert sorted(logged) == [("operator", "create_key"), ("operator", "create_person")]


def test_a_capability_is_on_only_if_every_ceiling_above_has_it_and_the_highest_lack_is_named():
    chance = random.Random(1)
    for _ in range(200):
        line = lineage("--".join(chance.choices(["a", "a-b", "c"], k=chance.randint(1, 5))))
        given = {name: [c for c in ALL_CAPABILITIES if chance.random() < 0.8] for name in line}
        off = switched_off(line[-1], given)
        for capability in ALL_CAPABILITIES:
            lacking = [depth for depth, name in enumerate(line) if capability not in given[name]]
            assert (capability in off) == bool(lacking)
            if lacking:
                assert (repr(line[lacking[0] - 1]) if lacking[0] else "the operator") in off[capability]


async def test_the_tree_ends_before_a_topics_name_is_too_long_for_kafka(registry):
    def below(parent, length):
        spec = OrganizationSpec(name="n" * length, admin=FirstAdmin(email=ADA, password="a password"))
        return registry.change(parent, lambda tenant: create_child(tenant, parent, spec, "a hash").identifier)

    parent = await below(await below("default", 40), 40)
    assert max(len(f"{'p' * 100}.{topic}") for topic in topics_of(await below(parent, 35))) <= 249
    with pytest.raises(Refused, match="over 128 characters"):
        await below(parent, 36)


async def test_topics_that_could_not_be_made_are_made_once_kafka_is_back(registry, monkeypatch):
    asked, back = [], asyncio.Event()

    async def create_topics(_settings, names):
        asked.append(names)
        if len(asked) < 3:
            raise Unavailable("Kafka is not available.")
        back.set()

    monkeypatch.setattr("runjury_kit.bus.kafka.topics.create_topics", create_topics)
    await jobs.make_now(registry.context, "default")
    async with running(jobs.topic_loops(registry.context)):
        await back.wait()
    assert asked == [["ingest.default", "outcomes.default"]] * 3


def test_migrating_makes_the_topics_of_every_organization(postgres_url, monkeypatch):
    made = []
    monkeypatch.setattr(process, "SERVICES", ["registry"])
    monkeypatch.setattr(process, "create_topics", lambda _settings, names: asyncio.sleep(0, made.append(names)))
    with fresh_database(postgres_url) as url, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        settings = Settings(database_url=url, kafka_bootstrap="127.0.0.1")
        runner.run(process.migrate_all(settings))
        row = "(organization, settings, created_at) VALUES ('acme', '{}', now())"
        query(url, f"INSERT INTO registry.registry_organizations {row}")
        runner.run(process.migrate_all(settings))
    assert set(made[1]) - set(made[0]) == {"ingest.acme", "outcomes.acme"}
    assert "ingest.default" in made[0]
