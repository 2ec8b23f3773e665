"""The progress bar, on a terminal."""

import json
import os
import pty
from contextlib import suppress

import pytest
from aiohttp import web

from tests.support.api import contains, scenario, step, suite
from tests.support.mock_server import MockServer
from tests.support.processes import launch


@pytest.mark.long
def test_the_progress_bar_says_why_the_run_waits(tmp_path):
    screen, terminal = pty.openpty()
    shown = b""
    with MockServer(lambda received: web.Response(status=429, headers={"Retry-After": "1"})) as provider:
        document = suite("shop", provider.url, scenario("One", step("Hi", contains("Hello"))))
        (tmp_path / "suite.json").write_text(json.dumps(document))
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
        with os.fdopen(terminal, "w") as output:
            process = launch(["run", "suite.json"], environment, output, output, folder=tmp_path, forked=False)
        # Reading fails once the command has closed the terminal.
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
            while more := reader.read(65536):
                shown += more
                if b"rate limit" in shown:
                    provider.respond = lambda received: "Hello."
        assert process.wait(60) == 0, shown.decode()[-2000:]
    assert f"Waiting: {provider.url.removeprefix('http://')} has reached its rate limit" in shown.decode()
