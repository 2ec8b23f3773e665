import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from runjury_embedded.local import open_local
from runjury_kit.settings import SetupError
from tests.libs.kit.sample import until
from tests.support.api import scenario, statuses, step, steps_of, suite
from tests.support.mock_server import Gate, verdict


async def call(local, method, path, body=None):
    headers = {"authorization": f"Bearer {local.key}"}
    reply = await local.transport.request(method, path, headers, json.dumps(body).encode() if body else b"")
    reply.check()
    return json.loads(reply.body)


async def start(local, name, agent, judge):
    document = suite(name, agent.url, scenario("One", step(name, {"kind": "polite_tone"})), judge=judge.url)
    await call(local, "POST", "/v1/apply", document)
    return (await call(local, "POST", f"/v1/evaluations/{name}/runs"))["runs"][0]["id"]


async def finished(local, run):
    async def report():
        found = await call(local, "GET", f"/v1/runs/{run}/report")
        return found["finished_at"] and found

    return await until(report)


@pytest.mark.long
async def test_an_interrupted_run_spends_nothing_and_stays_as_it_is_until_it_is_resumed(
    tmp_path, agent, judge, monkeypatch
):
    judge.respond = lambda received: Gate().passed(verdict(1))
    async with open_local(tmp_path) as local:
        interrupted = await start(local, "interrupted", agent, judge)
        await until(lambda: judge.received)

    judge.received.clear()
    judge.respond = lambda received: asyncio.sleep(1, verdict(1))
    with monkeypatch.context() as patch:
        patch.setenv("RUNJURY_OUTCOME_TIMEOUT_SECONDS", "0.3")
        async with open_local(tmp_path) as local:
            # This run outlasts the timeout, so the older one has been looked at.
            await finished(local, await start(local, "later", agent, judge))
            await asyncio.sleep(0.2)
            assert (await call(local, "GET", f"/v1/runs/{interrupted}"))["status"] == "running"
    assert not [received for received in judge.received if "interrupted" in received.message]

    judge.respond = lambda received: verdict(1)
    async with open_local(tmp_path, resume=True) as local:
        assert [statuses(played) for played in steps_of(await finished(local, interrupted))] == [["passed"]]
    assert [received.message for received in agent.received] == ["interrupted", "later"]


async def test_a_run_of_rules_loads_neither_the_judge_nor_alerting_and_leaves_nothing_unsent(tmp_path, agent):
    document = suite("rules", agent.url, scenario("One", step("Hello", {"kind": "response_time", "max_ms": 60_000})))
    async with open_local(tmp_path) as local:
        await call(local, "POST", "/v1/apply", document)
        await finished(local, (await call(local, "POST", "/v1/evaluations/rules/runs"))["runs"][0]["id"])

    with closing(sqlite3.connect(tmp_path / "runjury.db")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        assert {name.split("_")[0] for name in tables} - {"sqlite"} == {
            "gateway",
            "registry",
            "orchestrator",
            "aggregator",
        }
        assert database.execute("SELECT count(*) FROM orchestrator_outbox").fetchone() == (0,)
        assert database.execute("SELECT count(*) FROM aggregator_stored_turns").fetchone() == (1,)


async def open_and_close(folder, **options):
    async with open_local(folder, **options):
        pass


async def test_a_folder_from_a_newer_release_is_refused_and_not_kept_locked(tmp_path):
    # Resuming makes the tables of every service, also those of the judge, which the next start does not load.
    await open_and_close(tmp_path, resume=True)
    with closing(sqlite3.connect(tmp_path / "runjury.db")) as database, database:
        database.execute("UPDATE judge_alembic_version SET version_num = '9999'")
    for _ in range(2):
        with pytest.raises(SetupError, match="from a newer release"):
            await open_and_close(tmp_path)


@pytest.mark.parametrize(("file", "cause"), [("data", "Cannot use"), ("data/runjury.db", "Cannot open")])
async def test_another_file_in_the_way_is_named_and_left_alone(tmp_path, file, cause):
    path = tmp_path / file
    path.parent.mkdir(exist_ok=True)
    path.write_text("My notes. " * 100)
    with pytest.raises(SetupError, match=f"{cause} {path}"):
        await open_and_close(tmp_path / "data")
    assert path.read_text() == "My notes. " * 100
