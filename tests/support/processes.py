"""The `runjury` command in a process of its own, forked from one that has done the imports, which take seconds."""

import atexit
import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

RUNJURY = str(Path(sys.executable).with_name("runjury"))
_READ_AT_START = re.compile(r"PYTHON|LANG|LC_|TZ|SSL_")


def launch(arguments, environment, out, err, *, folder=".", forked=True, program=RUNJURY):
    """A process that writes to those two files. `program` may be another release's, in an environment of its own."""
    command = [str(program), *map(str, arguments)]
    environment = {name: str(value) for name, value in environment.items()}
    if forked and _at_start(environment) == _preloaded(command[0])[1]:
        return Forked(command, environment, str(Path(folder).resolve()), out, err)
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=err)


def complete(arguments, environment, *, within=None, **options):
    """As `subprocess.run`, with the outputs as text."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = launch(arguments, environment, out, err, **options)
        try:
            status = process.wait(within)
        finally:
            process.kill()
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(process.args, status, out.read(), err.read())


class Forked:
    """What tests need of `subprocess.Popen`, for a process that is not their child."""

    def __init__(self, command, environment, folder, out, err):
        self.args, self.returncode = command, None
        self._channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(_preloaded(command[0])[0], [b"."], [theirs.fileno(), out.fileno(), err.fileno()])
        self._channel.sendall(
            f"{json.dumps({'command': command, 'environment': environment, 'folder': folder})}\n".encode()
        )
        self.pid = self._next_number()

    def poll(self):
        return self._status(0)

    def wait(self, timeout=None):
        if self._status(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, how):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, how)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _status(self, timeout):
        if self.returncode is None:
            # Not select(), which fails once a long session has more than 1,024 files open.
            ending = select.poll()
            ending.register(self._channel, select.POLLIN)
            if ending.poll(None if timeout is None else timeout * 1000):
                self.returncode = self._next_number()
                self._channel.close()
        return self.returncode

    def _next_number(self):
        # Unbuffered, so that a status is not read along with the id before it.
        with self._channel.makefile("rb", buffering=0) as lines:
            line = lines.readline()
        assert line, "The preloaded process has ended. Its error is in the captured output."
        return int(line)


def _at_start(environment):
    return {name: value for name, value in environment.items() if _READ_AT_START.match(name)}


@cache
def _preloaded(runjury):
    """The socket to it, and what of the environment it can no longer change. It ends when the socket closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        program = [Path(runjury).with_name("python"), "-P", Path(__file__).with_name("preloaded.py")]
        process = subprocess.Popen(program, stdin=theirs, stdout=subprocess.DEVNULL)
    atexit.register(process.wait)
    atexit.register(ours.shutdown, socket.SHUT_RDWR)
    return ours, _at_start(os.environ)
