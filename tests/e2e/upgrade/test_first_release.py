"""What the first release stored opens whole. It wrote the databases in `stored` itself, through `record.py`."""

import json
import re
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from runjury_base.ids import digest
from runjury_kit.keyring import Keyring
from runjury_kit.service import SERVICES
from tests.e2e.upgrade.sample import (
    BEING_ERASED,
    ERASED,
    ORDER,
    STORED,
    TOKEN,
    VIEWER,
    World,
    differences,
    load_into_postgres,
    outcomes_of,
    published,
    say,
    suite_at,
)
from tests.support.api import Api, eventually
from tests.support.deployments import WAYS, Distributed, Embedded
from tests.support.people import ADMIN, sign_in
from tests.support.servers import fresh_database

ALL_PASSED = {"no-iban": "passed", "polite": "passed", "service": "passed"}


def derived_from(url, notices, secret_key):
    """What is stored about addresses that have another port each time: a tool's digest and a destination's label."""
    return [
        digest(f"{url}/tool?key={TOKEN}"),
        "json-" + Keyring(secret_key).mac("destination", notices.encode()).hex()[:8],
    ]


def moved_here(way, url, notices):
    """The SQL and the facts, as if it had all happened yesterday and had called `url`. So none of it has expired."""
    texts = [(STORED / f"{way}.{ending}").read_text() for ending in ("sql", "json")]
    recorded = json.loads(texts[1])
    yesterday = (datetime.now(UTC) - timedelta(days=1)).date().isoformat()
    sql, facts = texts
    then = [
        recorded["url"],
        recorded["day"],
        *derived_from(recorded["url"], recorded["notices"], recorded["secret_key"]),
    ]
    now = [url, yesterday, *derived_from(url, notices, recorded["secret_key"])]
    for old, new in zip(then, now, strict=True):
        facts = facts.replace(old, new)
        # Events are stored as bytes, which the dumps spell in hexadecimal.
        sql = re.sub(old.encode().hex(), new.encode().hex(), sql.replace(old, new), flags=re.IGNORECASE)
    return sql, json.loads(facts)


def read_whole(api, path):
    reply = api.get(path)
    return {"items": api.items(path), "next": None} if reply.get("next") else reply


@pytest.fixture(scope="module", params=WAYS)
def upgraded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    with ExitStack() as stack:
        world = World()
        url, settings = stack.enter_context(world.serving())
        sql, facts = moved_here(request.param, url, settings["RUNJURY_APPRISE_URLS"])
        if request.param == "embedded":
            deployment = Embedded(folder, **settings)
            deployment.data.mkdir()
            (deployment.data / "secret.key").write_text(facts["secret_key"])
            with closing(sqlite3.connect(deployment.data / "runjury.db")) as database:
                database.executescript(sql)
        else:
            database = stack.enter_context(fresh_database(request.getfixturevalue("postgres_url")))
            load_into_postgres(database, sql)
            deployment = Distributed(folder, database, request.getfixturevalue("kafka_bootstrap"), **settings)
        stack.enter_context(deployment)
        admin = sign_in(deployment.api, ADMIN)
        read = {path: read_whole(admin, path) for path in facts["replies"]}
        yield SimpleNamespace(deployment=deployment, api=deployment.api, read=read, world=world, **facts)
        assert "Traceback" not in deployment.logs()
        # The release left one in each service.
        assert len(deployment.dead_letters()) == len(SERVICES)


@pytest.mark.parametrize("way", WAYS)
def test_the_release_left_rows_in_every_table(way):
    sql = (STORED / f"{way}.sql").read_text()
    made, filled = (set(re.findall(rf'{verb} "?([\w.]+)', sql)) for verb in ("CREATE TABLE", "INSERT INTO"))
    assert made == filled != set()


def test_every_reply_holds_all_that_it_held(upgraded):
    def without_later_items(path, now):
        """Lists go on with what was under way."""
        then = upgraded.replies[path].get("items")
        key = next((key for key in ("id", "thread", "created_at") if then and key in then[0]), None)
        if key is None:
            return now
        return {**now, "items": [item for item in now["items"] if item[key] in {old[key] for old in then}]}

    read = {path: without_later_items(path, now) for path, now in upgraded.read.items()}
    lost = differences(upgraded.replies, read)
    assert not lost, "\n".join(lost)


def test_its_audit_entries_are_found_by_the_words_that_they_are_shown_in(upgraded):
    old = {entry["id"] for entry in upgraded.replies["/v1/audit"]["items"]}
    shown = [entry for entry in upgraded.read["/v1/audit"]["items"] if entry["id"] in old]
    assert len(shown) == len(old) > 0
    for entry in {entry["action"]: entry for entry in shown if not entry["draft"]}.values():
        assert entry in upgraded.api.items("/v1/audit", q=entry["summary"][:200].upper())


def test_what_a_key_had_spent_is_in_its_usage(upgraded):
    [key] = [one for one in upgraded.replies["/v1/keys"]["items"] if one["monthly_limit"]]
    usage = upgraded.api.get("/v1/usage", key=key["id"], since=upgraded.day, until=upgraded.day)
    assert usage["total"] == key["spent"]
    assert key["spent"]["turns"] == 2


def test_interrupted_runs_and_a_waiting_judgement_go_on(upgraded):
    api = upgraded.api
    assert [api.finished(run)["verdict"] for run in upgraded.interrupted] == ["ok", "ok"]
    assert [one["passed"] for one in api.finished(upgraded.half_graded)["scenarios"]] == [True, False]
    assert outcomes_of(api, upgraded.waiting, 3) == ALL_PASSED


def test_backtests_analyses_traces_notices_and_exports_go_on(upgraded):
    api = upgraded.api
    for path in (f"/v1/backtests/{upgraded.backtest}", f"/v1/analyses/{upgraded.analysis}"):
        eventually(lambda path=path: api.get(path)["finished_at"])
        assert api.get(path)["status"] == "completed"
    eventually(lambda: api.items("/v1/analyses", run=upgraded.half_graded))
    eventually(lambda: api.items("/v1/turns", thread="traced"))
    eventually(lambda: {one["status"] for one in api.items("/v1/notifications/deliveries")} == {"sent"})
    eventually(
        lambda: any(path == "/v1/logs" and upgraded.waiting.encode() in body for path, body in upgraded.world.sent)
    )


def test_an_erasure_that_was_under_way_finishes_and_a_finished_one_still_voids(upgraded):
    api = upgraded.api
    eventually(lambda: api.get(f"/v1/erasures/{upgraded.erasure}")["finished_at"])
    assert api.items("/v1/turns", thread=BEING_ERASED) == []

    earlier = (datetime.now(UTC) - timedelta(days=3)).isoformat()
    late = [{**published(thread, thread=thread), "time": earlier} for thread in (ERASED, "not-erased")]
    api.call("POST", "/v1/events/turns", late)
    eventually(lambda: api.items("/v1/turns", thread="not-erased"))
    assert api.items("/v1/turns", thread=ERASED) == []


def test_its_keys_and_passwords_work_and_an_event_that_comes_again_is_the_same_turn(upgraded):
    assert say(Api(upgraded.api.url, upgraded.key), "orders", "My order?")[0] == ORDER
    assert sign_in(upgraded.api, VIEWER["email"], VIEWER["password"]).person["role"] == "viewer"
    assert upgraded.api.call("POST", "/v1/events/turns", [published("good")])["turn_ids"] == [upgraded.published]


def test_agents_answer_as_before_with_their_secrets_and_live_checks(upgraded):
    answer, turn = say(upgraded.api, "support", "When?")

    assert (answer, outcomes_of(upgraded.api, turn, 3)) == ("A refund takes 14 days.", ALL_PASSED)
    assert say(upgraded.api, "orders", "My order?")[0] == ORDER
    assert upgraded.world.refused == []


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


def test_its_runs_of_drafts_say_which_was_the_draft(upgraded):
    drafted = sign_in(upgraded.api, ADMIN).items("/v1/runs", draft=True)
    assert drafted
    assert all(run["evaluation_draft"] for run in drafted if run["evaluation_version"] == 2)
    assert all(run["evaluation_draft"] or run["agent_draft"] for run in drafted)
