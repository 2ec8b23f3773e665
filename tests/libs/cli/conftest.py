"""The real command, in a process and a folder of its own, beside an agent on loopback."""

import asyncio
import json
import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.support.mock_server import MockServer
from tests.support.processes import launch

SUITE = """\
agents:
  - identifier: shop
    endpoint:
      url: ${AGENT_URL}
evaluations:
  - identifier: refunds
    agents: [shop]
    scenarios:
      - title: Price
        steps:
          - message: '1.50'
            checks: [{kind: equals, expected: 1.50}]
      - title: Late parcel
        steps:
          - message: hello
          - message: no
            checks: [{kind: contains, expected: yes}]
  - identifier: greetings
    agents: [shop]
    scenarios:
      - title: Curt
        steps:
          - message: hi
            checks: [{kind: contains, expected: please, required: false}]
"""


class Echo:
    """Answers with the message, unless `answers` has another. While `holding`, it does not answer "no"."""

    def __init__(self):
        self.holding = False
        self.held = threading.Event()
        self.messages = []
        self.answers = {}

    async def __call__(self, received):
        self.messages.append(message := received.body["message"])
        while self.holding and message == "no":
            self.held.set()
            await asyncio.sleep(0.02)
        return {"answer": self.answers.get(message, message)}


@dataclass
class Shell:
    folder: Path
    environment: dict
    closing: ExitStack
    started: dict = field(default_factory=dict)
    """By process, the files of its two outputs."""

    def start(self, *arguments, forked=True, **environment):
        outputs = [self.closing.enter_context(tempfile.TemporaryFile("w+")) for _ in range(2)]  # noqa: SIM115
        given = {**os.environ, **self.environment, **environment}
        process = launch(arguments, given, *outputs, folder=self.folder, forked=forked)
        self.closing.callback(process.wait)
        self.closing.callback(process.kill)
        self.started[process] = outputs
        return process

    def finish(self, process):
        status = process.wait(90)
        for output in self.started[process]:
            output.seek(0)
        out, err = (output.read() for output in self.started[process])
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def __call__(self, *arguments, **environment):
        return self.finish(self.start(*arguments, **environment))

    def anew(self, *arguments, **environment):
        """The installed command, with imports and a hash seed of its own. Any other is forked, which is quicker."""
        return self(*arguments, forked=False, **environment)

    def runs(self, name="out.json"):
        return json.loads((self.folder / name).read_text())["runs"]


@pytest.fixture
def agent():
    return Echo()


@pytest.fixture
def runjury(tmp_path, agent):
    (tmp_path / "suite.yaml").write_text(SUITE)
    with MockServer(agent) as server, ExitStack() as closing:
        yield Shell(tmp_path, {"AGENT_URL": server.url}, closing)
