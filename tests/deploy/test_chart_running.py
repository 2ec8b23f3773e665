"""The services, started with the very commands and environment of the rendered chart."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from aiohttp import web
from confluent_kafka.admin import AdminClient
from prometheus_client.parser import text_string_to_metric_families

from deploy.local.server import HOST
from runjury_gateway.descriptions.routes import descriptions
from tests.deploy.chart import NAMES, Rendered
from tests.deploy.containers import assert_a_turn_is_guarded_and_stored, judged_run, overview_for
from tests.deploy.image.build import IN_THE_IMAGE
from tests.deploy.monitoring import PANEL_QUERIES, RULES
from tests.support.api import Api, eventually, scenario, step, suite, unique
from tests.support.chat import guarded_suite, no_iban, user
from tests.support.mock_server import Gate, MockServer
from tests.support.people import ADMIN, PASSWORD
from tests.support.servers import fresh_database

pytestmark = pytest.mark.long
KEY, OPEN_REQUESTS = "a-key-from-a-secret", 4


@pytest.fixture(scope="module")
def chart():
    few_requests = {"name": "RUNJURY_MAX_OPEN_REQUESTS", "value": str(OPEN_REQUESTS)}
    values = {
        "kafka": {"topicPrefix": unique("test"), "partitions": 1},
        "allowedNetworks": [HOST],
        "services": {"gateway": {"extraEnv": [few_requests]}},
        "ingress": {"enabled": True, "host": "runjury.example.com", "tlsSecret": "tls"},
        "autoscaling": {"enabled": True},
        "monitoring": {"serviceMonitor": {"enabled": True}},
    }
    return Rendered("least", values)


@pytest.fixture(scope="module")
def pods(runtime, chart, tmp_path_factory, postgres_url, kafka_bootstrap):
    with fresh_database(postgres_url) as database:
        keys = {"secret-key": "a secret", "database-url": database, "bootstrap-key": KEY}
        keys["bootstrap-admin"] = f"{ADMIN}:{PASSWORD}"
        secrets = {("runjury", key): value for key, value in keys.items()}
        described = {name: (chart.container(name)["args"], chart.environment(name, secrets)) for name in chart.pods}
        with runtime(tmp_path_factory.mktemp("pods"), described) as running:
            resolved = {"kafka.data:9092": kafka_bootstrap}
            for service in chart.all("Service").values():
                for port in (one for one in service["spec"]["ports"] if one["name"] != "grpc"):
                    name, number = service["metadata"]["name"], port["port"]
                    resolved[f"{name}:{number}"] = running.addresses[chart.behind(name, number)]
            running.start(resolved)
            yield running
            assert set(running.stop().values()) == {0}


@pytest.fixture(scope="module")
def api(chart, pods):
    return Api(pods.url(*chart.routed("/v1/runs")), KEY)


def test_every_probe_succeeds(chart, pods):
    for name in NAMES:
        for kind in ("startupProbe", "livenessProbe", "readinessProbe"):
            probe = chart.container(name)[kind]["httpGet"]
            reply = pods.http.get(pods.url(name, chart.port(name, probe["port"])) + probe["path"])
            assert (reply.status_code, reply.json()) == (200, {"status": "ok"}), (name, kind)


@pytest.mark.parametrize("runtime", [IN_THE_IMAGE], indirect=True)
def test_every_service_runs_as_10001_with_no_rights_on_a_read_only_root(pods):
    """As the kernel sees each process from outside."""
    for name in NAMES:
        process = Path(f"/proc/{pods.pid_of(name)}")
        status = {key: values for key, *values in map(str.split, (process / "status").read_text().splitlines())}
        assert f"/opt/runjury/bin/runjury\0service\0{name}\0" in (process / "cmdline").read_text()
        assert status["Uid:"] == status["Gid:"] == ["10001"] * 4
        assert (status["CapEff:"], status["NoNewPrivs:"], status["NSpid:"][-1]) == (["0" * 16], ["1"], "1")
        with pytest.raises(OSError, match="Read-only file system"):
            (process / "root/var/tmp/written").touch()


def test_a_run_with_a_judged_check_completes(api):
    assert judged_run(api) == ("ok", "passed", "passed")


def test_a_guarded_turn_is_blocked_and_stored(api):
    assert_a_turn_is_guarded_and_stored(api)


def test_the_first_admin_sees_the_console(chart, pods, api):
    assert ADMIN in overview_for(f"{ADMIN}:{PASSWORD}", api, pods.url(*chart.routed("/")))


def test_the_ingress_leads_to_the_gateways_documents_and_not_to_metrics(chart, pods):
    def status(path):
        return pods.http.get(pods.url(*chart.routed(path)) + path).status_code

    documents = list(descriptions(None))
    assert "/openapi.json" in documents
    assert {(chart.routed(path)[0], status(path)) for path in documents} == {("gateway", 200)}
    assert status("/metrics") == 404


def test_each_group_that_the_scaler_watches_is_its_services_and_reads_that_topic(chart, pods, kafka_bootstrap):
    admin = AdminClient({"bootstrap.servers": kafka_bootstrap, "enable.metrics.push": False})

    def reading(group):
        members = admin.describe_consumer_groups([group])[group].result(30).members
        return {(one.client_id, part.topic) for one in members for part in one.assignment.topic_partitions}

    watched = [
        (name, trigger["metadata"])
        for name, scaled in chart.all("ScaledObject").items()
        for trigger in scaled["spec"]["triggers"]
        if trigger["type"] == "kafka"
    ]
    assert {name for name, _ in watched} == {"ingest", "evaluator", "judge", "orchestrator", "aggregator"}
    for name, trigger in watched:
        group = trigger["consumerGroup"]
        topic = trigger.get("topic", f"{group.partition('.')[0]}.ingest.default")
        assert eventually(lambda group=group: reading(group)) == {(f"runjury-{name}", topic)}


def overload_the_gateway(api):
    def status():
        return api.http.post("/v1/chat/completions", json={"model": "busy", "messages": [user("Hi")]}).status_code

    gate = Gate()
    with MockServer(lambda _: gate.passed("Hello.")) as agent, ThreadPoolExecutor(OPEN_REQUESTS) as callers:
        api.apply(guarded_suite("busy", agent.url, no_iban()))
        try:
            held = [callers.submit(status) for _ in range(OPEN_REQUESTS)]
            eventually(lambda: len(agent.received) == OPEN_REQUESTS)
            assert status() == 503
        finally:
            gate.open()
        assert {one.result() for one in held} == {200}


def test_every_series_that_an_alert_or_a_panel_asks_for_is_served(chart, pods, api):
    overload_the_gateway(api)
    with MockServer() as agent, MockServer(lambda _: web.Response(status=400)) as judge:
        judged = step("Hi", {"kind": "llm_judge", "expected": "It greets."})
        api.evaluate(suite("unjudged", agent.url, scenario("Greets", judged), judge=judge.url))
    [endpoint] = chart.all("ServiceMonitor")[None]["spec"]["endpoints"]

    def scrape():
        for name, service in chart.all("Service").items():
            url = pods.url(*chart.behind(service["metadata"]["name"], endpoint["port"])) + endpoint["path"]
            for family in text_string_to_metric_families(pods.http.get(url).raise_for_status().text):
                yield from ((one.name, {"service": name} | one.labels) for one in family.samples)

    eventually(lambda: any(name == "runjury_consumer_lag" for name, _ in scrape()))
    served = list(scrape())
    for query in (*PANEL_QUERIES, *(rule["expr"] for rule in RULES.values())):
        grouped = {label for listed in re.findall(r"by \((.*?)\)", query) for label in listed.split(", ")}
        selectors = re.findall(r"(runjury_\w+)\{(.*?)\}", query)
        assert len(selectors) == query.count("runjury_"), query
        for metric, matchers in selectors:
            wanted = {pair for pair in re.findall(r'(\w+)="(.*?)"', matchers) if pair[0] != "job"}
            found = [labels for name, labels in served if name == metric and wanted <= labels.items()]
            assert found, query
            assert grouped - {"job", "namespace"} <= set(found[0]), query
