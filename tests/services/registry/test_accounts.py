import asyncio
import json
import random
from contextlib import AsyncExitStack
from datetime import timedelta
from types import SimpleNamespace

import pytest
from pydantic import SecretStr

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.callers import ALL_CAPABILITIES
from runjury_contracts.access.openid import OpenIdFinish, Provider
from runjury_contracts.access.organizations import FirstAdmin, OrganizationSpec, lineage, switched_off
from runjury_contracts.access.people import SignIn, plain_address
from runjury_contracts.events.topics import topics_of
from runjury_kit import distributed
from runjury_kit.loops import running
from runjury_kit.settings import Settings, SetupError
from runjury_registry.accounts import guesses, openid, passwords, people, signing_in, topics, tree
from runjury_registry.accounts.provider_calls import open_calls
from runjury_registry.founding import first_admin, found
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry
from tests.services.hosting import Clock, context_of, migrated_database
from tests.support.mock_server import MockServer
from tests.support.servers import fresh_database, query

ADA = "ada@example.com"


@pytest.fixture
async def registry(tmp_path):
    async with migrated_database(SimpleNamespace(param="sqlite"), tmp_path, schema) as db:
        made = Registry(context_of(db, schema))
        await found(made, made.context.settings)
        yield made


async def test_guesses_are_counted_for_each_address_and_organization_until_the_window_ends(registry):
    clock = Clock()

    def guess(organization="default", email=ADA):
        return registry.change(organization, lambda tenant: guesses.count(tenant, email, clock()))

    for _ in range(guesses.MOST_TRIES):
        await guess()
        clock.advance(minutes=1)
    with pytest.raises(Refused, match="Try again in 5 min") as refusal:
        await guess()
    assert refusal.value.retry_after == 300
    await guess(organization="other")
    await guess(email="bob@example.com")
    clock.advance(minutes=5)
    await guess()


async def test_a_password_that_is_changed_while_it_is_being_checked_starts_no_session(registry, monkeypatch):
    await first_admin(registry, f"{ADA}:the old password")
    check = passwords.matches

    async def overtaken(password, stored):
        await registry.change("default", lambda tenant: people.set_password(tenant, ADA, "a new hash"))
        return await check(password, stored)

    monkeypatch.setattr(passwords, "matches", overtaken)
    with pytest.raises(Refused, match="is wrong"):
        await signing_in.with_password(registry, SignIn(email=ADA, password="the old password"))


async def test_a_full_line_of_sign_ins_turns_the_next_away_and_then_frees_its_places():
    for _ in range(2):
        async with AsyncExitStack() as line:
            for _ in range(passwords.MOST_WAITING):
                await line.enter_async_context(passwords.place_in_line())
            with pytest.raises(Refused, match="at once"):
                await line.enter_async_context(passwords.place_in_line())


async def test_a_password_is_the_same_however_its_accents_are_composed():
    stored = await passwords.hashed(SecretStr("caf\u00e9 au lait"))
    assert await passwords.matches(SecretStr("cafe\u0301 au lait"), stored)
    assert not await passwords.matches(SecretStr("cafe au lait"), stored)


def test_no_other_letter_is_folded_into_an_ascii_address():
    assert plain_address("Kim@Example.com") == "kim@example.com" != plain_address("\u212aim@example.com")


async def test_the_first_admin_is_made_once_and_a_bad_setting_is_refused_without_being_shown(registry):
    for bad in ("hunter2", f"{ADA}:hunter2", "ada:hunter2hunter2"):
        with pytest.raises(SetupError, match="RUNJURY_BOOTSTRAP_ADMIN must be email:password") as refusal:
            await first_admin(registry, bad)
        assert "hunter2" not in str(refusal.value)
    assert await first_admin(registry, f"{ADA}:with: a colon")
    assert not await first_admin(registry, "bob@example.com:another password")
    assert (
        await signing_in.with_password(registry, SignIn(email=ADA, password="with: a colon"))
    ).person.role == "admin"


async def test_the_first_key_and_admin_are_logged_once_as_the_operators(registry):
    for _ in range(2):
        await found(registry, Settings(bootstrap_key="a key that is long enough"))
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
        return registry.change(parent, lambda tenant: tree.create(tenant, parent, spec, "a hash").identifier)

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

    monkeypatch.setattr("runjury_kit.kafka.create_topics", create_topics)
    await topics.make_now(registry.context, "default")
    async with running(topics.topic_loops(registry.context)):
        await back.wait()
    assert asked == [["ingest.default", "outcomes.default"]] * 3


def test_migrating_makes_the_topics_of_every_organization(postgres_url, monkeypatch):
    made = []
    monkeypatch.setattr(distributed, "SERVICES", ["registry"])
    monkeypatch.setattr(distributed, "create_topics", lambda _settings, names: asyncio.sleep(0, made.append(names)))
    with fresh_database(postgres_url) as url, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        settings = Settings(database_url=url, kafka_bootstrap="127.0.0.1")
        runner.run(distributed.migrate_all(settings))
        row = "(organization, settings, created_at) VALUES ('acme', '{}', now())"
        query(url, f"INSERT INTO registry.registry_organizations {row}")
        runner.run(distributed.migrate_all(settings))
    assert set(made[1]) - set(made[0]) == {"ingest.acme", "outcomes.acme"}
    assert "ingest.default" in made[0]


async def test_a_deployment_calls_no_provider_outside_its_allowed_networks():
    with MockServer() as server:
        unset = {"has_client_secret": False, "redirect_uris": [], "viewer_domains": [], "assume_verified": False}
        async with open_calls(SimpleNamespace(settings=Settings(), embedded=False)) as calls:
            with pytest.raises(Refused, match="RUNJURY_ALLOWED_NETWORKS"):
                await calls.discovered("default", Provider(issuer=server.url, client_id="a", **unset))
        assert server.received == []


async def test_a_sign_in_that_was_started_too_long_ago_cannot_be_finished(registry):
    texts = dict.fromkeys(("organization", "issuer", "redirect_uri", "state", "nonce", "verifier"), "a")
    flow = openid._Flow(**texts, until=openid.now() - timedelta(seconds=1))
    returned = OpenIdFinish(flow=registry.context.keyring.seal(flow.model_dump_json()), code="a", state="a")
    with pytest.raises(Refused, match="took too long"):
        await openid.finish(registry, returned)
