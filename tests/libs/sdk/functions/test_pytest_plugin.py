"""The plugin, in a pytest process of its own."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.libs.sdk.functions.suites import python, suite_of
from tests.support.api import contains, scenario, step

AGENTS = """
    from pathlib import Path

    def loud(message):
        with Path("asked").open("a") as asked:
            asked.write(message + "\\n")
        return message.upper()

    def quiet(message):
        return message.lower()

    def is_loud(answer):
        return answer.isupper(), "It is too quiet."
"""
IS_LOUD = python("my_agents:is_loud")
SUITE = {
    "agents": [{"identifier": name, "function": f"my_agents:{name}"} for name in ("loud", "quiet")],
    "evaluations": [
        {
            "identifier": "talks",
            "agents": ["loud", "quiet"],
            "min_score": 0,
            "scenarios": [
                scenario("Greets", step("Hello", IS_LOUD)),
                scenario("Greets", step("Hi", contains("hi"), contains("bye", required=False))),
            ],
        },
        {"identifier": "cases", "agents": ["loud"], "test_set": {"file": "cases.csv", "methods": [{"kind": "equals"}]}},
    ],
}
OUTCOMES = {
    "talks: Greets [loud]": None,
    "talks: Greets [quiet]": "failure",
    "talks: Greets (2) [loud]": None,
    "talks: Greets (2) [quiet]": None,
    "cases: Conversation 1: one": None,
    "cases: two": "failure",
}


def run_pytest(folder, *arguments):
    """What it printed, and by test what went wrong, if anything."""
    others = [part for name in ("schemathesis", "langsmith_plugin", "anyio") for part in ("-p", f"no:{name}")]
    command = [sys.executable, "-m", "pytest", *others, "--junitxml", "junit.xml", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=170)
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return done.stdout + done.stderr, {case.get("name"): case[0].tag if len(case) else None for case in cases}


@pytest.fixture
def folder(project):
    folder = project(SUITE, name="shop.runjury.yaml", my_agents=AGENTS).parent
    (folder / "cases.csv").write_text("question,expected,conversation\none,ONE,1\ntwo,2,\nthree,THREE,1\n")
    (folder / "runjury.yaml").write_text("This one is collected only when it is named.")
    return folder


def asked_in(folder):
    return sorted((folder / "asked").read_text().split())


@pytest.mark.long
@pytest.mark.parametrize("arguments", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_each_scenario_is_a_test_that_is_played_once(folder, arguments):
    printed, outcomes = run_pytest(folder, *arguments)

    assert outcomes == OUTCOMES, printed
    assert asked_in(folder) == ["Hello", "Hi", "one", "three", "two"]
    assert "FAILED: Greets, step 1\n  message: Hello\n  answer: hello\n  failed: is_loud (python): It is too" in printed
    assert "WARNING: Greets, step 1" in printed
    assert not (folder / ".runjury").exists()


@pytest.mark.long
def test_only_the_selected_tests_are_played(folder):
    printed, outcomes = run_pytest(
        folder, "shop.runjury.yaml::cases: two", "shop.runjury.yaml::talks: Greets (2) [loud]"
    )

    assert outcomes == {"cases: two": "failure", "talks: Greets (2) [loud]": None}, printed
    assert asked_in(folder) == ["Hi", "two"]


@pytest.mark.long
def test_a_test_with_a_time_limit_does_not_wait_for_the_others(folder):
    printed, outcomes = run_pytest(folder, "-x", "--timeout", "150")

    assert list(outcomes.values()) == [None, "failure"], printed
    assert asked_in(folder) == ["Hello"]


@pytest.mark.long
def test_a_file_that_cannot_be_played_or_that_hangs_never_passes(project):
    hanging = "import threading\nasync def answer(): threading.Event().wait()"
    empty = {**suite_of(), "evaluations": [{"identifier": "empty", "agents": ["support"]}]}
    project(suite_of(step("Hi"), timeout_ms=200), name="hanging.runjury.yaml", my_agent=hanging)
    project(suite_of(step("Hi"), function="my_agent:absent"), name="absent.runjury.yaml")
    project(suite_of(step("Hi", {"kind": "polite_tone"})), name="unjudged.runjury.yaml")
    folder = project(empty, name="empty.runjury.yaml").parent

    printed, _ = run_pytest(folder, "--continue-on-collection-errors")

    assert "3 failed, 1 error" in printed
    assert "absent.runjury.yaml:5:4: agents[0].function: my_agent has no 'absent'" in printed
    assert all(part in printed for part in ("within 200 ms", "polite_tone needs a judge", "no scenarios and no cases"))


@pytest.mark.long
@pytest.mark.parametrize("arguments", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_folders_with_modules_of_the_same_names_keep_their_own_as_conftest_and_other_tests_know_them(
    project, arguments
):
    agent = "MODE = 'real'\ndef answer():\n    from my_words import WORD\n    return f'{WORD} {MODE}'"
    own_test = """
        from unittest import mock
        import my_agent
        def test_own():
            with mock.patch("my_agent.MODE", "mocked"):
                assert my_agent.answer() == "b mocked"
    """
    others = {"conftest": "import my_agent\nmy_agent.MODE = 'fake'", "test_own": own_test}
    for word, mode, modules in [("a", "real", {}), ("b", "fake", others), ("c", "real", {})]:
        suite = suite_of(step("Hi", contains(f"{word} {mode}")))
        file = project(suite, word, "s.runjury.yaml", my_agent=agent, my_words=f"WORD = {word!r}", **modules)

    printed, _ = run_pytest(file.parent.parent, *arguments)

    assert "4 passed" in printed, printed


@pytest.mark.long
def test_tests_that_are_left_out_need_neither_their_modules_nor_their_keys(project):
    project(suite_of(step("Hi")), name="one.runjury.yaml", my_agent="raise KeyError('no key')")
    folder = project({}, test_other="def test_other(): ...").parent
    printed, outcomes = run_pytest(folder, "-k", "other")
    assert outcomes == {"test_other": None}, printed

    model = {"identifier": "main", "base_url": "http://127.0.0.1:9", "name": "m", "api_key": "${ABSENT_KEY}"}
    project({**suite_of(step("Hi")), "models": [model]}, name="two.runjury.yaml")
    printed, outcomes = run_pytest(folder, "-m", "not slow and not runjury")
    assert outcomes == {"test_other": None}, printed


@pytest.mark.long
def test_a_session_without_a_suite_imports_nothing_else_of_runjury(tmp_path):
    test = "import sys\ndef test_it(): print(sorted(name for name in sys.modules if name.startswith('runjury')))"
    (tmp_path / "test_other.py").write_text(test)

    printed, _ = run_pytest(tmp_path, "-s")

    assert "['runjury', 'runjury.pytest_plugin']" in printed
