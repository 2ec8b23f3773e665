import json
import os
import re
import signal
import socket
import subprocess

import pytest

from tests.support.api import Api, contains, scenario, step, suite
from tests.support.deployments import RUNJURY, Embedded
from tests.support.people import ADMIN, PASSWORD, sign_in


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("serve"), RUNJURY_BOOTSTRAP_KEY="", RUNJURY_BOOTSTRAP_ADMIN="") as running:
        yield running


def test_the_first_key_is_printed_once_works_after_a_restart_and_is_stored_nowhere(server):
    [key] = re.findall(r"rj_\S+", server.logs())
    assert server.kill("serve", signal.SIGTERM) == 0
    server.start("serve")

    assert re.findall(r"rj_\S+", server.logs()) == [key]
    assert [found["name"] for found in Api(server.url, key).items("/v1/keys")] == ["bootstrap"]
    assert server.tables_holding(key) == []
    assert server.data.stat().st_mode & 0o077 == (server.data / "secret.key").stat().st_mode & 0o077 == 0


def test_a_folder_with_keys_and_no_person_gets_a_first_admin_once(server):
    def passwords():
        return re.findall(r"first admin is admin@localhost.*: (\S+)", server.logs())

    [first] = passwords()
    assert sign_in(server.api, "admin@localhost", first).person["role"] == "admin"
    server.kill("serve")
    server.sql("DELETE FROM registry_people")
    server.start("serve")

    [_, second] = passwords()
    assert sign_in(server.api, "admin@localhost", second).person["role"] == "admin"
    assert server.tables_holding(second) == []


def test_it_listens_on_127_0_0_1_alone(server):
    # The line is read back from the bound socket.
    assert f"Serving on http://127.0.0.1:{server.ports['serve']}\n" in server.logs()


def test_a_second_process_on_the_folder_is_refused_and_pointed_to_the_first(server):
    second = server.command("serve", "--data", str(server.data), "--port", "0")
    assert (second.returncode, second.stdout) == (2, "")
    assert f"Another Runjury process is using {server.data}" in second.stderr
    assert "--server" in second.stderr
    assert server.listens("serve")


def test_a_busy_port_is_refused_before_a_first_key_is_used_up(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        refused = server.command("serve", "--data", str(tmp_path / "data"), "--port", str(port))
    assert (refused.returncode, refused.stdout) == (2, "")
    assert refused.stderr.startswith(f"runjury: Cannot listen on 127.0.0.1:{port}: ")
    assert not (tmp_path / "data").exists()


@pytest.mark.long
def test_a_local_run_imports_nothing_that_only_a_deployment_needs(tmp_path, agent):
    (tmp_path / "suite.json").write_text(json.dumps(suite("t", agent.url, scenario("One", step("a", contains("a"))))))
    for _new_folder_and_then_the_same in range(2):
        done = subprocess.run(
            [RUNJURY, "run", "suite.json"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1", "RUNJURY_BOOTSTRAP_ADMIN": f"{ADMIN}:{PASSWORD}"},
            capture_output=True,
            text=True,
            check=True,
        )
        imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
        assert "runjury_orchestrator" in imported
        assert imported.isdisjoint({"faststream", "alembic", "aiokafka", "asyncpg", "uvicorn", "argon2", "joserfc"})
        assert imported.isdisjoint({"grpc", "numpy"})
