import asyncpg
import pytest

from deploy.local.postgres import Postgres
from tests.support.servers import fresh_database, own_server


async def value_of(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(statement)
    finally:
        await connection.close()


async def test_fresh_databases_do_not_see_each_others_tables(postgres_url):
    with fresh_database(postgres_url) as one, fresh_database(postgres_url) as other:
        await value_of(one, "CREATE TABLE notes (body text)")

        assert await value_of(one, "SELECT to_regclass('notes')::text") == "notes"
        assert await value_of(other, "SELECT to_regclass('notes')::text") is None


async def test_a_fresh_database_is_dropped_even_with_a_connection_open(postgres_url):
    with fresh_database(postgres_url) as url:
        forgotten = await asyncpg.connect(url)
    forgotten.terminate()

    with pytest.raises(asyncpg.InvalidCatalogNameError):
        await asyncpg.connect(url)


@pytest.mark.parametrize("end", [Postgres.stop, Postgres.crash])
async def test_rows_survive_a_restart_and_nothing_outlives_the_server(end):
    with own_server(Postgres) as postgres:
        await value_of(postgres.url, "CREATE TABLE notes AS SELECT 'café' AS body")
        end(postgres)
        with pytest.raises(ConnectionRefusedError):
            await asyncpg.connect(postgres.url)
        postgres.start()

        assert await value_of(postgres.url, "SELECT body FROM notes") == "café"

    assert not postgres.running
    assert not postgres.folder.exists()
