"""`runjury models`."""

from typing import Annotated

import typer

from runjury.reports.text import one_line
from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.exits import ExitCode, tell
from runjury_cli.output import Printout, sentence, table

app = typer.Typer(name="models", no_args_is_help=True, help="The models that answer for agents, and judge.")

Name = Annotated[str, typer.Argument(help="The model's identifier.")]


@app.command("list", cls=ApiCommand)
def list_models(ctx: ApiContext) -> Printout:
    """Show the models."""
    return table(ctx.api.every("models"), "identifier name protocol base_url")


@app.command(cls=ApiCommand)
def test(ctx: ApiContext, model: Name) -> Printout:
    """Make one small call to a model. Exits 1, with the cause, if it does not work."""
    tested = ctx.api.call("POST", ("models", model, "test"))
    if tested["works"]:
        return sentence(f"{model} works, for {tested['does']}.", tested)
    lines = [one_line(text) for text in (f"{model} does not work. {tested['cause']}", tested["advice"]) if text]
    return Printout(tested, lines, ExitCode.PROBLEMS)


@app.command(cls=ApiCommand)
def uses(ctx: ApiContext, model: Name) -> Printout:
    """Show the versions that call a model, and would stop working without it."""
    found = ctx.api.get(("models", model, "uses"))
    if found["default_judge"]:
        tell(f"{model} is the default judge.")
    return table(found, "kind identifier serving versions drafts", found["uses"])
