"""The client commands against `runjury serve`."""

import socket
import time

import pytest

KEY = "a-key-for-these-tests-0123456789abcdef"


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"http://127.0.0.1:{free.getsockname()[1]}"


def serve(runjury, url):
    port = url.rpartition(":")[2]
    process = runjury.start("serve", "--port", port, "--data", "served", RUNJURY_BOOTSTRAP_KEY=KEY)
    while process.poll() is None:
        try:
            socket.create_connection(("127.0.0.1", int(port))).close()
        except ConnectionRefusedError:
            time.sleep(0.05)
        else:
            return process
    pytest.fail(runjury.finish(process).stderr)


def test_a_run_on_a_server_outlasts_its_restart(runjury, agent, url):
    server = serve(runjury, url)
    agent.holding = True
    process = runjury.start("run", "suite.yaml", "--server", url, "--filter", "refunds", RUNJURY_API_KEY=KEY)
    assert agent.held.wait(60)
    server.kill()
    server.wait()
    agent.holding = False
    serve(runjury, url)
    result = runjury.finish(process)
    assert (result.returncode, "2 of 3 steps passed" in result.stdout) == (1, True)
    assert not (runjury.folder / ".runjury").exists()


def test_apply_goes_to_the_server_in_the_environment_with_a_key_that_it_accepts(runjury, url):
    serve(runjury, url)
    refused = runjury("apply", "suite.yaml", RUNJURY_URL=url, RUNJURY_API_KEY="wrong-key")
    assert refused.returncode == 2
    assert "refused the key in RUNJURY_API_KEY" in refused.stderr
    assert runjury("apply", "suite.yaml", RUNJURY_URL=url, RUNJURY_API_KEY=KEY).stdout.endswith(
        f"3 changed on {url}.\n"
    )


def test_run_goes_to_a_server_only_by_the_flag_and_exits_3_when_it_is_away(runjury, url):
    assert runjury("run", "suite.yaml", RUNJURY_URL=url, RUNJURY_API_KEY=KEY).returncode == 1
    result = runjury("run", "suite.yaml", "--server", url, RUNJURY_API_KEY=KEY)
    assert result.returncode == 3
    assert result.stderr.startswith(f"runjury: {url} does not answer")


def test_a_stored_run_is_not_waited_for_at_an_address_that_never_answered(runjury, url):
    result = runjury("compare", "RUN-1", "RUN-2", "--server", url, RUNJURY_API_KEY=KEY)
    assert result.returncode == 3
    assert result.stderr.startswith(f"runjury: {url} does not answer")
    assert "Gave up" not in result.stderr
