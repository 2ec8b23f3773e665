"""`runjury run`: play a private copy of a suite file, and report."""

from typing import Annotated

import typer

from runjury_cli.options import (
    DEFAULT_DATA,
    Baselines,
    Concurrency,
    Data,
    FailOns,
    HtmlPath,
    JsonPath,
    JunitPath,
    MarkdownPath,
    MinScore,
    Model,
    PayingKey,
    Repeats,
    SuitePath,
    gate_of,
    refuse_together,
)

app = typer.Typer()


@app.command()
def run(
    file: SuitePath,
    filter: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only the scenarios or evaluations with this in their name.")
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Which build of your service is tested, such as a commit.")
    ] = None,
    concurrency: Concurrency = None,
    repeats: Repeats = None,
    model: Model = None,
    key: PayingKey = None,
    data: Data = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Run on a deployment. Uses RUNJURY_API_KEY, or else your login.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish the file's interrupted runs instead of starting new ones.")
    ] = False,
    json: JsonPath = None,
    junit: JunitPath = None,
    markdown: MarkdownPath = None,
    html: HtmlPath = None,
    baseline: Baselines = None,
    fail_on: FailOns = None,
    min_score: MinScore = None,
) -> None:
    """Run a suite file's evaluations. Nothing of the file is published.

    Exits 0 on a pass, 1 on problems, 2 on bad input, and 3 when a run failed, was cancelled or met an outage.
    """
    from runjury.suite.file import read_suite
    from runjury_cli.baselines import Baseline
    from runjury_cli.interruption import run_interruptibly
    from runjury_cli.reports import ReportFiles, report_and_exit
    from runjury_cli.runner import RunOptions, play, resume_local

    gate = gate_of(fail_on, min_score, baseline)
    options = RunOptions(filter, release or None, concurrency, repeats, model, key)
    refuse_together("--server", server, {"--data": data})
    refuse_together("--resume", resume or None, {"--server": server, **options.flags()})
    suite = read_suite(file)
    earlier = Baseline(baseline or (), replays=gate.needs_replays)
    earlier.read_files()
    files = ReportFiles.beside(file, earlier.sources, json=json, junit=junit, markdown=markdown, html=html)

    folder = data or DEFAULT_DATA
    if resume:
        ended, interrupted = run_interruptibly(lambda stop: resume_local(folder, suite, earlier, stop))
    else:
        home = folder if server is None else server
        ended, interrupted = run_interruptibly(lambda stop: play(home, suite, options, earlier, stop))
    report_and_exit(ended, earlier.compare(ended.reports), files, gate, interrupted=interrupted)
