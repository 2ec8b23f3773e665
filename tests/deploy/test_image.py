"""What can be told of the image without building it. tests/e2e/test_installing.py builds and runs its wheel."""

import re
import tomllib
from importlib.metadata import distribution
from pathlib import PurePosixPath

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from deploy.local.programs import CHECKOUT
from tests.deploy.chart import rendered
from tests.support import local_models

DOCKERFILE = (CHECKOUT / "deploy/Dockerfile").read_text()
PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
COPIED = {source for line in re.findall(r"^COPY (?!--from)(.*)", DOCKERFILE, re.M) for source in line.split()[:-1]}


def test_it_copies_all_that_the_wheel_is_built_from():
    packages = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = ["pyproject.toml", PYPROJECT["project"]["readme"], *packages]
    assert [path for path in needed if not any(map(PurePosixPath(path).is_relative_to, COPIED))] == []


def test_the_builder_is_sent_what_is_copied_and_nothing_else():
    patterns = [line for line in (CHECKOUT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    assert patterns[0] == "*"
    assert {pattern[1:] for pattern in patterns if pattern.startswith("!")} == COPIED


@pytest.mark.parametrize(
    "extra", [None, pytest.param("embeddings", marks=[pytest.mark.long, pytest.mark.timeout(900)])]
)
def test_every_package_that_it_installs_is_pinned(extra, monkeypatch):
    if extra:
        monkeypatch.syspath_prepend(local_models.packages())

    def needed(requirements, extras=("",)):
        for one in map(Requirement, requirements):
            applies = not one.marker or any(one.marker.evaluate({"extra": extra}) for extra in extras)
            if applies and (wanted := (canonicalize_name(one.name), *sorted(one.extras))) not in seen:
                seen.add(wanted)
                needed(distribution(one.name).requires or [], ("", *one.extras))

    seen, project = set(), PYPROJECT["project"]
    needed([*project["dependencies"], *project["optional-dependencies"].get(extra, []), "hatchling"])
    pins = re.findall(r"^(.+)==", (CHECKOUT / "deploy/constraints.txt").read_text(), re.M)
    assert {name for name, *_ in seen} - set(map(canonicalize_name, pins)) == set()


def test_it_runs_as_the_user_that_the_chart_expects():
    context = rendered("least").pods["gateway"]["spec"]["securityContext"]
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.M) == [f"{context['runAsUser']}:{context['runAsGroup']}"]
