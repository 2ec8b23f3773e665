import asyncio
from contextlib import aclosing
from functools import partial

import pytest
from sqlalchemy import Boolean, Column, Index, Integer, Text, false, inspect

from deploy.migration import write_migration
from runjury_kit.database.columns import Document, Moment, Name, Serial
from runjury_kit.database.migrations import current_revision, migrate, revisions, upgrade
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.schema import Schema, sparse_index
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.service import SERVICES, schema_of
from runjury_kit.settings import Settings, SetupError
from tests.support.servers import fresh_database

every_service = pytest.mark.parametrize("service", SERVICES)


@pytest.fixture(scope="module")
def two_databases(postgres_url):
    with fresh_database(postgres_url) as one, fresh_database(postgres_url) as other:
        yield one, other


@pytest.fixture(params=["sqlite", "postgresql"])
async def pair(request, tmp_path, service):
    """Two databases without the service's tables."""
    if request.param == "sqlite":
        one, other = (SqliteDatabase(tmp_path / name) for name in ("one", "other"))
    else:
        urls = request.getfixturevalue("two_databases")
        one, other = (PostgresDatabase(Settings(database_url=url), service) for url in urls)
        for db in (one, other):
            await db.write(lambda connection: connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {service} CASCADE"))
        await other.write(lambda connection: connection.exec_driver_sql(f"CREATE SCHEMA {service}"))
    async with aclosing(one), aclosing(other):
        yield one, other


def layout(connection, service):
    """All that the database knows of the tables, but for the order of their columns."""
    inspector = inspect(connection)
    if connection.dialect.name == "postgresql":
        namespace, indexes = service, f"SELECT tablename, indexdef FROM pg_indexes WHERE schemaname = '{service}'"
    else:
        namespace, indexes = None, "SELECT tbl_name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
        indexes += " OR type = 'trigger'"
    definitions = connection.exec_driver_sql(indexes).all()
    return {
        table: {
            "columns": {
                column["name"]: (column["type"].compile(connection.dialect), column["nullable"], column["default"])
                for column in inspector.get_columns(table, namespace)
            },
            "key": inspector.get_pk_constraint(table, namespace)["constrained_columns"],
            "references": inspector.get_foreign_keys(table, namespace),
            "unique": inspector.get_unique_constraints(table, namespace),
            "checks": inspector.get_check_constraints(table, namespace),
            # SQLite quotes the name of a table that was renamed.
            "indexes": sorted(sql.replace(f'"{table}"', table) for owner, sql in definitions if owner == table),
        }
        for table in inspector.get_table_names(namespace)
        if table.startswith(f"{service}_") and table != f"{service}_alembic_version" and "_word_index" not in table
    }


@every_service
async def test_the_history_gives_exactly_the_tables_types_and_indexes_that_the_code_declares(pair, service):
    (migrated, declared), schema = pair, schema_of(service)
    await migrated.write(partial(upgrade, schema=schema))
    await declared.write(schema.metadata.create_all)

    made, wanted = [await db.read(partial(layout, service=service)) for db in pair]
    assert made == wanted
    assert made.keys() == schema.metadata.tables.keys()
    assert await migrated.read(partial(current_revision, schema=schema)) == revisions(schema)[-1]


@pytest.mark.parametrize("service", ["registry"])
async def test_migrating_from_several_places_at_once_leaves_what_the_history_does(pair, service):
    (migrated, by_history), schema = pair, schema_of(service)
    await asyncio.gather(*(migrated.write(partial(migrate, schema=schema)) for _ in range(3)))
    await by_history.write(partial(upgrade, schema=schema))
    # Alembic itself must accept the short cut of a new data folder, or no later release could upgrade it.
    await migrated.write(partial(upgrade, schema=schema))

    made, wanted = [await db.read(partial(layout, service=service)) for db in pair]
    assert made == wanted


@pytest.mark.parametrize("service", ["judge"])
@pytest.mark.parametrize(("revision", "origin"), [("9999", "from a newer release"), ("0002", "which no release")])
async def test_tables_at_an_unknown_revision_are_refused(pair, service, revision, origin):
    db, schema = pair[0], schema_of(service)
    await db.write(partial(migrate, schema=schema))
    prefix = f"{service}." if isinstance(db, PostgresDatabase) else ""
    await db.write(
        lambda c: c.exec_driver_sql(f"UPDATE {prefix}{service}_alembic_version SET version_num = '{revision}'")
    )

    with pytest.raises(SetupError, match=f"revision {revision}, {origin}"):
        await db.write(partial(migrate, schema=schema))


def shop(*, later):
    schema = Schema("shop")
    added = [Column("paid", Boolean, nullable=False, server_default=false()), Index(None, "paid")] if later else []
    schema.table(
        "orders",
        Column("id", Name, primary_key=True),
        Column("note", Text, nullable=later),
        sparse_index("note", "organization", "note"),
        *(added or [Column("dropped", Integer)]),
    )
    if later:
        schema.table(
            "parcels",
            Column("id", Serial, primary_key=True),
            Column("owner", Name, nullable=False),
            Column("sent_at", Moment),
            Column("contents", Document(list[str])),
            Index(None, "organization", "owner", unique=True),
            sparse_index("sent_at", "sent_at"),
        )
    return schema


@pytest.mark.parametrize("service", ["shop"])
async def test_written_migrations_give_the_tables_that_the_code_declares(pair, service, tmp_path, monkeypatch):
    folder = tmp_path / "migrations"
    folder.mkdir()
    (folder / "0001_nothing.py").write_text('revision = "0001"\ndown_revision = None\ndef upgrade(): pass\n')
    monkeypatch.setattr("runjury_kit.database.migrations.files", lambda package: tmp_path)
    schema = shop(later=True)

    written = [write_migration(shop(later=False), "Add orders"), write_migration(schema, "parcels, payments")]
    assert [path.name for path in written] == ["0002_add_orders.py", "0003_parcels_payments.py"]
    await pair[0].write(partial(upgrade, schema=schema))
    await pair[1].write(schema.metadata.create_all)
    made, wanted = [await db.read(partial(layout, service=service)) for db in pair]
    assert made == wanted


@every_service
def test_no_migration_is_written_for_tables_that_have_not_changed(service, tmp_path, monkeypatch):
    monkeypatch.setattr("deploy.migration.folder_of", lambda schema: tmp_path)
    assert write_migration(schema_of(service), "Nothing") is None


@every_service
def test_every_table_has_its_services_prefix_and_an_organization(service):
    for table in schema_of(service).metadata.tables.values():
        assert table.name.startswith(f"{service}_")
        assert not table.c.organization.nullable
