"""Applying a suite and planning its runs by plain calls."""

import json
import subprocess
import sys

from runjury_contracts.access.callers import ALL_SCOPES, Caller
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.runs.runs import RunRequest
from runjury_kit.idempotency import Attempt
from runjury_registry.plans.private_runs import plan_suite
from runjury_registry.plans.service import plan_runs
from runjury_registry.suites.service import apply_suite, pull_suite
from runjury_registry.tables import replies, schema

CALLER = Caller(organization="default", key="KEY-1", scopes=ALL_SCOPES)
SUITE = Suite(
    agents=[{"identifier": "a", "endpoint": {"url": "http://127.0.0.1/chat"}}],
    evaluations=[{"identifier": "e", "agents": ["a"], "scenarios": [{"title": "Hi", "steps": [{"message": "Hi"}]}]}],
)


async def audit_entries(registry):
    sent = await registry.context.db.read(lambda connection: connection.execute(schema.outbox.select()).all())
    return [json.loads(row.payload)["data"] for row in sent]


async def test_a_suite_is_applied_and_logged_once_however_often_it_is_rehearsed_or_sent_again(registry):
    attempt = Attempt(replies, registry.context.keyring, "default", "first", "same request")
    await apply_suite(registry, CALLER, attempt, SUITE, dry_run=True)
    assert await audit_entries(registry) == []

    applied = await apply_suite(registry, CALLER, attempt, SUITE)
    assert await apply_suite(registry, CALLER, attempt, SUITE) == applied

    [entry] = await audit_entries(registry)
    assert [(result["kind"], result["identifier"]) for result in entry["results"]] == [
        ("agent", "a"),
        ("evaluation", "e"),
    ]
    plan = await registry.read("default", plan_runs, CALLER, "e", RunRequest())
    assert plan.evaluation.id == applied.evaluations[0].id


async def test_a_private_run_is_planned_and_nothing_is_published(registry):
    [private] = (await plan_suite(registry, CALLER, SUITE, RunRequest())).plans
    assert [scenario.title for scenario in private.plan.evaluation.scenarios] == ["Hi"]
    assert await registry.read("default", pull_suite, CALLER) == {"models": [], "agents": [], "evaluations": []}


def test_applying_and_planning_load_nothing_that_a_run_does_not_use():
    imports = "import sys, runjury_registry.app, runjury_registry.plans.private_runs; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", imports], text=True).split())
    assert "runjury_registry.suites.service" in loaded
    assert (
        loaded & {"argon2", "fastapi", "joserfc", "runjury_registry.openid", "runjury_registry.spreadsheets"} == set()
    )
