"""Saves the time that Python would spend on garbage collection at start-up, under load and at exit."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

_STARTING = 1_000_000


def pause_collection() -> None:
    """Call first. What a process makes while it starts lives as long as it does, so collecting then is time lost."""
    gc.set_threshold(_STARTING, 20, 100)


def resume_collection() -> None:
    """Call once started. By default a batch of events sets off dozens of collections, a quarter of its time."""
    # A program that embeds us has not called `pause_collection`, and keeps its own settings.
    if gc.get_threshold()[0] == _STARTING:
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)


def exit_immediately(status: int) -> NoReturn:
    """Exit without taking every module and object apart first. Whatever needs closing must have been closed."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
