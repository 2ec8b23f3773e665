"""What the real libraries give as replies and histories: as recorded, or from a run of their programs."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from deploy.local.programs import python_with
from tests.frameworks import model
from tests.frameworks.catalog import FRAMEWORKS
from tests.frameworks.running import NO_TELEMETRY
from tests.frameworks.story import PROGRAMS
from tests.support.mock_server import MockServer

SOURCES = ["recorded", pytest.param("real", marks=[pytest.mark.real_framework, pytest.mark.timeout(900)])]


@cache
def replies_of(name, source):
    """By case, what `programs/replies_of_NAME.py` prints."""
    recording = Path(__file__).with_name(f"{name}.json")
    if source == "recorded":
        return json.loads(recording.read_text())
    cases = _run(name)
    if os.environ.get("RUNJURY_TEST_RECORD"):
        lines = (f"{json.dumps(case)}: {json.dumps(value)}" for case, value in cases.items())
        recording.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return cases


def _run(name):
    framework = next(one for one in FRAMEWORKS if one.name == name)
    python = python_with(f"framework-{name}", framework.packages)
    with MockServer(model.respond) as provider, TemporaryDirectory() as home:
        variables = {
            **NO_TELEMETRY,
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "none"),
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "OPENAI_BASE_URL": f"{provider.url}/v1",
            "ANTHROPIC_BASE_URL": provider.url,
            "HOME": home,
        }
        program = PROGRAMS / f"replies_of_{name}.py"
        done = subprocess.run([python, "-B", program], env=variables, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
