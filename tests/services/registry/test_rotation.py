"""The registry while the secret key is rotated, and what is stored may be under either key."""

from dataclasses import replace

import pytest

from runjury_contracts.agents.agents import AgentSpec
from runjury_contracts.evaluations.suites import Suite
from runjury_kit.idempotency import Attempt
from runjury_kit.keyring import Keyring
from runjury_kit.resealing import Resealer, sealed_columns
from runjury_registry.agents import store as agents
from runjury_registry.suites.service import apply_suite
from runjury_registry.tables import SealedAddress, SealedDocument, replies, schema
from runjury_registry.tenant import Registry
from tests.services.registry.suites.test_without_http import CALLER

OLD, NEW = "secret", "the new secret"
URL = "http://127.0.0.1/chat?token=t0k3n"


def under(registry, *keys):
    return Registry(replace(registry.context, keyring=Keyring(*keys)))


async def save(registry, fallback, **endpoint):
    spec = AgentSpec(identifier="a", endpoint={"url": URL, **endpoint}, fallback_reply=fallback)
    return (await registry.change("default", agents.save, spec)).version


async def headers_of(registry, version):
    return (await registry.read("default", agents.connection, "a", version)).headers


async def reseal(registry):
    resealer = Resealer(Keyring(NEW, OLD))
    await resealer.reseal(registry.context.db, schema)
    return resealer.found


@pytest.mark.parametrize(("first", "then"), [((OLD, NEW), (NEW, OLD)), ((NEW, OLD), (OLD, NEW))])
async def test_an_endpoint_s_headers_are_kept_and_replaced_by_a_replica_with_the_other_key(registry, first, then):
    one, other = under(registry, *first), under(registry, *then)
    versions = [await save(one, "No.", headers={"Key": "first"}), await save(other, "Sorry.")]
    assert await headers_of(other, versions[1]) == {"Key": "first"}

    await save(other, "Sorry.", headers={"Key": "second"})
    await reseal(registry)

    assert [await headers_of(under(registry, NEW), version) for version in versions] == [{"Key": "second"}] * 2


async def test_a_user_s_text_that_looks_like_a_sealed_secret_is_none(registry):
    """OpenAI's encrypted reasoning has the same form."""
    steps = [{"message": Keyring(key).seal("Somebody's own")} for key in (OLD, "a stranger's")]
    suite = Suite(
        agents=[{"identifier": "a", "endpoint": {"url": URL}}],
        evaluations=[{"identifier": "e", "agents": ["a"], "scenarios": [{"title": "Hi", "steps": steps}]}],
    )
    once = Attempt(replies, registry.context.keyring, "default", None, [])
    await apply_suite(registry, CALLER, once, suite)

    assert not (await reseal(registry))["unreadable"]

    again = await apply_suite(under(registry, NEW), CALLER, once, suite)
    assert [item.change for item in (*again.agents, *again.evaluations)] == ["unchanged"] * 2


def test_every_column_that_seals_addresses_is_resealed():
    columns = [column for table in schema.metadata.tables.values() for column in table.c]
    sealing = {column for column in columns if isinstance(column.type, SealedDocument | SealedAddress)}
    assert sealing
    assert sealing <= set(sealed_columns(schema))
