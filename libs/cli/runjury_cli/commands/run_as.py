"""`runjury run-as`."""

from typing import Annotated

import typer

from runjury_cli.api import ApiCommand, ApiContext
from runjury_cli.inputs import NONE, id_of
from runjury_cli.output import Printout, sentence

app = typer.Typer()


@app.command(cls=ApiCommand)
def run_as(
    ctx: ApiContext,
    evaluation: str,
    key: Annotated[str | None, typer.Argument(metavar="[KEY_ID]", help="Or none. Left out, it is shown.")] = None,
) -> Printout:
    """Name the key that an evaluation's runs count against when a person starts them."""
    from runjury_contracts.evaluations.evaluations import EvaluationFields

    path = ("evaluations", evaluation)
    found = ctx.api.get(path)
    if key is not None:
        fields = {name: found[name] for name in EvaluationFields.model_fields}
        fields["run_as"] = None if key == NONE else id_of("KEY", key)
        found = ctx.api.call("PUT", path, fields, based_on=found["version"])
    name, payer = found["identifier"], found["run_as"]
    words = f"People run {name} as {payer}." if payer else f"People cannot run {name}: it has no `run_as`."
    return sentence(words, {"evaluation": name, "run_as": payer})
