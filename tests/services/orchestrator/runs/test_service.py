"""The orchestrator's functions, called without its routes."""

import asyncio
import subprocess
import sys
from importlib.util import find_spec

from runjury_contracts.access.callers import DEFAULT_ORGANIZATION, Caller
from runjury_contracts.runs.runs import UNFINISHED
from runjury_contracts.runs.unsaved import UnsavedRunRequest
from runjury_embedded.platform import open_platform
from runjury_kit.idempotency import Attempt
from runjury_kit.settings import Settings
from runjury_orchestrator import tables
from runjury_orchestrator.reports.service import get_report
from runjury_orchestrator.runs.service import get_run, start_unsaved_run
from tests.support.api import contains


def recording(answer):
    return {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": answer}]}


async def test_a_run_is_started_awaited_and_read_by_plain_calls(tmp_path):
    request = UnsavedRunRequest(conversations=[recording("Yes."), recording("No.")], methods=[contains("Yes")])
    caller = Caller(organization=DEFAULT_ORGANIZATION, key="KEY-1", scopes=["manage", "read"])
    async with open_platform(tmp_path, Settings()) as platform:
        context, service = platform.services["orchestrator"]
        attempt = Attempt(tables.replies, context.keyring, caller.organization, None, "")

        [run] = (await start_unsaved_run(service.state, caller, attempt, request, b"")).runs
        while (await get_run(service.state, caller, run.id)).status in UNFINISHED:
            await asyncio.sleep(0.02)
        report = await get_report(service.state, caller, run.id)

    assert (report.verdict, [scenario.passed for scenario in report.scenarios]) == ("problems", [True, False])


def test_starting_a_run_and_reading_its_report_load_no_web_framework_and_no_feature_that_they_do_not_use():
    program = "import sys, runjury_orchestrator.runs.service, runjury_orchestrator.reports.service; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    features = ("backtests", "schedules", "runs.regrades", "reports.spreadsheets")
    unused = {f"runjury_orchestrator.{name}" for name in features}
    assert all(map(find_spec, unused))
    assert "runjury_orchestrator.runs.store" in loaded
    assert loaded & {"fastapi", "runjury_kit.web", *unused} == set()
