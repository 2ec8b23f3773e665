"""Time that Python would spend on tidying memory."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def collect_rarely() -> None:
    """By default a batch of events sets off dozens of searches for cycles, which cost a quarter of the time.

    Our objects are freed by their reference counts.
    """
    gc.set_threshold(50_000, 20, 100)


def leave_at_once(status: int) -> NoReturn:
    """Exit without taking every module and object apart first. Whatever needs closing must have been closed."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
