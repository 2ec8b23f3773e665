"""`runjury serve` runs every service in one process. `service` runs one of a deployment, which `migrate` prepares."""

import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial
from typing import Annotated

import typer

from runjury_cli.exits import tell
from runjury_cli.inputs import usage_error
from runjury_cli.options import DEFAULT_DATA, Data, Host, Port

app = typer.Typer()


@app.command()
def serve(port: Port = 8000, host: Host = "127.0.0.1", data: Data = None) -> None:
    """Serve the API from one process, with everything kept in the data folder."""
    import uvloop

    from runjury_cli.sample.workspace.folder import holds_samples
    from runjury_embedded.server import FIRST_ADMIN, open_server
    from runjury_gateway.otlp_grpc.server import open_grpc
    from runjury_kit.settings import load_settings
    from runjury_kit.telemetry.logs import log_to_stderr
    from runjury_kit.web import server

    settings = load_settings()
    folder = data or DEFAULT_DATA
    log_to_stderr(settings)
    if settings.database_url or settings.kafka_bootstrap:
        tell("runjury: `serve` uses its data folder. PostgreSQL and Kafka are for `runjury service`.")

    async def run() -> None:
        with server.listen(host, port) as listener:
            address = str(server.address_of(listener))
            linked = settings.model_copy(update={"public_url": settings.public_url or address})
            async with (
                open_grpc(listener, settings) as grpc,
                open_server(folder, linked, sample=holds_samples(folder)) as (app, made_up),
            ):
                if made_up.key:
                    typer.echo(f"Your first API key, which is shown only this once: {made_up.key}")
                if made_up.password:
                    typer.echo(f"Your first admin is {FIRST_ADMIN}. Its password, shown only now: {made_up.password}")
                typer.echo(f"Serving on {address}")
                if grpc:
                    typer.echo(f"Taking OTLP over gRPC on {grpc.address}")
                await server.serve(app, listener, settings, second=grpc)

    uvloop.run(run())


@app.command()
def service(
    name: Annotated[str, typer.Argument(help="Which service, such as gateway or registry.")],
    port: Port = 8000,
    host: Host = "127.0.0.1",
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="A second port, for /metrics and the probes alone.")
    ] = None,
) -> None:
    """Run one service, on the PostgreSQL and Kafka that the RUNJURY_* variables name."""
    import uvloop

    from runjury_base.field_errors import suggest
    from runjury_gateway.otlp_grpc.server import open_grpc
    from runjury_kit.service import SERVICES
    from runjury_kit.settings import Settings, load_settings
    from runjury_kit.telemetry.logs import log_to_stderr
    from runjury_kit.web import server

    opening: Callable[[Settings], AbstractAsyncContextManager[server.ServedApp]]
    if name == "console":
        from runjury_console.app import open_console

        opening = open_console
    elif name in SERVICES:
        from runjury_distributed.process import open_distributed

        opening = partial(open_distributed, name)
    else:
        raise usage_error(f"There is no service {name!r}{suggest(name, [*SERVICES, 'console'])}")
    settings = load_settings()
    log_to_stderr(settings, name)

    async def run() -> None:
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(server.listen(host, port))
            probes = None if metrics_port is None else stack.enter_context(server.listen(host, metrics_port))
            grpc = await stack.enter_async_context(open_grpc(listener, settings)) if name == "gateway" else None
            app: server.ServedApp = await stack.enter_async_context(opening(settings))
            log = logging.getLogger("runjury_kit")
            log.info("Serving the %s on %s", name, server.address_of(listener))
            if grpc:
                log.info("Taking OTLP over gRPC on %s", grpc.address)
            await server.serve(
                app, listener, settings, name=f"runjury-{name}", probes_listener=probes, second=grpc, is_replica=True
            )

    uvloop.run(run())


@app.command()
def migrate() -> None:
    """Create or upgrade every service's tables, and create the Kafka topics. Safe to repeat."""
    import uvloop

    from runjury_distributed.process import migrate_all
    from runjury_kit.settings import load_settings

    uvloop.run(migrate_all(load_settings()))
    typer.echo("The tables and topics are up to date.")
