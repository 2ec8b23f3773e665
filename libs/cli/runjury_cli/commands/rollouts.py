"""`runjury rollouts`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.inputs import given, iso_time, usage_error
from runjury_cli.output import Json, Printout, sentence, table

app = typer.Typer(name="rollouts", no_args_is_help=True, help="Give a version a share of the traffic, and judge it.")


class Unit(StrEnum):
    THREAD = "thread"
    USER = "user"


class Compared(StrEnum):
    VERSION = "version"
    RELEASE = "release"


Margin = Annotated[
    float | None, typer.Option(metavar="SHARE", help="How much lower a pass rate may be. By default 0.02, or 2 points.")
]


@app.command(cls=ApiCommand)
def start(
    ctx: ApiContext,
    candidate: Annotated[str, typer.Argument(metavar="NAME[@N]", help="A draft or a version, such as support@4.")],
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A suite file, whose agent of that name is the candidate.")
    ] = None,
    share: Annotated[float | None, typer.Option(metavar="SHARE", help="Of the traffic. By default 0.1.")] = None,
    sticky: Annotated[Unit | None, typer.Option(help="What keeps its version. By default a thread.")] = None,
    automatic: Annotated[bool, typer.Option("--automatic", help="Let the verdict promote it or roll it back.")] = False,
    margin: Margin = None,
) -> Printout:
    """Publish a version to a share of the chat traffic."""
    from runjury_contracts.agents.agents import split_version

    agent, version = split_version(candidate)
    if (version is None) == (file is None):
        raise usage_error(f"Name either a version, as in {agent}@4, or a suite file with --file.")
    spec = given(version=version, share=share, sticky=sticky, margin=margin) | {"automatic": automatic}
    if file:
        spec["content"] = _agent_in(file, agent)
    return _its_share(ctx.api.call("POST", ("agents", agent, "rollouts"), spec))


@app.command(cls=ApiCommand)
def change(
    ctx: ApiContext, agent: str, share: Annotated[float, typer.Option(metavar="SHARE", help="Of the traffic.")]
) -> Printout:
    """Give the candidate another share of the traffic."""
    return _its_share(ctx.api.call("PATCH", _newest(ctx, agent), {"share": share}))


@app.command("list", cls=ApiCommand)
def list_rollouts(ctx: ApiContext, agent: str, limit: Newest = 20) -> Printout:
    """Show an agent's rollouts, newest first."""
    rollouts = ctx.api.every(("agents", agent, "rollouts"), limit)
    return table(rollouts, "id stable candidate share sticky automatic status started_at ended_at reason")


@app.command(cls=ApiCommand)
def verdict(
    ctx: ApiContext,
    agent: str,
    stable: Annotated[str | None, typer.Option(metavar="NAME", help="A version's number, or a release.")] = None,
    candidate: Annotated[str | None, typer.Option(metavar="NAME", help="The one to compare with it.")] = None,
    by: Annotated[Compared | None, typer.Option(help="By default versions, if both are numbers.")] = None,
    unit: Annotated[Unit | None, typer.Option(help="Whose turns count as one.")] = None,
    margin: Margin = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="An ISO time, or 90m, 24h, 7d.")] = None,
) -> Printout:
    """Say whether to promote, roll back or wait. By default it is about the newest rollout."""
    query = {"stable": stable, "candidate": candidate, "by": by, "unit": unit, "margin": margin}
    found = ctx.api.get(("agents", agent, "rollout"), **query, since=iso_time("--since", since))
    figures = table(found, "name change stable candidate difference low high standing", [*map(_row, found["measures"])])
    return Printout(found, [*sentence(f"{found['verdict']}: {found['reason']}").lines, "", *figures.lines])


@app.command(cls=ApiCommand)
def promote(ctx: ApiContext, agent: str) -> Printout:
    """Give the candidate all the traffic, whatever the verdict is."""
    ended = ctx.api.call("POST", (*_newest(ctx, agent), "promote"))
    return sentence(f"Version {ended['candidate']} of {ended['agent']} is promoted.", ended)


@app.command(cls=ApiCommand)
def roll_back(ctx: ApiContext, agent: str) -> Printout:
    """Give the stable version all the traffic again."""
    ended = ctx.api.call("POST", (*_newest(ctx, agent), "roll-back"))
    return sentence(f"Version {ended['candidate']} of {ended['agent']} is rolled back.", ended)


def _its_share(made: Json) -> Printout:
    return sentence(f"Version {made['candidate']} of {made['agent']} has {made['share'] * 100:g}% of the chats.", made)


def _newest(ctx: ApiContext, agent: str) -> tuple[str, ...]:
    """The path of the agent's newest rollout."""
    newest = ctx.api.get(("agents", agent, "rollouts"), limit=1)["items"]
    if not newest:
        raise usage_error(f"The agent {agent!r} has had no rollout.")
    return ("agents", agent, "rollouts", newest[0]["id"])


def _agent_in(file: Path, name: str) -> Json:
    entries = runjury.read_suite(file).document.get("agents")
    for entry in entries if isinstance(entries, list) else []:
        if isinstance(entry, dict) and entry.get("identifier") == name:
            return entry
    raise usage_error(f"{file} has no agent {name!r}.")


def _row(measure: Json) -> Json:
    counts = {side: _counts(measure[side]) for side in ("stable", "candidate")}
    points = {
        name: f"{measure[name] * 100:+.1f}" for name in ("difference", "low", "high") if measure[name] is not None
    }
    return measure | counts | points


def _counts(side: Json) -> str:
    undecided = f", {side['undecided']:,} undecided" if side["undecided"] else ""
    return f"{side['passed']:,} of {side['passed'] + side['failed']:,}{undecided}"
