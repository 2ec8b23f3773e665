"""`runjury runs`: those that a schedule or somebody else started, too."""

from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.gate import Gate
from runjury_cli.inputs import id_of
from runjury_cli.options import Data, HtmlPath, JsonPath, JunitPath, MarkdownPath, Server
from runjury_cli.output import Json, Printout, sentence, table
from runjury_contracts.runs.words import percent, with_model

app = typer.Typer(name="runs", no_args_is_help=True, help="Stored runs and their reports, whoever started them.")
RunId = Annotated[str, typer.Argument(metavar="RUN_ID")]


@app.command("list", cls=ApiCommand)
def list_runs(
    ctx: ApiContext,
    evaluation: Annotated[str | None, typer.Option(metavar="NAME", help="Only this evaluation's.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's.")] = None,
    schedule: Annotated[str | None, typer.Option(metavar="SCHEDULE_ID", help="Only this schedule's.")] = None,
    limit: Newest = 20,
) -> Printout:
    """Show runs, newest first."""
    runs = ctx.api.every("runs", limit, evaluation=evaluation, agent=agent, schedule=schedule)
    return table(runs, "id queued_at evaluation agent result score notes", [_row(run) for run in runs["items"]])


def _row(run: Json) -> Json:
    from runjury_contracts.runs.runs import Run

    notes = {"draft": run["draft"], "scheduled": run["schedule"], run["content"]: run["content"] != "kept"}
    return run | {
        "evaluation": f"{run['evaluation']}@{run['evaluation_version']}",
        "agent": with_model(f"{run['agent']}@{run['agent_version']}", run.get("model")),
        "result": Run.model_validate(run).result,
        "score": percent(run["score"]),
        "notes": [note.replace("_", " ") for note, holds in notes.items() if holds],
    }


@app.command()
def report(
    run: RunId,
    data: Data = None,
    server: Server = None,
    json: JsonPath = None,
    junit: JunitPath = None,
    markdown: MarkdownPath = None,
    html: HtmlPath = None,
) -> None:
    """Print a run's report, as far as it has come. Exits as `run` does, so 3 unless it has completed."""
    from runjury_cli.clients import call_client, home_of_runs, stored_report
    from runjury_cli.reports import FinishedRuns, ReportFiles, report_and_exit

    id_of("RUN", run)
    files = ReportFiles.prepare({}, json=json, junit=junit, markdown=markdown, html=html)
    stored = call_client(home_of_runs(data, server), lambda client: stored_report(client, run))
    report_and_exit(FinishedRuns([stored], {}), [], files, Gate(), interrupted=False)


@app.command(cls=ApiCommand)
def cancel(ctx: ApiContext, run: RunId) -> Printout:
    """Stop a run. One that has ended stays as it is."""
    ended = ctx.api.call("POST", ("runs", run, "cancel"))
    return sentence(f"{ended['id']} is {ended['status']}.", ended)
