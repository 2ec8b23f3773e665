"""What the first release stored opens whole. It wrote the databases in `stored` itself, through `record.py`."""

import json
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.e2e.upgrade.sample import (
    ORDER,
    SETTINGS,
    STORED,
    World,
    differences,
    load_into_postgres,
    outcomes_of,
    say,
    suite_at,
)
from tests.support.deployments import WAYS, Distributed, Embedded
from tests.support.mock_server import MockServer
from tests.support.people import ADMIN, sign_in
from tests.support.servers import fresh_database

ALL_PASSED = {"no-iban": "passed", "polite": "passed", "service": "passed"}


def moved_here(way, url):
    """The SQL and the facts, as if it had all happened yesterday and had called `url`. So none of it has expired."""
    texts = [(STORED / f"{way}.{ending}").read_text() for ending in ("sql", "json")]
    recorded = json.loads(texts[1])
    yesterday = (datetime.now(UTC) - timedelta(days=1)).date().isoformat()
    sql, facts = (text.replace(recorded["url"], url).replace(recorded["day"], yesterday) for text in texts)
    return sql, json.loads(facts)


@pytest.fixture(scope="module", params=WAYS)
def upgraded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    with ExitStack() as stack:
        mock = stack.enter_context(MockServer(World()))
        sql, facts = moved_here(request.param, mock.url)
        if request.param == "embedded":
            deployment = Embedded(folder, **SETTINGS)
            deployment.data.mkdir()
            with closing(sqlite3.connect(deployment.data / "runjury.db")) as database:
                database.executescript(sql)
        else:
            url = stack.enter_context(fresh_database(request.getfixturevalue("postgres_url")))
            load_into_postgres(url, sql)
            deployment = Distributed(folder, url, request.getfixturevalue("kafka_bootstrap"), **SETTINGS)
        stack.enter_context(deployment)
        admin = sign_in(deployment.api, ADMIN)
        read = {path: admin.get(path) for path in facts["replies"]}
        yield SimpleNamespace(deployment=deployment, api=deployment.api, read=read, **facts)
        assert "Traceback" not in deployment.logs()
        assert deployment.dead_letters() == []


def test_every_reply_holds_all_that_it_held(upgraded):
    def oldest(path, now):
        """Lists go on with what was under way, and have the newest first."""
        then = upgraded.replies[path]
        return {**now, "items": now["items"][-len(then["items"]) :]} if then.get("items") else now

    assert differences(upgraded.replies, {path: oldest(path, now) for path, now in upgraded.read.items()}) == []


def test_an_interrupted_run_and_a_waiting_judgement_go_on(upgraded):
    assert upgraded.api.finished(upgraded.interrupted)["verdict"] == "ok"
    assert outcomes_of(upgraded.api, upgraded.waiting, 3) == ALL_PASSED


def test_agents_answer_as_before_with_their_secrets_and_live_checks(upgraded):
    answer, turn = say(upgraded.api, "support", "When?")

    assert (answer, outcomes_of(upgraded.api, turn, 3)) == ("A refund takes 14 days.", ALL_PASSED)
    assert say(upgraded.api, "orders", "My order?")[0] == ORDER


def test_a_first_apply_may_edit_what_it_applied(upgraded):
    suite = suite_at(upgraded.url)
    suite["agents"][0]["prompt"] = "Reworded."

    [difference] = upgraded.api.call("POST", "/v1/apply?dry_run=true", suite)["differences"]
    assert (difference["part"], difference["undoes"]) == ("prompt", False)


def test_its_suite_applies_with_no_change_and_its_run_is_a_baseline(upgraded):
    api = upgraded.api
    suite = suite_at(upgraded.url)
    applied = api.apply(suite)
    private = api.call("POST", "/v1/runs/private", {"suite": suite, "filter": "refunds"})["runs"]
    regraded = api.call("POST", f"/v1/runs/{upgraded.finished}/regrade")["runs"]

    assert {item["change"] for part in ("models", "agents", "evaluations") for item in applied[part]} == {"unchanged"}
    for run in (api.start("refunds"), private[0]["id"], regraded[0]["id"]):
        assert api.finished(run)["score"] == 75
        comparison = api.get(f"/v1/runs/{run}/comparison", baseline=upgraded.finished)
        # The fourth scenario's check has another port now.
        assert (comparison["paired"], comparison["broke"], comparison["fixed"]) == (3, [], [])


def test_what_it_stored_is_handed_on_in_a_form_that_its_own_services_can_call(upgraded):
    """In a rolling upgrade they work beside the new ones, and cannot open a sealed address."""
    run = upgraded.api.finished(upgraded.api.start("refunds"))["id"]
    tables = upgraded.deployment.tables()
    rows = [str(row) for name in tables if name.startswith("orchestrator_") for row in tables[name] if run in str(row)]

    assert any("/tool?key=" in row for row in rows)
    assert any("/check?key=" in row for row in rows)
    assert not any("#sealed-" in row for row in rows)
