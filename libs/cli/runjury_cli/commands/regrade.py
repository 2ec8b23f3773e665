"""`runjury regrade`: check a finished run's answers again, without calling the agent."""

from pathlib import Path
from typing import Annotated

import typer

import runjury
from runjury_cli import options

app = typer.Typer()


@app.command()
def regrade(
    run: Annotated[str, typer.Argument(help="The id of a finished run.")],
    file: Annotated[
        Path | None, typer.Argument(readable=False, help="A suite file with changed checks, which is not published.")
    ] = None,
    check: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Hold every step to this instead of its own checks. May be repeated."),
    ] = None,
    judge_model: Annotated[str | None, typer.Option(metavar="NAME", help="Another model to judge with.")] = None,
    concurrency: options.Concurrency = None,
    key: options.PayingKey = None,
    data: options.Data = None,
    server: options.Server = None,
    json: options.JsonPath = None,
    junit: options.JunitPath = None,
    markdown: options.MarkdownPath = None,
    html: options.HtmlPath = None,
    baseline: options.Baselines = None,
    fail_on: options.FailOns = None,
    min_score: options.MinScore = None,
) -> None:
    """Hold a run's answers to its evaluation's newest checks, as a new run. The agent is not called.

    Exits as `run` does.
    """
    import asyncio

    from runjury_cli.baselines import Baseline
    from runjury_cli.clients import client_at, home_of_runs
    from runjury_cli.reports import FinishedRuns, ReportFiles
    from runjury_cli.runner import conclude, finish_and_explain

    gate = options.gate_of(fail_on, min_score, baseline)
    suite = runjury.read_suite(file) if file else None
    earlier = Baseline(baseline or ())
    files = ReportFiles.beside(file, earlier.sources, json=json, junit=junit, markdown=markdown, html=html)

    async def grade(stop: asyncio.Event) -> FinishedRuns:
        async with client_at(home_of_runs(data, server)) as client:
            original = await client.run(run)
            await earlier.fetch_runs(client)
            earlier.match_runs([original])
            checks = [{"kind": kind} for kind in check] if check else None
            rubrics = earlier.rubrics_of(original.evaluation)
            again = await client.regrade(
                run,
                suite=suite,
                checks=checks,
                judge_model=judge_model,
                key=key,
                concurrency=concurrency,
                rubrics=rubrics,
            )
            return await finish_and_explain(client, again.runs, stop)

    conclude(grade, earlier, files, gate)
