"""Runs a framework's program in its own environment, with the manual's set-up and a model on loopback."""

import shutil
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.request import ProxyHandler, Request, build_opener

from deploy.local.programs import node_modules_with, python_with
from tests.docs.pages import examples
from tests.frameworks import model
from tests.frameworks.story import PROGRAMS
from tests.support.mock_server import MockServer

MANUAL = "docs/reference/frameworks.md"
NO_TELEMETRY = {
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "LANGSMITH_TRACING": "false",
}


def run(framework, folder, runjury_url, key, respond=model.respond):
    """Returns what it exported, as pairs of a path and a body. Each is passed on to Runjury, which must take it."""
    shutil.copytree(PROGRAMS, folder, dirs_exist_ok=True)
    for example in examples(MANUAL):
        (folder / example.file).write_text(example.text)
    command = ["sh", "-c", '. ./tracing.env && exec "$@"', "sh", *_program(framework, folder)]
    with MockServer(respond) as provider, relay_to(runjury_url) as relay:
        variables = {
            **NO_TELEMETRY,
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"), "none"),
            **dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), provider.url),
            "OPENAI_BASE_URL": f"{provider.url}/v1",
            "RUNJURY_URL": relay.url,
            "RUNJURY_API_KEY": key,
            "HTTPS_PROXY": relay.url,
            "NO_PROXY": "127.0.0.1",
            "HOME": str(folder),
            "PATH": "/usr/bin:/bin",
        }
        done = subprocess.run(
            command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert relay.problems == []
    return relay.exported


def _program(framework, folder):
    environment = f"framework-{framework.environment or framework.name}"
    if not framework.is_node:
        return [python_with(environment, framework.packages), f"on_{framework.name}.py"]
    node, modules = node_modules_with(environment, framework.packages)
    (folder / "node_modules").symlink_to(modules)
    return [node, f"on_{framework.name}.mjs"]


class _Relaying(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self._body()
        self.server.exported.append((self.path, body))
        headers = {name: self.headers[name] for name in ("Authorization", "Content-Type")}
        try:
            with build_opener(ProxyHandler({})).open(Request(self.server.target + self.path, body, headers)) as reply:
                if refusal := reply.read():
                    self.server.problems.append(refusal)
        except OSError as error:
            self.server.problems.append(f"{self.path}: {error}")
        self.send_response(200)
        self.end_headers()

    def do_CONNECT(self):
        """It is also the program's proxy, so that a call to any other host is refused and noticed."""
        self.server.problems.append(f"The program called {self.path}.")
        self.send_error(403)

    def _body(self):
        if length := self.headers["Content-Length"]:
            return self.rfile.read(int(length))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *_):
        pass


@contextmanager
def relay_to(target):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relaying) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.target = target
        server.exported = []
        server.problems = []
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
