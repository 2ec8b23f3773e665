"""Finds the programs that the local servers need, and fetches missing ones into the checkout's cache."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = CHECKOUT / ".cache"


class UnavailableError(Exception):
    """Something is neither installed nor to be fetched. The message says how to get it."""


@contextmanager
def only_fetcher_of(name: str) -> Iterator[None]:
    """Waits while another process fetches the same thing. Look for it in the cache only once this is held."""
    locks = CACHE / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with (locks / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def fetch_with(command: Sequence[str | Path], *, what: str) -> None:
    """Runs a command that downloads or installs `what`. Blocks; its output is shown only if it fails."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        output = (result.stdout + result.stderr).strip()
        raise UnavailableError(f"Could not fetch {what}:\n{output[-2000:]}")


def from_conda_forge(package: str, program: str, *, advice: str, alone: bool = False, folder: str = "bin") -> Path:
    """The path of a program from a conda-forge package, which micromamba installs on first use.

    `alone` leaves out the package's dependencies, for a program that needs none of them. `folder` is where the
    package puts it.
    """
    prefix = CACHE / "conda" / package.partition("=")[0]
    path = prefix / folder / program
    with only_fetcher_of("conda"):
        if path.exists():
            return path
        if not shutil.which("micromamba"):
            raise UnavailableError(f"{program} was not found. {advice}, or install micromamba to have it fetched.")
        options = ["--override-channels", "--channel", "conda-forge", *["--no-deps"] * alone]
        fetch_with(["micromamba", "create", "--yes", "--prefix", prefix, *options, package], what=package)
    return path


def from_debian(packages: Sequence[str], program: str, *, advice: str, folder: str = "usr/bin") -> Path:
    """The path of a program from the first of these packages that exists. It is unpacked, so no service starts."""
    path = CACHE / "debian" / program
    if path.exists():
        return path
    if not shutil.which("apt-get"):
        raise UnavailableError(f"{program} was not found. {advice}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        try:
            _download(packages, scratch)
        except UnavailableError:
            # The machine's lists may be empty or old, and only root can renew them.
            own_lists = [f"--option=Dir::State::Lists={scratch}", f"--option=Dir::Cache={scratch}"]
            fetch_with(["apt-get", *own_lists, "update"], what="Debian's list of packages")
            _download(packages, scratch, *own_lists)
        fetch_with(["dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), Path(scratch, "files")], what=program)
        Path(scratch, "files", folder, program).replace(path)
    return path


def _download(packages: Sequence[str], folder: str, *options: str) -> None:
    shown = subprocess.run(["apt-cache", *options, "show", *packages], capture_output=True, text=True, check=False)
    package = next((name for name in packages if f"Package: {name}\n" in shown.stdout), packages[0])
    fetch_with(["env", f"--chdir={folder}", "apt-get", *options, "download", package], what=package)


def python_with(name: str, requirements: Sequence[str]) -> Path:
    """The interpreter of a cached environment that holds these packages, apart from the project's own."""
    folder = CACHE / "environments" / name
    python, installed, wanted = folder / "bin" / "python", folder / "installed", "\n".join(requirements)
    with only_fetcher_of(name):
        if not installed.exists() or installed.read_text() != wanted:
            venv: list[str | Path] = [sys.executable, "-m", "venv", "--clear", "--without-pip", folder]
            fetch_with(venv, what=f"an environment for {name}")
            fetch_with([*_uv(), "pip", "install", "--python", python, *requirements], what=", ".join(requirements))
            installed.write_text(wanted)
    return python


def _uv() -> list[str]:
    """The command that runs uv. It does not read pip's settings, so it is told of an index or certificate."""
    listing = [sys.executable, "-m", "pip", "config", "list"]
    settings = subprocess.run(listing, capture_output=True, text=True, check=False).stdout
    variables = []
    for setting, variable in (("index-url", "UV_DEFAULT_INDEX"), ("cert", "SSL_CERT_FILE")):
        if found := re.search(rf"^[^=]*\.{setting}='(.*)'$", settings, re.MULTILINE):
            variables.append(f"{variable}={found[1]}")
    return ["env", *variables, sys.executable, "-m", "uv"]


def node_with(name: str, version: str) -> list[Path]:
    """The command that runs the program of an npm package, on a Node.js that is new enough for it."""
    node, modules = node_modules_with(name, [f"{name}@{version}"])
    return [node, modules / ".bin" / name]


def node_modules_with(name: str, packages: Sequence[str]) -> tuple[Path, Path]:
    """Node.js, and a cached `node_modules` that holds these packages."""
    node = from_conda_forge("nodejs=24", "node", advice="It is taken only from conda-forge: do without this peer")
    folder = CACHE / "environments" / name
    installed, wanted = folder / "installed", "\n".join(packages)
    with only_fetcher_of(name):
        if not installed.exists() or installed.read_text() != wanted:
            folder.mkdir(parents=True, exist_ok=True)
            npm = ["env", f"PATH={node.parent}:{os.environ['PATH']}", "npm", "install", "--prefix", str(folder)]
            # A package's install scripts would run while there is still a network to call home on.
            fetch_with([*npm, "--ignore-scripts", "--no-audit", "--no-fund", *packages], what=", ".join(packages))
            installed.write_text(wanted)
    return node, folder / "node_modules"
