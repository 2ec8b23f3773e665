"""`runjury migrate`: prepare a deployment's database and topics."""

import typer

app = typer.Typer()


@app.command()
def migrate() -> None:
    """Create or upgrade every service's tables, and create the Kafka topics. Safe to repeat."""
    import uvloop

    from runjury_distributed.process import migrate_all
    from runjury_kit.settings import load_settings

    uvloop.run(migrate_all(load_settings()))
    typer.echo("The tables and topics are up to date.")
