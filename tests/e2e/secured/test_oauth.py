"""OAUTHBEARER, against a broker that takes unsigned tokens and a stand-in for the server that grants them."""

import base64
import json
import time

import pytest
from aiohttp import web

from deploy.local.server import HOST, free_port
from runjury_base.problems import Unavailable
from runjury_kit.bus.inbox import Inbox
from runjury_kit.bus.kafka.broker import KafkaBus
from runjury_kit.bus.kafka.topics import create_topics
from runjury_kit.bus.messages import Message
from runjury_kit.loops import running
from runjury_kit.settings import Settings
from tests.libs.kit.sample import until

pytestmark = pytest.mark.long


def token(seconds=600):
    claims = {"sub": "runjury", "iat": int(time.time()) - 900, "exp": int(time.time()) + seconds}
    parts = (base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in ({"alg": "none"}, claims))
    return ".".join(part.rstrip("=") for part in parts) + "."


@pytest.fixture
async def token_url():
    async def grant(request):
        is_client = request.headers["Authorization"] == f"Basic {base64.b64encode(b'runjury:a%2Bsecret').decode()}"
        if not is_client or await request.post() != {"grant_type": "client_credentials", "scope": "kafka"}:
            raise web.HTTPUnauthorized
        return web.json_response({"access_token": token(), "token_type": "Bearer", "expires_in": 600})

    app, port = web.Application(), free_port()
    app.router.add_post("/token", grant)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, HOST, port).start()
    yield f"http://{HOST}:{port}/token"
    await runner.cleanup()


def by_token(kafka, **given):
    tls = {"kafka_bootstrap": kafka.scram, "kafka_security_protocol": "SASL_SSL", "kafka_ca_file": kafka.certificate}
    return Settings(**tls, kafka_sasl_mechanism="oauthbearer", topic_prefix="test-oauth", **given)


def as_client(token_url, secret="a+secret"):
    return {
        "kafka_token_url": token_url,
        "kafka_token_scope": "kafka",
        "kafka_username": "runjury",
        "kafka_password": secret,
        "kafka_sasl_extensions": "logicalCluster=lkc-1,identityPoolId=pool-2",
    }


async def test_granted_tokens_serve_to_make_topics_to_send_and_to_read(kafka, token_url):
    settings, received = by_token(kafka, **as_client(token_url)), []

    async def receive(records):
        received.extend(record.value for record in records)

    await create_topics(settings, ["ingest.first"])
    bus = KafkaBus(settings, "sample")
    bus.subscribe_inbox(Inbox("ingest.{organization}", receive))
    async with running([bus.run]):
        await bus.send([Message("ingest.first", "key", b"turn")])
        await until(lambda: received == [b"turn"])


async def test_a_token_file_is_read_anew_and_a_token_that_is_refused_is_not_quoted(kafka, tmp_path, caplog):
    settings = by_token(kafka, kafka_token_file=tmp_path / "token")
    settings.kafka_token_file.write_text(expired := token(-600))
    with pytest.raises(Unavailable, match="refused the OAuth token") as failure:
        await create_topics(settings, ["filed"])
    assert expired not in f"{failure.value} {caplog.text}"

    settings.kafka_token_file.write_text(f"{token()}\n")
    await create_topics(settings, ["filed"])
    await until(lambda: "test-oauth.filed" in kafka._operator().list_topics(timeout=60).topics)


async def test_a_grant_that_is_refused_is_reported_without_the_secret(kafka, token_url, caplog):
    with pytest.raises(Unavailable):
        await create_topics(by_token(kafka, **as_client(token_url, "hunter2")), ["refused"])
    assert "RUNJURY_KAFKA_TOKEN_URL answered 401" in caplog.text
    assert "hunter2" not in caplog.text
