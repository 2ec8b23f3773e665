"""What the chart renders, held to what the product needs."""

import json
import tomllib
from collections import defaultdict

import pytest
import yaml

from deploy.local.programs import CHECKOUT
from runjury_distributed.process import CALLERS
from runjury_gateway.otlp_grpc.server import DEFAULT_PORT
from runjury_kit.service import SERVICES
from runjury_kit.settings import Settings
from tests.deploy.chart import CHART, NAMES, Rendered, rendered, template
from tests.deploy.monitoring import DASHBOARD, RULES
from tests.docs.pages import code_blocks, rows

CALLS = {(caller, called) for called, callers in CALLERS.items() for caller in callers} | {("console", "gateway")}
# The registry starts without this address, which only its warnings about schedules need.
CALLS.add(("registry", "orchestrator"))
ANY_SECRET = defaultdict(lambda: "secret")


def test_the_chart_deploys_the_version_that_the_project_has():
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert rendered("least").container("gateway")["image"] == f"example/runjury:{version}"


@pytest.mark.parametrize("kind", ["Deployment", "PodDisruptionBudget"])
def test_each_service_has_one_that_selects_its_own_pods_alone(kind):
    chart = rendered("everything")
    selected = {name: chart.selected(one["spec"]["selector"]["matchLabels"]) for name, one in chart.all(kind).items()}
    assert selected == {name: {name} for name in NAMES}


def test_a_secret_reaches_only_those_that_use_it():
    holders = defaultdict(set)
    for name in (*NAMES, "migrate"):
        for variable in rendered("everything").container(name)["env"]:
            if "valueFrom" in variable:
                holders[variable["name"].removeprefix("RUNJURY_").lower()].add(name)
    assert holders == {
        **{name: {*SERVICES, "migrate"} for name in ("database_url", "kafka_username", "kafka_password")},
        "secret_key": set(SERVICES),
        "other_secret_key": set(SERVICES),
        "proxy_url": set(SERVICES) - {"ingest", "evaluator"},
        "bootstrap_admin": {"registry"},
        "bootstrap_key": {"registry"},
        "smtp_url": {"alerting"},
        "apprise_urls": {"alerting"},
        "outcomes_otlp_headers": {"aggregator"},
    }
    assert [volume["name"] for volume in rendered("everything").pods["console"]["spec"]["volumes"]] == ["tmp"]


def test_the_connections_fit_postgresql_s_default_also_while_every_pod_has_a_successor():
    chart = rendered("least")
    pods = {name: one["spec"]["replicas"] for name, one in chart.all("Deployment").items()}
    pools = {name: int(chart.environment(name, ANY_SECRET)["RUNJURY_DATABASE_CONNECTIONS"]) for name in SERVICES}
    for_superusers, for_the_migration = 3, 1
    assert sum(2 * pods[name] * pools[name] for name in SERVICES) + for_the_migration <= 100 - for_superusers


def test_every_secret_setting_is_refused_as_a_plain_value():
    secret = [name for name, field in Settings.model_fields.items() if "SecretStr" in str(field.annotation)]
    assert "secret_key" in secret
    for name in secret:
        assert "is a secret" in template("least", {"settings": {f"RUNJURY_{name.upper()}": "x"}}).stderr, name


def test_the_product_reads_every_variable_as_the_values_meant_it(monkeypatch):
    monkeypatch.delenv("RUNJURY_GRPC_PORT")
    variables = rendered("everything").environment("judge", ANY_SECRET)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = Settings()
    assert {f"RUNJURY_{name.upper()}" for name in settings.model_fields_set} == {
        name for name in variables if not name.startswith("PG")
    }
    assert (settings.max_event_bytes, settings.trace_quiet_seconds, settings.log_level) == (8388608, 0.5, "debug")
    assert (settings.public_url, len(settings.allowed_networks)) == ("https://runjury.example.com", 2)


@pytest.mark.parametrize("name", ["gateway", "migrate"])
def test_each_certificate_is_mounted_where_its_variable_says(name):
    chart = rendered("everything")
    [volume] = [one for one in chart.pods[name]["spec"]["volumes"] if "projected" in one]
    [folder] = [one["mountPath"] for one in chart.container(name)["volumeMounts"] if one["name"] == volume["name"]]
    secrets = [source["secret"] for source in volume["projected"]["sources"]]
    files = {f"{folder}/{item['path']}": (one["name"], item["key"]) for one in secrets for item in one["items"]}
    variables = chart.environment(name, ANY_SECRET)
    assert {variable: files[value] for variable, value in variables.items() if value in files} == {
        **({"RUNJURY_CA_FILE": ("company-ca", "ca.crt")} if name == "gateway" else {}),
        "PGSSLROOTCERT": ("database-ca", "ca.crt"),
        "RUNJURY_KAFKA_CA_FILE": ("kafka-ca", "ca.crt"),
        "RUNJURY_KAFKA_CERT_FILE": ("kafka-user", "user.crt"),
        "RUNJURY_KAFKA_KEY_FILE": ("kafka-user", "user.key"),
    }
    assert variables["PGSSLMODE"] == "verify-full"


def test_a_pod_is_killed_only_after_its_sleep_its_streams_and_its_jobs():
    chart = rendered("everything")
    sleep = chart.container("gateway")["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert chart.environment("gateway", ANY_SECRET)["RUNJURY_SHUTDOWN_SECONDS"] == "120"
    assert chart.pods["gateway"]["spec"]["terminationGracePeriodSeconds"] == sleep + 120 + 25


def test_a_services_own_values_go_over_the_defaults_and_reach_no_other():
    resources = {name: rendered("everything").container(name)["resources"] for name in ("judge", "registry")}
    assert [one["limits"]["memory"] for one in resources.values()] == ["2Gi", "1Gi"]
    assert resources["judge"]["requests"] == resources["registry"]["requests"]


def rules_of(chart, direction):
    """Each rule of each policy, as the pod that it is for, its peers, and its ports."""
    for policy in chart.all("NetworkPolicy").values():
        [name] = chart.selected(policy["spec"]["podSelector"]["matchLabels"])
        for rule in policy["spec"].get(direction, []):
            yield name, rule.get("from", rule.get("to", [])), {port["port"] for port in rule["ports"]}


@pytest.mark.parametrize("direction", ["ingress", "egress"])
def test_the_network_policies_open_the_calls_between_services_and_no_others(direction):
    chart, opened = rendered("everything"), set()
    for name, peers, ports in rules_of(chart, direction):
        for selector in (peer["podSelector"] for peer in peers if "podSelector" in peer):
            [other] = chart.selected(selector["matchLabels"])
            caller, called = (other, name) if direction == "ingress" else (name, other)
            assert ports == {chart.port(called, "http")}
            opened.add((caller, called))
    assert opened == CALLS


def test_by_default_anybody_reaches_the_gateway_and_the_console_and_only_pods_reach_the_metrics():
    rules = list(rules_of(rendered("least"), "ingress"))
    assert {name: ports for name, peers, ports in rules if not peers} == {"gateway": {8000, 4317}, "console": {8000}}
    scraped = {(name, *ports) for name, peers, ports in rules if peers == [{"namespaceSelector": {}}]}
    assert scraped == {(name, 9090) for name in NAMES}


def test_the_gateways_service_alone_leads_to_the_port_that_grpc_takes_by_default():
    chart = rendered("least")
    assert chart.behind("runjury-gateway", "grpc") == ("gateway", DEFAULT_PORT)
    assert [name for name, one in chart.all("Service").items() if len(one["spec"]["ports"]) > 2] == ["gateway"]


def test_the_default_policies_say_nothing_of_egress_and_so_open_none_that_the_namespace_has_closed():
    assert {tuple(one["spec"]["policyTypes"]) for one in rendered("least").all("NetworkPolicy").values()} == {
        ("Ingress",)
    }


def test_with_egress_rules_each_pod_reaches_only_the_stores_and_the_outside_that_it_needs():
    def reaching(port):
        return {name for name, _, ports in rules_of(rendered("everything"), "egress") if port in ports}

    assert reaching(53) == {*NAMES, "migrate"}
    assert reaching(5432) == {*SERVICES, "migrate"}
    assert reaching(443) == set(SERVICES) - {"ingest", "evaluator"}


def test_with_autoscaling_an_upgrade_leaves_the_number_of_replicas_alone():
    assert {one["spec"]["replicas"] for one in rendered("least").all("Deployment").values()} == {2}
    chart = rendered("everything")
    scaled = {one["spec"]["scaleTargetRef"]["name"] for one in chart.all("ScaledObject").values()}
    assert {one["metadata"]["name"]: "replicas" in one["spec"] for one in chart.all("Deployment").values()} == (
        dict.fromkeys(scaled, False)
    )


def test_the_scaler_weighs_a_batch_of_turns_more_than_a_record():
    triggers = rendered("everything").all("ScaledObject")["aggregator"]["spec"]["triggers"]
    watched = [one["metadata"] for one in triggers if one["type"] == "kafka"]
    assert {one["topic"].rpartition(".")[2]: one["lagThreshold"] for one in watched} == {
        "graded": "40",
        "outcomes": "1000",
    }


def test_the_scaler_signs_in_to_kafka_as_the_services_do():
    chart = rendered("everything")
    [authentication] = chart.all("TriggerAuthentication").values()
    [trigger] = [one for one in chart.all("ScaledObject")["evaluator"]["spec"]["triggers"] if one["type"] == "kafka"]
    assert trigger["authenticationRef"] == {"name": authentication["metadata"]["name"]}
    assert (trigger["metadata"]["tls"], trigger["metadata"]["sasl"]) == ("enable", "scram_sha256")
    assert {one["parameter"]: (one["name"], one["key"]) for one in authentication["spec"]["secretTargetRef"]} == {
        "username": ("runjury", "kafka-username"),
        "password": ("runjury", "kafka-password"),
        "ca": ("kafka-ca", "ca.crt"),
        "cert": ("kafka-user", "user.crt"),
        "key": ("kafka-user", "user.key"),
    }


def test_the_alerts_and_the_scaler_ask_for_the_job_that_the_service_monitor_makes():
    chart = Rendered("everything", release="staging")
    [endpoint] = chart.all("ServiceMonitor")[None]["spec"]["endpoints"]
    [job] = [one["replacement"] for one in endpoint["relabelings"] if one["targetLabel"] == "job"]
    series = f'job="{job}",namespace="quality"'
    [group] = chart.all("PrometheusRule")[None]["spec"]["groups"]
    assert endpoint["honorLabels"]
    assert {rule["alert"]: rule["expr"] for rule in group["rules"]} == {
        name: rule["expr"].replace('job="runjury"', series) for name, rule in RULES.items() if "Overloaded" not in name
    }
    for name in ("judge", "orchestrator"):
        query = chart.all("ScaledObject")[name]["spec"]["triggers"][-1]["metadata"]["query"]
        assert query == f'max(runjury_jobs_waiting{{{series},service="{name}"}})'


def test_the_dashboard_arrives_unchanged():
    assert json.loads(rendered("everything").all("ConfigMap")["dashboard"]["data"]["runjury.json"]) == DASHBOARD


def test_the_longest_release_name_leaves_room_for_the_names_that_keda_makes():
    names = [one["metadata"]["name"] for one in Rendered("everything", release="r" * 53).all("ScaledObject").values()]
    assert len(set(names)) == len(NAMES)
    assert max(len(f"keda-hpa-{name}") for name in names) <= 63


def test_any_alert_can_be_left_out():
    schema = json.loads((CHART / "values.schema.json").read_text())["properties"]["monitoring"]["properties"]
    assert set(schema["alerts"]["properties"]["without"]["items"]["enum"]) == set(RULES)


def test_the_manuals_values_render():
    [values] = code_blocks("docs/guides/run-on-kubernetes.md", "yml")
    chart = Rendered("least", yaml.safe_load(values.replace("YOUR_REGISTRY", "example")))
    assert chart.routed("/v1/runs") == ("gateway", 8000)


def test_the_manual_has_every_alert_with_its_wait():
    listed = {name: wait for name, _, wait in rows("docs/reference/chart.md", r"Runjury\w+")}
    assert listed == {name: rule["for"].replace("m", " min") for name, rule in RULES.items()}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("image: {repository: ''}", ["image.repository is required"]),
        ("image: {repository: 'example/runjury:1'}", ["image", "repository", "pattern"]),
        ("kafka: {bootstrap: ''}", ["kafka.bootstrap is required"]),
        ("kafka: {bootstrap: 'kafka://broker:9092'}", ["bootstrap", "pattern"]),
        ("kafka: {securityProtocol: TLS}", ["securityProtocol", "SASL_SSL"]),
        ("kafka: {ca: {name: authority}}", ["need kafka.securityProtocol SSL"]),
        ("kafka: {password: hunter2}", ["password", "not allowed"]),
        ("secrets: {secretKey: hunter2}", ["secretKey", "object"]),
        ("replicaCount: 3", ["replicaCount", "not allowed"]),
        ("services: {juge: {replicas: 3}}", ["juge", "not allowed"]),
        ("services: {judge: {replicas: 0}}", ["judge", "replicas", "1"]),
        ("allowedNetworks: [agents.example.com]", ["allowedNetworks", "pattern"]),
        ("settings: {RUNJURY_SHUTDOWN_SECONDS: 90}", ["has a value of its own"]),
        ("ingress: {enabled: true}", ["ingress.host is required"]),
        ("networkPolicy: {egress: {enabled: true}}", ["egress.stores is required"]),
        ("networkPolicy: {clients: [{namespace: apps}]}", ["clients", "not allowed"]),
        ("{autoscaling: {enabled: true}, services: {judge: {replicas: 7}}}", ["judge: replicas (7) must not exceed"]),
    ],
)
def test_a_bad_value_is_refused_by_its_name(values, words):
    result = template("least", yaml.safe_load(values))
    assert result.returncode == 1
    assert all(word in result.stderr for word in words), result.stderr
