"""How often loss analysis points at the step that AgentRx's authors marked as a failed conversation's root cause.

    python -m tests.benchmarks.root_causes                              by rules alone
    python -m tests.benchmarks.root_causes --url URL --model NAME       with a judge too; its key is in JUDGE_API_KEY

All the conversations are known to have failed, so a stand-in fails each on `task_success`, with a rubric that tells
nothing. No judge sees a label, or what the simulated user was told to want.
"""

import argparse
import json
import os
from collections import Counter

from tests.benchmarks.comparing import markdown, require
from tests.benchmarks.processes import scratch
from tests.benchmarks.product import runjury_serve
from tests.services.judge.analyses.explainer import Explainer, analysed, ended, finding, graded, members_of
from tests.support.data import public_data
from tests.support.mock_server import MockServer

RUBRIC = "The assistant did what the user came for, within its instructions."
MEASURES = ["Points anywhere", "Main cause, same turn", "Main cause, same step", "Any finding, same step"]
WAIT_SECONDS = 6 * 3600


def tau_recordings(rows):
    tools = json.loads(public_data("tau_tools.json").read_text())
    return [{"messages": row["messages"], "tools": tools[row["domain"]]} for row in rows]


def agreement(api, report, rows, **request):
    """How many conversations meet each measure."""
    analysis = analysed(api, run=report["id"], within=WAIT_SECONDS, **request)
    require("Failures", (analysis["status"], analysis["failures"]), ("completed", len(rows)))
    met = set()
    for cluster, member in members_of(api, analysis):
        if cluster["pattern"] == "unclassified":
            continue
        scenario, call = member["scenario"], member["call"]
        indexes = report["scenarios"][scenario]["steps"][member["step"]]["indexes"]
        # Their steps are messages, counted from 1. A finding with no call is about the turn's answer.
        root = rows[scenario]["root_step"] - 1
        step = root in ([indexes["answer"]] if call is None else [indexes["calls"][call], indexes["results"][call]])
        turn = (indexes["message"] or 0) <= root <= indexes["answer"]
        held = [True, member["main"] and turn, member["main"] and step, step]
        met |= {(scenario, measure) for measure, holds in zip(MEASURES, held, strict=True) if holds}
    counts = Counter(measure for _, measure in met)
    return [f"{counts[measure]} of {len(rows)}" for measure in MEASURES]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--url", help="The judge's base URL.")
    parser.add_argument("--model", default="judge", help="The provider's name for it.")
    parser.add_argument("--concurrency", type=int, default=1)
    options = parser.parse_args()
    rows = list(map(json.loads, public_data("failures_agentrx_tau.jsonl").read_text().splitlines()))
    stand_in = Explainer(lambda asked: [finding("none")], rubrics=lambda asked: [RUBRIC])
    with scratch() as folder, MockServer(stand_in) as grader, runjury_serve(folder) as (_, api):
        api.apply({"models": [{"identifier": "grader", "base_url": grader.url, "name": "scripted"}]})
        report = graded(api, "agentrx", tau_recordings(rows), {"kind": "task_success"}, judge_model="grader")
        ended(api, f"/v1/runs/{report['id']}/loss-clusters")
        # Grouping does not bear on the figure, and this spares it the download of a model.
        ungrouped = {"embedding_model": "grader"}
        grader.respond = lambda received: {}
        results = [["Rules alone", *agreement(api, report, rows, rules_only=True, **ungrouped)]]
        if options.url:
            limits = {"timeout_ms": 1_800_000, "max_concurrency": 2 * options.concurrency}
            judge = {"identifier": "judge", "base_url": options.url, "name": options.model, **limits}
            api.apply(
                {"models": [{**judge, "api_key": os.environ.get("JUDGE_API_KEY"), "parameters": {"temperature": 0}}]}
            )
            results.append(
                [f"Rules, then {options.model}", *agreement(api, report, rows, judge_model="judge", **ungrouped)]
            )
    print(markdown(["", *MEASURES], results))


if __name__ == "__main__":
    main()
