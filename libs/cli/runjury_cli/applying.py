"""Applying a suite file from a terminal."""

from dataclasses import replace

from runjury.client import AsyncClient
from runjury.suite.file import SuiteFile
from runjury_cli.exits import tell
from runjury_contracts.suite import Applied


async def apply_and_warn(client: AsyncClient, suite: SuiteFile) -> Applied:
    applied = await client.apply(suite)
    for remark in suite.place(applied.warnings):
        tell(replace(remark, message=f"warning: {remark.message}"))
    return applied
