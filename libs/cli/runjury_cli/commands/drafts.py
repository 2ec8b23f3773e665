"""`runjury drafts`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

import runjury
from runjury_cli import options
from runjury_cli.api import ApiContext, PersonCommand, checked_route, server_of
from runjury_cli.exits import tell, warn
from runjury_cli.inputs import Yes, confirm, pairs_of, usage_error
from runjury_cli.output import Json, Printout, record, sentence, table

app = typer.Typer(
    name="drafts",
    no_args_is_help=True,
    help="Versions of agents and evaluations that only people see, until an admin publishes them.",
)


class Kind(StrEnum):
    AGENT = "agent"
    EVALUATION = "evaluation"


Name = Annotated[str, typer.Argument(help="The identifier of the agent or the evaluation.")]
Draft = Annotated[str, typer.Argument(metavar="NAME@N", help="Such as support@3.")]
Replace = Annotated[
    int | None, typer.Option("--replace", metavar="N", min=1, help="Take the place of this draft, with a new number.")
]
Checks = list[str] | None
_UNVERSIONED = ("identifier", "description", "min_score", "run_as")


@app.command()
def measure(
    evaluation: Annotated[str, typer.Argument(help="Such as refunds, or refunds@4 for a draft of it.")],
    agent: Annotated[
        str | None, typer.Option(metavar="NAME@N", help="One of its agents, such as support@3. By default, each.")
    ] = None,
    filter: Annotated[str | None, typer.Option(metavar="TEXT", help="Only scenarios with this in their title.")] = None,
    repeats: options.Repeats = None,
    model: options.Models = None,
    concurrency: options.Concurrency = None,
    server: options.Server = None,
    json: options.JsonPath = None,
    junit: options.JunitPath = None,
    markdown: options.MarkdownPath = None,
    html: options.HtmlPath = None,
    baseline: options.Baselines = None,
    fail_on: options.FailOns = None,
    min_score: options.MinScore = None,
) -> None:
    """Run a draft of an evaluation, of an agent or of both, as the evaluation's `run_as`. Exits as `run` does."""
    import asyncio

    from runjury_cli.baselines import Baseline
    from runjury_cli.clients import client_at
    from runjury_cli.reports import FinishedRuns, ReportFiles
    from runjury_cli.runner import conclude, finish_and_explain
    from runjury_contracts.agents.agents import split_version
    from runjury_contracts.evaluations.evaluations import EvaluationSummary

    gate = options.gate_of(fail_on, min_score, baseline)
    address = server_of(server)
    name, version = split_version(evaluation)
    choices: dict[str, Any] = {"filter": filter, "concurrency": concurrency, "repeats": repeats}
    choices |= options.model_fields(model or ())
    earlier = Baseline(baseline or (), replays=gate.needs_replays)
    files = ReportFiles.beside(None, earlier.sources, json=json, junit=junit, markdown=markdown, html=html)

    async def play(stop: asyncio.Event) -> FinishedRuns:
        async with client_at(address) as client:
            route = ("evaluations", name) if version is None else ("evaluations", name, "versions", version)
            found = await client.api.at(*checked_route(route)).get(EvaluationSummary)
            await earlier.fetch_runs(client)
            agents = [split_version(agent)[0]] if agent else found.agents
            earlier.match([(found.identifier, one) for one in agents], model or ())
            rubrics = earlier.rubrics_of(found.identifier)
            counts = earlier.counts_of(found.identifier)
            runs = await client.start_runs(
                name, agent=agent, version=version, rubrics=rubrics, baseline=counts, **choices
            )
            return await finish_and_explain(client, runs, stop)

    conclude(play, earlier, files, gate)


@app.command(cls=PersonCommand)
def save(
    ctx: ApiContext,
    kind: Kind,
    name: Name,
    file: options.SuitePath,
    replacing: Replace = None,
    based_on: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The published version that you edited, if not the newest.")
    ] = None,
) -> Printout:
    """Save one agent or evaluation of a suite file as a draft. Nothing else of the file is applied."""
    from runjury_base.problems import FieldError

    options.refuse_together("--replace", replacing, {"--based-on": based_on})
    suite = runjury.read_suite(file)
    group = f"{kind}s"
    entries = suite.document.get(group)
    entries = entries if isinstance(entries, list) else []
    names = [entry.get("identifier") if isinstance(entry, dict) else None for entry in entries]
    if name not in names:
        raise usage_error(f"{file} has no {kind} {name!r}.")
    position = names.index(name)
    spec = entries[position]
    if kind is Kind.EVALUATION:
        # To the API, what is left out stays. In a file, as for `apply`, it is gone.
        spec = {"judge_model": None, "scenarios": [], "test_set": None} | spec
        spec = {field: value for field, value in spec.items() if field not in _UNVERSIONED}
    try:
        if replacing:
            saved = ctx.api.call("PUT", (group, name, "drafts", replacing), spec)
        else:
            saved = ctx.api.call("POST", (group, name, "drafts"), spec, based_on=based_on)
    except runjury.Refused as refusal:
        if not (errors := refusal.problem.errors) or errors[0].field == "based_on":
            raise
        placed = [error.under(group, position) for error in errors]
        raise suite.refusal(refusal.problem.model_copy(update={"errors": placed})) from None
    warn(suite, [FieldError(**warning).under(group, position) for warning in saved["warnings"]])
    return sentence(f"Saved the draft {_name_of(saved)}.", saved)


@app.command(cls=PersonCommand)
def save_thread(
    ctx: ApiContext,
    evaluation: str,
    thread: Annotated[str, typer.Argument(help="A thread, tried or real, or the id of any of its turns.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="By default, its first message.")] = None,
    checks: Annotated[
        Checks, typer.Option("--check", metavar="CHECK", help="For the whole conversation: a kind, or YAML or JSON.")
    ] = None,
    last_step_checks: Annotated[
        Checks, typer.Option("--last-step-check", metavar="CHECK", help="Likewise, for the last answer.")
    ] = None,
    values: Annotated[list[str] | None, typer.Option("--value", metavar="NAME=VALUE", help="For a prompt.")] = None,
    last: Annotated[int | None, typer.Option(metavar="N", min=1, help="Keep only this many turns.")] = None,
    stop_at_turn: Annotated[bool, typer.Option("--stop-at-turn", help="Leave out what came after it.")] = False,
    replacing: Replace = None,
) -> Printout:
    """Add a conversation to an evaluation as a scenario, in a draft. Check and value flags may be repeated."""
    from runjury.calibration.checks import check_document

    asked = {
        "title": title,
        "checks": [check_document(text) for text in checks or ()],
        "last_step_checks": [check_document(text) for text in last_step_checks or ()],
        "values": pairs_of("--value", values),
        "last": last,
        "stop_at_turn": stop_at_turn,
    }
    turns = [{"id": thread}] if thread.startswith("TRN-") else ctx.api.get("turns", thread=thread, limit=1)["items"]
    if not turns:
        raise usage_error(f"There is no thread {thread!r}.")
    path = ("evaluations", evaluation, "drafts", "from-thread")
    saved = _warned(ctx.api.call("POST", path, asked | {"turn": turns[0]["id"]}, draft=replacing))
    return sentence(f"Saved the scenario {saved['scenarios'][-1]['title']!r} in the draft {_name_of(saved)}.", saved)


@app.command("list", cls=PersonCommand)
def list_drafts(ctx: ApiContext, kind: Kind, name: Name) -> Printout:
    """Show the drafts of an agent or an evaluation."""
    drafts = ctx.api.every((f"{kind}s", name, "drafts"))
    return table(drafts, "version based_on overtaken author created_at", ctx.api.with_names(drafts["items"], "author"))


@app.command(cls=PersonCommand)
def show(ctx: ApiContext, kind: Kind, draft: Draft) -> Printout:
    """Show what a draft holds."""
    return record(ctx.api.get(_path(kind, draft, "versions")))


@app.command(cls=PersonCommand)
def publish(
    ctx: ApiContext,
    kind: Kind,
    draft: Draft,
    overrule: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Where it clashes with version N, keep the draft's part.")
    ] = None,
) -> Printout:
    """Make it the newest version. If others were published meanwhile, it is merged with them or refused."""
    published = _warned(ctx.api.call("POST", (*_path(kind, draft), "publish"), overrule=overrule))
    merged = "" if draft.endswith(f"@{published['version']}") else f", which merges {draft} with what overtook it"
    return sentence(f"Published {_name_of(published)}{merged}.", published)


@app.command(cls=PersonCommand)
def discard(ctx: ApiContext, kind: Kind, draft: Draft, yes: Yes = False) -> Printout:
    """Throw a draft away. Its runs stay."""
    if ctx.api.get(_path(kind, draft, "versions"))["draft"]:
        confirm(f"Discard the draft {draft} of the {kind}, for good?", yes)
    ctx.api.call("DELETE", _path(kind, draft))
    return sentence(f"Discarded {draft}.")


def _path(kind: Kind, draft: str, among: str = "drafts") -> tuple[object, ...]:
    from runjury_contracts.agents.agents import split_version

    name, version = split_version(draft)
    if version is None:
        raise usage_error(f"Name a draft with its number, as {name}@3. `runjury drafts list {kind} {name}` shows them.")
    return (f"{kind}s", name, among, version)


def _name_of(version: Json) -> str:
    return f"{version['identifier']}@{version['version']}"


def _warned(version: Json) -> Json:
    for warning in version["warnings"]:
        tell(": ".join(filter(None, ["warning", warning["field"], warning["message"]])))
    return version
