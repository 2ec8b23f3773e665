"""`runjury analyse`: the clusters of a run's failures, or of an agent's live ones."""

from typing import Annotated

import typer

from runjury_cli.exits import ExitCode
from runjury_cli.inputs import time_of
from runjury_cli.options import Data, JsonPath, PayingKey, Server, refuse_together

app = typer.Typer()


@app.command()
def analyse(
    subject: Annotated[
        str, typer.Argument(help="The id of a finished run, an agent for its live failures, or the id of an analysis.")
    ],
    since: Annotated[
        str | None, typer.Option(metavar="TIME", show_default="7d", help="For an agent: an ISO time, or 90m, 24h, 7d.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", show_default="now", help="Likewise.")] = None,
    judge_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, the model that failed the check.")
    ] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Ask no judge.")] = False,
    embedding_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model with an /embeddings route. By default, a local one.")
    ] = None,
    similarity: Annotated[
        float | None, typer.Option(metavar="N", show_default="0.4", help="From 0 to 1. Higher gives smaller clusters.")
    ] = None,
    max_failures: Annotated[
        int | None, typer.Option(metavar="N", min=1, show_default="10000", help="The most failures to analyse.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, max=50, help="How many clusters to show.")] = 10,
    key: PayingKey = None,
    data: Data = None,
    server: Server = None,
    json: JsonPath = None,
) -> None:
    """Say what goes wrong most, where it happens, and whether to look at the prompt, the tools or the data.

    Exits 0 whatever it finds, 2 on bad input, and 3 when the analysis did not complete.
    """
    import asyncio

    from runjury import analyses
    from runjury.reports.losses import print_analysis
    from runjury_cli.analyses import follow
    from runjury_cli.clients import client_at, home_of_runs
    from runjury_cli.interruption import run_interruptibly
    from runjury_cli.reports import ReportFiles, terminal, write_json
    from runjury_contracts.runs.analyses import Analysis

    request = {
        "since": time_of("--since", since),
        "until": time_of("--until", until),
        "judge_model": judge_model,
        "rules_only": rules_only or None,
        "embedding_model": embedding_model,
        "similarity": similarity,
        "max_failures": max_failures,
        "key": key,
    }
    stored = subject if subject.startswith("ANL-") else None
    refuse_together("An analysis's id", stored, {f"--{name.replace('_', '-')}": v for name, v in request.items()})
    ReportFiles.prepare({}, json=json)

    async def find(stop: asyncio.Event) -> Analysis:
        async with client_at(home_of_runs(data, server)) as client:
            if stored:
                analysis = await analyses.get(client.api, stored)
            else:
                request["run" if subject.startswith("RUN-") else "agent"] = subject
                started = await analyses.start(client.api, **request)
                analysis = await follow(client, started.id, stop)
                if stop.is_set():
                    await analyses.cancel(client.api, started.id)
                    analysis = await analyses.get(client.api, started.id)
            return await analyses.with_all_clusters(client.api, analysis) if json else analysis

    analysis, _ = run_interruptibly(find)
    print_analysis(analysis, terminal(), top=top, examples=3)
    if json:
        write_json(json, analysis)
    if analysis.status != "completed":
        raise typer.Exit(ExitCode.UNFINISHED)
