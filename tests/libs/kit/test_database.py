import asyncio
from contextlib import aclosing

import asyncpg
import pytest
from sqlalchemy import func, insert, select, update
from sqlalchemy.exc import IntegrityError

from runjury_base.problems import Unavailable
from runjury_kit.database import after_commit, postgres
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.statements import inserted, lock
from runjury_kit.loops import repeat, running
from runjury_kit.settings import Settings, SetupError
from tests.libs.kit.conftest import postgres_only
from tests.libs.kit.sample import column, note, notes, until
from tests.support.servers import query


async def test_a_named_lock_loses_no_concurrent_update(db):
    def add_one(connection):
        lock(connection, "counter")
        connection.execute(update(notes).values(number=connection.scalar(select(notes.c.number)) + 1))

    await db.write(lambda connection: connection.execute(insert(notes), note("a", number=0)))
    await asyncio.gather(*(db.write(add_one) for _ in range(40)))
    assert await column(db, notes.c.number) == [40]


async def test_of_concurrent_inserts_of_a_row_one_alone_is_told_that_it_went_in(db):
    rows = [note(str(number)) for number in range(30)]
    orders = [rows, rows[::-1]] * 3
    told = await asyncio.gather(*(db.write(lambda c, some=some: inserted(c, notes, some)) for some in orders))
    assert sorted(key for keys in told for key in keys) == sorted((row["id"],) for row in rows)


@postgres_only
async def test_the_victim_of_a_deadlock_is_run_again_and_its_callback_called_once(db):
    called, first_locks = [], set()

    def crosswise(connection, first, second):
        after_commit(connection, lambda: called.append(first))
        lock(connection, first)
        first_locks.add(first)
        while len(first_locks) < 2:
            connection.execute(select(func.pg_sleep(0.01)))
        lock(connection, second)

    await asyncio.gather(db.write(lambda c: crosswise(c, "a", "b")), db.write(lambda c: crosswise(c, "b", "a")))
    assert sorted(called) == ["a", "b"]


@postgres_only
async def test_a_process_that_freezes_in_a_transaction_does_not_keep_its_locks(db, database_url, monkeypatch):
    async def freeze(frozen):
        async with frozen.transaction() as connection:
            await connection.run_sync(lock, "run")
            await asyncio.wait_for(db.write(lambda other: lock(other, "run")), 20)

    monkeypatch.setattr(postgres, "IDLE_TRANSACTION_SECONDS", 1)
    async with aclosing(PostgresDatabase(Settings(database_url=database_url), "any")) as frozen:
        with pytest.raises(Unavailable) as fault:
            await freeze(frozen)
    assert not isinstance(fault.value.__cause__, TimeoutError)


@postgres_only
async def test_nor_does_one_that_freezes_between_preparing_a_statement_and_running_it(db, database_url, monkeypatch):
    monkeypatch.setattr(postgres, "IDLE_TRANSACTION_SECONDS", 0.3)
    async with aclosing(PostgresDatabase(Settings(database_url=database_url), "any")) as other:
        monkeypatch.setattr(postgres, "_idle_limit", lambda: "idle_in_transaction_session_timeout = '30s'")
        frozen = await asyncpg.connect(database_url)
        await frozen.execute("SET idle_in_transaction_session_timeout = '30s'; BEGIN; SELECT pg_advisory_xact_lock(7)")
        await frozen.prepare("SELECT 1")

        async with running([other.end_frozen_transactions]):
            await asyncio.wait_for(db.write(lambda c: c.execute(select(func.pg_advisory_xact_lock(7))).close()), 20)
            await until(frozen.is_closed)


@postgres_only
async def test_a_loop_stops_even_if_its_transaction_cannot_be_rolled_back(db, database_url):
    sessions = []

    async def wait_in_a_transaction():
        async with db.transaction() as connection:
            sessions.append(await connection.scalar(select(func.pg_backend_pid())))
            assert len(sessions) == 1
            await asyncio.Future()

    async def run_and_stop():
        async with running([lambda: repeat(wait_in_a_transaction, 1)]):
            await until(lambda: sessions)
            query(database_url, f"SELECT pg_terminate_backend({sessions[0]}, 10000)")

    await asyncio.wait_for(run_and_stop(), 10)
    assert len(sessions) == 1


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@127.0.0.1:port/db", "postgresql://me:hunter2@[::1/db"])
async def test_a_malformed_address_is_a_setup_error_that_shows_no_password(url):
    async with aclosing(PostgresDatabase(Settings(database_url=url), "any")) as db:
        with pytest.raises(SetupError, match="RUNJURY_DATABASE_URL") as refusal:
            await db.read(lambda connection: None)
    assert "hunter2" not in str(refusal.value)


async def test_a_server_that_is_not_the_wanted_one_yet_is_a_passing_fault(database_url):
    settings = Settings(database_url=f"{database_url}?target_session_attrs=standby")
    async with aclosing(PostgresDatabase(settings, "any")) as db:
        with pytest.raises(Unavailable):
            await db.read(lambda connection: None)


def store_notes(groups):
    def write(connection, ids):
        groups.append(list(ids))
        connection.execute(insert(notes), [note(one) for one in ids])
        return [one.upper() for one in ids]

    return write


async def test_concurrent_writers_share_a_commit_and_each_gets_its_own_result(db):
    groups, ids = [], [f"n{number:03}" for number in range(300)]
    commits = GroupCommit(db, store_notes(groups))
    assert await asyncio.gather(*map(commits.submit, ids)) == [one.upper() for one in ids]
    assert [len(group) for group in groups] == [256, 44]
    assert await column(db, notes.c.id) == ids


async def test_an_item_at_fault_fails_alone(db):
    commits = GroupCommit(db, store_notes([]))
    first, again, other = await asyncio.gather(*map(commits.submit, "aab"), return_exceptions=True)
    assert (first, type(again), other) == ("A", IntegrityError, "B")


async def test_a_passing_fault_fails_the_whole_group_at_once_and_not_the_next(db):
    faults = [Unavailable("Down.")]

    def write(connection, items):
        if faults:
            raise faults.pop()
        return items

    commits = GroupCommit(db, write)
    results = await asyncio.gather(*map(commits.submit, "ab"), return_exceptions=True)
    assert [type(result) for result in results] == [Unavailable] * 2
    assert await commits.submit("c") == "c"


async def test_a_cancelled_writer_neither_takes_its_item_back_nor_harms_the_others(db):
    commits = GroupCommit(db, store_notes([]))
    cancelled, kept = (asyncio.create_task(commits.submit(one)) for one in "ab")
    await asyncio.sleep(0)
    cancelled.cancel()
    assert await kept == "B"
    assert await column(db, notes.c.id) == ["a", "b"]
