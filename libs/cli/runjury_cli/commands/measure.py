"""`runjury drafts measure`: a run of versions that are already stored."""

from typing import Annotated, Any

import typer

from runjury_cli.options import (
    Baselines,
    Concurrency,
    FailOns,
    HtmlPath,
    JsonPath,
    JunitPath,
    MarkdownPath,
    MinScore,
    Model,
    Repeats,
    Server,
    gate_of,
)


def measure(
    evaluation: Annotated[str, typer.Argument(help="Such as refunds, or refunds@4 for a draft of it.")],
    agent: Annotated[
        str | None, typer.Option(metavar="NAME@N", help="One of its agents, such as support@3. By default, each.")
    ] = None,
    filter: Annotated[str | None, typer.Option(metavar="TEXT", help="Only scenarios with this in their title.")] = None,
    repeats: Repeats = None,
    model: Model = None,
    concurrency: Concurrency = None,
    server: Server = None,
    json: JsonPath = None,
    junit: JunitPath = None,
    markdown: MarkdownPath = None,
    html: HtmlPath = None,
    baseline: Baselines = None,
    fail_on: FailOns = None,
    min_score: MinScore = None,
) -> None:
    """Run a draft of an evaluation, of an agent or of both, as the evaluation's `run_as`. Exits as `run` does."""
    import asyncio

    from runjury_cli.api import checked_route, server_of
    from runjury_cli.baselines import Baseline
    from runjury_cli.clients import client_at
    from runjury_cli.interruption import run_interruptibly
    from runjury_cli.playing import finish_and_explain
    from runjury_cli.reporting import Ended, ReportFiles, report_and_exit
    from runjury_contracts.agents.agents import split_version
    from runjury_contracts.evaluations.evaluations import EvaluationSummary

    gate, address = gate_of(fail_on, min_score, baseline), server_of(server)
    name, version = split_version(evaluation)
    choices: dict[str, Any] = {"filter": filter, "concurrency": concurrency, "repeats": repeats, "model": model}
    earlier = Baseline(baseline or (), replays=gate.needs_replays)
    earlier.read_files()
    files = ReportFiles.beside(None, earlier.sources, json=json, junit=junit, markdown=markdown, html=html)

    async def play(stop: asyncio.Event) -> Ended:
        async with client_at(address) as client:
            route = ("evaluations", name) if version is None else ("evaluations", name, "versions", version)
            found = await client.api.at(*checked_route(route)).get(EvaluationSummary)
            await earlier.fetch_runs(client)
            earlier.match([(found.identifier, one) for one in ([split_version(agent)[0]] if agent else found.agents)])
            rubrics = earlier.rubrics_of(found.identifier)
            counts = earlier.counts_of(found.identifier)
            runs = await client.start_runs(
                name, agent=agent, version=version, rubrics=rubrics, baseline=counts, **choices
            )
            return await finish_and_explain(client, runs, stop)

    ended, interrupted = run_interruptibly(play)
    report_and_exit(ended, earlier.compare(ended.reports), files, gate, interrupted=interrupted)
