"""The commands, from their help."""

import re

import typer

from runjury_cli.main import app
from tests.docs.generate.markdown import listed, one_line, paragraphs, table

SHARED = {"--server", "--data", "--json", "--yes"}
"""The page explains them once."""


def every_command():
    top = typer.main.get_command(app)
    names = top.list_commands(None)
    commands = {name: top.get_command(None, name) for name in names}
    index = [[f"[`{name}`](#runjury-{name})", _help(command)[0]] for name, command in commands.items()]
    sections = (_section(f"runjury {name}", command, "###") for name, command in commands.items())
    return paragraphs(table(["Command", "Does"], index), *sections)


def _help(command):
    return [one_line(paragraph) for paragraph in command.help.split("\n\n")]


def _section(name, command, heading):
    if hasattr(command, "commands"):
        below = (
            _section(f"{name} {word}", command.get_command(None, word), "####") for word in command.list_commands(None)
        )
        return paragraphs(f"{heading} {name}", *_help(command), *below)
    arguments = [_written(one) for one in command.params if one.param_type_name == "argument"]
    shared = [one for one in command.params if _is_shared(one)]
    rows = [_row(one) for one in command.params if one not in shared and (one.help or one.opts[0].startswith("-"))]
    return paragraphs(
        f"{heading} {name}",
        arguments and f"`{' '.join([name, *arguments])}`",
        *_help(command),
        rows and table(["Takes", "Default", "Meaning"], rows),
        shared and f"Shared flags: {listed(one.opts[0] for one in shared)}.",
    )


def _is_shared(parameter):
    # In some commands these words mean something else: `--json PATH` writes a report.
    return parameter.opts[0] in SHARED and parameter.metavar != "PATH" and not parameter.help.startswith("With --")


def _written(parameter):
    """As it stands on a command line."""
    choices = re.search(r"\w+(\|\w+)+", parameter.display_type(None))
    value = parameter.metavar or (choices[0] if choices else parameter.name.upper())
    if parameter.param_type_name == "argument":
        return value if parameter.required or value.startswith("[") else f"[{value}]"
    flags = " / ".join([parameter.opts[0], *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {value}"


def _row(parameter):
    if parameter.required:
        default = "Required"
    elif isinstance(parameter.show_default, str):
        default = parameter.show_default
    else:
        default = "" if parameter.default in (None, False) else str(parameter.default)
    return [f"`{_written(parameter)}`", default, parameter.help or ""]
