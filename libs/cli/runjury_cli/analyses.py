"""Waiting for loss analyses, which an embedded command would otherwise leave unfinished."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from runjury import analyses
from runjury.client import AsyncClient
from runjury_base.problems import Refused, Unavailable
from runjury_cli.exits import tell
from runjury_cli.interruption import unless_stopped
from runjury_contracts.runs.analyses import Analysis
from runjury_contracts.runs.runs import UNFINISHED, Report

WAIT_SECONDS = 60
"""How long the analyses that nobody asked for may hold up the reports of runs."""


async def explain(client: AsyncClient, reports: Sequence[Report], stop: asyncio.Event) -> dict[str, Analysis]:
    """By run, the analyses of those with a failed rubric metric. Whatever goes wrong here costs no report."""
    found = {}
    deadline = asyncio.get_running_loop().time() + WAIT_SECONDS
    for report in filter(analyses.is_analysed_automatically, reports):
        try:
            analysis = await follow(client, (await analyses.ensure(client.api, report.id)).id, stop, deadline)
        except (Refused, Unavailable) as error:
            tell(f"The failures of {report.id} were not analysed. {error}")
            continue
        if analysis.status in UNFINISHED:
            tell(f"The failures are not all analysed yet. `runjury analyse {report.id}` goes on from here.")
        else:
            found[report.id] = analysis
    return found


async def follow(client: AsyncClient, analysis_id: str, stop: asyncio.Event, deadline: float | None = None) -> Analysis:
    """The analysis once it has ended, or as it stands when `stop` is set or the loop's clock reaches `deadline`."""
    with _status_line() as show:
        ended = await unless_stopped(analyses.wait(client.api, analysis_id, on_progress=show), stop, deadline)
    return ended or await analyses.get(client.api, analysis_id)


@contextmanager
def _status_line() -> Iterator[Callable[[Analysis], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console

    with Console(stderr=True).status("Analysing") as status:
        yield lambda analysis: status.update(f"Analysing: {analysis.examined:,}/{analysis.failures:,} failures")
