"""Exit codes, and the messages on standard error that go with them."""

import os
import sys
from enum import IntEnum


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


def tell(message: object) -> None:
    """Write one line to standard error. It may quote a file or a server, so it is shown as inert text."""
    from runjury.reports.text import one_line

    sys.stderr.write(f"{one_line(str(message))}\n")


def explained_exit(error: Exception) -> ExitCode | None:
    """Tell the user about an error that is no bug, and return its exit code. For any other, return None."""
    from runjury.suite.errors import SuiteError
    from runjury_base.problems import Refused, Unavailable
    from runjury_kit.settings import SetupError

    match error:
        case SuiteError():
            for remark in error.remarks:
                tell(remark)
        case Refused() if error.problem.status == 401:
            used = "the key in RUNJURY_API_KEY" if os.environ.get("RUNJURY_API_KEY") else "the token of `runjury login`"
            tell(f"runjury: The server refused {used}. {error}")
        case Refused():
            tell(f"runjury: {error}")
            for mistake in error.problem.errors[1:]:
                tell(f"runjury: {mistake}")
            if remedy := next(filter(None, (_REMEDIES.get(one.field) for one in error.problem.errors)), None):
                tell(remedy)
        case SetupError() | Unavailable():
            tell(f"runjury: {error}")
        case _:
            return None
    return ExitCode.UNFINISHED if isinstance(error, Unavailable) else ExitCode.BAD_INPUT
