import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest

from tests.libs.kit.sample import until
from tests.support.deployments import free_ports
from tests.support.processes import launch


def status_at(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/healthz").status_code
    except httpx.TransportError:
        return None


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.long
async def test_the_probes_port_stays_open_while_requests_are_drained_and_the_exit_is_clean(stop):
    port, probes_port = free_ports(2)
    command = [Path(sys.executable).with_name("runjury"), "service", "console"]
    with socket.create_server(("127.0.0.1", 0)) as silent_gateway:
        silent_gateway.settimeout(30)
        environment = os.environ | {"RUNJURY_GATEWAY_URL": f"http://127.0.0.1:{silent_gateway.getsockname()[1]}"}
        process = subprocess.Popen([*command, f"--port={port}", f"--metrics-port={probes_port}"], env=environment)
        try:
            await until(lambda: status_at(port))
            with socket.create_connection(("127.0.0.1", port)) as browser:
                browser.sendall(b"GET / HTTP/1.1\r\nHost: console\r\nCookie: runjury_session=SESSION\r\n\r\n")
                with silent_gateway.accept()[0]:
                    process.send_signal(stop)
                    await until(lambda: not status_at(port))
                    assert status_at(probes_port) == 200
                    silent_gateway.close()
                assert browser.recv(12) == b"HTTP/1.1 503"
            assert process.wait(30) == 0
        finally:
            process.kill()
            process.wait()


@pytest.mark.long
async def test_a_service_that_stops_answers_on_every_kept_connection_and_tells_the_caller_to_close_it():
    """A caller cannot send a POST again if the connection closed under it, since the work may have been done."""
    [port] = free_ports(1)
    environment = os.environ | {"RUNJURY_GATEWAY_URL": "http://127.0.0.1:1"}

    def is_kept(connection):
        connection.request("GET", "/healthz")
        with connection.getresponse() as reply:
            reply.read()
            return not reply.will_close

    process = launch(["service", "console", "--port", port], environment, sys.__stdout__, sys.__stderr__)
    try:
        await until(lambda: status_at(port))
        connections = [HTTPConnection("127.0.0.1", port) for _ in range(3)]
        assert all(map(is_kept, connections))
        process.send_signal(signal.SIGTERM)
        while connections:
            connections = list(filter(is_kept, connections))
        assert process.wait(30) == 0
    finally:
        process.kill()
        process.wait()
