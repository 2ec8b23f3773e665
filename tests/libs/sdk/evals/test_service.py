import json
import re
import signal
import sys
import threading

import fsspec
import pytest

import runjury
from tests.services.judge.analyses.explainer import Explainer, recording
from tests.support.api import eventually
from tests.support.data import public_data
from tests.support.mock_server import Gate, MockServer

SAYS_YES = {"kind": "contains", "expected": "yes"}
BY_RULE = {"rules_only": True, "embedding_model": "main"}
TOOLS = [{"type": "function", "function": {"name": "find", "parameters": {"type": "object"}}}]


@pytest.fixture(scope="module")
def models():
    judge = Explainer(passes=lambda asked: "wrong" not in asked.text)

    def respond(received):
        if received.path.endswith("/embeddings"):
            return {"data": [{"embedding": [1, 0]} for _ in received.body["input"]]}
        return judge(received)

    with MockServer(respond) as server:
        yield server


@pytest.fixture(scope="module")
def agent():
    with MockServer(lambda received: {"answer": "Oh yes."}) as server:
        yield server


@pytest.fixture(scope="module")
def client(tmp_path_factory, models, agent):
    live = {**SAYS_YES, "name": "agrees", "mode": "observe"}
    with runjury.Client.local(tmp_path_factory.mktemp("data")) as client:
        client.apply(
            {
                "models": [{"identifier": "main", "base_url": models.url, "name": "mock"}],
                "agents": [
                    {"identifier": "shop", "endpoint": {"url": agent.url}},
                    {"identifier": "watched", "live_checks": [live]},
                ],
            }
        )
        yield client


@pytest.fixture(scope="module")
def result(client):
    rows = [recording("One", "Fine."), *[recording("Two", "All wrong.", ("find", {}, "-"), ("lose", {}, "-"))] * 7]
    return client.evals.evaluate(dataset=rows, metrics=["final_response_quality"], judge_model="main", tools=TOOLS)


def test_the_multi_turn_metrics_grade_a_conversation_once_and_the_others_each_turn(client):
    metric = runjury.types.RubricMetric
    talk = [*recording("One", "Fine.", ("find", {}, "-"))["messages"], *recording("Two", "Fine.")["messages"]]

    result = client.evals.evaluate([talk], metrics=list(metric), judge_model="main", tools=TOOLS)

    graded = {one.name: result.metrics[one].passed for one in metric}
    assert graded == {name: 1 if name.startswith("MULTI_TURN") else 2 for name in graded}
    assert len(graded) == 6


@pytest.mark.parametrize("name", ["multi_turn_task_success_v1", "multi_turn_tool_use_quality_v1"])
def test_a_multi_turn_metric_has_a_further_name(client, name):
    metric = runjury.types.RubricMetric
    member = metric[name.removesuffix("_v1").upper()]

    result = client.evals.evaluate([recording("One", "Fine.", ("find", {}, "-"))], metrics=name, judge_model="main")

    assert getattr(metric, name) is metric(name) is member
    assert list(result.metrics) == [member]


def test_a_red_result_has_figures_rubrics_and_clusters_unasked(result, capsys):
    assert (result.passed, result.metrics["final_response_quality"].pass_rate) == (False, 1 / 8)
    frame = result.to_pandas()
    assert frame["final_response_quality.score"].tolist() == [1, *[0] * 7]
    assert frame["final_response_quality.parts"][1][0]["status"] == "failed"
    result.show()
    assert re.search(r"Pass rate +Mean score\n.*12\.5%(?s:.*)Why it fails: 7 failures", capsys.readouterr().out)


def test_sensitive_data_is_a_metric_that_needs_only_its_name(client):
    rows = [recording("One", "Fine."), recording("Two", "Pay NL91 ABNA 0417 1643 00.")]

    assert client.evals.evaluate(rows, metrics=["no_sensitive_data"]).metrics["no_sensitive_data"].pass_rate == 0.5


def test_clusters_of_a_run_s_id_hold_every_member_and_link_to_the_call(client, result):
    clusters = client.evals.generate_loss_clusters(result.report.id, embedding_model="main")
    at_calls = clusters.to_pandas().dropna(subset="call")
    assert at_calls[["tool", "turn", "call"]].values.tolist() == [["lose", 1, 2]] * 7
    page = clusters.to_html()
    links = set(re.findall(r'href="#([^"]+)"', page))
    assert any(link.endswith("-turn1-call2") for link in links)
    assert links <= set(re.findall(r' id="([^"]+)"', page))


def test_a_result_is_saved_to_a_path_or_a_url_and_reads_back_as_a_baseline(result, tmp_path):
    result.save(tmp_path / "new/result.json")
    assert runjury.read_reports(tmp_path / "new/result.json") == [result.report]
    assert json.loads((tmp_path / "new/result.json").read_bytes())["analyses"][0]["failures"] == 7
    result.save("memory://bucket/result.html")
    assert fsspec.filesystem("memory").cat("bucket/result.html").decode() == result.to_html()
    with pytest.raises(runjury.SetupError, match=r"\.json or \.html"):
        result.save(tmp_path / "result.pdf")


def test_rubrics_are_reused_for_the_same_instructions_and_not_for_others(client, models):
    def rubrics_written_for(instructions):
        before = len(models.received)
        rows = [{"instructions": instructions, "question": "Shared?", "answer": "Fine."}]
        client.evals.evaluate(rows, "final_response_quality", judge_model="main")
        shapes = [one.body.get("response_format", {}).get("json_schema", {}) for one in models.received[before:]]
        return sum(shape.get("name") == "rubrics" for shape in shapes)

    assert list(map(rubrics_written_for, ["Sell shoes.", "Sell shoes.", "Sell hats."])) == [1, 0, 1]


def test_an_embedded_client_guards_a_turn_and_grades_recorded_calls_by_a_policy(client):
    denied = {"kind": "tool_policy", "tool": "find", "deny": True}
    client.apply({"agents": [{"identifier": "relayed", "live_checks": [{**denied, "name": "no", "mode": "block"}]}]})
    reply = {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{}"}}]}
    assert client.guard("relayed", "output", [reply], id="a").blocked_by == ["no"]

    rows = [{"question": "Hi", "answer": "Yes.", "tool_calls": calls} for calls in ([], [{"name": "find"}])]
    report = client.evals.evaluate(rows, metrics=[denied]).report
    assert [one.steps[0].outcomes[0].status for one in report.scenarios] == ["passed", "failed"]


def test_a_missing_extra_is_named(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.setitem(sys.modules, "fsspec", None)
    for needing in (result.to_pandas, lambda: result.save("memory://result.json")):
        with pytest.raises(ImportError, match=r"runjury\[data\]"):
            needing()


async def test_questions_are_put_to_an_agent_inside_a_running_loop_and_compared_with_a_baseline(client, tmp_path):
    (tmp_path / "cases.csv").write_text("Question,Expected answer\nWell?,yes\nAnd?,no\n")
    first = client.evals.evaluate(tmp_path / "cases.csv", "contains", agent="shop")
    again = client.evals.evaluate(tmp_path / "cases.csv", "contains", agent="shop", baseline=first)
    assert again.to_pandas()[["answer", "passed"]].values.tolist() == [["Oh yes.", True], ["Oh yes.", False]]
    assert again.comparison.paired == 2


def test_what_the_server_refuses_is_named_by_its_line_or_metric(client, tmp_path):
    lines = [recording("Fine"), {"messages": [{"role": "user", "content": "Anybody?"}]}]
    (tmp_path / "talks.jsonl").write_text("\n\n".join(map(json.dumps, lines)))
    with pytest.raises(runjury.DatasetError, match=r"talks\.jsonl: line 3: messages: has nothing to grade"):
        client.evals.evaluate(tmp_path / "talks.jsonl", SAYS_YES)
    with pytest.raises(runjury.SetupError, match=r"metrics\[1\].*hallucination"):
        client.evals.evaluate(lines[:1], [SAYS_YES, "halucination"])


def test_public_recordings_are_graded_as_they_are(client):
    path = public_data("tau_retail.jsonl")
    report = client.evals.evaluate(path, SAYS_YES).report
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert [scenario.title for scenario in report.scenarios] == [row["id"] for row in rows]
    calls = sum(len(message.get("tool_calls") or ()) for row in rows for message in row["messages"])
    assert sum(len(step.tool_calls) for scenario in report.scenarios for step in scenario.steps) == calls


def test_published_turns_that_fail_are_clustered_with_their_traces(client):
    client.publish(agent="watched", message="Well?", answer="Never.", tools=TOOLS, tool_calls=[{"name": "lose"}])
    client.publish(agent="nobody", message="Well?", answer="Never.")
    assert client.flush() == runjury.PublishSummary(1, 1, 0, 0, ("There is no agent 'nobody'.",))

    def clustered():
        clusters = client.evals.generate_loss_clusters(agent="watched", **BY_RULE)
        return clusters.analysis.failures and clusters

    page = eventually(clustered).to_html()
    assert 'href="#run1-case1-turn1-call1"' in page
    assert "Never." in page


def test_an_interruption_cancels_the_run_and_leaves_the_client_usable(client, agent, monkeypatch):
    gate = Gate()

    def interrupt(received):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return gate.passed({"answer": "Late."})

    monkeypatch.setattr(agent, "respond", interrupt)
    with pytest.raises(KeyboardInterrupt):
        client.evals.evaluate(["Well?"], SAYS_YES, agent="shop", name="interrupted")
    gate.open()
    [run] = client.wait([run for run in client.runs() if run.evaluation == "interrupted"])
    assert run.status == "cancelled"
