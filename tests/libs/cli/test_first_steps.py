import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.libs.cli.conftest import SUITE


def test_the_version_is_the_distributions(runjury):
    assert runjury.anew("--version").stdout == f"runjury {version('runjury')}\n"


def test_no_heavy_library_is_loaded_before_a_command_needs_it():
    heavy = {"pydantic", "aiohttp", "sqlalchemy", "fastapi", "yaml"}
    code = f"""
import sys, typer, runjury_cli.main
commands = typer.main.get_command(runjury_cli.main.app)
commands.get_command(None, "run")
print([name for name in sys.modules if name.startswith("runjury_cli.commands.")])
commands.get_command(None, "no-such-command")
print({heavy!r} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['runjury_cli.commands.run']\nset()\n"


@pytest.mark.parametrize(("command", "switch"), [([], "--version"), (["keys", "revoke"], "--yes")])
def test_the_help_does_not_ask_for_a_value_after_a_switch(runjury, command, switch):
    shown = runjury(*command, "-h").stdout
    assert (switch in shown, "--help" in shown, "bool" in shown) == (True, True, False)


def test_the_demo_passes_one_version_catches_the_next_and_leaves_nothing(runjury):
    result = runjury("demo", TMPDIR=str(runjury.folder))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.index("OK          Score 100%") < result.stdout.index("PROBLEMS    Score 77.8%")
    assert '"promises no late refund" in Customer moves on to an older order, step 2' in result.stdout
    assert 'tools     look_up_order({"number": "A-1010"})' in result.stdout
    assert [path.name for path in runjury.folder.iterdir()] == ["suite.yaml"]


def test_the_starter_applies_without_a_warning(runjury):
    assert "runjury run runjury.yaml" in runjury("init").stdout
    result = runjury("apply", "runjury.yaml")
    assert (result.returncode, result.stderr) == (0, "")


def test_init_never_overwrites(runjury):
    result = runjury("init", "suite.yaml")
    assert (result.returncode, (runjury.folder / "suite.yaml").read_text()) == (2, SUITE)
    assert "already exists" in result.stderr


def test_apply_says_what_changed_and_places_its_warnings(runjury):
    runjury.anew("apply", "suite.yaml")
    (runjury.folder / "suite.yaml").write_text(SUITE + "        values: {unused: 1}\n")
    result = runjury("apply", "suite.yaml")
    assert result.stdout.splitlines() == [
        "unchanged  agent       shop (version 1)",
        "unchanged  evaluation  refunds (version 1)",
        "updated    evaluation  greetings (version 2)",
        "1 changed in .runjury.",
    ]
    assert result.stderr.startswith("suite.yaml:25:18: evaluations[1].scenarios[0].values.unused: warning: ")
