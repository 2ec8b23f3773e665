"""`runjury service`: one service of a deployment."""

import logging
from contextlib import AsyncExitStack
from functools import partial
from typing import Annotated

import typer

from runjury_cli.options import Host, Port

app = typer.Typer()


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
    from runjury_kit.service import SERVICES
    from runjury_kit.settings import SetupError, load_settings
    from runjury_kit.telemetry.logs import log_to_stderr
    from runjury_kit.web import server

    if name == "console":
        from runjury_console.app import open_console

        opening = partial(open_console)
    elif name in SERVICES:
        from runjury_distributed.process import open_distributed

        opening = partial(open_distributed, name)
    else:
        raise SetupError(f"There is no service {name!r}{suggest(name, [*SERVICES, 'console'])}")
    settings = load_settings()
    log_to_stderr(settings, name)

    async def run() -> None:
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(server.listen(host, port))
            second = None if metrics_port is None else stack.enter_context(server.listen(host, metrics_port))
            app = await stack.enter_async_context(opening(settings))
            if second:
                await stack.enter_async_context(server.serving_probes(app, second))
            logging.getLogger("runjury_kit").info("Serving the %s on %s", name, server.address_of(listener))
            await server.serve(app, listener, settings, name=f"runjury-{name}")

    uvloop.run(run())
