import json
import signal

import pytest
from confluent_kafka import KafkaError, Producer

from runjury_base.problems import Unavailable
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.settings import Settings, SetupError
from tests.e2e.secured.broker import PASSWORD
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.chat import Chat, guarded_suite, live
from tests.support.deployments import Distributed
from tests.support.mock_server import verdict
from tests.support.servers import fresh_database


def by_scram(kafka, **changes):
    return {
        "kafka_bootstrap": kafka.scram,
        "kafka_security_protocol": "SASL_SSL",
        "kafka_username": "runjury",
        "kafka_password": PASSWORD,
        "kafka_ca_file": kafka.certificate,
        **changes,
    }


def publish_as_the_shop(kafka, topic, turn):
    """The broker's error, if it refuses."""
    signing_in = {"sasl.mechanism": "SCRAM-SHA-512", "sasl.username": "shop", "sasl.password": PASSWORD}
    trust = {"security.protocol": "SASL_SSL", "ssl.ca.location": str(kafka.certificate)}
    producer = Producer({"bootstrap.servers": kafka.scram, "enable.metrics.push": False, **signing_in, **trust})
    event = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "shop", "id": "t-1", "data": turn}
    errors = []
    producer.produce(topic, json.dumps(event), on_delivery=lambda error, _: errors.append(error))
    producer.flush(60)
    [error] = errors
    return error and error.code()


@pytest.mark.long
def test_the_services_work_through_tls_scram_and_acls(tmp_path, kafka, postgres_url, agent, judge):
    judge.respond = lambda received: verdict(1)
    settings = {f"RUNJURY_{name.upper()}": value for name, value in by_scram(kafka).items()}
    with fresh_database(postgres_url) as database, Distributed(tmp_path, database, kafka.scram, **settings) as running:
        api, prefix = running.api, running.topic_prefix
        judged = scenario("Judged", step("Hello", contains("Hello"), {"kind": "polite_tone"}))
        report = api.evaluate(suite("replayed", agent.url, judged, judge=judge.url))
        api.apply(guarded_suite("live", agent.url, live("polite", "polite_tone", "review", sample=1), judge=judge.url))
        Chat(api, "live").say("Hello")
        kafka.grant("shop", "TOPIC", f"{prefix}.ingest.default", "WRITE")
        turn = {"agent": "live", "message": "Hello", "answer": "Good day."}
        assert publish_as_the_shop(kafka, f"{prefix}.ingest.default", turn) is None
        refusal = publish_as_the_shop(kafka, f"{prefix}.outcomes.default", turn)

        eventually(lambda: api.get("/v1/agents/live/live-checks")["checks"][0]["passed"] == 2)
        assert (report["verdict"], refusal) == ("ok", KafkaError.TOPIC_AUTHORIZATION_FAILED)
        assert running.command("migrate").returncode == 0
        assert running.kill("judge", signal.SIGTERM) == 0
        assert PASSWORD not in running.logs()
        assert {json.loads(line)["service"] for line in running.logs().splitlines()} == running.ports.keys()


@pytest.mark.long
async def test_the_other_mechanism_and_a_client_certificate_are_let_in_too(kafka):
    own = {"kafka_cert_file": kafka.client_certificate, "kafka_key_file": kafka.client_certificate.with_suffix(".key")}
    mutual = {"kafka_bootstrap": kafka.mutual, "kafka_security_protocol": "ssl", "kafka_ca_file": kafka.certificate}

    await create_topics(Settings(topic_prefix="test-1", **by_scram(kafka, kafka_sasl_mechanism="SCRAM-SHA-256")), ["a"])
    await create_topics(Settings(topic_prefix="test-2", **mutual, **own), ["a"])
    with pytest.raises(Unavailable):
        await create_topics(Settings(topic_prefix="test-3", **mutual), ["a"])

    made = {name for name in kafka._operator().list_topics(timeout=60).topics if name.endswith(".a")}
    assert made == {"test-1.a", "test-2.a"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kafka_password": "a-wrong-password"}, "Authentication"),
        ({"kafka_ca_file": None}, "certificate verify failed"),
        ({"topic_prefix": "forbidden"}, "TopicAuthorizationFailedError"),
    ],
)
@pytest.mark.long
async def test_a_broker_that_refuses_is_reported_with_the_cause_and_no_password(kafka, caplog, changes, cause):
    with pytest.raises(Unavailable) as failure:
        await create_topics(Settings(**{"topic_prefix": "test", **by_scram(kafka, **changes)}), ["b"])

    assert cause in f"{failure.value} {caplog.text}"
    assert "-password" not in f"{failure.value} {caplog.text}"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"kafka_password": "x"}, "RUNJURY_KAFKA_PASSWORD is set, but .* is PLAINTEXT, which has no SASL"),
        ({"kafka_security_protocol": "SASL_PLAINTEXT", "kafka_ca_file": "ca.pem"}, "CA_FILE is set, but .* no SSL"),
        ({"kafka_security_protocol": "SASL_SSL", "kafka_username": "x"}, "RUNJURY_KAFKA_PASSWORD is not set"),
        ({"kafka_security_protocol": "SASL_SSL", "kafka_token_file": "t"}, "TOKEN_FILE is set, but .* not OAUTHBEARER"),
        ({"kafka_security_protocol": "SASL_SSL", "kafka_sasl_mechanism": "OAUTHBEARER"}, "needs either"),
        ({"kafka_security_protocol": "SSL", "kafka_ca_file": "absent.pem"}, "CA_FILE cannot be read.*No such file"),
        ({"kafka_security_protocol": "SSL", "kafka_cert_file": __file__}, "CERT_FILE or .* cannot be read"),
        ({"kafka_security_protocol": "SSL", "kafka_key_file": __file__}, "RUNJURY_KAFKA_CERT_FILE is not set"),
    ],
)
async def test_settings_that_do_not_fit_together_are_refused_before_anything_connects(settings, cause):
    with pytest.raises(SetupError, match=cause):
        await create_topics(Settings(kafka_bootstrap="127.0.0.1:1", **settings), ["a"])
