"""From a suite file to the reports of its runs."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from runjury.client import AsyncClient
from runjury.reports.text import count
from runjury.suite.errors import SuiteError
from runjury.suite.file import SuiteFile
from runjury_cli.applying import apply_and_warn
from runjury_cli.exits import tell
from runjury_cli.progress import progress_bar
from runjury_contracts.problems import FieldError, Refused, Unavailable
from runjury_contracts.runs import UNFINISHED, Report, Run
from runjury_kit.memory import settle
from runjury_kit.settings import SetupError


@dataclass(frozen=True)
class Choices:
    """The flags that shape a new run. None leaves one to its default."""

    filter: str | None = None
    release: str | None = None
    concurrency: int | None = None
    repeats: int | None = None
    model: str | None = None

    def flags(self) -> dict[str, object]:
        return {f"--{name}": value for name, value in asdict(self).items()}


async def play_remote(url: str, suite: SuiteFile, choices: Choices, stop: asyncio.Event) -> list[Report]:
    _require_evaluations(suite)
    async with AsyncClient(url) as client:
        evaluations = await _apply(client, suite)
        return await _finish(client, await _start(client, suite, evaluations, choices), stop)


async def play_local(data: Path, suite: SuiteFile, choices: Choices, stop: asyncio.Event) -> list[Report]:
    _require_evaluations(suite)
    async with AsyncClient.local(data) as client:
        evaluations = await _apply(client, suite)
        if left := await _interrupted(client, evaluations):
            tell(f"{data} holds {count(len(left), 'interrupted run')} of this file, which --resume would finish.")
        return await _finish(client, await _start(client, suite, evaluations, choices), stop)


async def resume_local(data: Path, suite: SuiteFile, stop: asyncio.Event) -> list[Report]:
    _require_evaluations(suite)
    # Listed while they stand still: once resumed, a run could end before it was seen.
    async with AsyncClient.local(data) as client:
        left = await _interrupted(client, await _apply(client, suite))
    if not left:
        raise SetupError(f"{data} holds no interrupted run of {suite.name}. Leave out --resume to start new runs.")
    async with AsyncClient.local(data, resume=True) as client:
        return await _finish(client, left, stop)


def _require_evaluations(suite: SuiteFile) -> None:
    if not suite.document.get("evaluations"):
        raise SuiteError(suite.place([FieldError.at(["evaluations"], "there are none, so there is nothing to run")]))


async def _apply(client: AsyncClient, suite: SuiteFile) -> list[str]:
    return [item.identifier for item in (await apply_and_warn(client, suite)).evaluations]


async def _interrupted(client: AsyncClient, evaluations: list[str]) -> list[Run]:
    left = [run async for run in client.runs(status=UNFINISHED) if run.evaluation in evaluations]
    return sorted(left, key=lambda run: run.queued_at)


async def _start(client: AsyncClient, suite: SuiteFile, evaluations: list[str], choices: Choices) -> list[Run]:
    """Start every evaluation that the filter touches, or leave none running."""
    runs: list[Run] = []
    try:
        for position, evaluation in enumerate(evaluations):
            runs += await _start_one(client, suite, position, evaluation, choices)
    except Exception:
        for run in runs:
            # The first error is the one that the user needs.
            with suppress(Refused, Unavailable):
                await client.cancel(run.id)
        raise
    if not runs:
        raise SetupError(f"--filter {choices.filter!r} matches no scenario title and no evaluation in {suite.name}.")
    return runs


async def _start_one(
    client: AsyncClient, suite: SuiteFile, position: int, evaluation: str, choices: Choices
) -> list[Run]:
    request = asdict(choices)
    if choices.filter is not None and choices.filter.casefold() in evaluation:
        request["filter"] = None
    try:
        return await client.start_runs(evaluation, **request)
    except Refused as refusal:
        problem = refusal.problem
        if problem.status != 422:
            raise
        if [error.field for error in problem.errors] == ["filter"]:
            return []
        causes = [f"--{error}" if error.field in request else str(error) for error in problem.errors]
        errors = [
            FieldError.at(["evaluations", position], f"cannot be run: {cause}") for cause in causes or [problem.detail]
        ]
        raise SuiteError(suite.place(errors)) from None


async def _finish(client: AsyncClient, runs: list[Run], stop: asyncio.Event) -> list[Report]:
    settle()
    with progress_bar() as show:
        waiting = asyncio.create_task(client.wait(runs, on_progress=show))
        stopping = asyncio.create_task(stop.wait())
        try:
            done, _ = await asyncio.wait([waiting, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
            stopping.cancel()
            await asyncio.wait([waiting, stopping])
    if waiting in done:
        waiting.result()
    else:
        await client.wait([await client.cancel(run.id) for run in runs])
    return [await client.report(run.id) for run in runs]
