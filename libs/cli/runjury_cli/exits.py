"""Exit codes, and the messages on standard error that go with them."""

import sys
from enum import IntEnum


class ExitCode(IntEnum):
    OK = 0
    PROBLEMS = 1
    BAD_INPUT = 2
    UNFINISHED = 3


def tell(message: object) -> None:
    """Write one line to standard error. It may quote a file or a server, so it is shown as inert text."""
    from runjury.reports.text import one_line

    sys.stderr.write(f"{one_line(str(message))}\n")


def explained_exit(error: Exception) -> ExitCode | None:
    """Tell the user about an error that is no bug, and return its exit code. For any other, return None."""
    from runjury.suite.errors import SuiteError
    from runjury_contracts.problems import Refused, Unavailable
    from runjury_kit.settings import SetupError

    match error:
        case SuiteError():
            for remark in error.remarks:
                tell(remark)
        case Refused() if error.problem.status == 401:
            tell(f"runjury: The server refused the key in RUNJURY_API_KEY. {error}")
        case Refused() | SetupError() | Unavailable():
            tell(f"runjury: {error}")
        case _:
            return None
    return ExitCode.UNFINISHED if isinstance(error, Unavailable) else ExitCode.BAD_INPUT
