import os
import signal
from xml.etree import ElementTree

import pytest

from runjury import AsyncClient
from tests.libs.cli.conftest import SUITE
from tests.support.api import eventually
from tests.support.mock_server import MockServer


def test_a_failing_step_exits_1_and_is_in_every_report(runjury):
    files = "--json", "out.json", "--junit", "a/b/out.xml", "--markdown", "out.md", "--html", "out.html"
    result = runjury("run", "suite.yaml", "--release", "abc", "--repeats", "2", "--concurrency", "1", *files)
    assert (result.returncode, result.stderr) == (1, "")
    assert "FAILED      Late parcel, repeat 1, step 2" in result.stdout
    assert result.stdout.endswith(
        "FAIL  refunds on shop: the verdict is problems\nPASS  greetings on shop: the verdict is warning\n"
    )
    assert [(run["steps_passed"], run["release"]) for run in runjury.runs()] == [(4, "abc"), (2, "abc")]
    assert ElementTree.parse(runjury.folder / "a/b/out.xml").getroot().get("failures") == "2"
    assert "`Late parcel, repeat 2, step 2`" in (runjury.folder / "out.md").read_text()
    page = (runjury.folder / "out.html").read_text(encoding="utf-8")
    assert (page.count("<article"), page.count('data-state="failed"')) == (2, 2)


@pytest.mark.parametrize(
    ("flags", "code", "titles"),
    [
        (["--filter", "PRICE"], 0, [["Price"]]),
        (["--filter", "Refund", "--min-score", "60"], 0, [["Price", "Late parcel"]]),
        (["--filter", "curt", "--fail-on", "warning"], 1, [["Curt"]]),
    ],
)
def test_flags_choose_the_scenarios_and_move_the_gate(runjury, flags, code, titles):
    assert runjury("run", "suite.yaml", "--json", "out.json", *flags).returncode == code
    assert [[scenario["title"] for scenario in run["scenarios"]] for run in runjury.runs()] == titles


def test_an_agent_without_a_model_runs_on_the_one_named(runjury):
    with MockServer() as model:
        (runjury.folder / "suite.yaml").write_text(
            f"models: [{{identifier: small, name: s, base_url: '{model.url}'}}]\n"
            + SUITE.replace("endpoint:\n      url: ${AGENT_URL}", "prompt: Be brief.")
        )
        assert runjury("run", "suite.yaml", "--filter", "curt", "--model", "small").returncode == 0
    assert [received.body["model"] for received in model.received] == ["s"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--filter", "nothing"], "matches no scenario"),
        (["--repeats", "21"], "suite.yaml:6:5: evaluations[0]: cannot be run: --repeats"),
        (["--min-score", "nan"], "from 0 to 100"),
        (["--json", "suite.yaml"], "would overwrite the suite file"),
        (["--json", "same", "--junit", "same"], "would overwrite the --json report"),
        (["--junit", "."], "It is a folder"),
        (["--markdown", "suite.yaml/out.md"], "suite.yaml is not a folder"),
        (["--data", "suite.yaml"], "suite.yaml"),
        (["--resume"], "no interrupted run"),
        (["--resume", "--repeats", "2"], "--resume cannot be combined with --repeats"),
    ],
)
def test_bad_flags_exit_2_in_one_line_before_the_agent_is_called(runjury, agent, flags, cause):
    result = runjury("run", "suite.yaml", *flags)
    [line] = result.stderr.splitlines()
    assert (result.returncode, agent.messages) == (2, [])
    assert cause in line
    assert (runjury.folder / "suite.yaml").read_text() == SUITE


def test_the_servers_errors_come_together_with_their_lines_and_no_report_is_touched(runjury):
    (runjury.folder / "suite.yaml").write_text(
        SUITE.replace("kind: equals", "kind: equal").replace("required", "requird")
    )
    (runjury.folder / "old.json").write_text("kept")
    result = runjury("run", "suite.yaml", "--json", "old.json", "--junit", "new.xml")
    assert result.returncode == 2
    assert result.stderr.splitlines() == [
        "suite.yaml:12:23: evaluations[0].scenarios[0].steps[0].checks[0].kind: unknown kind; did you mean 'equals'?",
        "suite.yaml:24:57: evaluations[1].scenarios[0].steps[0].checks[0].requird: "
        "unknown field; did you mean 'required'?",
    ]
    assert (runjury.folder / "old.json").read_text() == "kept"
    assert not (runjury.folder / "new.xml").exists()


def test_a_file_without_evaluations_is_refused(runjury):
    (runjury.folder / "suite.yaml").write_text(SUITE.partition("evaluations:")[0])
    result = runjury("run", "suite.yaml")
    assert (result.returncode, result.stderr) == (
        2,
        "suite.yaml:1:1: evaluations: there are none, so there is nothing to run\n",
    )


async def test_no_run_starts_when_a_later_evaluation_is_refused(runjury, agent):
    agent.holding = True
    (runjury.folder / "suite.yaml").write_text(
        SUITE.partition("  - identifier: greetings")[0] + "  - {identifier: bare, agents: [shop]}"
    )
    result = runjury("run", "suite.yaml")
    assert result.returncode == 2
    assert result.stderr.startswith("suite.yaml:18:5: evaluations[1]: cannot be run")
    async with AsyncClient.local(runjury.folder / ".runjury") as client:
        assert [run.status async for run in client.runs()] == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_cancels_the_run_and_still_reports(runjury, agent, number):
    agent.holding = True
    process = runjury.start("run", "suite.yaml", "--json", "out.json", "--min-score", "0")
    assert agent.held.wait(60)
    process.send_signal(number)
    result = runjury.finish(process)
    assert (result.returncode, runjury.runs()[0]["status"]) == (3, "cancelled")
    assert "CANCELLED" in result.stdout


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_an_interruption_ends_the_wait_for_a_report_that_nobody_reads(runjury, number, status):
    os.mkfifo(runjury.folder / "pipe")
    (written_first := runjury.folder / "out.json").touch()
    process = runjury.start("run", "suite.yaml", "--json", "out.json", "--html", "pipe")
    eventually(written_first.read_bytes)
    process.send_signal(number)
    assert runjury.finish(process).returncode == status


@pytest.mark.long
def test_a_killed_run_is_mentioned_until_it_is_resumed(runjury, agent):
    agent.holding = True
    process = runjury.start("run", "suite.yaml", "--filter", "late")
    assert agent.held.wait(60)
    assert runjury("run", "suite.yaml").returncode == 2, "the folder is in use"
    process.kill()
    process.wait()
    agent.holding = False

    other = runjury("run", "suite.yaml", "--filter", "curt")
    assert other.stderr == ".runjury holds 1 interrupted run of this file, which --resume would finish.\n"
    assert runjury("run", "suite.yaml", "--resume", "--json", "out.json").returncode == 1
    assert [(run["status"], run["steps_done"]) for run in runjury.runs()] == [("completed", 2)]


@pytest.mark.long
def test_an_answer_outside_the_terminals_encoding_is_still_reported(runjury):
    (runjury.folder / "suite.yaml").write_text(SUITE.replace("message: no", "message: 不"))
    assert "answer    \\u4e0d" in runjury("run", "suite.yaml", PYTHONIOENCODING="ascii").stdout
