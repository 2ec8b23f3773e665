"""What holds for the package of kinds as a whole."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import runjury_checks
from runjury_checks.judged import SlowCheck
from runjury_checks.kinds import KINDS
from runjury_checks.rules import ForbiddingRule, RuleCheck
from tests.docs.pages import code_blocks

ROOT = Path(__file__).parents[3]
IN_DOCUMENTS = """
import pytest
from pydantic import TypeAdapter
from runjury_checks.kinds import KINDS, Check
from runjury_contracts.evaluations.test_sets import Method
from runjury_contracts.live.checks import LiveCheck

NEW = [{"kind": "max_words", "most": 2}, {"kind": "no_card"}, {"kind": "on_topic", "topic": "our shop"}]

@pytest.mark.parametrize("check", NEW)
@pytest.mark.parametrize(("place", "more"), [(Check, {}), (Method, {}), (LiveCheck, {"name": "a", "mode": "block"})])
def test_it_is_accepted(check, place, more):
    assert isinstance(TypeAdapter(place).validate_python(check | more), KINDS[check["kind"]])
"""


@pytest.fixture
def copy(tmp_path):
    """The folder of kinds, in a copy of the package that `python` imports."""
    return shutil.copytree(Path(runjury_checks.__file__).parent, tmp_path / "runjury_checks") / "kinds"


def python(copy, *arguments):
    environment = os.environ | {"PYTHONPATH": str(copy.parents[1])}
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("kind", KINDS.values())
def test_a_kinds_traits_agree_with_the_class_that_it_extends(kind):
    assert not kind.__abstractmethods__
    assert kind.slow == issubclass(kind, SlowCheck) != issubclass(kind, RuleCheck)
    assert kind.forbids_text == issubclass(kind, ForbiddingRule)
    assert kind.from_case is None or kind.from_case in kind.model_fields


@pytest.mark.long
def test_the_manuals_new_kinds_take_one_file_each_and_pass_their_tests(copy, tmp_path):
    blocks = [code for code in code_blocks("docs/extending.md", "python") if "runjury_checks" in code]
    rule, rule_test, forbidding, forbidding_test, judged, judged_test = blocks
    (copy / "max_words.py").write_text(rule)
    (copy / "no_card.py").write_text(forbidding)
    (copy / "on_topic.py").write_text(judged)
    tests = tmp_path / "test_new_kinds.py"
    tests.write_text(rule_test + forbidding_test + judged_test + IN_DOCUMENTS)
    options = ["-c", "pyproject.toml", "-p", "no:cacheprovider", "-p", "tests.libs.checks.conftest"]

    ran = python(copy, "-m", "pytest", *options, str(tests))

    assert "12 passed" in ran.stdout, ran.stdout + ran.stderr


def test_a_module_whose_kind_has_another_name_is_refused_at_once(copy):
    shutil.copy(copy / "equals.py", copy / "same.py")

    assert "must define a check whose kind is 'same'" in python(copy, "-c", "import runjury_checks.kinds").stderr


def test_reading_checks_loads_nothing_that_only_deciding_them_needs(copy):
    loaded = python(copy, "-c", "import sys, runjury_contracts.events.events; print(*sys.modules)").stdout.split()

    assert "runjury_checks.kinds.json_schema" in loaded
    assert not {"re2", "jsonschema", "rapidfuzz", "numpy", "aiohttp", "runjury_checks.forms"}.intersection(loaded)
