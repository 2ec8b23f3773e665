"""`runjury import` and `export`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

import runjury
from runjury_cli.exits import ExitCode, say, tell
from runjury_cli.inputs import usage_error
from runjury_cli.options import Data, Server
from runjury_contracts.runs.words import count

if TYPE_CHECKING:
    from runjury_base.problems import FieldError
    from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview

app = typer.Typer()

_SHOWN_CASES = 20


@app.command("import")
def import_(
    evaluation: Annotated[str, typer.Argument(metavar="EVALUATION", help="Whose test set gets the cases.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="CSV, TSV, xlsx, JSON or JSON Lines.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the cases, instead of adding to them.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Show how the file is read, and store nothing.")] = False,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADER", help="Which column holds a field. Can be repeated.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Replace the shared methods. Can be repeated.")
    ] = None,
    add_method: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Add to the shared methods. Can be repeated.")
    ] = None,
    value: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A prompt value for all cases. Can be repeated.")
    ] = None,
    data: Data = None,
    server: Server = None,
) -> None:
    """Add a file's cases to an evaluation's test set."""
    from runjury_cli.clients import call_client, home_of

    columns = _by_name(column, "Give --column once for a field, as FIELD=HEADER, such as --column question=body.")
    values = _by_name(value, "Give --value once for a variable, as NAME=VALUE, such as --value lang=en.")
    mode: ImportMode = "replace" if replace else "append"

    async def send(client: "runjury.AsyncClient") -> "Preview | Imported":
        sheets = client.spreadsheets
        upload = partial(sheets.preview_import, limit=_SHOWN_CASES) if preview else sheets.import_test_set
        return await upload(
            evaluation,
            file,
            mode=mode,
            sheet=sheet,
            columns=columns,
            methods=method or (),
            more_methods=add_method or (),
            values=values,
        )

    try:
        result = call_client(home_of(data, server), send)
    except runjury.Refused as refusal:
        if refusal.problem.status != 422:
            raise
        _stop(refusal.problem.errors)
    _show(result)


def _by_name(given: list[str] | None, usage: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in given or ()]
    found = {name: text for name, equals, text in pairs if equals}
    if len(found) < len(pairs):
        raise usage_error(usage)
    return found


def _show(result: "Preview | Imported") -> None:
    from runjury_contracts.evaluations.spreadsheets import Imported

    if isinstance(result, Imported):
        now = f"{result.evaluation} has {result.case_count:,}, in version {result.version}"
        say(f"Imported {count(result.imported, 'case')}. {now}.")
        tell(f"Its methods: {', '.join(result.methods) or 'none, as each case has its own'}.")
    else:
        _show_preview(result)
    for warning in result.warnings:
        tell(f"warning: {warning.message}")
    for kind in result.proposed_methods:
        tell(f"warning: the file has values that no method reads; {kind} would (--add-method {kind})")
    if not isinstance(result, Imported) and result.errors:
        _stop(result.errors)


def _show_preview(preview: "Preview") -> None:
    if preview.sheets:
        say("Sheets: " + ", ".join(f"[{name}]" if name == preview.sheet else name for name in preview.sheets))
    for column in preview.columns:
        say(f"Column {column.header}: {(column.field or 'metadata').removesuffix(f'.{column.header}')}")
    for shown in preview.cases:
        methods = ", ".join(f"{name} (invalid)" if name in shown.invalid else name for name in shown.methods)
        say(f"{shown.place}: {shown.case.question[:70]} -> {methods}")
    say(f"Read {count(preview.case_count, 'case')}. Nothing was stored.")


def _stop(errors: "list[FieldError]") -> NoReturn:
    for error in errors:
        tell(error.message if error.field == "file" else error)
    raise typer.Exit(ExitCode.BAD_INPUT)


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

    async def fetch(client: "runjury.AsyncClient") -> bytes:
        if is_run and format != "json":
            return await client.spreadsheets.export_results(name, format)
        return await client.spreadsheets.export_test_set(name, format)

    content = call_client(home_of(data, server), fetch)
    try:
        file.write_bytes(content)
    except OSError as error:
        raise usage_error(f"{file} cannot be written: {error.strerror}.") from None
    say(f"Wrote {'the results' if is_run else 'the test set'} of {name} to {file}.")
