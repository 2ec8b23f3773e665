"""`runjury audit`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.inputs import iso_time, usage_error
from runjury_cli.output import Json, Printout, table

app = typer.Typer()
_MOST_RESULTS = 3


@app.command(cls=ApiCommand)
def audit(
    ctx: ApiContext,
    words: Annotated[list[str] | None, typer.Argument(help="Only the entries that have all of these.")] = None,
    actor: Annotated[str | None, typer.Option(metavar="WHO", help="An id, or a person's mail address.")] = None,
    action: Annotated[str | None, typer.Option(metavar="NAME", help="Such as create_key.")] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="An ISO time, or 90m, 24h, 7d.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Likewise.")] = None,
    limit: Newest = 50,
) -> Printout:
    """Show who did what, newest first."""
    period = {"since": iso_time("--since", since), "until": iso_time("--until", until)}
    if actor and "@" in actor:
        people = {person["email"].lower(): person["id"] for person in ctx.api.every("people")["items"]}
        if actor.lower() not in people:
            raise usage_error(f"There is no person {actor!r}. For one who was removed, give the id that the log shows.")
        actor = people[actor.lower()]
    log = ctx.api.every("audit", limit, actor=actor, action=action, q=" ".join(words or []) or None, **period)
    return table(log, "time who action target results summary", [_row(entry) for entry in log["items"]])


def _row(entry: Json) -> Json:
    made = [
        f"{one['identifier'] or one['id']}{'@' + str(one['version']) if one['version'] else ''}"
        for one in entry["results"]
    ]
    more = len(made[_MOST_RESULTS:]) + entry["more_results"]
    # A key's name is chosen by its maker, and could pass for somebody's address.
    who = f"{entry['actor']} ({entry['actor_name']})" if entry["actor_name"] else entry["actor"]
    return entry | {"who": who, "results": made[:_MOST_RESULTS] + ([f"{more:,} more"] if more else [])}
