import json
from pathlib import Path

import pytest

import runjury
from tests.support.api import contains, scenario, step
from tests.support.chat import Chat, no_iban
from tests.support.mock_server import MockServer
from tests.support.people import ADMIN
from tests.support.scripted_judge import ScriptedJudge


def write(document):
    Path("suite.json").write_text(json.dumps(document, indent=1))


def test_an_agent_is_drafted_tried_saved_as_a_scenario_measured_and_published(admin, team, shop, model):
    key = team.api.key_id
    shop["agents"][0] |= {"promt": "Be brief."}
    write(shop)
    assert "agents[0].promt: unknown field" in admin.refusal("drafts save agent shop suite.json")
    shop["agents"][0] = {"identifier": "shop", "model": "shop", "prompt": "Be brief."}
    write(shop)
    assert admin("drafts save agent shop suite.json").stdout == "Saved the draft shop@2.\n"
    shop["agents"][0] |= {"live_checks": [no_iban(where="input")], "fallback_reply": "No."}
    write(shop)
    admin("drafts save agent shop suite.json --replace 2")
    assert [draft["version"] for draft in admin.json("drafts list agent shop")["items"]] == [3]
    assert "Be brief." in admin("drafts show agent shop@3").stdout

    assert "--key" in admin.refusal("try shop@3 hi")
    assert "real traffic" in admin.refusal("try shop hi", RUNJURY_API_KEY=team.api.key)
    assert "--key: is not the id" in admin.refusal("try shop@3 hi --key KEY-1")
    assert "Blocked by no-iban" in admin(f"try shop@3 NL91ABNA0417164300 --key {key}").stderr
    tried = admin(f"try shop@3 --key {key}", "first\n\n\x1b[2J second\n")
    assert tried.stdout == "You said: first\nYou said: \\x1b[2J second\n"
    sent = [message["content"] for message in model.received[-1].body["messages"]]
    assert sent == ["Be brief.", "first", "You said: first", "\x1b[2J second"]

    saving = tried.stderr.rpartition("runjury ")[2].replace("EVALUATION", "shop")
    saved = admin.json(f"{saving} --title Tried --last-step-check '{{kind: contains, expected: second}}'")
    assert (saved["version"], len(saved["scenarios"][-1]["steps"])) == (2, 2)

    assert "runjury run-as" in admin.refusal("drafts measure shop@2")
    admin(f"run-as shop {key}")
    kept = team.api.get("/v1/evaluations/shop")
    assert (kept["run_as"], kept["version"], kept["min_score"], len(kept["scenarios"])) == (key, 1, 50, 1)
    admin("drafts measure shop --json before.json")
    measured = admin("drafts measure shop@2 --agent shop@3 --baseline before.json").stdout
    assert all(part in measured for part in ("shop v2 on shop v3", "measures a draft", "3 of 3 steps", "COMPARED"))

    assert "shop@3" in admin.refusal("drafts publish agent shop")
    assert admin("drafts publish agent shop@3").stdout == "Published shop@3.\n"
    assert "Not confirmed" in admin.refusal("drafts discard evaluation shop@2")
    assert f"({ADMIN})" in admin("drafts list evaluation shop").stdout
    admin("drafts discard evaluation shop@2 --yes")
    assert admin("runs list --limit 1").stdout.split()[-1] == "draft"
    assert team.api.get("/v1/agents/shop")["version"] == 3
    assert admin.json("drafts list evaluation shop")["items"] == []


def test_a_real_thread_and_a_file_become_drafts_that_are_merged_as_they_are_published(admin, team, shop):
    chat = Chat(team.api, "shop")
    chat.turn(chat.say("Where is it?", extra_body={"runjury": {"thread": "c-9"}}).turn_id)
    assert "no thread 'c-8'" in admin.refusal("drafts save-thread shop c-8")
    assert "'Where is it?' in the draft shop@2" in admin("drafts save-thread shop c-9").stdout
    shop["evaluations"][0]["scenarios"] = [scenario("Farewell", step("bye", contains("bye")))]
    write(shop)
    assert "has no evaluation 'shoq'" in admin.refusal("drafts save evaluation shoq suite.json")
    admin("drafts save evaluation shop suite.json")
    admin("drafts publish evaluation shop@3")
    assert "Published shop@4, which merges shop@2" in admin("drafts publish evaluation shop@2").stdout
    titles = {one["title"] for one in team.api.get("/v1/evaluations/shop")["scenarios"]}
    assert titles == {"Farewell", "Where is it?"}


@pytest.mark.long
def test_a_person_runs_regrades_analyses_and_calibrates_on_a_keys_account(admin, team, server, shop):
    usual, other = team.api.key_id, team.api.with_new_key("turns").key_id
    row = {"question": "Hi", "answer": "Hello"}
    Path("labelled.jsonl").write_text(json.dumps({**row, "label": "yes"}))
    with MockServer(ScriptedJudge()) as judge:
        shop["models"].append({"identifier": "judge", "base_url": judge.url, "name": "mock"})
        write(shop)
        running = f"run suite.json --server {server.url} --json out.json"
        assert "runjury run-as" in admin.refusal(running)
        admin(f"run-as shop {usual}")
        admin(running)
        [run] = runjury.read_reports("out.json")
        admin(f"regrade {run.id} --key {other} --json out.json")
        assert (run.key, runjury.read_reports("out.json")[0].key) == (usual, other)
        admin(f"analyse {run.id} --rules-only")
        assert "--key" in admin.refusal("analyse shop --rules-only")
        admin(f"analyse shop --rules-only --key {other}")

        admin("apply suite.json")
        calibrating = "calibrate labelled.jsonl --check polite_tone --judge-model judge"
        assert "--key" in admin.refusal(calibrating)
        admin(f"{calibrating} --key {other}")
        with runjury.Client() as client:
            with pytest.raises(runjury.Refused, match="key: is required"):
                client.evals.evaluate([row], "polite_tone", judge_model="judge")
            result = client.evals.evaluate([row], "polite_tone", judge_model="judge", key=other)
            assert (result.passed, result.report.key) == (True, other)
            clusters = client.evals.generate_loss_clusters(agent="shop", key=other, rules_only=True)
            assert clusters.analysis.status == "completed"
    assert "People cannot run shop" in admin("run-as shop none").stdout
