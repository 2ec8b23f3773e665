"""`runjury serve`: every service in one process."""

import typer

from runjury_cli.exits import tell
from runjury_cli.options import DEFAULT_DATA, Data, Host, Port

app = typer.Typer()


@app.command()
def serve(port: Port = 8000, host: Host = "127.0.0.1", data: Data = None) -> None:
    """Serve the API from one process, with everything kept in the data folder."""
    import uvloop

    from runjury_cli.sample.workspace.folder import holds_samples
    from runjury_embedded.serving import FIRST_ADMIN, open_server
    from runjury_kit.settings import load_settings
    from runjury_kit.telemetry.logs import log_to_stderr
    from runjury_kit.web import server

    settings, folder = load_settings(), data or DEFAULT_DATA
    log_to_stderr(settings)
    if settings.database_url or settings.kafka_bootstrap:
        tell("runjury: `serve` uses its data folder. PostgreSQL and Kafka are for `runjury service`.")

    async def run() -> None:
        with server.listen(host, port) as listener:
            address = str(server.address_of(listener))
            linked = settings.model_copy(update={"public_url": settings.public_url or address})
            async with open_server(folder, linked, sample=holds_samples(folder)) as (app, made_up):
                if made_up.key:
                    typer.echo(f"Your first API key, which is shown only this once: {made_up.key}")
                if made_up.password:
                    typer.echo(f"Your first admin is {FIRST_ADMIN}. Its password, shown only now: {made_up.password}")
                typer.echo(f"Serving on {address}")
                await server.serve(app, listener, settings)

    uvloop.run(run())
