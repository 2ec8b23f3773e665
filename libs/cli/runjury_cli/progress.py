"""A progress bar on standard error, when a person is watching it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from runjury_contracts.runs.runs import Run


@contextmanager
def progress_bar() -> Iterator[Callable[[list[Run]], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
    from rich.table import Column

    words = TextColumn("{task.description}", markup=False, table_column=Column())
    columns = TextColumn("Running"), BarColumn(bar_width=20), words, TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)

        def show(runs: list[Run]) -> None:
            done = sum(run.steps_done for run in runs)
            total = sum(run.steps_total for run in runs)
            bar.update(task, completed=done, total=total, description=describe(runs))

        yield show


def describe(runs: list[Run]) -> str:
    done = sum(run.steps_done for run in runs)
    words = f"{done:,}/{sum(run.steps_total for run in runs):,} steps"
    if missed := done - sum(run.steps_passed for run in runs):
        words += f", {missed:,} not passed"
    if replays := sum(run.replay_count for run in runs):
        words += f", {replays:,} replayed"
    waiting = next((run.waiting for run in runs if run.waiting), None)
    return f"{words}. Waiting: {waiting}" if waiting else words
