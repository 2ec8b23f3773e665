"""The examples that publish to Kafka, run as written but for the broker's address and the topic's prefix."""

import os
import subprocess
import sys

import pytest

from deploy.local.kafka import fetch_kafka
from tests.docs.pages import code_blocks
from tests.services.ingest.publishing import topic_of
from tests.support.api import eventually, statuses
from tests.support.deployments import deploy
from tests.support.servers import own_server

pytestmark = pytest.mark.long
APPLY, KAFKA, JAVA = (code_blocks("docs/reference/publishing.md", kind)[0] for kind in ("sh", "python", "java"))


@pytest.fixture(scope="module")
def deployment(request, tmp_path_factory):
    with deploy("distributed", request, tmp_path_factory.mktemp("docs")) as running:
        run(running, "sh", "-c", APPLY)
        yield running


def run(deployment, *command):
    environment = {**os.environ, "RUNJURY_URL": deployment.url, "RUNJURY_API_KEY": deployment.api.key}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def here(deployment, example):
    return example.replace("localhost:9092", deployment.kafka_bootstrap).replace(
        "runjury.ingest.default", topic_of(deployment)
    )


def checked(deployment, thread):
    [turn] = eventually(lambda: [t for t in deployment.api.items("/v1/turns", thread=thread) if t["outcomes"]])
    return turn["answer"], statuses(turn)


def test_the_python_example_publishes_a_turn_to_kafka(deployment):
    run(deployment, sys.executable, "-c", here(deployment, KAFKA))
    assert checked(deployment, "chat-4712") == ("Yes, three are left.", ["passed"])


@pytest.mark.parametrize("compression", ["zstd", "gzip", "snappy", "lz4"])
def test_the_java_example_publishes_a_turn_to_kafka_with_any_compression(deployment, tmp_path, compression):
    thread, source = f"chat-{compression}", tmp_path / "PublishTurn.java"
    source.write_text(here(deployment, JAVA).replace("zstd", compression).replace("chat-4713", thread))
    options = ["-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={tmp_path}", "-cp", f"{own_server(fetch_kafka)}/*"]
    run(deployment, "java", *options, source)
    assert checked(deployment, thread) == ("I guarantee it.", ["failed"])
