"""The built wheel, installed where the checkout cannot be imported."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.mock_server import MockServer, verdict

ROOT = Path(__file__).resolve().parents[2]
# How many folders of the checkout stand above a package.
DEPTH = {"contracts": 1, "libs": 2, "services": 2}


def output_of(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output_of(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, cwd=ROOT)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The `bin` folder of a new environment that borrows this one's dependencies, so that nothing is downloaded."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    install = ["install", "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check", wheel]
    output_of(sys.executable, "-m", "pip", "--python", folder / "bin/python", *install, cwd=folder)
    # Python reads no .pth file in a folder that a .pth file adds, so the editable install stays out of reach.
    [site_packages] = folder.glob("lib/python*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


def test_the_wheel_holds_every_tracked_file_of_every_package(wheel):
    if not (ROOT / ".git").exists():
        pytest.skip("Only a git checkout says which files are tracked.")
    tracked = [Path(name) for name in output_of("git", "ls-files", *DEPTH, cwd=ROOT).splitlines()]
    wanted = {"/".join(path.parts[DEPTH[path.parts[0]] :]) for path in tracked if (ROOT / path).exists()}
    assert {"runjury_cli/starter.yaml", "runjury_registry/migrations/0007_first_release.py"} < wanted
    with ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_nothing_of_the_checkout_is_on_the_installed_path(installed, tmp_path):
    program = "import sys, runjury_kit; print(runjury_kit.__file__, *sys.path, sep='\\n')"
    module, *search_path = output_of(installed / "python", "-c", program, cwd=tmp_path).splitlines()
    assert Path(module).is_relative_to(installed.parent)
    assert not [entry for entry in search_path for top in DEPTH if Path(entry).is_relative_to(ROOT / top)]


@pytest.mark.long
def test_the_installed_demo_catches_its_regression(installed, tmp_path):
    assert "The regression is caught" in output_of(installed / "runjury", "demo", cwd=tmp_path)


@pytest.mark.long
def test_the_installed_command_runs_the_starter_that_it_writes(installed, tmp_path):
    def model(received):
        return verdict(1) if "response_format" in received.body else "Within 14 days of yesterday."

    output_of(installed / "runjury", "init", cwd=tmp_path)
    starter = tmp_path / "runjury.yaml"
    with MockServer(model) as server:
        starter.write_text(starter.read_text().replace("http://127.0.0.1:8080", server.url))
        output_of(installed / "runjury", "run", starter.name, "--json", "report.json", cwd=tmp_path)
    [run] = json.loads((tmp_path / "report.json").read_bytes())["runs"]
    assert (run["verdict"], run["score"]) == ("ok", 100)
    assert {check["kind"] for check in run["checks"]} >= {"contains", "no_sensitive_data", "llm_judge"}
