"""Containers' commands and environments, run as plain processes. Only their addresses are changed, to loopback."""

import os
import re
import signal
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx

from deploy.local.server import HOST
from runjury_console.web.context import SESSION
from tests.support.api import NO_TLS, contains, eventually, scenario, statuses, step, steps_of, suite
from tests.support.chat import IBAN, WITHHELD, Chat, guarded_suite, no_iban
from tests.support.deployments import free_ports
from tests.support.mock_server import MockServer
from tests.support.processes import launch
from tests.support.scripted_judge import ScriptedJudge


class Containers(ExitStack):
    """`described` has each one's arguments and environment. `migrate` runs to its end before the others start."""

    def __init__(self, folder, described):
        super().__init__()
        self._folder, self._described, self._processes = folder, described, {}
        listening = [
            (name, int(arguments[at + 1]))
            for name, (arguments, _) in described.items()
            for at, argument in enumerate(arguments)
            if argument.endswith("-port")
        ]
        self.addresses = {
            one: f"{HOST}:{port}" for one, port in zip(listening, free_ports(len(listening)), strict=True)
        }
        self.http = self.enter_context(httpx.Client(verify=NO_TLS, timeout=60))

    def start(self, resolved):
        """`resolved` has the address here of each one that an environment may hold."""
        environments = {name: _resolve(variables, resolved) for name, (_, variables) in self._described.items()}
        assert self._start("migrate", environments.pop("migrate")).wait() == 0, self._log("migrate").read_text()
        for name, environment in environments.items():
            self._processes[name] = self._start(name, environment)
        for name, port in self.addresses:
            eventually(lambda name=name, port=port: self._answers(name, port), within=90)

    def url(self, name, port):
        return f"http://{self.addresses[name, port]}"

    def python(self):
        """The command that runs the containers' Python."""
        return [sys.executable]

    def stop(self):
        """The exit status of each, after SIGTERM."""
        for process in self._processes.values():
            process.send_signal(signal.SIGTERM)
        return {name: process.wait(90) for name, process in self._processes.items()}

    def _start(self, name, environment):
        with self._log(name).open("w") as log:
            process = self._launch(self._arguments(name), environment, log)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def _launch(self, arguments, environment, log):
        return launch(arguments, os.environ | environment, log, log, folder=self._folder)

    def _log(self, name):
        return self._folder / f"{name}.log"

    def _arguments(self, name):
        arguments = list(self._described[name][0])
        for at, argument in enumerate(arguments):
            if argument == "--host":
                assert arguments[at + 1] == "0.0.0.0", "Nothing outside the container would reach it."
                arguments[at + 1] = HOST
            elif argument.endswith("-port"):
                arguments[at + 1] = self.addresses[name, int(arguments[at + 1])].partition(":")[2]
        return arguments

    def _answers(self, name, port):
        assert self._processes[name].poll() is None, self._log(name).read_text()
        try:
            return self.http.get(self.url(name, port))
        except httpx.TransportError:
            return None


def _resolve(variables, resolved):
    known = re.compile("|".join(rf"(?<![\w.-]){re.escape(address)}(?!\d)" for address in resolved))
    here = {name: known.sub(lambda found: resolved[found[0]], value) for name, value in variables.items()}
    for name, value in here.items():
        if name.endswith("_URL") and name not in ("RUNJURY_PUBLIC_URL", "RUNJURY_DATABASE_URL"):
            assert urlsplit(value).hostname == HOST, f"Nothing is deployed at {name}, {value}."
    return here


def judged_run(api):
    """The verdict of a run with a rule and a judged check, and their statuses."""
    checks = contains("Hello"), {"kind": "llm_judge", "expected": "It greets."}
    with MockServer() as agent, MockServer(ScriptedJudge()) as judge:
        report = api.evaluate(suite("greeter", agent.url, scenario("Greets", step("Hi", *checks)), judge=judge.url))
    return report["verdict"], *statuses(*steps_of(report))


def assert_a_turn_is_guarded_and_stored(api):
    with MockServer(lambda _: f"Pay to {IBAN}.") as agent:
        api.apply(guarded_suite("leaky", agent.url, no_iban()))
        chat = Chat(api, "leaky")
        reply = chat.say("Where do I pay?")
    assert (reply.text, IBAN in reply.everything) == (WITHHELD, False), reply.everything
    assert statuses(chat.turn(reply.turn_id, outcomes=1)) == ["failed"]


def overview_for(credentials, api, console_url):
    """The console's first page, for whoever signs in with `email:password`."""
    email, _, password = credentials.partition(":")
    token = api.call("POST", "/v1/sessions", {"email": email, "password": password})["token"]
    return httpx.get(console_url, cookies={SESSION: token}, verify=NO_TLS, timeout=60).raise_for_status().text
