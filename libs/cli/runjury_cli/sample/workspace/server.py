"""Serves the console on the sample workspace, which is made first unless the folder has it."""

import asyncio
import signal
import socket
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
import uvloop
from pydantic import SecretStr
from yarl import URL

from runjury_cli.exits import ExitCode
from runjury_cli.sample.workspace.folder import SampleMarker, claim
from runjury_cli.sample.workspace.seed import seed_workspace
from runjury_cli.sample.workspace.services import serve_shop
from runjury_embedded.server import open_server
from runjury_kit.settings import Settings, SetupError
from runjury_kit.telemetry.logs import log_to_stderr
from runjury_kit.transport import AppTransport
from runjury_kit.web import server

ADMIN = "admin@example.com"


def host_workspace(port: int, data: Path | None) -> None:
    log_to_stderr(Settings.model_construct())
    with ExitStack() as stack:
        listener = stack.enter_context(server.listen("127.0.0.1", port))
        folder = data or Path(stack.enter_context(TemporaryDirectory(prefix="runjury-demo-")))
        marker = stack.enter_context(claim(folder))
        farewell = f"The workspace stays in {data}." if data else "The workspace is deleted then."
        try:
            uvloop.run(_host(listener, folder, marker, farewell))
        except asyncio.CancelledError:
            raise typer.Exit(ExitCode.UNFINISHED) from None


async def _host(listener: socket.socket, folder: Path, marker: SampleMarker, farewell: str) -> None:
    _cancel_on_signal()
    address = str(server.address_of(listener))
    # The environment is not read: a deployment's mail server, chat hooks and collector must get no sample alerts.
    settings = Settings.model_construct(public_url=address, bootstrap_admin=SecretStr(f"{ADMIN}:{marker.password}"))
    async with AsyncExitStack() as stack:
        try:
            shop = await stack.enter_async_context(serve_shop(marker.shop_port))
        except SetupError as error:
            raise SetupError(f"{error} The sample agents of {folder} need it. Free it, or use a new folder.") from None
        if is_new := not marker.shop_port:
            typer.echo("Making a sample workspace by running the sample agents. Their models are scripted.")
        app, made_up = await stack.enter_async_context(open_server(folder, settings, sample=True))
        if is_new:
            await seed_workspace(AppTransport(lambda: app), ADMIN, marker.password, shop)
            marker.shop_port = URL(shop.url).port or 0
            marker.save(folder)
        typer.echo(f"\nThe console is at {address}\n\n  Mail address  {ADMIN}\n  Password      {marker.password}")
        if made_up.key:
            typer.echo(f"  API key       {made_up.key}")
        typer.echo(f"\nEverything in it is sample data. Ctrl-C stops it. {farewell}")
        await server.serve(app, listener, settings)


def _cancel_on_signal() -> None:
    """Until the server takes the signals over. A second one does not cut the tidying up short."""
    task = asyncio.current_task()

    def cancel() -> None:
        if task and not task.cancelling():
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, cancel)
