"""`runjury keys`."""

from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiCommand, ApiContext, BlockingApi, Route
from runjury_cli.exits import tell
from runjury_cli.inputs import Yes, confirm, expiry_of, figure_of, given, id_of, listed, usage_error
from runjury_cli.output import Json, Printout, costed, record, sentence, table

app = typer.Typer(name="keys", no_args_is_help=True, help="API keys, with their scopes and limits.")
_limit = partial(typer.Option, metavar="N", rich_help_panel="Limits, or none")
KeyId = Annotated[str, typer.Argument(metavar="KEY_ID")]
Rate = Annotated[str | None, _limit(help="Requests a minute.")]
Turns = Annotated[str | None, _limit(help="Turns and judge calls in a calendar month.")]
Tokens = Annotated[str | None, _limit(help="Input and output tokens in a month.")]
Cost = Annotated[str | None, _limit(help="Cost in a month, in the currency of the models' prices.")]


@app.command(cls=ApiCommand)
def create(
    ctx: ApiContext,
    name: Annotated[str, typer.Argument(help="What it is for.")],
    scopes: Annotated[list[str], typer.Option(metavar="LIST", help="Of turns, publish, read, evaluate and manage.")],
    agents: Annotated[
        list[str] | None, typer.Option(metavar="LIST", show_default="all", help="The only agents that it reaches.")
    ] = None,
    expires: Annotated[str | None, typer.Option(metavar="TIME", help="A time, or 90d from now.")] = None,
    rate_limit: Rate = None,
    monthly_turns: Turns = None,
    monthly_tokens: Tokens = None,
    monthly_cost: Cost = None,
) -> Printout:
    """Make a key, and show it once."""
    spec = {"name": name, "scopes": listed(scopes), "agents": listed(agents), "expires_at": expiry_of(expires)}
    limits = _limits({}, rate_limit, turns=monthly_turns, tokens=monthly_tokens, cost=monthly_cost)
    _warn_of_unknown(ctx.api, listed(agents))
    made = ctx.api.call("POST", "keys", spec | limits)
    return Printout(
        made,
        record(
            {name: value for name, value in made.items() if name not in ("spent", "counted", "reached")}, secret="key"
        ).lines,
    )


def _warn_of_unknown(api: BlockingApi, agents: list[str] | None) -> None:
    """A key may name an agent that is yet to come, so the server takes a misspelt one too."""
    from runjury_base.field_errors import suggest

    if agents:
        with suppress(runjury.Refused):
            known = [agent["identifier"] for agent in api.every("agents")["items"]]
            for name in agents:
                if name and name not in known:
                    tell(f"warning: there is no agent {name!r} yet{suggest(name, known) if known else ''}")


@app.command("list", cls=ApiCommand)
def list_keys(ctx: ApiContext) -> Printout:
    """Show every key, with its limits and what it has spent this month."""
    keys = ctx.api.every("keys")
    rows = [key | costed(key["spent"] or {}) for key in keys["items"]]
    columns = "id name scopes agents rate_limit monthly_limit turns judge_calls cost reached expires_at revoked_at"
    return table(keys, columns, rows)


@app.command(cls=ApiCommand)
def show(ctx: ApiContext, key: KeyId) -> Printout:
    """Show one key, with what it has spent this month."""
    return record(ctx.api.get(_path(key)))


@app.command(cls=ApiCommand)
def change(
    ctx: ApiContext,
    key: KeyId,
    name: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    rate_limit: Rate = None,
    monthly_turns: Turns = None,
    monthly_tokens: Tokens = None,
    monthly_cost: Cost = None,
) -> Printout:
    """Change a key's name or limits. What is left out stays."""
    before = ctx.api.get(_path(key))["monthly_limit"] or {}
    changes = _limits(before, rate_limit, turns=monthly_turns, tokens=monthly_tokens, cost=monthly_cost)
    if name is None and not changes:
        raise usage_error("Say what to change: --name, --rate-limit, or one of the monthly limits.")
    return record(ctx.api.call("PATCH", _path(key), {"name": name, **changes} if name is not None else changes))


@app.command(cls=ApiCommand)
def revoke(ctx: ApiContext, key: KeyId, yes: Yes = False) -> Printout:
    """End a key for good, within seconds."""
    confirm(f"Revoke the key {ctx.api.get(_path(key))['name']!r}? Whatever uses it stops working.", yes)
    revoked = ctx.api.call("DELETE", _path(key))
    return sentence(f"Revoked {revoked['id']} ({revoked['name']}).", revoked)


def _path(key: str) -> Route:
    return ("keys", id_of("KEY", key))


def _limits(before: Json, rate_limit: str | None, **monthly: str | None) -> Json:
    """The API replaces a monthly limit whole, so the figures that no flag names are sent again."""
    limits = given(rate_limit=figure_of("--rate-limit", rate_limit))
    if changed := given(**{unit: figure_of(f"--monthly-{unit}", text) for unit, text in monthly.items()}):
        limits["monthly_limit"] = given(**before | changed) or None
    return limits
