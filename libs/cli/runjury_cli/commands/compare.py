"""`runjury compare`: is one run worse than another?"""

from enum import StrEnum
from typing import Annotated

import typer

import runjury
from runjury_cli.gate import FailOn, Gate
from runjury_cli.options import Data, HtmlPath, JsonPath, MarkdownPath, Server


class FailOnChange(StrEnum):
    REGRESSION = FailOn.REGRESSION
    WORSE = FailOn.WORSE
    BROKEN = FailOn.BROKEN


app = typer.Typer()


@app.command()
def compare(
    before: Annotated[str, typer.Argument(help="The baseline: a run's id, or a file that --json wrote.")],
    after: Annotated[str, typer.Argument(help="What is held to it, in the same way.")],
    data: Data = None,
    server: Server = None,
    json: JsonPath = None,
    markdown: MarkdownPath = None,
    html: HtmlPath = None,
    fail_on: Annotated[
        list[FailOnChange] | None,
        typer.Option(show_default="regression", help="What exits 1. May be repeated.", rich_help_panel="Gate"),
    ] = None,
) -> None:
    """Show what broke and what was fixed between two runs, and whether that is more than chance.

    It plays nothing, so a break counts as a regression unless the later run's own replays cleared it.

    Exits 0 on a pass, 1 on a regression, 2 on bad input, and 3 when the later run did not complete or met an outage.
    """
    from runjury_cli.baselines import Baseline, is_run_id
    from runjury_cli.clients import call_client, home_of_runs, stored_report
    from runjury_cli.reports import ReportFiles, print_comparisons

    baseline = Baseline([before])
    reports = [] if is_run_id(after) else runjury.read_reports(after)
    files = ReportFiles.prepare(
        {before: "the baseline", after: "a compared report"}, json=json, markdown=markdown, html=html
    )

    async def fetch(client: "runjury.AsyncClient") -> None:
        await baseline.fetch_runs(client)
        if is_run_id(after):
            reports.append(await stored_report(client, after))

    if is_run_id(before) or is_run_id(after):
        call_client(home_of_runs(data, server), fetch)
    baseline.match_runs(reports)
    comparisons = baseline.compare(reports)
    try:
        files.write(reports, comparisons, {})
    finally:
        gate = Gate([FailOn(one) for one in fail_on or [FailOnChange.REGRESSION]])
        code = print_comparisons(reports, comparisons, gate)
    raise typer.Exit(code)
