"""The image that deploy/Dockerfile is built on."""

import hashlib
import re
import subprocess
from tempfile import TemporaryDirectory

from deploy.local.programs import CHECKOUT
from tests.deploy.image.buildah import output_of, working_container

DOCKERFILE = CHECKOUT / "deploy/Dockerfile"
[DEFAULT_BASE] = re.findall(r"^ARG PYTHON_IMAGE=(.*)", DOCKERFILE.read_text(), re.MULTILINE)
FROM_DEBIAN = "mmdebstrap"

_RECIPE = [
    "--variant=essential",
    "--include=python3,python3-pip,python3-venv,python-is-python3,passwd,ca-certificates,libstdc++6",
    # As in Python's own image, pip may install beside the interpreter, and the standard library has no bytecode.
    """--customize-hook=rm -f "$1"/usr/lib/python3*/EXTERNALLY-MANAGED""",
    """--customize-hook=find "$1/usr" -name __pycache__ -prune -exec rm -r {} +""",
    # What mmdebstrap takes from this machine.
    """--customize-hook=cd "$1/etc" && rm -f hostname resolv.conf apt/sources.list apt/apt.conf.d/99mmdebstrap""",
]
_APT_SETTINGS = re.compile(r"^Acquire::(?:Check-|https?::).*", re.MULTILINE)


def base_image(wanted):
    """`wanted` is an image's name, `mmdebstrap`, or empty for the Dockerfile's own if that can be pulled."""
    if wanted == FROM_DEBIAN:
        return _from_debian()
    name = wanted or DEFAULT_BASE
    pull = ["buildah", "pull", "--quiet", "--policy=missing", name]
    pulled = subprocess.run(pull, capture_output=True, text=True, check=False)
    if pulled.returncode == 0:
        return name
    assert not wanted, pulled.stderr
    print(f"\n{name} could not be pulled, so a base is made from Debian's packages.\n{pulled.stderr}")
    return _from_debian()


def _from_debian():
    """From the mirrors that apt uses here. It stays among buildah's images, and is made only once."""
    listing = ["apt-get", "indextargets", "--format=$(REPO_URI) $(RELEASE)", "Origin: Debian", "Component: main"]
    sources = sorted({f"deb {line} main" for line in output_of(*listing).splitlines()})
    assert sources, "apt knows no mirror of Debian. Run `apt-get update`, or name an image in BASE."
    suite = min((source.split()[2] for source in sources), key=len)
    name = f"localhost/runjury-base:{suite}-{hashlib.sha256(str(_RECIPE).encode()).hexdigest()[:12]}"
    if name in output_of("buildah", "images", "--format={{.Name}}:{{.Tag}}").split():
        return name
    settings = [f"--aptopt={line}" for line in _APT_SETTINGS.findall(output_of("apt-config", "dump", "--no-empty"))]
    with TemporaryDirectory() as scratch, working_container("scratch") as container:
        output_of("mmdebstrap", *_RECIPE, *settings, suite, f"{scratch}/base.tar", *sources)
        output_of("buildah", "add", container, f"{scratch}/base.tar", "/")
        output_of("buildah", "config", "--env=PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
        output_of("buildah", "commit", container, name)
    return name
