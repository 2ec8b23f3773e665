"""`runjury demo`: a regression caught from start to end, with no key or network."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.inputs import usage_error

_Serve = Annotated[bool, typer.Option("--serve", help="Serve the console, on a workspace of sample data.")]
_Port = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=65535, show_default="8000", help="With --serve: the port; 0 for a free one."),
]
_Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", show_default="a temporary one", help="With --serve: a folder to keep the samples in."),
]

app = typer.Typer()


@app.command()
def demo(serve: _Serve = False, port: _Port = None, data: _Data = None) -> None:
    """Watch Runjury catch a regression in a sample agent. Needs no key or network."""
    if serve:
        from runjury_cli.sample.workspace.server import host_workspace

        host_workspace(8000 if port is None else port, data)
    elif port is not None or data is not None:
        raise usage_error("--port and --data go with --serve.")
    else:
        from runjury_cli.sample.tour import give_tour

        give_tour()
