"""The built image by itself. The tests of the chart and of the compose file run the services from it."""

import json
import re
import signal
import socket
import tarfile
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import pytest

from deploy.local.programs import CHECKOUT
from tests.deploy.image.build import MARKS, NAME, pip_settings
from tests.deploy.image.buildah import config_of, output_of
from tests.deploy.image.sandbox import Sandbox, in_image

pytestmark = MARKS

WRITABLE = """
import json, os
elsewhere = {"/dev", "/proc", "/sys", "/tmp"}
found = []
for folder, below, files in os.walk("/"):
    below[:] = [name for name in below if os.path.join(folder, name) not in elsewhere]
    paths = [folder, *(os.path.join(folder, name) for name in files)]
    found += [path for path in paths if not os.path.islink(path) and os.access(path, os.W_OK)]
print(json.dumps(found))"""
IMPORT_EVERYTHING = """
import importlib, importlib.metadata, pkgutil
packages = [name for name, owners in importlib.metadata.packages_distributions().items() if "runjury" in owners]
for package in packages:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
        try:
            module.name.endswith((".env", ".__main__")) or importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            print(error.name)
print(*packages, sep="\\n")"""


def python(image, program, **options):
    return output_of(*in_image(image, "-c", program, entrypoint=["python"], **options))


@pytest.mark.parametrize("user", [None, "1000680000:0"], ids=["its own user", "any user, as on OpenShift"])
def test_the_demo_catches_its_regression_with_no_network(image, user):
    assert "The regression is caught" in output_of(*in_image(image, "demo", user=user))


def test_only_tmp_can_be_written_to_and_even_a_writable_root_leaves_the_program_alone(image):
    assert json.loads(python(image, WRITABLE)) == []
    otherwise = json.loads(python(image, WRITABLE, read_only=False))
    assert "/var/tmp" in otherwise
    assert [path for path in otherwise if path.startswith(("/opt", "/usr"))] == []


def test_every_module_finds_what_it_imports_but_for_the_extras(image):
    printed = set(python(image, IMPORT_EVERYTHING).split())
    assert {"runjury", "runjury_gateway", "runjury_console"} < printed
    assert {name for name in printed if not name.startswith("runjury")} <= {"pytest", "litellm", "torch"}


@pytest.mark.parametrize("command", ["migrate", "service evaluator --port 0"])
def test_a_container_that_still_waits_for_its_database_stops_when_it_is_told_to(image, command):
    """The first process of a container gets no signal for which it has no handler."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(120)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        variables = {
            "RUNJURY_DATABASE_URL": f"postgresql://runjury@{address}/runjury?connect_timeout=600",
            "RUNJURY_KAFKA_BOOTSTRAP": address,
            "RUNJURY_SECRET_KEY": "a-secret",
        }
        with Sandbox(in_image(image, *command.split(), variables=variables, network=True)) as container:
            try:
                with silent.accept()[0]:
                    container.terminate()
                    assert container.wait(30) == 128 + signal.SIGTERM
            finally:
                container.kill()


def test_its_variables_are_the_bases_and_the_dockerfiles(image):
    added = set(image.config["Env"]) - set(config_of(image.base)["Env"])
    assert {variable.partition("=")[0] for variable in added} == {"PATH", "HOME", "PYTHONUNBUFFERED"}


def certificates_in(*files):
    """A line from the key of each."""
    return {
        line for file in files for line in re.findall(rb"BEGIN CERTIFICATE-+\s+(?:\S+\s+){5}(\S+)", file.read_bytes())
    }


def settings_of_this_machine():
    settings = pip_settings()
    trusted = certificates_in(*Path("/usr/local/share/ca-certificates").rglob("*.crt"))
    if "cert" in settings:
        trusted |= certificates_in(Path(settings["cert"]))
    public = certificates_in(Path(certifi.where()), *Path("/usr/share/ca-certificates/mozilla").glob("*.crt"))
    addresses = [settings[name] for name in ("index-url", "extra-index-url", "proxy") if name in settings]
    # pip's own source names the public index.
    private = {address for address in addresses if urlsplit(address).hostname != "pypi.org"}
    return (trusted - public) | {text.encode() for text in (*private, f"{CHECKOUT}/")}


def test_no_layer_holds_a_secret_of_the_build_or_a_setting_of_this_machine(image, tmp_path):
    output_of("buildah", "push", NAME, f"docker-archive:{tmp_path / 'image.tar'}")
    everything = (tmp_path / "image.tar").read_bytes()
    assert b"Tells you whether your AI agent still does its job." in everything
    assert [text for text in {image.mark.encode(), *settings_of_this_machine()} if text in everything] == []

    with tarfile.open(tmp_path / "image.tar") as saved:
        [manifest] = json.load(saved.extractfile("manifest.json"))
        # Another maker's base has its own such files.
        ours = manifest["Layers"] if image.base.startswith("localhost/runjury-base:") else manifest["Layers"][-1:]
        filled = set()
        for layer in ours:
            with tarfile.open(fileobj=saved.extractfile(layer)) as files:
                filled |= {file.name.removeprefix("./") for file in files if file.size}
    assert "opt/runjury/bin/runjury" in filled
    copied = ("etc/hostname", "etc/hosts", "etc/resolv.conf", "etc/pip.conf", "etc/apt/sources.list", "run/", "root/.c")
    assert [name for name in filled if name.startswith(copied)] == []
    (tmp_path / "image.tar").unlink()


def test_no_tracked_file_holds_a_setting_of_this_machine():
    files = [CHECKOUT / name for name in output_of("git", "-C", CHECKOUT, "ls-files", "-z").split("\0")]
    everything = b"".join(file.read_bytes() for file in files if file.is_file())
    assert b"FROM ${PYTHON_IMAGE}" in everything
    assert [text for text in settings_of_this_machine() if text in everything] == []
