"""`runjury erase` and `erasures`."""

import time
from pathlib import Path
from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.inputs import Yes, confirm, usage_error
from runjury_cli.output import Json, Printout, sentence, table
from runjury_contracts.runs.words import count

app = typer.Typer()


@app.command(cls=ApiCommand)
def erase(
    ctx: ApiContext,
    user: Annotated[str | None, typer.Option(metavar="ID", help="An end user, as your turns name them.")] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="One conversation.")] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Until every service has done it. With a data folder, always.")
    ] = False,
    timeout: Annotated[int, typer.Option(metavar="SECONDS", min=0, help="Exit 3 after waiting this long.")] = 600,
    yes: Yes = False,
) -> Printout:
    """Erase what a user or a thread has said so far, everywhere. Counts stay. This cannot be undone."""
    if (user is None) == (thread is None):
        raise usage_error("Give either --user or --thread.")
    kind, named = ("user", user) if thread is None else ("thread", thread)
    if not yes:
        confirm(
            f"Erase the {kind} {named!r} from {ctx.api.get('me')['organization']} on {ctx.api.home}, for good?", yes
        )
    erasure = ctx.api.call("POST", "erasures", {kind: named})
    deadline = time.monotonic() + timeout
    pause = 0.05
    # Nothing works on a data folder once this process has ended.
    while (wait or isinstance(ctx.api.home, Path)) and erasure["status"] != "erased":
        if time.monotonic() >= deadline:
            left = ", ".join(erasure["waiting_for"])
            raise runjury.Unavailable(f"{erasure['id']} still waits for {left}. It stands: see `runjury erasures`.")
        time.sleep(pause := min(2 * pause, 2))
        erasure = ctx.api.get(("erasures", erasure["id"]))
    return sentence(f"The erasure {erasure['id']} {_state(erasure)}.", erasure)


def _state(erasure: Json) -> str:
    if erasure["status"] != "erased":
        return "is under way. `runjury erasures` shows its progress"
    if erasure.get("turns") is None:
        return "is carried out"
    if erasure["turns"]:
        return f"is carried out, and took {count(erasure['turns'], 'turn')}"
    return f"is carried out, but nothing matched: no stored turn had that {erasure['kind']}"


@app.command(cls=ApiCommand)
def erasures(ctx: ApiContext, limit: Newest = 50) -> Printout:
    """Show erasures, newest first, with the services that have yet to finish."""
    listed = ctx.api.every("erasures", limit)
    rows = ctx.api.with_names(listed["items"], "requested_by")
    return table(listed, "id kind status turns requested_at requested_by waiting_for", rows)
