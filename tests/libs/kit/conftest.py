"""`db` is SQLite and then PostgreSQL, each time with empty tables."""

import uuid
from contextlib import aclosing

import pytest

from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.settings import Settings
from tests.libs.kit import sample
from tests.support.servers import fresh_database, query

postgres_only = pytest.mark.parametrize("empty_db", ["postgresql"], indirect=True)


@pytest.fixture(scope="package")
def database_url(postgres_url):
    with fresh_database(postgres_url) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_db(request, tmp_path):
    if request.param == "sqlite":
        return SqliteDatabase(tmp_path / "test.db")
    url, namespace = request.getfixturevalue("database_url"), f"test_{uuid.uuid4().hex}"
    query(url, f"CREATE SCHEMA {namespace}")
    return PostgresDatabase(Settings(database_url=url), namespace)


@pytest.fixture
def schema():
    return sample.schema


@pytest.fixture
async def db(empty_db, schema):
    async with aclosing(empty_db):
        await empty_db.write(lambda connection: schema.metadata.create_all(connection, checkfirst=False))
        yield empty_db
