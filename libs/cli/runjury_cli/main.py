"""The `runjury` command."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from runjury_cli import catalogue
from runjury_cli.exits import explained_exit
from runjury_kit.memory import leave_at_once, start_up


class _Commands(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For an unknown name all are built, so that the nearest can be suggested.
        for name in [cmd_name] if cmd_name in catalogue.PANEL_OF else catalogue.PANEL_OF:
            if name not in self.commands:
                self.commands[name] = catalogue.build(name)
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(catalogue.PANEL_OF)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        catalogue.unlabel_switches(self)
        super().format_help(ctx, formatter)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # Typer exits by raising, which must not cost the imports of an explanation.
            if type(error).__module__.startswith("runjury") and (code := explained_exit(error)) is not None:
                raise typer.Exit(code) from None
            raise


app = typer.Typer(
    name="runjury",
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    # Locals hold keys and conversations.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": catalogue.HELP_FLAGS},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"runjury {version('runjury')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tells you whether your AI agent still does its job."""


def main() -> None:
    start_up()
    # An answer that the terminal's encoding lacks must not cost the report.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            leave_at_once(leaving.code)
        raise
