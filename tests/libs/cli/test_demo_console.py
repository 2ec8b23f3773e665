"""`runjury demo --serve`, and its folder."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.docs.pages import ROOT, code_blocks
from tests.services.console.parsing import form_on
from tests.support.api import NO_TLS, Api, eventually
from tests.support.processes import RUNJURY, launch


@contextmanager
def serving(folder, *command):
    """Yields the address and all that was printed. Afterwards Ctrl-C must end it in good order."""
    log = folder / "out.log"
    with log.open("w") as out:
        process = launch([*command, "--port", 0, "--data", "data"], os.environ, out, out, folder=folder)
    try:
        eventually(lambda: re.search("Ctrl-C|Serving on", log.read_text()) or process.poll() is not None, within=240)
        assert process.poll() is None, log.read_text()
        yield re.search(r"http://127\.0\.0\.1:\d+", log.read_text())[0], log.read_text()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), "Traceback" in log.read_text()) == (0, False), log.read_text()
    finally:
        process.kill()


def is_marked(url, email, password):
    with httpx.Client(base_url=url, verify=NO_TLS, timeout=60) as browser:
        form_on(browser, "/sign-in").send({"email": email, "password": password})
        return "Sample data" in browser.get("/").raise_for_status().text


def assert_the_manuals_comparison_of_models(folder, url, key):
    *_, commands = code_blocks("docs/reference/comparisons.md", "sh")
    [shown] = re.findall(r"```text\n(.*?)```", (ROOT / "docs/reference/comparisons.md").read_text(), re.DOTALL)
    environment = {"PATH": f"{Path(RUNJURY).parent}:/usr/bin:/bin", "RUNJURY_URL": url, "RUNJURY_API_KEY": key}
    printed = subprocess.check_output(["bash", "-ec", commands], cwd=folder, env=environment, text=True)
    expected, words = (re.sub(r"[\d.]+ m?s\b", "", text).split() for text in (shown, printed))
    assert " ".join(expected) in " ".join(words)


@pytest.mark.long
def test_the_demo_serves_marked_samples_which_its_folder_keeps_for_itself_and_for_serve(tmp_path):
    with serving(tmp_path, "demo", "--serve") as (url, printed):
        email, password, key = re.search(r"address +(\S+)\s+Password +(\S+)\s+API key +(\S+)", printed).groups()
        runs = Api(url, key).items("/v1/runs")
        assert (is_marked(url, email, password), {run["status"] for run in runs}) == (True, {"completed"})

    with serving(tmp_path, "demo", "--serve") as (url, printed):
        api = Api(url, key)
        assert (password in printed, key in printed, api.items("/v1/runs")) == (True, False, runs)
        again = api.finished(api.start(runs[-1]["evaluation"], agent=f"{runs[-1]['agent']}@1"))
        assert (again["status"], again["verdict"]) == ("completed", runs[-1]["verdict"])
        assert_the_manuals_comparison_of_models(tmp_path, url, key)

    with serving(tmp_path, "serve") as (url, _):
        assert is_marked(url, email, password)
        (tmp_path / "data" / "sample.json").unlink()
    with serving(tmp_path, "serve") as (url, _):
        assert not is_marked(url, email, password)


@pytest.mark.parametrize(
    ("file", "flags", "message"),
    [
        ("runjury.db", ["--serve", "--port", "0"], "the demo did not make it"),
        ("sample.json", ["--serve", "--port", "0"], "is not whole"),
        ("runjury.db", [], "go with --serve"),
    ],
)
def test_a_folder_that_the_demo_cannot_use_is_refused_and_keeps_its_files(runjury, file, flags, message):
    (kept := runjury.folder / "data" / file).parent.mkdir()
    kept.write_text("Mine.")
    refused = runjury("demo", "--data", "data", *flags)
    assert (refused.returncode, message in refused.stderr, kept.read_text()) == (2, True, "Mine.")


@pytest.mark.parametrize("command", [["serve"], ["demo", "--serve"]])
def test_a_folder_that_cannot_be_looked_into_is_refused_in_a_sentence(runjury, command):
    refused = runjury(*command, "--port", "0", "--data", "x" * 300)
    assert (refused.returncode, "as the data folder: File name too long." in refused.stderr) == (2, True)


def test_a_demo_that_is_stopped_while_it_makes_its_workspace_leaves_the_folder_empty(tmp_path):
    with (tmp_path / "out.log").open("w") as out:
        process = launch(["demo", "--serve", "--port", 0, "--data", tmp_path / "data"], os.environ, out, out)
    try:
        eventually((tmp_path / "data" / "runjury.db").exists)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), list((tmp_path / "data").iterdir())) == (3, [])
    finally:
        process.kill()
    assert "Traceback" not in (tmp_path / "out.log").read_text()
