"""`runjury init`: a suite file to start from."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

STARTER = Path(__file__).parent.parent / "starter.yaml"


def init(file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("runjury.yaml")) -> None:
    """Write a commented starter suite file."""
    from runjury_kit.settings import SetupError

    if file.suffix.lower() == ".json":
        raise SetupError("The starter is YAML, for the sake of its comments. Choose a name that ends in .yaml.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write(STARTER.read_bytes())
    except OSError as error:
        cause = "it already exists, and is left as it is" if file.exists() else error.strerror
        raise SetupError(f"Cannot write {file}: {cause}.") from None
    typer.echo(
        f"Wrote {file}. Next:\n"
        "  1. Set base_url and name to your model's, or give the agent your own endpoint.\n"
        "  2. Replace the scenarios with conversations that your agent must get right.\n"
        f"  3. runjury run {shlex.quote(str(file))}"
    )
