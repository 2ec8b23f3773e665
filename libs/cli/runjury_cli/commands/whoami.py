"""`runjury whoami`."""

import typer

from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.output import Printout, record

app = typer.Typer()


@app.command(cls=ApiCommand)
def whoami(ctx: ApiContext) -> Printout:
    """Show which key or person you are, and what you may do."""
    me = ctx.api.get("me")
    states = {
        name: "on" if state["on"] else f"off; ask {state['switched_on_by']}"
        for name, state in me["capabilities"].items()
    }
    known = {name: value for name, value in me.items() if value is not None or name == "agents"}
    return Printout(me, record({"at": str(ctx.api.home), **known, "capabilities": states}).lines)
