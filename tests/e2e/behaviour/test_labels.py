"""Rubric metrics on live traffic, people's labels, and calibration, with a scripted judge."""

import json

import pytest

import runjury
from tests.services.ingest.publishing import event, publish, turns_of
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.chat import IBAN, guarded_suite, live, no_iban
from tests.support.scripted_judge import ScriptedJudge

POLITE = {"kind": "polite_tone"}


@pytest.fixture
def script(judge):
    judge.respond = ScriptedJudge(passes=lambda asked: "wrong" not in asked.text)
    return judge.respond


@pytest.fixture
def models(name, judge, script):
    return [{"identifier": f"{name}-judge", "base_url": judge.url, "name": "mock-judge"}]


def reviewed(name, kind):
    return live(kind, kind, "review", sample=1, judge_model=f"{name}-judge")


def confusions(api, **narrowed):
    """By check: true pass, false pass, true fail, false fail."""
    return {one["check"]: tuple(one["confusion"].values()) for one in api.get("/v1/agreement", **narrowed)["checks"]}


def test_a_live_judge_reads_the_thread_as_the_caller_had_it_and_a_reader_gets_no_withheld_claim(
    api, agent, judge, script, name, plain
):
    agent.respond = lambda received: f"Pay {IBAN}." if received.message == "Pay where?" else "Done."
    forbidden = live("clean", "not_contains", expected="forbidden", where="input")
    api.apply(guarded_suite(name, agent.url, forbidden, no_iban(), reviewed(name, "task_success"), judge=judge.url))
    turns = [
        plain.turn(plain.say(message, extra_body={"runjury": {"thread": thread}}).turn_id, outcomes=outcomes)
        for message, thread, outcomes in [
            ("Order 17", name, 3),
            ("Elsewhere", "another", 3),
            ("A forbidden wish", name, 1),
            ("Pay where?", name, 3),
            ("Thanks", name, 3),
        ]
    ]
    read = script.asked[-1].text
    assert read.index("Order 17") < read.index("Pay where?") < read.index("Thanks")
    assert not any(text in read for text in ("Elsewhere", "forbidden", IBAN))

    assert [part["status"] for part in turns[3]["outcomes"][2]["parts"]] == ["passed", "passed"]
    seen = api.with_new_key("read").get(f"/v1/turns/{turns[3]['id']}")
    assert ["may manage" in part["text"] for part in seen["outcomes"][2]["parts"]] == [True, True]


def test_turns_published_together_are_each_judged_with_those_before(api, models, script, name):
    api.apply({"models": models, "agents": [{"identifier": name, "live_checks": [reviewed(name, "task_success")]}]})
    publish(
        api, [event(name, thread=name, answer=answer) for answer in ("Right.", "Fine.", "It went wrong.", "Sorry.")]
    )
    turns = turns_of(api, name, 4, outcomes=4)
    assert [turn["outcomes"][0]["status"] for turn in turns] == ["passed", "passed", "failed", "failed"]


def test_trends_give_a_metrics_mean_score_by_version_and_release_and_its_outcomes_can_be_marked(api, models, name):
    for checks in ([], [live("short", "not_contains", "observe", expected="long")]):
        version = {"identifier": name, "live_checks": [reviewed(name, "hallucination"), *checks]}
        api.apply({"models": models, "agents": [version]})
    answers = [(1, "a", "Good. Fine."), (2, "b", "Good. Quite wrong."), (2, "b", "All wrong."), (2, "c", "Good.")]
    publish(api, [event(name, agent_version=v, release=r, answer=text, context=["Facts"]) for v, r, text in answers])
    turns = turns_of(api, name, 4, outcomes=7)
    points = api.items(f"/v1/agents/{name}/trends", check="hallucination")
    assert [(p["agent_version"], p["release"], p["mean_score"]) for p in points] == [
        (2, "c", 1),
        (2, "b", 0.25),
        (1, "a", 1),
    ]

    good, half, bad, _ = (f"/v1/labels/{turn['outcomes'][0]['id']}" for turn in turns)
    for path, correct in ((good, False), (half, False), (bad, True), (good, True)):
        label = api.call("PUT", path, {"correct": correct})
    assert [label] == [api.get(good)] == api.get(f"/v1/turns/{turns[0]['id']}")["labels"]
    assert [one["correct"] for one in api.items("/v1/labels", agent=name, limit=2)] == [True, True, False]
    [found] = api.get("/v1/agreement", agent=api.get(f"/v1/agents/{name}")["id"], check="hallucination")["checks"]
    assert (found["judge_model"], found["sample_size"], found["balanced_accuracy"]) == (f"{name}-judge", 3, 0.75)
    assert (found["kappa"], found["best_threshold"]) == (0.4, {"threshold": 0.2, "balanced_accuracy": 1})

    api.call("DELETE", bad)
    for method in ("GET", "DELETE"):
        api.refusal(404, method, bad)
    [found] = api.get("/v1/agreement", agent=name)["checks"]
    assert (found["sample_size"], found["balanced_accuracy"], found["interval"], found["kappa"]) == (
        2,
        None,
        None,
        None,
    )
    rule = f"/v1/labels/{turns[1]['outcomes'][1]['id']}"
    assert "A rule's outcome" in api.refusal(404, "PUT", rule, {"correct": True})["detail"]
    assert list(api.errors("PUT", good, {"correct": "perhaps"})) == ["correct"]


def test_the_outcomes_of_a_step_and_of_a_whole_scenario_are_marked_and_erased_with_their_run(
    api, deployment, agent, judge, script, name
):
    played = scenario("One", step("wrong", contains("said"), POLITE), checks=[{"kind": "task_success"}])
    report = api.evaluate(suite(name, agent.url, played, judge=judge.url))
    [whole], (_, polite) = report["scenarios"][0]["outcomes"], report["scenarios"][0]["steps"][0]["outcomes"]
    assert (whole["status"], polite["status"]) == ("failed", "failed"), report
    for outcome, correct in ((whole, True), (polite, False)):
        eventually(lambda: api.http.put(f"/v1/labels/{outcome['id']}", json={"correct": correct}).is_success)  # noqa: B023
    [turn] = api.turns_of(report["id"], 1)
    assert [one["turn"] for one in api.items("/v1/labels", run=report["id"])] == [turn["id"], None]
    assert confusions(api, run=report["id"]) == {"polite_tone": (0, 0, 0, 1), "task_success": (0, 0, 1, 0)}

    api.call("DELETE", f"/v1/runs/{report['id']}")
    eventually(lambda: not api.items("/v1/labels", agent=name))
    assert (
        deployment.sql(f"SELECT id FROM {deployment.table('aggregator', 'whole_outcomes')} WHERE id = '{whole['id']}'")
        == []
    )


async def test_examples_are_calibrated_from_python_and_an_unreadable_verdict_is_in_no_figure(
    api, judge, script, models, name
):
    judge.respond = lambda received: "Gibberish" if "odd" in received.message else script(received)
    api.apply({"models": models})
    rows = [("Good.", "yes"), ("Fine.", "no"), ("All wrong.", "no"), ("Quite odd.", "yes")]
    examples = [{"question": "Well?", "answer": answer, "context": "Facts", "label": label} for answer, label in rows]
    async with runjury.AsyncClient(api.url, api.key) as client:
        result = await runjury.calibrate(client, examples, ["task_success", POLITE], judge_model=f"{name}-judge")

    assert [(one.check, one.undecided, one.balanced_accuracy) for one in result.checks] == [
        ("polite_tone", 1, 0.75),
        ("task_success", 1, 0.75),
    ]
    assert result.warnings == [
        "polite_tone reads only the question and the answer, so its judge does not see the context."
    ]
    turns = api.turns_of(result.run.id, 4)
    assert sorted((turn["replayed"], turn["should_pass"]) for turn in turns) == [(True, False)] * 2 + [(True, True)] * 2
    api.refusal(404, "GET", f"/v1/runs/{result.run.id}/loss-clusters")
    assert script.count("findings") == 0
    undecided = f"/v1/labels/{result.examples[3].outcomes[0].id}"
    assert "is undecided" in api.refusal(422, "PUT", undecided, {"correct": True})["detail"]


@pytest.fixture
def command(deployment, api, models, tmp_path, monkeypatch):
    (tmp_path / "judge.json").write_text(json.dumps({"models": models}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNJURY_API_KEY", api.key)
    return lambda *flags: deployment.command("calibrate", *flags, "--suite", "judge.json", "--server", api.url)


@pytest.mark.long
def test_the_command_reads_a_spreadsheet_and_shows_the_judge_neither_ids_nor_labels(command, judge, tmp_path):
    rows = ["Id;Summary;Source;Verdict", "case-1;Good.;Facts;SOUND", "case-2;[red]Fine.;Facts;invented"]
    (tmp_path / "own.csv").write_text("\r\n".join([*rows, "case-3;All wrong.;Facts;invented"]), encoding="utf-8-sig")
    flags = ["own.csv", "--check", "hallucination", "--columns", "answer=summary,context=source,label=verdict"]

    refused = command(*flags, "--fail-label", "invented")
    assert (refused.returncode, judge.received) == (2, [])
    assert refused.stderr.startswith("own.csv: row 2: the label 'SOUND' is not")

    done = command(*flags, "--fail-label", "invented", "--pass-label", "sound", "--json", "out.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert "0.75 (95% interval" in done.stdout
    assert "row 3 (case-2) was passed" in done.stdout
    written = json.loads((tmp_path / "out.json").read_text())
    assert written["checks"][0]["confusion"] == {"true_pass": 1, "false_pass": 1, "true_fail": 1, "false_fail": 0}
    shown = json.dumps([received.body for received in judge.received])
    assert not any(text in shown for text in ("case-", "SOUND", "should_pass", "row 2"))


@pytest.mark.long
def test_judged_checks_without_a_name_have_a_figure_for_each_rule(api, agent, judge, name):
    rules = [f"{'It is long. ' * 20}{ending}" for ending in ("Is it kind?", "Is it short?")]
    runs = []
    for number, rule in enumerate([*rules, rules[0]]):
        graded = scenario("One", step("a", {"kind": "llm_judge", "expected": rule}))
        document = suite(name, agent.url, graded, judge=judge.url, identifier=f"{name}-{number}")
        runs.append(api.evaluate(document))
    for run in runs:
        [turn] = api.turns_of(run["id"], 1, 1)
        api.call("PUT", f"/v1/labels/{turn['outcomes'][0]['id']}", {"correct": True})

    figures = api.get("/v1/agreement", agent=name)["checks"]

    assert sorted(one["sample_size"] for one in figures) == [1, 2]
    assert all(one["rule"].startswith("It is long.") for one in figures)


def test_one_runs_judged_checks_without_a_name_have_a_figure_for_each_rule(api, agent, judge, name):
    rules = ["Is it kind?", "Is it short?"]
    graded = scenario("One", step("a", *({"kind": "llm_judge", "expected": rule} for rule in rules)))
    run = api.evaluate(suite(name, agent.url, graded, judge=judge.url))
    [turn] = api.turns_of(run["id"], 1, 2)
    for outcome in turn["outcomes"]:
        api.call("PUT", f"/v1/labels/{outcome['id']}", {"correct": True})

    assert [one["rule"] for one in api.get("/v1/agreement", run=run["id"])["checks"]] == rules
