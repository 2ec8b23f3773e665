"""A progress bar on standard error, when a person is watching it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from runjury_contracts.runs import Run


@contextmanager
def progress_bar() -> Iterator[Callable[[list[Run]], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("Running"), BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)

        def show(runs: list[Run]) -> None:
            done, total = sum(run.steps_done for run in runs), sum(run.steps_total for run in runs)
            missed = done - sum(run.steps_passed for run in runs)
            words = f"{done:,}/{total:,} steps" + (f", {missed:,} not passed" if missed else "")
            bar.update(task, completed=done, total=total, description=words)

        yield show
