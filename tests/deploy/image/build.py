"""Builds deploy/Dockerfile with buildah."""

import re
import sys
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from deploy.local.programs import CHECKOUT
from tests.deploy.image.base import DOCKERFILE
from tests.deploy.image.buildah import config_of, megabytes_of, output_of, working_container

NAME = "localhost/runjury:test"
MARKS = [pytest.mark.real_image, pytest.mark.timeout(1800)]
IN_THE_IMAGE = pytest.param("image", marks=MARKS)
_FOR_THE_INDEX = ("index-url", "extra-index-url", "trusted-host", "proxy")


@dataclass(frozen=True)
class Image:
    base: str
    config: dict
    root: str
    """Where its files are mounted."""
    mark: str
    """It was in each secret that the build was given."""


def pip_settings():
    """This machine's. A variable comes before a file."""
    listed = output_of(sys.executable, "-m", "pip", "config", "list")
    return dict(reversed(re.findall(r"^[^=]*\.([\w-]+)='(.*)'$", listed, re.MULTILINE)))


@contextmanager
def built(base):
    """Prints its size and the time that it took. It is removed afterwards."""
    mark = uuid.uuid4().hex
    options = [f"--file={DOCKERFILE}", f"--tag={NAME}", f"--build-arg=PYTHON_IMAGE={base}"]
    began = time.monotonic()
    with TemporaryDirectory() as scratch:
        for name, content in _secrets().items():
            Path(scratch, name).write_text(f"# {mark}\n{content}\n")
            options.append(f"--secret=id={name},src={scratch}/{name}")
        output_of("buildah", "build", "--isolation=chroot", "--pull-never", "--network=host", *options, CHECKOUT)
    seconds = time.monotonic() - began
    try:
        print(f"\nBuilt in {seconds:.0f} s: {megabytes_of(NAME):.0f} MB, of which {base} is {megabytes_of(base):.0f}.")
        with working_container(NAME) as container:
            yield Image(base, config_of(NAME), output_of("buildah", "mount", container).strip(), mark)
    finally:
        output_of("buildah", "rmi", NAME)


def _secrets():
    """The index and the certificate that pip uses here."""
    settings = pip_settings()
    lines = [f"{name} = {settings[name]}".replace(r"\n", " ") for name in _FOR_THE_INDEX if name in settings]
    secrets = {"pip-config": "\n".join(["[global]", *lines])}
    if "cert" in settings:
        secrets["pip-cert"] = Path(settings["cert"]).read_text()
    return secrets
