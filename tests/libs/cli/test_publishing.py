"""Only `apply` publishes, and `pull` brings back what is published."""

import asyncio
import json

import pytest

from runjury import AsyncClient
from tests.support.api import scenario, step, suite
from tests.support.mock_server import MockServer
from tests.support.scripted_judge import ScriptedJudge


async def add_scenario(data):
    added = scenario("From a thread", step("Where is it?"))
    async with AsyncClient.local(data) as client:
        await client.api.at("evaluations", "greetings", "scenarios").send("POST", added)


@pytest.mark.long
def test_a_run_leaves_the_data_folders_published_state_alone(runjury):
    runjury("apply", "suite.yaml")
    before = runjury("pull").stdout
    branch = (runjury.folder / "suite.yaml").read_text().replace("${AGENT_URL}", "${AGENT_URL}/v2")
    (runjury.folder / "branch.yaml").write_text(branch.replace("Late parcel", "Lost parcel"))

    assert runjury("run", "branch.yaml", "--json", "out.json").returncode == 1
    assert runjury("regrade", runjury.runs()[0]["id"], "branch.yaml").returncode == 1
    assert runjury("pull").stdout == before
    assert "Late parcel" in before


@pytest.mark.long
def test_apply_names_what_would_go_and_a_pulled_file_keeps_it(runjury):
    runjury("apply", "suite.yaml")
    asyncio.run(add_scenario(runjury.folder / ".runjury"))

    refused = runjury("apply", "suite.yaml")
    assert refused.returncode == 2
    assert "suite.yaml:18:5: evaluations[1]: the scenario 'From a thread' was added on the server" in refused.stderr
    assert "--force" in refused.stderr
    rehearsed = runjury("apply", "suite.yaml", "--dry-run")
    assert (rehearsed.returncode, "removed  the scenario 'From a thread'" in rehearsed.stdout) == (0, True)

    assert runjury("pull", "suite.yaml").returncode == 2
    for name in ("pulled.yaml", "pulled.json"):
        runjury("pull", name)
        assert "From a thread" in (runjury.folder / name).read_text()
        assert "Nothing would change" in runjury("apply", name, "--dry-run").stdout
    assert "1 changed" in runjury("apply", "suite.yaml", "--force").stdout


@pytest.mark.long
def test_a_runs_own_judge_still_grades_again_and_analyses_it_in_a_later_command(runjury):
    judge = ScriptedJudge(passes=lambda asked: False)
    with MockServer() as model, MockServer(judge) as judging:
        checked = scenario("One", step("Hi", {"kind": "polite_tone"}))
        (runjury.folder / "judged.json").write_text(json.dumps(suite("shop", model.url, checked, judge=judging.url)))
        runjury("run", "judged.json", "--json", "out.json")
        run = runjury.runs()[0]["id"]
        assert runjury("regrade", run, "--check", "safety", "--judge-model", "shop-judge").returncode == 1
        assert runjury("analyse", run, "--judge-model", "shop-judge").returncode == 0

    assert (judge.count("safety"), judge.count("findings") > 0, len(model.received)) == (1, True, 1)
    assert "shop" not in runjury("pull").stdout
