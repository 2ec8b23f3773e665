"""Calling buildah, and the programs beside it."""

import json
import subprocess
from contextlib import contextmanager


def output_of(*command):
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    return result.stdout


@contextmanager
def working_container(image):
    container = output_of("buildah", "from", "--pull-never", image).strip()
    try:
        yield container
    finally:
        output_of("buildah", "rm", container)


def config_of(image):
    return json.loads(output_of("buildah", "inspect", "--type=image", image))["OCIv1"]["config"]


def megabytes_of(image):
    """Unpacked."""
    with working_container(image) as container:
        root = output_of("buildah", "mount", container).strip()
        return int(output_of("du", "--summarize", "--bytes", root).split()[0]) / 1e6
