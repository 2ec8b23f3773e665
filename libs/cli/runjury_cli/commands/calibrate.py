"""`runjury calibrate`: measure a judge against examples that people have labelled."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import runjury
from runjury_cli.exits import ExitCode, tell
from runjury_cli.inputs import usage_error
from runjury_cli.options import Data, JsonPath, PayingKey, Server

app = typer.Typer()
_file_option = partial(typer.Option, rich_help_panel="The file")


@app.command()
def calibrate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", readable=False, help="Labelled examples: JSON Lines, JSON, CSV or xlsx.")
    ],
    check: Annotated[
        list[str],
        typer.Option("--check", metavar="CHECK", help="A judged kind, or a check in YAML or JSON. May be repeated."),
    ],
    judge_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the only model of --suite, or the default judge.")
    ] = None,
    suite: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Whose models may judge. It is not published.")
    ] = None,
    columns: Annotated[
        list[str] | None, _file_option(metavar="FIELD=HEADER", help="Such as label=grounded,answer=summary.")
    ] = None,
    pass_label: Annotated[
        list[str] | None, _file_option(metavar="VALUE", help="Means pass, instead of yes. May be repeated.")
    ] = None,
    fail_label: Annotated[
        list[str] | None, _file_option(metavar="VALUE", help="Means fail, instead of no. May be repeated.")
    ] = None,
    sheet: Annotated[str | None, _file_option(metavar="NAME", help="The sheet of a workbook.")] = None,
    key: PayingKey = None,
    data: Data = None,
    server: Server = None,
    json: JsonPath = None,
) -> None:
    """Measure how well a judge agrees with people's labels.

    Exits 0 whatever the figure, 2 on bad input, and 3 when the run did not complete or a check decided nothing.
    """
    import asyncio

    from runjury.calibration.checks import read_checks
    from runjury.calibration.service import Calibration, CalibrationRun
    from runjury.calibration.terminal import print_calibration
    from runjury_cli.clients import client_at, home_of
    from runjury_cli.interruption import run_interruptibly
    from runjury_cli.reports import ReportFiles, terminal, write_json
    from runjury_cli.runner import finish

    checks = read_checks(check)
    headers = _headers(columns or [])
    home = home_of(data, server)
    defined = runjury.read_suite(suite) if suite else None
    ReportFiles.prepare({str(file): "the examples"} | ({str(suite): "the suite file"} if suite else {}), json=json)

    async def measure(stop: asyncio.Event) -> Calibration:
        async with client_at(home) as client:
            calibration_run = await CalibrationRun.of(
                client, file, checks, headers, sheet, pass_label or (), fail_label or ()
            )
            for warning in calibration_run.warnings:
                tell(f"{file}: warning: {warning}")
            run = await calibration_run.start(judge_model or _only_model(defined), key, defined)
            [report] = await finish(client, [run], stop)
            return await calibration_run.conclude(report)

    calibration, _ = run_interruptibly(measure)
    print_calibration(calibration, terminal())
    if json:
        write_json(json, calibration)
    measured = {agreement.check for agreement in calibration.checks if agreement.sample_size}
    if calibration.run.status != "completed" or len(measured) < len(checks):
        raise typer.Exit(ExitCode.UNFINISHED)


def _only_model(suite: "runjury.SuiteFile | None") -> str | None:
    match suite.document.get("models") if suite else None:
        case [{"identifier": identifier}]:
            return str(identifier)
    return None


def _headers(flags: list[str]) -> dict[str, str | None]:
    # A header may hold a comma.
    pairs = [pair.partition("=") for flag in flags for pair in re.split(r",(?=\s*\w+\s*=)", flag)]
    if lone := [field for field, sign, _ in pairs if not sign]:
        raise usage_error(f"--columns takes FIELD=HEADER, such as label=grounded, and not {lone[0]!r}.")
    return {field.strip(): header.strip() for field, _, header in pairs}
