"""A data folder in which runs have called Python functions, opened again by a command and by a server."""

import json
import os
import re

import pytest

from tests.libs.sdk.functions.suites import python, suite_of
from tests.support.api import contains, step, steps_of
from tests.support.deployments import Embedded
from tests.support.mock_server import MockServer
from tests.support.processes import complete

pytestmark = pytest.mark.long

MODULE = """
import os
from pathlib import Path

HERE = Path(__file__).parent
(HERE / "imported").touch()

def crash_if_asked(name):
    if (HERE / name).exists():
        (HERE / name).unlink()
        os._exit(9)

def answer(message):
    if message == "Two":
        crash_if_asked("crash-in-agent")
    return message

def is_fine():
    crash_if_asked("crash-in-check")
    return True
"""


@pytest.fixture
def command(tmp_path):
    suite = suite_of(step("One"), step("Two", python("my_agent:is_fine")))
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    (tmp_path / "my_agent.py").write_text(MODULE)

    def run(*arguments, crash=None):
        if crash:
            (tmp_path / f"crash-in-{crash}").touch()
        return complete([*arguments, "--data", "data"], os.environ, folder=tmp_path, within=120)

    return run


def test_an_interrupted_run_is_resumed_and_graded_again_with_its_file(command, tmp_path):
    assert command("run", "suite.json", crash="agent").returncode == 9

    resumed = command("run", "suite.json", "--resume", "--json", "out.json")

    assert resumed.returncode == 0, resumed.stdout + resumed.stderr
    [run] = json.loads((tmp_path / "out.json").read_text())["runs"]
    assert command("regrade", run["id"], "suite.json").returncode == 0
    without = command("regrade", run["id"])
    assert (without.returncode, "Give its file" in without.stderr) == (2, True)


def test_a_server_on_the_folder_imports_and_runs_nothing(command, tmp_path):
    assert command("run", "suite.json").returncode == 0
    assert [command("run", "suite.json", crash=where).returncode for where in ("agent", "check")] == [9, 9]
    assert command("apply", "suite.json").returncode == 2
    (tmp_path / "imported").unlink()

    # The module is within its reach, should it try.
    with Embedded(tmp_path, PYTHONPATH=tmp_path) as server:
        api = server.api
        done, in_agent, in_check = (api.finished(run) for run in sorted(run["id"] for run in api.items("/v1/runs")))
        regrade = f"/v1/runs/{done['id']}/regrade"
        [by_a_rule] = api.call("POST", regrade, {"checks": [contains("o")]})["runs"]

        assert api.finished(by_a_rule["id"])["verdict"] == "ok"
        assert (in_agent["status"], "A server never runs one" in in_agent["reason"]) == ("failed", True)
        assert in_check["verdict"] == "problems"
        assert "A server never runs one" in steps_of(in_check)[1]["outcomes"][0]["reason"]
        api.refusal(422, "POST", regrade, {"suite": json.loads((tmp_path / "suite.json").read_text())})
        assert "A server never runs one" in api.refusal(422, "POST", regrade, {})["detail"]
        assert api.items("/v1/agents") == api.items("/v1/evaluations") == []
        chat = {"model": "support", "messages": [{"role": "user", "content": "Hi"}]}
        assert api.http.post("/v1/chat/completions", json=chat).status_code == 404
        assert "Traceback" not in server.logs()
    assert not (tmp_path / "imported").exists()


def test_a_run_without_functions_loads_none_of_the_code_that_calls_them(tmp_path):
    with MockServer(lambda _: {"answer": "Hello."}) as endpoint:
        agent = {"identifier": "support", "endpoint": {"url": endpoint.url}}
        (tmp_path / "suite.json").write_text(json.dumps({**suite_of(step("Hi", contains("Hello"))), "agents": [agent]}))

        done = complete(
            ["run", "suite.json"], {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}, folder=tmp_path, within=120
        )

    assert done.returncode == 0, done.stdout
    assert re.findall(r"runjury\.functions\.(\w+)", done.stderr) == ["references"]
