"""`runjury init`: a suite file to start from."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.inputs import usage_error

STARTER = Path(__file__).parent.parent / "starter.yaml"

app = typer.Typer()


@app.command()
def init(file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("runjury.yaml")) -> None:
    """Write a commented starter suite file."""

    if file.suffix.lower() == ".json":
        raise usage_error("The starter is YAML, for the sake of its comments. Choose a name that ends in .yaml.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write(STARTER.read_bytes())
    except OSError as error:
        cause = "it already exists, and is left as it is" if file.exists() else error.strerror
        raise usage_error(f"Cannot write {file}: {cause}.") from None
    typer.echo(
        f"Wrote {file}. Next:\n"
        "  1. Set base_url and name to your model's, or give the agent your own endpoint.\n"
        "  2. Replace the scenarios with conversations that your agent must get right.\n"
        f"  3. runjury run {shlex.quote(str(file))}"
    )
