"""`runjury pull`: the published models, agents and evaluations as a suite file."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.inputs import usage_error
from runjury_cli.options import Data, Server

app = typer.Typer()


@app.command()
def pull(
    file: Annotated[
        Path | None, typer.Argument(help="Where to write it, as JSON if it ends in .json. By default it is printed.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Write what is published as a suite file. It holds no secret, and applies with no change."""
    from runjury.suite.output import as_json, as_yaml
    from runjury_cli.clients import call_client, existing_home

    home = existing_home(data, server, "Say what to pull, with --data or --server.")
    document = call_client(home, lambda client: client.pull())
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
        raise usage_error(f"Cannot write {file}: {cause}.") from None
    typer.echo(f"Wrote {file}.")
