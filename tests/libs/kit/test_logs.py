import json
import logging
import subprocess
import sys

import pytest

from runjury_kit.telemetry.logs import _RepeatFilter

PROGRAM = """
import asyncio, logging, sys, warnings
from runjury_kit.telemetry.logs import log_to_stderr
from runjury_kit.settings import Settings

said = sys.argv[1]
log_to_stderr(Settings(log_level="DEBUG"), sys.argv[2])
try:
    try:
        int(said)
    except ValueError as error:
        raise ExceptionGroup(said, [error]) from None
except Exception:
    logging.getLogger("runjury_judge").exception('Job "1"\\nfailed.')
logging.getLogger("aiokafka").debug("Fetched %s", said)
warnings.warn(f"Serializer warnings:\\n{said}")

async def fail():
    raise KeyError(said)

async def forget():
    asyncio.create_task(fail())
    await asyncio.sleep(0)

asyncio.run(forget())
"""


@pytest.mark.parametrize("service", ["judge", ""], ids=["as JSON", "as text"])
def test_a_log_says_what_failed_and_where_but_not_the_text_that_it_failed_on(service):
    log = subprocess.run([sys.executable, "-c", PROGRAM, "private", service], capture_output=True, text=True).stderr

    assert "private" not in log
    assert [
        word for word in ("caused by builtins.ValueError", "line 10", "KeyError", "Serial") if word not in log
    ] == []
    if service:
        first, *others = map(json.loads, log.splitlines())
        assert (first["service"], first["level"], first["message"]) == ("judge", "error", 'Job "1"\nfailed.')
        assert [line["logger"] for line in others] == ["py.warnings", "asyncio"]


def test_a_line_that_an_outage_repeats_is_written_once_in_a_period():
    repeats = _RepeatFilter()
    said = [(0, "Down."), (1, "Down."), (2, "Other."), (9, "Down."), (10, "Down.")]

    records = [logging.makeLogRecord({"created": at, "msg": message}) for at, message in said]

    assert [record.created for record in records if repeats.filter(record)] == [0, 2, 10]
