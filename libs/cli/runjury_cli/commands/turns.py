"""`runjury search` and `feedback`."""

from typing import Annotated, Literal

import typer

from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.inputs import iso_time, usage_error
from runjury_cli.output import Json, Printout, sentence, table

app = typer.Typer()
_MOST_CHARACTERS = 80
_TraceId = Annotated[str | None, typer.Option(metavar="ID", help="An OpenTelemetry trace's id.")]


@app.command(cls=ApiCommand)
def search(
    ctx: ApiContext,
    q: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]...", help="In the message or the answer.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's turns.")] = None,
    feedback: Annotated[Literal["up", "down"] | None, typer.Option(help="Only turns with this rating.")] = None,
    trace_id: _TraceId = None,
    user: Annotated[str | None, typer.Option(metavar="ID", help="An end user, as your turns name them.")] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="An ISO time, or 90m, 24h, 7d.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Likewise.")] = None,
    limit: Newest = 20,
) -> Printout:
    """Find the turns that have all the words, newest first."""
    period = {"since": iso_time("--since", since), "until": iso_time("--until", until)}
    filters = {"agent": agent, "feedback": feedback, "trace_id": trace_id, "user": user}
    found = ctx.api.every("turns", limit, q=" ".join(q or ()) or None, **filters, **period)
    return table(found, "time agent id feedback text", [_row(turn) for turn in found["items"]])


def _row(turn: Json) -> Json:
    text = turn["passage"]["text"] if turn["passage"] else (turn["message"] or "")[:_MOST_CHARACTERS]
    return turn | {"text": text, "feedback": turn["feedback"] and turn["feedback"]["rating"]}


@app.command(cls=ApiCommand)
def feedback(
    ctx: ApiContext,
    rating: Annotated[Literal["up", "down"], typer.Argument(help="What the user thought of the answer.")],
    turn: Annotated[str | None, typer.Option(metavar="ID", help="The turn, as TRN-….")] = None,
    trace_id: _TraceId = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")] = None,
) -> Printout:
    """Give a turn a thumbs-up or a thumbs-down, in place of any that it has."""
    if (turn is None) == (trace_id is None):
        raise usage_error("Give either --turn or --trace-id.")
    taken = ctx.api.call("POST", "feedback", {"turn": turn, "trace_id": trace_id, "rating": rating, "comment": comment})
    return sentence(f"The thumbs-{rating} is taken. If its turn is not stored yet, it waits for it.", taken)
