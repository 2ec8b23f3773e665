"""PostgreSQL as it is handed out: behind a pooler, by an address full of options, and with faults that last."""

import asyncio
from contextlib import aclosing
from urllib.parse import urlsplit

import pytest
from sqlalchemy import func, insert, literal, select, text

from deploy.local.pgbouncer import PgBouncer
from runjury_base.problems import Unavailable
from runjury_kit import database
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.postgres_url import read_url
from runjury_kit.settings import Settings, SetupError
from tests.libs.kit.conftest import postgres_only
from tests.libs.kit.sample import note, notes, schema, until
from tests.support.servers import fresh_database, own_server, query

AS_A_STANDBY = "DO $$ BEGIN SET LOCAL transaction_read_only = on; CREATE TABLE t (); END $$"


def opened(url):
    return aclosing(PostgresDatabase(Settings(database_url=url), "public"))


def setting(name):
    return lambda connection: connection.scalar(select(func.current_setting(name)))


async def test_many_clients_share_two_sessions_of_a_pooler_and_leave_nothing_in_them(postgres_url):
    with fresh_database(postgres_url) as url, own_server(lambda: PgBouncer(postgres_url, pool_size=2)) as pooler:
        async with opened(pooler.url_for(url)) as one, opened(pooler.url_for(url)) as other:
            await one.write(lambda connection: schema.metadata.create_all(connection, checkfirst=False))

            async def work(db, number):
                await db.write(lambda c: c.execute(insert(notes), [note(f"{number}a"), note(f"{number}b")]).close())
                return await db.read(lambda connection: connection.scalar(select(literal(number))))

            assert await asyncio.gather(*map(work, [one, other] * 20, range(40))) == list(range(40))
            assert await one.read(setting("idle_in_transaction_session_timeout")) == "30s"
            assert await one.read(lambda c: c.scalar(text("SELECT count(*) FROM pg_prepared_statements"))) == 0
        assert query(url, f"SELECT count(*) FROM {notes.name}")[0][0] == 80


async def test_the_options_of_libpq_that_managed_services_hand_out_are_understood(database_url):
    options = "channel_binding=prefer&connect_timeout=10&keepalives=1&keepalives_idle=31&gssencmode=disable&sslsni=1"
    async with opened(f"{database_url}?{options}&application_name=a%20b%2Bc") as db:
        assert await db.read(setting("tcp_keepalives_idle")) == "31"
        assert await db.read(setting("application_name")) == "a b+c"


def test_channel_binding_that_is_required_becomes_a_verified_server():
    dsn = read_url("postgresql://me@db/x?sslmode=require&channel_binding=require&sslrootcert=ca.pem").dsn
    assert dsn == "postgresql://me@db/x?sslmode=verify-full&sslrootcert=ca.pem"


@pytest.mark.parametrize("option", ["connect_timeout=soon", "keepalives_idle=1;DROP", "gssencmode=require"])
def test_an_option_that_cannot_be_kept_is_named(option):
    with pytest.raises(SetupError, match=option.partition("=")[0]):
        read_url(f"postgresql://me@db/x?{option}")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda url: url.replace(urlsplit(url).password, "hunter2"), "refuses the user or the password"),
        (lambda url: f"{url}_absent", "no database of the name"),
        (lambda url: f"{url}?colour=hunter2", "has an option that neither"),
        (lambda url: f"{url}?sslmode=require", "does not offer TLS"),
        (lambda url: f"{url}?channel_binding=require", "does not offer TLS"),
    ],
)
async def test_a_fault_that_no_waiting_cures_says_its_cause(database_url, change, cause):
    async with opened(change(database_url)) as db:
        with pytest.raises(Unavailable, match=cause) as fault:
            await db.read(lambda connection: None)
    assert "hunter2" not in str(fault.value)


@postgres_only
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("DO $$ BEGIN RAISE disk_full; END $$", "disk is full"),
        (AS_A_STANDBY, "read-only"),
    ],
)
async def test_refused_writes_are_remembered_for_a_while_though_a_small_one_fits(db, monkeypatch, statement, cause):
    db.ensure_writable()
    for seconds in (3600, 0):
        monkeypatch.setattr(database, "FAULT_SECONDS", seconds)
        with pytest.raises(Unavailable, match=cause):
            await db.write(lambda connection: connection.exec_driver_sql(statement))
        await db.write(lambda connection: connection.execute(insert(notes), [note(str(seconds))]).close())  # noqa: B023
        if seconds:
            with pytest.raises(Unavailable, match=cause):
                db.ensure_writable()
    db.ensure_writable()


async def test_the_connections_to_a_read_only_server_are_replaced_and_none_is_left_open(postgres_url):
    def session(connection):
        return connection.scalar(select(func.pg_backend_pid()))

    with fresh_database(postgres_url) as url:
        async with opened(url) as db, opened(url) as watcher:
            async with db.transaction() as busy:
                old = await busy.run_sync(session)
                with pytest.raises(Unavailable, match="read-only"):
                    await db.write(lambda connection: connection.exec_driver_sql(AS_A_STANDBY))
            assert old not in [await db.read(session) for _ in range(2)]

            gone = text(f"SELECT count(*) = 0 FROM pg_stat_activity WHERE pid = {old}")
            await until(lambda: watcher.read(lambda connection: connection.scalar(gone)), within=10)
