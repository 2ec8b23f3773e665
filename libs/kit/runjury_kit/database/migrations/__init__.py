"""Bringing a service's tables up to date. Each service has its own Alembic history, in its `migrations` folder."""

import logging
import time
from collections import Counter
from importlib.resources import files
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, func, insert, inspect, select, table

from runjury_kit.database import Database
from runjury_kit.database.schema import Schema
from runjury_kit.database.statements import lock
from runjury_kit.settings import SetupError

log = logging.getLogger(__name__)
PROGRESS_SECONDS = 5


class Unfinished(Exception):
    """Raised by a revision that has moved some rows out of a table. It is run again once they are committed."""

    def __init__(self, table_name: str, moved: int) -> None:
        super().__init__(f"Rows are left in {table_name}.")
        self.table_name = table_name
        self.moved = moved


async def bring_up_to_date(db: Database, *schemas: Schema) -> None:
    """Migrate the services' tables, a large one in many transactions. It goes on from where it was interrupted."""
    totals: dict[str, int] = {}
    moved: Counter[str] = Counter()
    shown_at = 0.0

    def step(connection: Connection) -> Unfinished | None:
        try:
            for schema in schemas:
                migrate(connection, schema)
        except Unfinished as unfinished:
            if unfinished.table_name not in totals:
                left = select(func.count()).select_from(table(unfinished.table_name))
                totals[unfinished.table_name] = connection.scalars(left).one() + unfinished.moved
            return unfinished
        return None

    while unfinished := await db.write(step):
        name = unfinished.table_name
        moved[name] += unfinished.moved
        if not shown_at or time.monotonic() - shown_at >= PROGRESS_SECONDS:
            shown_at = time.monotonic()
            log.warning("Upgrading the database: %s of %s rows are moved.", f"{moved[name]:,}", f"{totals[name]:,}")
    if moved:
        log.warning("The database is upgraded.")


def revisions(schema: Schema) -> list[str]:
    """The service's revisions, oldest first. A revision is the number that its file's name starts with."""
    return sorted(path.name[:4] for path in folder_of(schema).glob("[0-9][0-9][0-9][0-9]_*.py"))


def current_revision(connection: Connection, schema: Schema) -> str | None:
    versions = _version_table(schema)
    exists = inspect(connection).has_table(versions.name, _namespace(connection, schema))
    return connection.scalar(select(versions.c.version_num)) if exists else None


def is_up_to_date(connection: Connection, schema: Schema) -> bool:
    """A newer revision counts too: during an upgrade, old replicas run on until they are replaced."""
    return (current_revision(connection, schema) or "") >= revisions(schema)[-1]


def migrate(connection: Connection, schema: Schema) -> None:
    """Create or upgrade the service's tables, or raise Unfinished. It is safe to repeat, and to run twice at once."""
    lock(connection, "migrate", schema.service)
    current = current_revision(connection, schema)
    known = revisions(schema)
    if current == known[-1]:
        return
    if current and current not in known and current < known[-1]:
        raise SetupError(
            f"The {schema.service}'s tables are at revision {current}, which no release of Runjury made. "
            "They cannot be upgraded: start with an empty database or data folder."
        )
    if current and current not in known:
        raise SetupError(f"The {schema.service}'s tables are at revision {current}, from a newer release of Runjury.")
    if current is None and connection.dialect.name == "sqlite":
        # A new data folder is the usual case for `runjury run`, and this spares it Alembic's start-up time.
        # A test holds the result equal to that of the migrations.
        schema.metadata.create_all(connection, checkfirst=False)
        versions = _version_table(schema)
        versions.create(connection)
        connection.execute(insert(versions).values(version_num=known[-1]))
    else:
        upgrade(connection, schema)


def upgrade(connection: Connection, schema: Schema, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    if namespace := _namespace(connection, schema):
        # An operator may have made the schema for a role that could not: even IF NOT EXISTS needs that right.
        if not inspect(connection).has_schema(namespace):
            connection.exec_driver_sql(f'CREATE SCHEMA "{namespace}"')
        connection.exec_driver_sql(f'SET LOCAL search_path TO "{namespace}"')
    # The metadata gives Alembic the convention by which indexes are named.
    environment = {"connection": connection, "target_metadata": schema.metadata}
    config = Config(attributes={**environment, "version_table": _version_table(schema).name})
    options = {"script_location": Path(__file__).parent, "version_locations": folder_of(schema)}
    for name, path in options.items():
        config.set_main_option(name, str(path).replace("%", "%%"))
    config.set_main_option("path_separator", "newline")
    command.upgrade(config, revision)


def folder_of(schema: Schema) -> Path:
    return Path(str(files(f"runjury_{schema.service}"))) / "migrations"


def _namespace(connection: Connection, schema: Schema) -> str | None:
    return schema.service if connection.dialect.name == "postgresql" else None


def _version_table(schema: Schema) -> Table:
    return Table(f"{schema.service}_alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
