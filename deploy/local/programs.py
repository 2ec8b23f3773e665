"""Finds the programs that the local servers need, and fetches missing ones into the checkout's cache."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = CHECKOUT / ".cache"


class UnavailableError(Exception):
    """Something is neither installed nor to be fetched. The message says how to get it."""


def fetch_with(command: Sequence[str | Path], *, what: str) -> None:
    """Runs a command that downloads or installs `what`. Blocks; its output is shown only if it fails."""
    result = subprocess.run(["nice", *command], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        output = (result.stdout + result.stderr).strip()
        raise UnavailableError(f"Could not fetch {what}:\n{output[-2000:]}")


def from_conda_forge(package: str, program: str, *, advice: str) -> Path:
    """The path of a program from a conda-forge package, which micromamba installs on first use."""
    prefix = CACHE / "conda" / package.partition("=")[0]
    path = prefix / "bin" / program
    if not path.exists():
        if not shutil.which("micromamba"):
            raise UnavailableError(f"{program} was not found. {advice}, or install micromamba to have it fetched.")
        channel = ["--override-channels", "--channel", "conda-forge"]
        fetch_with(["micromamba", "create", "--yes", "--prefix", prefix, *channel, package], what=package)
    return path


def python_with(name: str, requirements: Sequence[str]) -> Path:
    """The interpreter of a cached environment that holds these packages, apart from the project's own."""
    folder = CACHE / "environments" / name
    python, installed, wanted = folder / "bin" / "python", folder / "installed", "\n".join(requirements)
    if not installed.exists() or installed.read_text() != wanted:
        fetch_with([sys.executable, "-m", "venv", "--clear", folder], what=f"an environment for {name}")
        fetch_with([python, "-m", "pip", "install", *requirements], what=", ".join(requirements))
        installed.write_text(wanted)
    return python
