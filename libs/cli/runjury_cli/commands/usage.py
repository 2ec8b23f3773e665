"""`runjury usage`."""

import re
from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.exits import tell
from runjury_cli.inputs import id_of, iso_time, listed
from runjury_cli.output import Printout, costed, table

app = typer.Typer()


@app.command(cls=ApiCommand)
def usage(
    ctx: ApiContext,
    by: Annotated[
        list[str] | None, typer.Option(metavar="LIST", show_default="day,key,agent", help="What a row stands for.")
    ] = None,
    key: Annotated[str | None, typer.Option(metavar="KEY_ID", help="Only this key's.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DAY", show_default="the month's first", help="A date in UTC, or 7d ago.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", show_default="today", help="The last day.")] = None,
) -> Printout:
    """Show turns, judge calls, tokens and cost, by key, agent and day."""
    grouped = listed(by) or ["day", "key", "agent"]
    days = {"since": _day("--since", since), "until": _day("--until", until)}
    report = ctx.api.every("usage", 0, by=grouped, key=key and id_of("KEY", key), agent=agent, **days)
    for unknown, figure in (("without_tokens", "tokens"), ("without_cost", "cost")):
        if times := report["total"][unknown]:
            tell(f"The total leaves out the unknown {figure} of {times:,} of these turns and calls.")
    total = report["total"] | dict.fromkeys(grouped, " ") | {grouped[0]: "total"}
    columns = f"{' '.join(grouped)} turns judge_calls input_tokens output_tokens cost"
    return table(report, columns, [costed(row) for row in (*ctx.api.with_names(report["items"], "key"), total)])


def _day(flag: str, text: str | None) -> str | None:
    """A bare date is already in UTC."""
    return text if text is None or re.fullmatch(r"\d{4}-\d\d-\d\d", text) else str(iso_time(flag, text))[:10]
