"""Exit codes, and the lines that tell the user of errors and warnings."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum
from typing import TYPE_CHECKING

import typer

import runjury
from runjury.reports.text import one_line, without_traceback

if TYPE_CHECKING:
    from runjury_base.problems import FieldError


class ExitCode(IntEnum):
    OK = 0
    PROBLEMS = 1
    BAD_INPUT = 2
    UNFINISHED = 3


_REMEDIES = {
    "key": "Give a key's id with --key. `runjury keys list` shows them.",
    "run_as": "`runjury run-as EVALUATION KEY_ID` names the key that a person's runs count against. "
    "`runjury run` also takes --key.",
}
"""By the field at fault: what a person, who has no key, can do about it."""


def say(text: str) -> None:
    """Write one inert line to standard output."""
    typer.echo(one_line(text))


def tell(message: object) -> None:
    """Write one inert line to standard error."""
    sys.stderr.write(f"{one_line(str(message))}\n")


def warn(suite: "runjury.SuiteFile", warnings: Iterable["FieldError"]) -> None:
    """Tell of the server's warnings on a suite file, each with its line."""
    for remark in suite.place(warnings):
        tell(replace(remark, message=f"warning: {remark.message}"))


def explained_exit(error: Exception) -> ExitCode | None:
    """Tell the user about an error that is no bug, and return its exit code. For any other, return None."""
    match error:
        case runjury.SuiteError():
            for remark in error.remarks:
                cause, where = without_traceback(str(remark))
                for line in (cause, *where):
                    tell(line)
        case runjury.Refused() if error.problem.status == 401:
            used = "the key in RUNJURY_API_KEY" if os.environ.get("RUNJURY_API_KEY") else "the token of `runjury login`"
            tell(f"runjury: The server refused {used}. {error}")
        case runjury.Refused():
            tell(f"runjury: {error}")
            for other in error.problem.errors[1:]:
                tell(f"runjury: {other}")
            if remedy := next(filter(None, (_REMEDIES.get(one.field) for one in error.problem.errors)), None):
                tell(remedy)
        case runjury.SetupError() | runjury.Unavailable():
            tell(f"runjury: {error}")
        case _:
            return None
    return ExitCode.UNFINISHED if isinstance(error, runjury.Unavailable) else ExitCode.BAD_INPUT
