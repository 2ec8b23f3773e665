"""`runjury run`: apply a suite file, run its evaluations and report."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.exits import ExitCode, tell
from runjury_cli.gate import FailOn, Gate
from runjury_cli.options import DEFAULT_DATA, Data, SuitePath, refuse_together


def _report_option(flag: str, description: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        flag, metavar="PATH", readable=False, help=description, rich_help_panel="Reports"
    )
    return option


def run(
    file: SuitePath,
    filter: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only the scenarios or evaluations with this in their name.")
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Which build of your service is tested, such as a commit.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, show_default="32", help="Conversations that a run plays at once.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", min=1, show_default="1", help="Times that each scenario is played.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model for agents that name none.")] = None,
    data: Data = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Run on a deployment. The key is read from RUNJURY_API_KEY.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish the file's interrupted runs instead of starting new ones.")
    ] = False,
    json: Annotated[Path | None, _report_option("--json", "Write everything, as JSON.")] = None,
    junit: Annotated[Path | None, _report_option("--junit", "Write JUnit XML, for a CI system.")] = None,
    markdown: Annotated[Path | None, _report_option("--markdown", "Write a comment for a pull request.")] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(show_default="problems", help="The mildest verdict that exits 1.", rich_help_panel="Gate"),
    ] = None,
    min_score: Annotated[
        float | None,
        typer.Option(metavar="N", help="Go by the percentage of passed steps instead.", rich_help_panel="Gate"),
    ] = None,
) -> None:
    """Apply a suite file and run its evaluations.

    Exits 0 on a pass, 1 on problems, 2 on bad input, and 3 when a run failed or was cancelled.
    """
    from runjury.suite.file import read_suite
    from runjury_cli.interruption import run_interruptibly
    from runjury_cli.playing import Choices, play_local, play_remote, resume_local
    from runjury_cli.reporting import ReportFiles, print_reports
    from runjury_kit.settings import SetupError

    if min_score is not None and not 0 <= min_score <= 100:
        raise SetupError("--min-score must be a percentage, from 0 to 100.")
    choices = Choices(filter, release or None, concurrency, repeats, model)
    refuse_together("--server", server, {"--data": data})
    refuse_together("--resume", resume or None, {"--server": server, **choices.flags()})
    suite = read_suite(file)
    files = ReportFiles.prepare(file, json=json, junit=junit, markdown=markdown)

    if server is not None:
        reports, interrupted = run_interruptibly(lambda stop: play_remote(server, suite, choices, stop))
    elif resume:
        reports, interrupted = run_interruptibly(lambda stop: resume_local(data or DEFAULT_DATA, suite, stop))
    else:
        reports, interrupted = run_interruptibly(lambda stop: play_local(data or DEFAULT_DATA, suite, choices, stop))

    try:
        files.write(reports)
    finally:
        code = print_reports(reports, Gate(fail_on, min_score))
    if interrupted:
        tell("Interrupted.")
    raise typer.Exit(ExitCode.UNFINISHED if interrupted else code)
