"""`runjury notifications`."""

from typing import Annotated

import typer

import runjury
from runjury_cli.api import ApiCommand, ApiContext, Newest
from runjury_cli.inputs import listed, secret, usage_error
from runjury_cli.output import Printout, record, table

app = typer.Typer(
    name="notifications", no_args_is_help=True, help="Where notices of failing checks and scheduled runs go."
)


@app.command(cls=ApiCommand)
def show(ctx: ApiContext) -> Printout:
    """Show where notices go, besides the organization's admins."""
    return record(ctx.api.get("notifications"))


@app.command(cls=ApiCommand)
def change(
    ctx: ApiContext,
    emails: Annotated[list[str] | None, typer.Option(metavar="LIST", help="All the addresses, or none.")] = None,
    slack_webhook: Annotated[
        bool | None, typer.Option(help="Ask for its address or read it from standard input, or remove it.")
    ] = None,
    disabled_kinds: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST", help="Of live_check_failing, judge_unavailable, run_problems, rollout_ended. Or none."
        ),
    ] = None,
) -> Printout:
    """Change where they go. What is left out stays."""
    lists = {"emails": listed(emails), "disabled_kinds": listed(disabled_kinds)}
    if not emails and not disabled_kinds and slack_webhook is None:
        raise usage_error("Say what to change: --emails, --slack-webhook or --disabled-kinds.")
    before = ctx.api.get("notifications")
    spec = {name: before[name] if new is None else new for name, new in lists.items()}
    if slack_webhook is not None:
        spec["slack_webhook"] = secret("Slack webhook") if slack_webhook else None
    return record(ctx.api.call("PUT", "notifications", spec))


@app.command(cls=ApiCommand)
def test(ctx: ApiContext) -> Printout:
    """Send a test notice to every destination. `deliveries` tells how it went."""
    try:
        sent = ctx.api.call("POST", ("notifications", "test"))
    except runjury.Refused as refusal:
        if refusal.problem.status != 409:
            raise
        raise usage_error("There is nowhere to send it. See `runjury notifications change --help`.") from None
    return table(sent, "id channel address status", sent["deliveries"])


@app.command(cls=ApiCommand)
def deliveries(ctx: ApiContext, limit: Newest = 50) -> Printout:
    """Show what was sent where, newest first."""
    log = ctx.api.every(("notifications", "deliveries"), limit)
    rows = [delivery | {"title": delivery["notice"]["title"]} for delivery in log["items"]]
    return table(log, "created_at channel address status attempts title error", rows)
