"""The pytest plugin. pytest imports this file in every session, so it imports nothing until it meets a suite file."""

from pathlib import Path

import pytest

_ENDINGS = (".runjury.yaml", ".runjury.yml")
_IF_NAMED = "runjury.yaml"
"""What `runjury init` writes. It may call paid models, so it is played only when the command line names it."""
HAS_TIME_LIMIT = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("runjury").addoption(
        "--runjury-concurrency",
        type=int,
        metavar="N",
        help="How many of a suite file's conversations are played at once for each agent. By default 32.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "runjury: a scenario of a Runjury suite file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    name = file_path.name
    if not (name.endswith(_ENDINGS) or (name == _IF_NAMED and parent.session.isinitpath(file_path))):
        return None
    if _are_left_out(parent.config.getoption("markexpr")):
        return None
    from runjury.pytest_plugin.nodes import SuiteCollector

    return SuiteCollector.from_parent(parent, path=file_path)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_set_timer(item: pytest.Item) -> None:
    """pytest-timeout calls this for a test that has a limit."""
    item.stash[HAS_TIME_LIMIT] = True


def _are_left_out(marks: str) -> bool:
    """Then no file is read, since it may need keys that are not set. Any other expression is left to pytest."""
    words = marks.split()
    return "or" not in words and "(" not in marks and "not runjury" in " ".join(words).split(" and ")
