"""The `runjury` command. Each of its commands is imported only when it is wanted, so that none waits for the others."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from runjury_cli.exits import explained_exit
from runjury_kit.memory import exit_immediately, pause_collection

_HELP_FLAGS = ["-h", "--help"]
_PANELS = {
    "Evaluate": "demo init run compare regrade analyse apply pull import export calibrate reviews runs models",
    "Real traffic": "search feedback",
    "Draft and schedule": "drafts try run-as schedules rollouts",
    "Sign in": "login logout whoami password tokens sessions",
    "Administer": "keys usage people children identity-provider settings notifications alerts audit erase erasures",
    "Operate": "serve service migrate organizations dead-letters reseal",
}
_PANEL_OF = {name: panel for panel, names in _PANELS.items() for name in names.split()}
_SHARED_MODULES = {
    "login": "logout whoami password",
    "erase": "erasures",
    "serve": "service migrate",
    "spreadsheets": "import export",
    "suites": "init apply pull",
    "turns": "search feedback",
    "tries": "try run-as",
}
"""The small commands that are not in a module of their own name."""
_MODULE_OF = {name: module for module, names in _SHARED_MODULES.items() for name in names.split()}


def _build(name: str) -> Any:
    module = _MODULE_OF.get(name, name.replace("-", "_"))
    holder = typer.Typer(add_completion=False)
    holder.add_typer(import_module(f"runjury_cli.commands.{module}").app)
    group: Any = typer.main.get_command(holder)
    command = group.commands[name]
    command.rich_help_panel = _PANEL_OF[name]
    _unlabel_switches(command)
    return command


def _unlabel_switches(command: Any) -> None:
    """Typer's help would show `--yes <bool>`, as if it took a value."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP_FLAGS)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for below in getattr(command, "commands", {}).values():
        _unlabel_switches(below)


class _LazyGroup(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For an unknown name all are built, so that the nearest can be suggested.
        for name in [cmd_name] if cmd_name in _PANEL_OF else _PANEL_OF:
            if name not in self.commands:
                self.commands[name] = _build(name)
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PANEL_OF)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _unlabel_switches(self)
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
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    # Locals hold keys and conversations.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": _HELP_FLAGS},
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
    pause_collection()
    # Looking for pydantic's plugins reads every installed package's metadata, and one would see every conversation.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if os.getpid() == 1:
        # The first process of a container gets no signal that it has no handler for. A server sets its own later.
        signal.signal(signal.SIGTERM, lambda number, _: exit_immediately(128 + number))
    # An answer that the terminal's encoding lacks must not cost the report.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            exit_immediately(leaving.code)
        raise
