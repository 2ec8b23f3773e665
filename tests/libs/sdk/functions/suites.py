"""Suites with one function agent."""

from tests.support.api import scenario


def suite_of(*steps, function="my_agent:answer", checks=(), values=None, **agent):
    one = scenario("Talk", *steps, checks=list(checks), values=values or {})
    return {
        "agents": [{"identifier": "support", "function": function, **agent}],
        "evaluations": [{"identifier": "talks", "agents": ["support"], "scenarios": [one]}],
    }


def python(function, **fields):
    return {"kind": "python", "function": function, **fields}


def play(client, suite, **request):
    [run] = client.wait(client.start_private_runs(suite, **request).runs)
    return client.report(run.id)


def steps_in(report):
    return [step for played in report.scenarios for step in played.steps]
