"""`runjury import` and `runjury export`."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, TypeVar

import typer

from runjury_cli.exits import ExitCode, tell
from runjury_cli.options import Data, Server

if TYPE_CHECKING:
    from runjury.spreadsheets import Spreadsheets
    from runjury_base.problems import FieldError
    from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview

app = typer.Typer()

Result = TypeVar("Result")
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
    data: Data = None,
    server: Server = None,
) -> None:
    """Add a file's cases to an evaluation's test set."""
    from runjury_base.problems import Refused
    from runjury_kit.settings import SetupError

    pairs = [pair.partition("=") for pair in column or ()]
    columns = {name: header for name, equals, header in pairs if equals}
    if len(columns) < len(pairs):
        raise SetupError("Give --column once for a field, as FIELD=HEADER, such as --column question=body.")
    mode: ImportMode = "replace" if replace else "append"

    async def send(sheets: "Spreadsheets") -> "Preview | Imported":
        upload = partial(sheets.preview_import, limit=_SHOWN_CASES) if preview else sheets.import_test_set
        return await upload(evaluation, file, mode=mode, sheet=sheet, columns=columns, methods=method or ())

    try:
        result = _call(send, data, server)
    except Refused as refusal:
        if refusal.problem.status != 422:
            raise
        _stop(refusal.problem.errors)
    _show(result)


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="EVALUATION_OR_RUN", help="An evaluation, or a run's id.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .csv, .xlsx or, for a test set, .json.")],
    data: Data = None,
    server: Server = None,
) -> None:
    """Write an evaluation's test set, or a run's results, to a file."""
    from runjury_kit.settings import SetupError

    formats: dict[str, ExportFormat] = {".csv": "csv", ".xlsx": "xlsx", ".json": "json"}
    format, is_run = formats.get(file.suffix.lower()), name.startswith("RUN")
    if format is None or (is_run and format == "json"):
        raise SetupError(f"{file} must end in {'.csv or .xlsx' if is_run else '.csv, .xlsx or .json'}.")

    async def fetch(sheets: "Spreadsheets") -> bytes:
        if is_run and format != "json":
            return await sheets.export_results(name, format)
        return await sheets.export_test_set(name, format)

    content = _call(fetch, data, server)
    try:
        file.write_bytes(content)
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}.") from None
    _say(f"Wrote {'the results' if is_run else 'the test set'} of {name} to {file}.")


def _call(work: Callable[["Spreadsheets"], Awaitable[Result]], data: Path | None, server: str | None) -> Result:
    import uvloop

    from runjury_cli.clients import client_at, home_of

    home = home_of(data, server)

    async def connected() -> Result:
        async with client_at(home) as client:
            return await work(client.spreadsheets)

    return uvloop.run(connected())


def _show(result: "Preview | Imported") -> None:
    from runjury_contracts.evaluations.spreadsheets import Imported

    if isinstance(result, Imported):
        now = f"{result.evaluation} has {result.case_count:,}, in version {result.version}"
        _say(f"Imported {_cases(result.imported)}. {now}.")
        tell(f"Its methods: {', '.join(result.methods) or 'none, as each case has its own'}.")
    else:
        _show_preview(result)
    for warning in result.warnings:
        tell(f"warning: {warning.message}")
    for kind in result.proposed_methods:
        tell(f"warning: the file has values that no method reads; {kind} would (--method {kind})")
    if not isinstance(result, Imported) and result.errors:
        _stop(result.errors)


def _show_preview(preview: "Preview") -> None:
    if preview.sheets:
        _say("Sheets: " + ", ".join(f"[{name}]" if name == preview.sheet else name for name in preview.sheets))
    for column in preview.columns:
        _say(f"Column {column.header}: {(column.field or 'metadata').removesuffix(f'.{column.header}')}")
    for shown in preview.cases:
        methods = ", ".join(f"{name} (invalid)" if name in shown.invalid else name for name in shown.methods)
        _say(f"{shown.place}: {shown.case.question[:70]} -> {methods}")
    _say(f"Read {_cases(preview.case_count)}. Nothing was stored.")


def _stop(errors: "list[FieldError]") -> NoReturn:
    for error in errors:
        tell(error.message if error.field == "file" else error)
    raise typer.Exit(ExitCode.BAD_INPUT)


def _cases(count: int) -> str:
    return f"{count:,} case{'' if count == 1 else 's'}"


def _say(text: str) -> None:
    from runjury.reports.text import one_line

    typer.echo(one_line(text))
