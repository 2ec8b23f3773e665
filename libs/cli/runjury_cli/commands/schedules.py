"""`runjury schedules`."""

from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.exits import tell
from runjury_cli.inputs import Yes, confirm, given, listed, usage_error
from runjury_cli.output import Printout, record, sentence, table

app = typer.Typer(name="schedules", no_args_is_help=True, help="Runs that start by the clock.")
Schedule = Annotated[str, typer.Argument(metavar="SCHEDULE_ID")]
Zone = Annotated[str | None, typer.Option(metavar="NAME", help="Such as Europe/Berlin. By default UTC.")]
Agents = Annotated[list[str] | None, typer.Option(metavar="LIST", help="Some of the evaluation's, or all.")]
Key = Annotated[
    str | None, typer.Option(metavar="KEY_ID", help="For a person: the key to charge. By default the `run_as`.")
]
_CRON = "Such as '0 6 * * MON-FRI', or @daily."


@app.command(cls=ApiCommand)
def create(
    ctx: ApiContext,
    evaluation: str,
    cron: Annotated[str, typer.Option(metavar="EXPRESSION", help=_CRON)],
    time_zone: Zone = None,
    agents: Agents = None,
    key: Key = None,
    paused: Annotated[bool, typer.Option("--paused", help="Start nothing until it is resumed.")] = False,
) -> Printout:
    """Run an evaluation by the clock, and show the next times."""
    spec = {"evaluation": evaluation, "cron": cron, "paused": paused}
    made = ctx.api.call("POST", "schedules", spec | given(time_zone=time_zone, key=key) | _agents(agents))
    if isinstance(ctx.api.home, Path):
        tell(f"It fires only while `runjury serve` runs on {ctx.api.home}.")
    return record(made)


@app.command("list", cls=ApiCommand)
def list_schedules(
    ctx: ApiContext, evaluation: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one's.")] = None
) -> Printout:
    """Show each with its next time, and how its last tick went."""
    schedules = ctx.api.every("schedules", evaluation=evaluation)
    rows = [
        one | {"next": one["next_times"][:1] or "paused", "last": (one["last_tick"] or {}).get("status")}
        for one in schedules["items"]
    ]
    return table(schedules, "id evaluation agents cron time_zone next last", rows)


@app.command(cls=ApiCommand)
def show(ctx: ApiContext, schedule: Schedule) -> Printout:
    """Show one, with its next times and the runs of its last tick."""
    return record(ctx.api.get(("schedules", schedule)))


@app.command(cls=ApiCommand)
def change(
    ctx: ApiContext,
    schedule: Schedule,
    cron: Annotated[str | None, typer.Option(metavar="EXPRESSION", help=_CRON)] = None,
    time_zone: Zone = None,
    agents: Agents = None,
    key: Key = None,
) -> Printout:
    """Change one. What is left out stays."""
    changes = given(cron=cron, time_zone=time_zone, key=key) | _agents(agents)
    if not changes:
        raise usage_error("Say what to change: --cron, --time-zone, --agents or --key.")
    return record(ctx.api.call("PATCH", ("schedules", schedule), changes))


@app.command(cls=ApiCommand)
def pause(ctx: ApiContext, schedule: Schedule) -> Printout:
    """Start no runs until it is resumed."""
    return sentence(f"Paused {schedule}.", ctx.api.call("PATCH", ("schedules", schedule), {"paused": True}))


@app.command(cls=ApiCommand)
def resume(ctx: ApiContext, schedule: Schedule) -> Printout:
    """Go on from its next time."""
    return record(ctx.api.call("PATCH", ("schedules", schedule), {"paused": False}))


@app.command(cls=ApiCommand)
def delete(ctx: ApiContext, schedule: Schedule, yes: Yes = False) -> Printout:
    """Delete one. Its runs stay."""
    found = ctx.api.get(("schedules", schedule))
    confirm(f"Delete the schedule of {found['evaluation']} at {found['cron']!r}?", yes)
    ctx.api.call("DELETE", ("schedules", schedule))
    return sentence(f"Deleted {schedule}.")


def _agents(flags: list[str] | None) -> dict[str, list[str] | None]:
    return {"agents": None if flags == ["all"] else listed(flags)} if flags else {}
