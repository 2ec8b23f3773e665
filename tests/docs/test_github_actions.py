"""The manual's workflow: actionlint reads it, and its scripts run against a stand-in for GitHub's API."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from deploy.local.programs import from_conda_forge
from tests.docs.pages import code_blocks
from tests.libs.sdk.reports.test_files import outside_code
from tests.support.api import contains, scenario, step, suite
from tests.support.mock_server import MockServer
from tests.support.processes import RUNJURY
from tests.support.servers import own_server

[WORKFLOW] = code_blocks("docs/guides/gate-pull-requests.md", "yaml")
STEPS = {one.get("name"): one for one in yaml.safe_load(WORKFLOW)["jobs"]["evaluate"]["steps"]}
EXPRESSIONS = {"secrets.PROVIDER_KEY": "key", "github.token": "token", "github.event.pull_request.number": "7"}
HOSTILE = "Ask @team\n::error::planted ##[error]planted $(touch planted) `touch planted` \" '"

pytestmark = pytest.mark.long


class GitHub:
    """The comments of pull request 7, of which somebody else's only looks like the report."""

    def __init__(self):
        self.comments = [{"id": 1, "user": {"login": "ada"}, "body": "<!-- runjury --> Mine."}]

    def __call__(self, received):
        assert received.raw.headers["Authorization"] == "Bearer token"
        match received.raw.method, received.raw.path.removeprefix("/repos/acme/shop/issues"):
            case "POST", "/7/comments":
                self.comments.append({"id": 2, "user": {"login": "github-actions[bot]"}, **received.body})
            case "PATCH", "/comments/2":
                self.comments[1] |= received.body
            case other:
                assert other == ("GET", "/7/comments")
        return self.comments


@pytest.fixture
def github():
    return GitHub()


@pytest.fixture
def run_step(tmp_path, github):
    """Runs a step's script as GitHub's runner does."""
    with MockServer(github) as api:

        def run(name, event="pull_request"):
            given = STEPS[name]["env"].items()
            environment = {
                **{variable: EXPRESSIONS[value.strip("${} ")] for variable, value in given},
                "PATH": f"{Path(RUNJURY).parent}:/usr/bin:/bin",
                "HOME": str(tmp_path),
                "RUNNER_TEMP": str(tmp_path),
                "GITHUB_API_URL": api.url,
                "GITHUB_EVENT_NAME": event,
                "GITHUB_REPOSITORY": "acme/shop",
                "GITHUB_SHA": "abc123",
                "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            }
            command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
            return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

        yield run


def test_actionlint_and_shellcheck_find_nothing():
    actionlint, shellcheck = (
        own_server(lambda name=name: from_conda_forge(name, name, advice="It is taken only from conda-forge"))
        for name in ("actionlint", "shellcheck")
    )

    def lint(workflow):
        command = [actionlint, "-shellcheck", shellcheck, "-pyflakes=", "-"]
        return subprocess.run(command, input=workflow, capture_output=True, text=True).stdout

    assert lint(WORKFLOW) == ""
    assert "SC2086" in lint(WORKFLOW.replace('"$GITHUB_STEP_SUMMARY"', "$GITHUB_STEP_SUMMARY"))
    assert [name for name, one in STEPS.items() if "${{" in one.get("run", "")] == []


def test_a_break_fails_the_pull_request_and_what_the_model_said_stays_text(run_step, github, tmp_path):
    answers = {"Where is it?": "It has shipped.", "Why?": "No idea."}
    scenarios = (
        scenario("Parcel", step("Where is it?", contains("shipped"))),
        scenario("Known", step("Why?", contains("strike"))),
    )
    with MockServer(lambda received: answers[received.message]) as model:
        document = suite("shop", model.url, *scenarios, model={"api_key": "${PROVIDER_KEY}"})
        (tmp_path / "runjury.yaml").write_text(json.dumps(document))

        assert run_step("Play the suite").returncode == 1
        assert run_step("Play the suite", "push").returncode == 0
        assert run_step("Play the suite").returncode == 0
        assert run_step("Post the report").returncode == 0
        answers["Where is it?"] = HOSTILE
        played = run_step("Play the suite")
    posted = run_step("Post the report")

    first, *quoting, last = played.stdout.splitlines()
    assert (played.returncode, played.stderr) == (1, "")
    assert re.fullmatch("::stop-commands::(.{36})", first)[1] == last.strip(":")
    assert any("planted" in line for line in quoting)
    assert (posted.returncode, posted.stdout, posted.stderr) == (0, "", "")
    _, comment = github.comments
    assert "1 broke" in comment["body"]
    assert "@team" in comment["body"]
    assert "@team" not in str(outside_code(comment["body"]))
    assert not (tmp_path / "planted").exists()


def test_a_run_that_cannot_start_fails_and_leaves_no_earlier_verdict_standing(run_step, github):
    github.comments.append({"id": 2, "user": {"login": "github-actions[bot]"}, "body": "<!-- runjury -->\nAll passed."})

    assert run_step("Play the suite").returncode == 2
    assert run_step("Post the report").returncode == 0

    assert "could not start" in github.comments[1]["body"]
