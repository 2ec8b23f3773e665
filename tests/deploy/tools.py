"""Runs Helm, Compose and promtool, apart from whatever cluster or engine the developer has."""

import subprocess
from functools import cache, partial

from deploy.local.programs import CACHE
from deploy.local.tools import fetch_tool
from tests.support.servers import own_server

_NOWHERE = CACHE / "no-home"
ALONE = {"HOME": str(_NOWHERE), "KUBECONFIG": str(_NOWHERE / "none"), "DOCKER_HOST": f"unix://{_NOWHERE}/none"}


@cache
def tool(program):
    return own_server(partial(fetch_tool, program))


def run(program, *arguments, stdin="", **environment):
    command = [tool(program), *map(str, arguments)]
    return subprocess.run(command, input=stdin, env=ALONE | environment, capture_output=True, text=True, check=False)


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
