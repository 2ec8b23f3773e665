"""`runjury pull`: the published models, agents and evaluations as a suite file."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.options import Data, Server


def pull(
    file: Annotated[
        Path | None, typer.Argument(help="Where to write it, as JSON if it ends in .json. By default it is printed.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Write what is published as a suite file. It holds no secret, and applies with no change."""
    import uvloop

    from runjury.suite.output import as_json, as_yaml
    from runjury_base.documents import JsonObject
    from runjury_cli.clients import client_at, home_of
    from runjury_kit.settings import SetupError

    home = home_of(data, server)
    if isinstance(home, Path) and not home.exists():
        raise SetupError(f"There is no data folder {home}. Say what to pull, with --data or --server.")

    async def fetch() -> JsonObject:
        async with client_at(home) as client:
            return await client.pull()

    document = uvloop.run(fetch())
    if file is None:
        typer.echo(as_yaml(document).encode(), nl=False)
        return
    text = as_json(document) if file.suffix.lower() == ".json" else as_yaml(document)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb" if force else "xb") as written:
            written.write(text.encode())
    except OSError as error:
        cause = "it already exists; --force replaces it" if file.is_file() and not force else error.strerror
        raise SetupError(f"Cannot write {file}: {cause}.") from None
    typer.echo(f"Wrote {file}.")
