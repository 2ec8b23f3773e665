"""The alert rules and the dashboard's queries, evaluated by Prometheus' own promtool on made-up series."""

import json

import pytest

from tests.deploy.chart import NAMES
from tests.deploy.monitoring import ALERTS, PANEL_QUERIES, RULES
from tests.deploy.tools import output, run

LAG, AGE, DEAD = "runjury_consumer_lag", "runjury_outbox_age_seconds", "runjury_dead_letters"
CALLS, GUARD = "runjury_judge_calls_total", "runjury_guard_overhead_seconds_bucket"
REFUSALS = "runjury_overload_refusals_total"
STEADY, BRIEFLY = "{0}+0x20", "0+0x18 {0} {0}"
"""A sample a minute. The rules are asked after 20."""


def series(name, values, **labels):
    listed = ",".join(f'{label}="{value}"' for label, value in {"job": "runjury", "pod": "a", **labels}.items())
    return {"series": f"{name}{{{listed}}}", "values": values}


def up(**judge_pods):
    others = [series("up", STEADY.format(1), service=name) for name in NAMES if name != "judge"]
    return others + [series("up", values, service="judge", pod=pod) for pod, values in judge_pods.items()]


def twice(name, values, **labels):
    return [series(name, values, service="judge", pod=pod, **labels) for pod in "ab"]


def judge_calls(errors):
    return [series(CALLS, "0+100x20", result="ok"), series(CALLS, errors, result="error", pod="b")]


def guarded(percent_quick):
    counts = {"0.1": percent_quick, "0.25": percent_quick, "0.5": 100, "+Inf": 100}
    return [series(GUARD, f"0+{count}x20", le=bound) for bound, count in counts.items()]


JUDGE = ',service="judge"'
GRADED = "runjury.internal.graded"
CASES = {
    "RunjuryServiceDown": {
        "every replica is silent": (up(a=STEADY.format(0), b=STEADY.format(0)), JUDGE),
        "there is no replica": (up(), JUDGE),
        "one of two answers": (up(a=STEADY.format(0), b=STEADY.format(1)), None),
        "it restarts": (up(a="1+0x18 0 0"), None),
    },
    "RunjuryOutboxStuck": {
        "the oldest event ages": (twice(AGE, "0+60x20"), JUDGE),
        "two replicas report the same young one": (twice(AGE, STEADY.format(40)), None),
        "Kafka restarts": (twice(AGE, BRIEFLY.format(100)), None),
    },
    "RunjuryConsumerLag": {
        "the replicas are behind together": (twice(LAG, STEADY.format(3000), topic="t"), f'{JUDGE},topic="t"'),
        "they are a little behind": (twice(LAG, STEADY.format(2000), topic="t"), None),
        "a burst comes": (twice(LAG, BRIEFLY.format(90000), topic="t"), None),
        "batches of turns pile up": (twice(LAG, STEADY.format(150), topic=GRADED), f'{JUDGE},topic="{GRADED}"'),
        "a few batches wait": (twice(LAG, STEADY.format(50), topic=GRADED), None),
    },
    "RunjuryDeadLetters": {
        "one waits": (twice(DEAD, STEADY.format(1)), JUDGE),
        "it was replayed": (twice(DEAD, "1+0x15 0+0x4"), None),
        "it is another program's": (twice(DEAD, STEADY.format(1), job="other"), None),
    },
    "RunjuryDatabaseRefusesWrites": {
        "the disk is full": (twice("runjury_database_writes_refused", STEADY.format(1)), JUDGE),
        "a standby was promoted": (twice("runjury_database_writes_refused", "0+0x18 1 0"), None),
    },
    "RunjuryJudgeErrors": {
        "one call in six fails": (judge_calls("0+20x20"), ""),
        "every call since the start fails": ([series(CALLS, "0+5x20", result="error")], ""),
        "one in twenty does": (judge_calls("0+5x20"), None),
        "many did long ago": (judge_calls(STEADY.format(9000)), None),
    },
    "RunjuryGuardSlow": {
        "one turn in ten is slow": (guarded(90), ""),
        "one in fifty is": (guarded(98), None),
        "there are no turns": ([series(GUARD, STEADY.format(7), le=bound) for bound in ("1", "+Inf")], None),
    },
    "RunjuryOverloaded": {
        "refusals go on": (twice(REFUSALS, "0+1x20", reason="r"), f'{JUDGE},reason="r"'),
        "they have stopped": (twice(REFUSALS, STEADY.format(500), reason="r"), None),
    },
}
"""For each rule and situation, the series and the further labels of the one alert that fires, if one does."""


@pytest.mark.parametrize("alert", RULES)
def test_a_rule_fires_when_it_should_and_is_otherwise_quiet(alert, tmp_path):
    def case(name, given, labels):
        firing = f'count without (alertname, alertstate, severity) (ALERTS{{alertname="{alert}",alertstate="firing"}})'
        expected = [] if labels is None else [{"labels": f'{{job="runjury"{labels}}}', "value": 1}]
        asked = {"expr": firing, "eval_time": "20m", "exp_samples": expected}
        return {"name": name, "interval": "1m", "input_series": given, "promql_expr_test": [asked]}

    assert {labels is None for _, labels in CASES[alert].values()} == {True, False}
    tests = {"rule_files": [str(ALERTS)], "tests": [case(name, *one) for name, one in CASES[alert].items()]}
    (tmp_path / "tests.yaml").write_text(json.dumps(tests))
    output(run("promtool", "test", "rules", tmp_path / "tests.yaml"))


def test_every_query_of_the_dashboard_is_valid(tmp_path):
    rules = [
        {"record": f"panel_{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(PANEL_QUERIES)
    ]
    (tmp_path / "rules.yaml").write_text(json.dumps({"groups": [{"name": "panels", "rules": rules}]}))
    assert f"{len(PANEL_QUERIES)} rules found" in output(run("promtool", "check", "rules", tmp_path / "rules.yaml"))
