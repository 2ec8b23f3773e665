"""`runjury run`: play a private copy of a suite file, and report."""

from functools import partial
from typing import Annotated

import typer

import runjury
from runjury_cli import options

app = typer.Typer()


@app.command()
def run(
    file: options.SuitePath,
    filter: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only the scenarios or evaluations with this in their name.")
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Which build of your service is tested, such as a commit.")
    ] = None,
    concurrency: options.Concurrency = None,
    repeats: options.Repeats = None,
    model: options.Models = None,
    key: options.PayingKey = None,
    data: options.Data = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Run on a deployment. Uses RUNJURY_API_KEY, or else your login.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish the file's interrupted runs instead of starting new ones.")
    ] = False,
    json: options.JsonPath = None,
    junit: options.JunitPath = None,
    markdown: options.MarkdownPath = None,
    html: options.HtmlPath = None,
    baseline: options.Baselines = None,
    fail_on: options.FailOns = None,
    min_score: options.MinScore = None,
) -> None:
    """Run a suite file's evaluations. Nothing of the file is published.

    Exits 0 on a pass, 1 on problems, 2 on bad input, and 3 when a run failed, was cancelled or met an outage.
    """
    from runjury.functions.references import load_from
    from runjury_cli.baselines import Baseline
    from runjury_cli.reports import ReportFiles
    from runjury_cli.runner import RunFlags, conclude, play, resume_local

    gate = options.gate_of(fail_on, min_score, baseline)
    flags = RunFlags(filter, release or None, concurrency, repeats, model, key)
    options.refuse_together("--server", server, {"--data": data})
    options.refuse_together("--resume", resume or None, {"--server": server, **flags.by_name()})
    suite = runjury.read_suite(file)
    earlier = Baseline(baseline or (), replays=gate.needs_replays)
    files = ReportFiles.beside(file, earlier.sources, json=json, junit=junit, markdown=markdown, html=html)

    if server is None:
        load_from(suite)
    folder = data or options.DEFAULT_DATA
    if resume:
        conclude(partial(resume_local, folder, suite, earlier), earlier, files, gate)
    home = folder if server is None else server
    conclude(partial(play, home, suite, flags, earlier), earlier, files, gate)
