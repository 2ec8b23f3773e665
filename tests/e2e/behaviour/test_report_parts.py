"""A run's summary, its pages of scenarios and its comparison, each held to the whole report."""

from collections import Counter
from itertools import permutations

from runjury import compare
from runjury_contracts.runs.runs import Report
from tests.e2e.behaviour.test_erasure import erase
from tests.services.judge.analyses.explainer import Explainer, graded, recording
from tests.support.api import contains, eventually, scenario, step, steps_of, suite
from tests.support.mock_server import Gate
from tests.support.people import new_organization

SUCCESS = {"kind": "task_success"}
ONLY_IN_SUMMARY = {"parts", "plays", "flaky_count", "unmatched_count"}


def parts_of(api, run):
    """The summary and the result of each play, both of which must agree with the report."""
    report, summary = (api.get(f"/v1/runs/{run}/{part}") for part in ("report", "summary"))
    plays = api.items(f"/v1/runs/{run}/scenarios", limit=3)
    results, positions = ([play.pop(name) for play in plays] for name in ("result", "position"))
    assert plays == report.pop("scenarios")
    assert positions == [at // report["repeats"] for at in range(len(plays))]
    assert [{"failed": False, "outage": False, "unfinished": None}.get(one, True) for one in results] == [
        p["passed"] for p in plays
    ]
    assert Counter(summary["plays"]) == Counter(results)
    del report["rubrics"]
    assert {name: summary[name] for name in summary.keys() - ONLY_IN_SUMMARY} | {"replays": []} == report
    return summary, results


def without_briefs(deployment, run):
    deployment.sql(f"UPDATE {deployment.table('orchestrator', 'played_steps')} SET brief = NULL WHERE run_id = '{run}'")


def test_the_parts_of_a_repeated_run_are_its_report_with_or_without_briefs(deployment, api, agent, judge, name):
    tosses = iter("ab")
    agent.respond = lambda asked: next(tosses) if asked.message == "toss" else {"break": ""}.get(asked.message, "Fine.")
    judge.respond = Explainer(passes=lambda asked: True, rubrics=lambda asked: ["Answers.", "Is kind."])
    scenarios = [
        scenario("Judged", step("a", SUCCESS), step("b")),
        scenario("Warned", step("a", contains("x", required=False))),
        scenario("Flaky", step("toss", contains("a"))),
        scenario("Erred", step("break"), step("skipped", contains("x"))),
        scenario("Whole", step("a"), checks=[contains("x", name="whole")]),
    ]
    report = api.evaluate(suite(name, agent.url, *scenarios, judge=judge.url), repeats=2, concurrency=1)
    run = report["id"]

    summary, results = parts_of(api, run)
    assert results == ["passed"] * 2 + ["warned"] * 2 + ["passed"] + ["failed"] * 5
    assert [(one["kind"], one["passed"], one["failed"]) for one in summary["parts"]] == [("task_success", 4, 0)]
    assert (summary["flaky_count"], [one["title"] for one in summary["statistics"]["flaky"]]) == (1, ["Flaky"])

    def places(**filters):
        return [(one["position"], one["repeat"]) for one in api.items(f"/v1/runs/{run}/scenarios", limit=1, **filters)]

    assert places(result=["warned", "passed"], repeat=2) == [(0, 2), (1, 2)]
    assert (places(position=2), places(position=2, result="failed")) == ([(2, 1), (2, 2)], [(2, 2)])
    assert places(turn=report["scenarios"][1]["steps"][1]["turn_id"]) == [(0, 2)]
    assert places(turn="TRN-0") == places(position=5) == places(cursor="10") == []
    for wrong, field in (("cursor=x", "cursor"), ("cursor=-1", "cursor"), ("result=x", "result[0]")):
        assert list(api.errors("GET", f"/v1/runs/{run}/scenarios?{wrong}")) == [field]

    without_briefs(deployment, run)
    assert parts_of(api, run) == (summary, results)


def test_the_parts_of_a_cancelled_run_and_of_its_regrading_are_their_reports(api, agent, judge, name):
    gate = Gate()
    agent.respond = lambda asked: gate.passed("Late.") if asked.message == "held" else "Fine."
    judge.respond = lambda asked: gate.passed("Late.") if "Wait." in str(asked.body) else "Hello."
    scenarios = [
        scenario("Done", step("a", contains("Fine"))),
        scenario("Held", step("a"), step("held")),
        scenario("Failed and held", step("a", contains("x")), step("held")),
        scenario("Half judged", step("Wait.", contains("Fine"), {"kind": "polite_tone"})),
        {"title": "Simulated", "simulate": {"goal": "Ask.", "max_turns": 1}, "checks": [contains("Fine")]},
        {"title": "Silent", "simulate": {"goal": "Wait."}},
    ]
    api.apply(suite(name, agent.url, *scenarios, judge=judge.url))
    run = api.start(name)
    try:
        eventually(lambda: api.get(f"/v1/runs/{run}")["steps_done"] == 4)
        eventually(lambda: steps_of(api.get(f"/v1/runs/{run}/report"))[5]["outcomes"])
        api.call("POST", f"/v1/runs/{run}/cancel")
        # Before the held replies come, since a late one still adds to the usage.
        summary, results = parts_of(api, run)
    finally:
        gate.open()

    assert summary["status"] == "cancelled"
    assert results == ["passed", "unfinished", "failed", "unfinished", "passed", "unfinished"]
    [again] = api.call("POST", f"/v1/runs/{run}/regrade", {"checks": [contains("Fine")]})["runs"]
    assert parts_of(api, api.finished(again["id"])["id"])[1][:4] == ["passed", "failed", "failed", "passed"]


def test_the_parts_keep_their_counts_and_show_no_text_that_was_erased(deployment, api, name):
    run = graded(api, name, [recording("Private", "Private."), recording("Hi", "Yes.")], contains("Yes"))["id"]
    before, results = parts_of(api, run)
    erase(api, thread=next(turn["thread"] for turn in api.turns_of(run, 2) if turn["message"] == "Private"))

    assert parts_of(api, run) == ({**before, "content": "partly_erased"}, results)
    assert "Private" not in str(api.items(f"/v1/runs/{run}/scenarios"))
    without_briefs(deployment, run)
    assert parts_of(api, run) == ({**before, "content": "partly_erased"}, ["failed", "passed"])


def test_a_comparison_is_that_of_the_reports_and_a_limit_cuts_its_lists_but_not_its_counts(
    deployment, api, agent, name
):
    def evaluate(titles, **answers):
        said = {title: iter(answer) for title, answer in answers.items()}
        agent.respond = lambda asked: next(said[asked.message])
        scenarios = (scenario(title, step(title, contains("y"))) for title in titles)
        return api.evaluate(suite(name, agent.url, *scenarios), repeats=2, concurrency=1)

    before = evaluate("abcdef", a="yy", b="yy", c="nn", d="yy", e="nn", f="yy")
    after = evaluate("gedcba", a="nn", b="nn", c="yy", d="yn", e="ny", g="yy")
    path, expected = f"/v1/runs/{after['id']}/comparison", compare(*map(Report.model_validate, (before, after)))

    whole = api.get(path, baseline=before["id"])
    assert whole == expected.model_dump(mode="json")
    assert whole["counts"] == {"broke": 2, "fixed": 1, "worsened": 1, "improved": 1, "cleared": 0, "new_failures": 0}
    assert [(one["title"], one["position"]) for one in whole["broke"]] == [("b", 4), ("a", 5)]
    assert api.get(path, baseline=before["id"], limit=1) == {**whole, "broke": whole["broke"][:1]}
    assert list(api.errors("GET", path, params={"baseline": before["id"], "limit": 0})) == ["limit"]
    without_briefs(deployment, before["id"])
    assert api.get(path, baseline=before["id"]) == whole

    again = api.finished(api.call("POST", f"/v1/runs/{before['id']}/regrade")["runs"][0]["id"])
    assert parts_of(api, again["id"])[0]["unmatched_count"] == len(again["unmatched"]) > 0
    expected = compare(*map(Report.model_validate, (again, after)))
    assert api.get(path, baseline=again["id"]) == expected.model_dump(mode="json")


def test_what_one_comparison_has_read_changes_no_other_and_keeps_no_erased_text(api, agent, name):
    def evaluate(**answers):
        agent.respond = lambda asked: answers[asked.message]
        scenarios = (scenario(title, step(title, contains("x"), contains("y"))) for title in answers)
        return api.evaluate(suite(name, agent.url, *scenarios))

    runs = [evaluate(a="x", b="xy", c="y"), evaluate(a="Private", b="x", c="xy"), evaluate(a="y", b="-", c="y")]
    for before, after in permutations(runs, 2):
        expected = compare(Report.model_validate(before), Report.model_validate(after))
        assert api.get(f"/v1/runs/{after['id']}/comparison", baseline=before["id"]) == expected.model_dump(mode="json")

    erase(api, thread=next(turn["thread"] for turn in api.turns_of(runs[1]["id"], 3) if turn["answer"] == "Private"))
    known, _ = api.get(f"/v1/runs/{runs[1]['id']}/comparison", baseline=runs[0]["id"])["broke"]
    assert (known["new_faults"], known["after"]["answer"]) == (["contains in step 1"], "[erased]")


def test_the_latest_run_of_each_agent_is_the_newest_that_matches_and_that_the_caller_sees(api, agent, name):
    team = new_organization(api)
    for identifier in ("one", "two"):
        team.api.apply(suite(identifier, agent.url, scenario("One", step("a")), run_as=team.api.key_id))
    old, one, two = (team.api.start(identifier) for identifier in ("one", "one", "two"))
    version = team.admin.call("POST", "/v1/agents/one/drafts", {"identifier": "one", "model": "one", "prompt": name})
    draft = team.admin.start("one", agent=f"one@{version['version']}")

    def listed(client, **filters):
        return [run["id"] for run in client.items("/v1/runs", limit=1, **filters)]

    assert (listed(team.admin, draft=True), listed(team.admin, draft=False)) == ([draft], [two, one, old])
    assert (listed(team.admin, latest=True), listed(team.admin, latest=True, draft=False)) == ([draft, two], [two, one])
    assert (listed(team.api, latest=True), listed(team.api, draft=True)) == ([two, one], [])
    assert listed(team.admin.with_new_key("read", agents=["one"]), latest=True) == [one]
    team.admin.finished(draft)
