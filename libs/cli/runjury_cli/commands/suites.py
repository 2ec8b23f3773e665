"""`runjury init`, `apply` and `pull`: a suite file to start from, to publish, and of what is published."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import runjury
from runjury_cli.exits import say, warn
from runjury_cli.inputs import usage_error
from runjury_cli.options import Data, Server, SuitePath
from runjury_contracts.runs.words import count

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
        "  1. Set base_url and name to your model's, or give the agent your own endpoint or function.\n"
        "  2. Replace the scenarios with conversations that your agent must get right.\n"
        f"  3. runjury run {shlex.quote(str(file))}"
    )


@app.command()
def apply(
    file: SuitePath,
    force: Annotated[bool, typer.Option("--force", help="Also undo what was added or edited on the server.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing, and show what would change.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Publish a suite file's models, agents and evaluations, and show what changed."""
    from runjury_cli.clients import call_client, home_of
    from runjury_contracts.evaluations.suites import SECTIONS

    home = home_of(data, server)
    suite = runjury.read_suite(file)
    applied = call_client(home, lambda client: client.apply(suite, force=force, dry_run=dry_run))
    warn(suite, applied.warnings)
    changed = 0
    for section in SECTIONS:
        for item in getattr(applied, section):
            changed += item.change != "unchanged"
            version = f" (version {item.version})" if item.version else ""
            typer.echo(f"{item.change:<9}  {section.removesuffix('s'):<10}  {item.identifier}{version}")
            for one in applied.differences:
                if (one.section, one.identifier) == (section, item.identifier):
                    undoes = "  (undoes a change on the server)" if one.undoes else ""
                    say(f"  {one.change:<7}  {one.part}{undoes}")
    where = f"in {home}" if isinstance(home, Path) else f"on {home}"
    typer.echo(f"{changed or 'Nothing'} {'would change' if dry_run else 'changed'} {where}.")
    if undone := sum(one.undoes for one in applied.differences):
        typer.echo(f"That would undo {count(undone, 'change')} on the server, so it needs --force.")


@app.command()
def pull(
    file: Annotated[
        Path | None, typer.Argument(help="Where to write it, as JSON if it ends in .json. By default it is printed.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    data: Data = None,
    server: Server = None,
) -> None:
    """Write what is published as a suite file. It holds no secret, and applies with no change."""
    from runjury.suite.output import as_json, as_yaml
    from runjury_cli.clients import call_client, existing_home

    home = existing_home(data, server, "Say what to pull, with --data or --server.")
    document = call_client(home, lambda client: client.pull())
    if file is None:
        typer.echo(as_yaml(document).encode(), nl=False)
        return
    text = as_json(document) if file.suffix.lower() == ".json" else as_yaml(document)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb" if force else "xb") as written:
            written.write(text.encode())
    except OSError as error:
        cause = "it already exists; --force replaces it" if file.is_file() and not force else error.strerror
        raise usage_error(f"Cannot write {file}: {cause}.") from None
    typer.echo(f"Wrote {file}.")
