"""Plays a suite file's runs to their reports, with a progress bar when a person is watching."""

import asyncio
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from runjury.client import AsyncClient
from runjury.suite.errors import Diagnostic, SuiteError
from runjury.suite.file import SuiteFile
from runjury_base.problems import FieldError, Refused
from runjury_cli.baselines import Baseline, Pairing
from runjury_cli.clients import client_at
from runjury_cli.exits import tell, warn
from runjury_cli.gate import Gate
from runjury_cli.interruption import run_interruptibly, unless_stopped
from runjury_cli.options import model_fields
from runjury_cli.reports import FinishedRuns, ReportFiles, report_and_exit
from runjury_contracts.runs.runs import UNFINISHED, Report, Run
from runjury_contracts.runs.words import count
from runjury_kit.memory import resume_collection
from runjury_kit.settings import SetupError


@dataclass(frozen=True)
class RunFlags:
    """The flags that shape a new run. None leaves one to its default."""

    filter: str | None = None
    release: str | None = None
    concurrency: int | None = None
    repeats: int | None = None
    model: list[str] | None = None
    key: str | None = None

    def by_name(self) -> dict[str, object]:
        return {f"--{name}": value for name, value in asdict(self).items()}

    def as_request(self) -> dict[str, Any]:
        return {**asdict(self), "model": None, **model_fields(self.model or ())}


def conclude(
    work: Callable[[asyncio.Event], Awaitable[FinishedRuns]], baseline: Baseline, files: ReportFiles, gate: Gate
) -> NoReturn:
    """Await the runs of `work`, compare and report them, and exit as the gate rules."""
    finished, interrupted = run_interruptibly(work)
    report_and_exit(finished, baseline.compare(finished.reports), files, gate, interrupted=interrupted)


async def play(
    home: Path | str, suite: SuiteFile, options: RunFlags, baseline: Baseline, stop: asyncio.Event
) -> FinishedRuns:
    """Run a private copy of a suite at `home`, which is a data folder or a server's address."""
    _require_evaluations(suite)
    async with client_at(home) as client:
        await baseline.fetch_runs(client)
        if pairings := _pairings(suite):
            baseline.match(pairings, options.model or ())
        evaluations = {evaluation for evaluation, _ in pairings}
        if isinstance(home, Path) and (left := await _interrupted(client, evaluations)):
            tell(f"{home} holds {count(len(left), 'interrupted run')} of this file, which --resume would finish.")
        return await finish_and_explain(client, await _start(client, suite, evaluations, options, baseline), stop)


async def resume_local(data: Path, suite: SuiteFile, baseline: Baseline, stop: asyncio.Event) -> FinishedRuns:
    _require_evaluations(suite)
    # Listed while they stand still: once resumed, a run could end before it was seen.
    async with AsyncClient.local(data) as client:
        await baseline.fetch_runs(client)
        left = await _interrupted(client, {evaluation for evaluation, _ in _pairings(suite)})
    if not left:
        raise SetupError(f"{data} holds no interrupted run of {suite.name}. Leave out --resume to start new runs.")
    baseline.match_runs(left)
    async with AsyncClient.local(data, resume=True, suites={run.id: suite for run in left}) as client:
        return await finish_and_explain(client, left, stop)


def _require_evaluations(suite: SuiteFile) -> None:
    if not suite.document.get("evaluations"):
        raise SuiteError(suite.place([FieldError.at(["evaluations"], "there are none, so there is nothing to run")]))


def _pairings(suite: SuiteFile) -> list[Pairing]:
    """Empty for a file that is too far from a suite to say, which the server will explain."""
    try:
        evaluations = suite.document["evaluations"]
        return [(str(fields["identifier"]), str(agent)) for fields in evaluations for agent in fields["agents"]]
    except (KeyError, TypeError):
        return []


async def _interrupted(client: AsyncClient, evaluations: set[str]) -> list[Run]:
    left = [run async for run in client.runs(status=UNFINISHED) if run.evaluation in evaluations]
    return sorted(left, key=lambda run: run.queued_at)


async def _start(
    client: AsyncClient, suite: SuiteFile, evaluations: Iterable[str], options: RunFlags, baseline: Baseline
) -> list[Run]:
    given = {name: {"rubrics": baseline.rubrics_of(name), "baseline": baseline.counts_of(name)} for name in evaluations}
    by_evaluation = {name: fields for name, fields in given.items() if any(fields.values())}
    try:
        started = await client.start_private_runs(suite, by_evaluation=by_evaluation, **options.as_request())
    except SuiteError as error:
        raise SuiteError([_naming_flags(remark) for remark in error.remarks]) from None
    except Refused as refusal:
        if [error.field for error in refusal.problem.errors] == ["filter"]:
            raise SetupError(f"--filter {refusal.problem.errors[0].message} in {suite.name}.") from None
        if [error.field for error in refusal.problem.errors] == ["models"]:
            raise SetupError(f"--model {refusal.problem.errors[0].message}.") from None
        raise
    warn(suite, started.warnings)
    return started.runs


def _naming_flags(remark: Diagnostic) -> Diagnostic:
    fields = "|".join(asdict(RunFlags()))
    return replace(remark, message=re.sub(rf"(?<=^cannot be run: )({fields})s?:", r"--\1:", remark.message))


async def finish_and_explain(client: AsyncClient, runs: list[Run], stop: asyncio.Event) -> FinishedRuns:
    reports = await finish(client, runs, stop)
    if stop.is_set() or not any(check.failed for report in reports for check in report.checks):
        return FinishedRuns(reports, {})
    from runjury_cli.analyses import explain

    return FinishedRuns(reports, await explain(client, reports, stop))


async def finish(client: AsyncClient, runs: list[Run], stop: asyncio.Event) -> list[Report]:
    """Wait for the runs, or cancel them once `stop` is set."""
    resume_collection()
    with progress_bar() as show:
        ended = await unless_stopped(client.wait(runs, on_progress=show), stop)
    if ended is None:
        await client.wait([await client.cancel(run.id) for run in runs])
    return [await client.report(run.id) for run in runs]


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
            bar.update(task, completed=done, total=total, description=_describe(runs))

        yield show


def _describe(runs: list[Run]) -> str:
    done = sum(run.steps_done for run in runs)
    words = f"{done:,}/{sum(run.steps_total for run in runs):,} steps"
    if missed := done - sum(run.steps_passed for run in runs):
        words += f", {missed:,} not passed"
    if replays := sum(run.replay_count for run in runs):
        words += f", {replays:,} replayed"
    waiting = next((run.waiting for run in runs if run.waiting), None)
    return f"{words}. Waiting: {waiting}" if waiting else words
