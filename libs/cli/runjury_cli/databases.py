"""For the operator's commands, which work on the database directly: a data folder's, or a deployment's."""

from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from pathlib import Path

import uvloop
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from runjury_cli.options import DEFAULT_DATA
from runjury_embedded.folder import DATABASE, secret_key
from runjury_kit.database import Database, Result
from runjury_kit.database.migrations import current_revision, migrate
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.keyring import Keyring, keyring_of
from runjury_kit.service import schema_of
from runjury_kit.settings import SetupError, load_settings


class Databases:
    """The databases of the folder `data` if it is given, else of RUNJURY_DATABASE_URL, else of the default folder."""

    def __init__(self, data: Path | None) -> None:
        self.settings = load_settings()
        self.file = (data or DEFAULT_DATA) / DATABASE
        self.deployed = data is None and bool(self.settings.database_url)
        if not self.deployed and not self.file.is_file():
            raise SetupError(f"There is no {self.file}. Name a data folder with --data, or set RUNJURY_DATABASE_URL.")

    @property
    def out_of_date(self) -> str:
        return f"The tables are out of date. Run `runjury {'migrate' if self.deployed else 'serve'}` first."

    def keyring(self) -> Keyring:
        return keyring_of(self.settings, None if self.deployed else partial(secret_key, self.file.parent))

    def open(self, service: str) -> Database:
        return PostgresDatabase(self.settings, service) if self.deployed else SqliteDatabase(self.file)

    def write(self, service: str, work: Callable[[Connection], Result]) -> Result:
        """One transaction on a service's tables. Blocks."""

        def with_tables(connection: Connection) -> Result:
            # In a data folder, a service that was never needed has none yet.
            if current_revision(connection, schema_of(service)) is None:
                migrate(connection, schema_of(service))
            return work(connection)

        async def transact() -> Result:
            async with aclosing(self.open(service)) as database:
                return await database.write(work if self.deployed else with_tables)

        try:
            return uvloop.run(transact())
        except DatabaseError as error:
            if self.deployed:
                raise
            raise SetupError(f"Cannot open {self.file}: {error.orig}") from None
