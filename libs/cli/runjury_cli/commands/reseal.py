"""`runjury reseal`: the step of a key's rotation that rewrites what is stored."""

from contextlib import aclosing
from functools import partial

import typer

from runjury_cli.exits import ExitCode, tell
from runjury_cli.options import Data

app = typer.Typer()


@app.command()
def reseal(data: Data = None) -> None:
    """Encrypt with RUNJURY_SECRET_KEY what is stored under RUNJURY_OTHER_SECRET_KEY. Safe to repeat while serving.

    Exits 1 if neither key opens something.
    """
    import uvloop

    from runjury_cli.databases import Databases
    from runjury_kit.database.migrations import current_revision, revisions
    from runjury_kit.resealing import Resealer, sealed_columns
    from runjury_kit.service import SERVICES, schema_of
    from runjury_kit.settings import SetupError

    databases = Databases(data)
    resealer = Resealer(databases.keyring())

    async def reseal_all() -> None:
        for schema in filter(sealed_columns, map(schema_of, SERVICES)):
            async with aclosing(databases.open(schema.service)) as db:
                revision = await db.read(partial(current_revision, schema=schema))
                if revision == revisions(schema)[-1]:
                    await resealer.reseal(db, schema)
                elif revision or databases.deployed:
                    raise SetupError(databases.out_of_date)

    uvloop.run(reseal_all())
    found = resealer.found
    typer.echo(f"Secrets and addresses: {found['resealed']:,} resealed, {found['current']:,} under this key already.")
    if found["unreadable"]:
        tell(f"runjury: Neither key opens {found['unreadable']:,} more. Set RUNJURY_OTHER_SECRET_KEY to their key.")
        raise typer.Exit(ExitCode.PROBLEMS)
