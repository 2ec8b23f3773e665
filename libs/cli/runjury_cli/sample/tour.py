"""Evaluates both versions of the sample agent as `runjury run` would, and says what the reports show."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from aiohttp import web

from runjury.client import AsyncClient
from runjury.reports.findings import findings_of
from runjury.reports.terminal import print_report
from runjury.suite.file import read_suite
from runjury_cli.baselines import Baseline
from runjury_cli.exits import ExitCode
from runjury_cli.interruption import run_interruptibly
from runjury_cli.reports import terminal
from runjury_cli.runner import RunFlags, play
from runjury_cli.sample.agent import VERSIONS, answer
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.words import count, percent

SUITE = Path(__file__).with_name("suite.yaml")
_CAPTIONS = (
    "Version 1 is the one in production.",
    "Version 2 has a harmless-looking speed-up in how it finds the order number.",
)


def give_tour() -> None:
    console = terminal()
    console.print(
        "Runjury plays the same conversations with two versions of a sample shop agent.\n"
        "It is a small rule-based program with one tool, served from this process."
    )
    reports, interrupted = run_interruptibly(_evaluate_versions)
    if interrupted:
        raise typer.Exit(ExitCode.UNFINISHED)
    for caption, report in zip(_CAPTIONS, reports, strict=True):
        console.print(f"\n{caption}\n", style="bold cyan")
        print_report(report, console)
    before, after = reports
    caught = findings_of(after)
    if before.verdict != "ok" or not caught or any(finding.state != "failed" for finding in caught):
        console.print("\nThe demo did not go as it should; the reports above say why.")
        raise typer.Exit(ExitCode.UNFINISHED)

    console.print(
        f"\nThe regression is caught: {count(len(caught), 'step')} broke, "
        f"and the score fell from {percent(before.score)} to {percent(after.score)}.",
        style="bold cyan",
    )
    for finding in caught:
        for outcome in finding.outcomes:
            console.print(f'  by "{outcome.name}" in {finding.place}')
    console.print(
        "\nVersion 2 sticks to the first order in a conversation, which no single question\n"
        "would show. In CI, `runjury run` would exit 1 here and stop the release.\n\n"
        "To test an agent of your own, start with: runjury init"
    )


async def _evaluate_versions(stop: asyncio.Event) -> list[Report]:
    reports: list[Report] = []
    with TemporaryDirectory(prefix="runjury-demo-") as data:
        async with serve_sample() as addresses:
            for url in addresses.values():
                suite = read_suite(SUITE, environment={"SAMPLE_AGENT_URL": url})
                if not reports:
                    async with AsyncClient.local(data) as client:
                        await client.apply(suite)
                reports += (await play(Path(data), suite, RunFlags(), Baseline(), stop)).reports
    return reports


async def _chat(request: web.Request) -> web.Response:
    history = (await request.json())["messages"]
    user_messages = [message["content"] for message in history if message["role"] == "user"]
    return web.json_response(answer(user_messages, VERSIONS[int(request.match_info["version"])]))


@asynccontextmanager
async def serve_sample() -> AsyncIterator[dict[int, str]]:
    """Yields the address of each version."""
    app = web.Application()
    app.router.add_post("/v{version}/chat", _chat)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield {version: f"http://127.0.0.1:{runner.addresses[0][1]}/v{version}/chat" for version in VERSIONS}
    finally:
        await runner.cleanup()
