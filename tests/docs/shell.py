"""A shell for examples, which remembers variables and functions from one to the next."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.people import PASSWORD
from tests.support.processes import RUNJURY, complete

PROGRAMS = ["cat", "curl", "env", "jq", "sleep"]
"""All that an example can call beside `runjury` and `pytest`, so that none installs, deploys or deletes by accident."""

# A forked command has no standard input, so those that ask for a password are started anew.
PRELUDE = f"""
runjury() {{
  case $1 in
    login|people|children) "{RUNJURY}" "$@" <<< "{PASSWORD}";;
    *) "{sys.executable}" -IS "{Path(__file__).with_name("forked_runjury.py")}" "$@";;
  esac
}}
pytest() {{ "{sys.executable}" -m pytest -p no:schemathesis -p no:langsmith_plugin -p no:anyio "$@"; }}
"""


class Shell:
    def __init__(self, folder, environment, before_runjury):
        self._folder, self._before_runjury = folder, before_runjury
        programs = folder / ".bin"
        programs.mkdir()
        for name in PROGRAMS:
            (programs / name).symlink_to(shutil.which(name) or name)
        self.environment = {**environment, "PATH": str(programs)}
        self.printed = ""

    def run(self, script):
        """Every command of the script must succeed."""
        ours, theirs = socket.socketpair()
        with ours, tempfile.TemporaryFile("a+") as output:
            with theirs:
                bash = subprocess.Popen(
                    [shutil.which("bash"), "-aeuo", "pipefail", "-c", f"{PRELUDE}{script}\nenv -0 > .environment"],
                    cwd=self._folder,
                    env={**self.environment, "TEST_SOCKET": str(theirs.fileno())},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            try:
                self._fork_commands(ours)
            except BaseException:
                with suppress(ProcessLookupError):
                    os.killpg(bash.pid, signal.SIGKILL)
                raise
            finally:
                bash.wait()
            output.seek(0)
            self.printed += output.read()
            assert bash.returncode == 0, self.printed
        lines = (self._folder / ".environment").read_text().split("\0")[:-1]
        self.environment = dict(line.split("=", 1) for line in lines)

    def _fork_commands(self, channel):
        """Until the script has ended, which closes the channel."""
        with channel.makefile("rw") as lines:
            while line := lines.readline():
                self._before_runjury()
                done = complete(*json.loads(line), folder=self._folder)
                print(json.dumps([done.returncode, done.stdout, done.stderr]), file=lines, flush=True)
