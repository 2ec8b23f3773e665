"""The first release stores many turns and is killed at work. The upgrade is killed too, and nothing differs."""

import json
import math
import os
import re
import subprocess
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import takewhile
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
from confluent_kafka import Producer

from runjury_kit.service import SERVICES
from tests.e2e.upgrade.outboxes import divert, keep_copies, put_back
from tests.e2e.upgrade.sample import differences
from tests.e2e.upgrade.traffic import FAILED, HELD, PASSED, SCENARIOS, UNDECIDED, Models, Traffic, suite_at
from tests.support.api import eventually, steps_of
from tests.support.deployments import RUNJURY, WAYS, Distributed, Embedded
from tests.support.lag import caught_up
from tests.support.mock_server import MockServer
from tests.support.release import fetch_release
from tests.support.servers import fresh_database, own_server

pytestmark = [pytest.mark.long, pytest.mark.timeout(3600)]

WAVE = 40
"""How many turns are left at each place on their way."""
AGENTS = ("shop", "reviewed", "guarded")
PROGRESS = re.compile(r"Upgrading the database: ([\d,]+) of ([\d,]+) rows are moved\.")
FILTERS = (
    "status=failed",
    "status=undecided",
    "status=blocked",
    "status=erred",
    "agent=reviewed&status=passed",
    "check=close&status=failed",
    "check=asked&status=passed",
    "user=user-5",
    "thread=chat-7&order=oldest",
)


@pytest.fixture(scope="module", params=WAYS)
def upgraded(request, tmp_path_factory):
    turns = 100_000 if request.config.getoption("full_form", False) else 4000
    release = own_server(fetch_release)
    folder = tmp_path_factory.mktemp("many")
    with ExitStack() as stack:
        models = Models()
        url = stack.enter_context(MockServer(models)).url
        if request.param == "embedded":
            deployment = Embedded(folder, program=release)
        else:
            database = stack.enter_context(fresh_database(request.getfixturevalue("postgres_url")))
            deployment = Distributed(folder, database, request.getfixturevalue("kafka_bootstrap"), program=release)

        traffic = Traffic()
        with deployment:
            finished = fill(deployment, traffic, url, turns)
            until = datetime.now(UTC).isoformat()
            before = {path: list(read(deployment.api, path, until)) for path in paths(finished)}
            deployment.api.apply(suite_at(url, "The third prompt."))
            interrupted = leave_work_undone(deployment, traffic, models)
        for outbox in outboxes(deployment):
            put_back(deployment, outbox, f"SELECT DISTINCT * FROM {outbox}_sent ORDER BY created_at")
        waiting = {service for service in SERVICES if count(deployment, deployment.table(service, "outbox"))}
        assert waiting >= {"gateway", "ingest", "orchestrator", "judge"}

        deployment.program = RUNJURY
        models.holding = False
        progress = upgrade(deployment, killed_after=turns // 10)[-1], upgrade(deployment)[0]
        stack.enter_context(deployment)
        deployment.api.finished(interrupted, within=120)
        settle(deployment, traffic)
        yield SimpleNamespace(
            api=deployment.api,
            deployment=deployment,
            traffic=traffic,
            models=models,
            before=before,
            until=until,
            finished=finished,
            interrupted=interrupted,
            progress=progress,
        )
        assert "Traceback" not in deployment.logs()
        assert deployment.dead_letters() == []


def fill(deployment, traffic, url, turns):
    """Stores the turns under two versions of the agents, and gives a finished run.

    The events of the last turns and of the run are kept, to be delivered a second time.
    """
    api = deployment.api
    for prompt in ("The first prompt.", "The second prompt."):
        api.apply(suite_at(url, prompt))
        traffic.send(api, (turns - WAVE) // 2, past=True)
        settle(deployment, traffic)
    for outbox in outboxes(deployment):
        keep_copies(deployment, outbox)
    traffic.send(api, WAVE)
    run = api.finished(api.start("refunds"))["id"]
    api.turns_of(run, 2 * SCENARIOS, outcomes=5 * SCENARIOS)
    settle(deployment, traffic)
    return run


def leave_work_undone(deployment, traffic, models):
    """Leaves turns at each place on their way, and gives a run whose conversations are all at their second step."""
    api = deployment.api
    on_kafka = isinstance(deployment, Distributed)

    def hold_events_of(*services):
        for service in services:
            divert(deployment, deployment.table(service, "outbox"))

    def send_past_ingest():
        traffic.send(api, WAVE)
        eventually(lambda: count(deployment, deployment.table("ingest", "outbox")) == 0)

    # Judged, but the verdicts are not sent.
    if on_kafka:
        deployment.kill("aggregator")
    hold_events_of("judge")
    judged = models.asked["judge"]
    send_past_ingest()
    eventually(lambda: models.asked["judge"] > judged)

    # Waiting for the judge.
    models.holding = True
    run = api.start("refunds")
    eventually(lambda: models.asked[HELD] == 2 * SCENARIOS)
    send_past_ingest()

    # Without the outcomes of their rules.
    if on_kafka:
        deployment.kill("evaluator")
    else:
        hold_events_of("evaluator")
    send_past_ingest()

    # Accepted, and no more.
    hold_events_of("gateway", "ingest")
    traffic.send(api, WAVE)

    # Not yet read from the publisher's topic.
    if on_kafka:
        deployment.kill("ingest")
        publisher = Producer({"bootstrap.servers": deployment.kafka_bootstrap, "enable.metrics.push": False})
        for event in traffic.encoded(WAVE):
            publisher.produce(f"{deployment.topic_prefix}.ingest.default", event)
        assert publisher.flush(60) == 0
    return run


def upgrade(deployment, killed_after=math.inf):
    """Runs it to its end, or until it says that it has moved so many turns. Gives the numbers of each progress line."""
    embedded = isinstance(deployment, Embedded)
    arguments = ["serve", "--port", str(deployment.ports["serve"])] if embedded else ["migrate"]
    command = [RUNJURY, *arguments, *deployment.database_flags]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    progress = []
    with subprocess.Popen(command, env=os.environ | deployment.environment, **output) as child:
        try:
            for line in takewhile(lambda line: "The database is upgraded." not in line, child.stdout):
                found = PROGRESS.search(line)
                assert found, line
                progress.append([int(number.replace(",", "")) for number in found.groups()])
                if progress[-1][0] >= killed_after:
                    break
        finally:
            child.kill()
    assert progress, "The upgrade showed no progress."
    return progress


def outboxes(deployment):
    return [deployment.table(service, "outbox") for service in SERVICES]


def count(deployment, table):
    return deployment.sql(f"SELECT count(*) FROM {table}")[0][0]


def settle(deployment, traffic):
    """Returns once as many outcomes are counted as are due, and no event is left that could be counted again."""
    due = traffic.due_rates().total()
    while (counted := rates(deployment.api).total()) < due:
        eventually(lambda: rates(deployment.api).total() > counted)
    eventually(lambda: not any(count(deployment, outbox) for outbox in outboxes(deployment)))
    if isinstance(deployment, Distributed):
        eventually(lambda: caught_up(deployment))


def rates(api):
    return Counter(
        {
            (agent, check["name"], status): check[status]
            for agent in AGENTS
            for check in api.get(f"/v1/agents/{agent}/live-checks", window="30d")["checks"]
            for status in (PASSED, FAILED, UNDECIDED)
        }
    )


def paths(run):
    lists = ["turns", "threads", f"turns?run={run}", *(f"turns?{one}" for one in FILTERS)]
    trends = [f"agents/{agent}/trends?interval={interval}" for agent in AGENTS for interval in ("hour", "day")]
    return [f"/v1/{path}" for path in (*lists, *trends, f"runs/{run}/report", f"runs/{run}/summary")]


def read(api, path, until):
    """What was there at that time, as texts, which take a fraction of the memory."""
    if path.startswith("/v1/runs/"):
        yield json.dumps(api.get(path))
        return
    for item in items(api, path, until=until):
        # A trend's hour goes on after that time, with the third version.
        if "/trends" not in path or item["agent_version"] < 3:
            yield json.dumps(item)


def items(api, path, **query):
    path, _, given = path.partition("?")
    query |= dict(parse_qsl(given)) | {"limit": 500}
    while True:
        page = api.get(path, **query)
        yield from page["items"]
        if not page["next"]:
            return
        query["cursor"] = page["next"]


def test_the_upgrade_goes_on_from_where_it_was_killed(upgraded):
    (moved, total), (_, left) = upgraded.progress
    assert 0 < left <= total - moved
    assert total < len(upgraded.traffic.sent), "Some turns were still on their way."


def test_every_turn_thread_trend_and_report_reads_as_it_did(upgraded):
    for path, before in upgraded.before.items():
        after = list(read(upgraded.api, path, upgraded.until))
        assert len(after) == len(before) > 0, path
        for old, new in zip(before, after, strict=True):
            assert differences(json.loads(old), json.loads(new), path) == []


def test_every_turn_is_stored_once_with_its_outcomes_wherever_it_was(upgraded):
    found = Counter(
        (turn["message"], *sorted((outcome["name"], outcome["status"]) for outcome in turn["outcomes"]))
        for agent in AGENTS
        for turn in items(upgraded.api, f"/v1/turns?agent={agent}")
    )
    due = Counter((message, *sorted(kind.due.items())) for message, kind in upgraded.traffic.sent.items())
    assert (list(found - due)[:5], list(due - found)[:5]) == ([], [])


def test_the_turns_that_the_release_stored_are_found_by_their_words(upgraded):
    stored = [json.loads(turn) for turn in upgraded.before["/v1/turns"]]
    for turn in stored[:: len(stored) // 10]:
        assert turn["id"] in [found["id"] for found in items(upgraded.api, "/v1/turns", q=turn["message"][:200])]


def test_every_turn_and_outcome_counts_once(upgraded):
    api = upgraded.api
    due = Counter(kind.agent for kind in upgraded.traffic.sent.values())
    traffic = Counter({row["agent"]: row["turns"] for row in api.get("/v1/trends", window="30d")["agents"]})

    assert rates(api) == upgraded.traffic.due_rates()
    assert traffic == due
    assert api.get("/v1/usage")["total"]["turns"] == due.total() + 4 * SCENARIOS


def test_every_version_has_its_own_turns_and_outcomes_in_each_minute(upgraded):
    def by_version(table, figures, rows):
        name = upgraded.deployment.table("aggregator", table)
        query = f"SELECT agent, agent_version, {figures} FROM {name} WHERE {rows} GROUP BY 1, 2 ORDER BY 1, 2"
        return upgraded.deployment.sql(query)

    stored = by_version("stored_turns", "count(*)", "origin IN ('live', 'published') AND NOT pending")
    assert by_version("turn_counts", "sum(turns)", "width = 1") == stored
    sums = "sum(passed), sum(failed), sum(undecided), sum(scored)"
    assert by_version("check_counts", sums, "width = 1") == by_version("trends", sums, "width = 60")


def test_the_run_under_way_ends_as_the_earlier_one_did_and_repeats_no_finished_step(upgraded):
    def results(run):
        report = upgraded.api.finished(run)
        steps = [
            (one["message"], one["answer"], [(outcome["kind"], outcome["status"]) for outcome in one["outcomes"]])
            for one in steps_of(report)
        ]
        return report["status"], report["verdict"], report["score"], steps

    first_steps = [times for message, times in upgraded.models.asked.items() if ", run " in message]

    assert results(upgraded.interrupted) == results(upgraded.finished)
    assert first_steps == [2] * SCENARIOS
    assert len(upgraded.api.turns_of(upgraded.interrupted, 2 * SCENARIOS, outcomes=5 * SCENARIOS)) == 2 * SCENARIOS
