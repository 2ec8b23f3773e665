"""`runjury reviews`."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from runjury.reports.text import one_line
from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.exits import tell
from runjury_cli.inputs import id_of
from runjury_cli.output import Json, Printout, table

app = typer.Typer(name="reviews", no_args_is_help=True, help="Mark turns drawn at random, to correct a judged rate.")

_Review = Annotated[str, typer.Argument(metavar="REVIEW_ID")]
_MARKS = {"p": "pass", "f": "fail", "s": "skip"}
_KEYS = "Should it pass? [p]ass, [f]ail, [s]kip, [b]ack, [q]uit"


@app.command(cls=ApiCommand)
def start(
    ctx: ApiContext,
    agent: Annotated[str, typer.Argument(metavar="AGENT")],
    check: Annotated[str, typer.Argument(metavar="CHECK", help="The name of a live check that a model decides.")],
    window: Annotated[str, typer.Option(metavar="24h|7d|30d", help="The period to draw from.")] = "7d",
) -> Printout:
    """Draw a check's judged turns at random."""
    review = ctx.api.call("POST", ("agents", agent, "reviews"), {"check": check, "window": window})
    return Printout(review, [*_summary(review), f"Mark its turns with: runjury reviews mark {one_line(review['id'])}"])


@app.command(cls=ApiCommand)
def mark(ctx: ApiContext, review: _Review) -> Printout:
    """Mark turns one after another, each with one key. The judge's verdict is not shown."""
    route = ("reviews", id_of("REV", review))
    state = ctx.api.get(route)
    position = state["next"]
    while position is not None:
        drawn = ctx.api.get((*route, "turns", position))
        for line in _question(state, drawn):
            tell(line)
        key = _key()
        if key == "q":
            break
        if key == "b":
            position = position if drawn["previous"] is None else drawn["previous"]
        else:
            state = ctx.api.call("PUT", (*route, "turns", position), {"mark": _MARKS[key]})
            position = state["next"]
    return Printout(state, list(_summary(state)))


@app.command(cls=ApiCommand)
def show(ctx: ApiContext, review: _Review) -> Printout:
    """Show a review's corrected rate and interval."""
    found = ctx.api.get(("reviews", id_of("REV", review)))
    return Printout(found, list(_summary(found)))


@app.command("list", cls=ApiCommand)
def list_reviews(
    ctx: ApiContext,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's.")] = None,
    limit: Newest = 20,
) -> Printout:
    """Show the reviews, newest first."""
    from runjury_contracts.runs.words import rate

    page = ctx.api.every("reviews", limit, agent=agent)
    rows = [one | {"corrected": one["corrected"] and rate(one["corrected"]["rate"])} for one in page["items"]]
    return table(page, "id agent check until judged marks skipped corrected", rows)


def _key() -> str:
    """One of the keys. Without a terminal each is a line of standard input, whose end quits."""
    while True:
        tell(_KEYS)
        key = typer.getchar() if sys.stdin.isatty() else (sys.stdin.readline() or "q").strip()
        if key.lower() in (*_MARKS, "b", "q"):
            return key.lower()


def _question(review: Json, drawn: Json) -> Iterator[str]:
    from runjury_base.text import as_text
    from runjury_checks.prompts.conversation import Include, labelled, render
    from runjury_contracts.live.reviews import DrawnTurn

    shown = DrawnTurn.model_validate(drawn)
    turn = shown.turn
    yield ""
    yield f"Turn {shown.position + 1:,} of {review['drawn']:,}" + (f", marked {shown.mark}" if shown.mark else "")
    given = [("Instructions", turn.instructions)] if turn.instructions else []
    given += [(f"Earlier, {one.get('role')}", as_text(one.get("content") or one)) for one in turn.history or []]
    yield from labelled(given).splitlines()
    parts = Include.SOURCES if review["where"] == "input" else Include.ALL | Include.REMARKS
    yield from render(shown.earlier).splitlines()
    yield from render([turn], parts, first=len(shown.earlier) + 1).splitlines()
    yield from labelled([(f"Check {review['check']}", "\n".join(review["standard"]))]).splitlines()


def _summary(review: Json) -> Iterator[str]:
    from runjury_contracts.runs.words import count, rate

    versions = ", ".join(map(str, review["agent_versions"]))
    period = f"{review['since'][:10]} to {review['until'][:10]}"
    yield one_line(f"{review['id']}: {review['check']} of {review['agent']}, {period}, in version {versions}")
    yield f"{count(review['marks'], 'mark')} and {review['skipped']:,} skipped, of {review['judged']:,} judged."
    if review["left_out"]:
        yield f"Left out: {review['left_out']:,} judged in versions with another wording or sample of the check."
    if not (corrected := review["corrected"]):
        yield f"A corrected rate takes {count(review['marks_needed'], 'more mark')}."
        return
    low, high = map(rate, corrected["interval"])
    by_judge = rate(corrected["judge_rate"])
    yield f"Corrected rate {rate(corrected['rate'])} (95% interval {low} to {high}). The judge passed {by_judge}."
    if more := corrected["marks_to_halve"]:
        yield f"About {count(more, 'more mark')} would halve the interval."
    else:
        yield "Marking all that is left would not halve the interval."
