"""`runjury export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from runjury_cli.exits import say
from runjury_cli.inputs import usage_error
from runjury_cli.options import Data, Server

if TYPE_CHECKING:
    from runjury.client import AsyncClient
    from runjury_contracts.evaluations.spreadsheets import ExportFormat

app = typer.Typer()


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="EVALUATION_OR_RUN", help="An evaluation, or a run's id.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .csv, .xlsx or, for a test set, .json.")],
    data: Data = None,
    server: Server = None,
) -> None:
    """Write an evaluation's test set, or a run's results, to a file."""
    from runjury_cli.clients import call_client, home_of

    formats: dict[str, ExportFormat] = {".csv": "csv", ".xlsx": "xlsx", ".json": "json"}
    format = formats.get(file.suffix.lower())
    is_run = name.startswith("RUN")
    if format is None or (is_run and format == "json"):
        raise usage_error(f"{file} must end in {'.csv or .xlsx' if is_run else '.csv, .xlsx or .json'}.")

    async def fetch(client: "AsyncClient") -> bytes:
        if is_run and format != "json":
            return await client.spreadsheets.export_results(name, format)
        return await client.spreadsheets.export_test_set(name, format)

    content = call_client(home_of(data, server), fetch)
    try:
        file.write_bytes(content)
    except OSError as error:
        raise usage_error(f"{file} cannot be written: {error.strerror}.") from None
    say(f"Wrote {'the results' if is_run else 'the test set'} of {name} to {file}.")
