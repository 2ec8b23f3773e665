"""The compose file, as Compose reads it in a folder of the test's own."""

import json
import subprocess

from deploy.local.programs import CHECKOUT
from tests.deploy.tools import output, run


def new_env(folder):
    return subprocess.run([CHECKOUT / "deploy/new-env.sh"], cwd=folder, capture_output=True, text=True, check=False)


def config(folder, **variables):
    file = ["--file", CHECKOUT / "docker-compose.yml", "--project-directory", folder]
    return run("docker-compose", *file, "config", "--format", "json", **variables)


def services(folder, **variables):
    output(new_env(folder))
    return json.loads(output(config(folder, **variables)))["services"]
