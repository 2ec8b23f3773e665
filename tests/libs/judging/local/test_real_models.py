"""The real library and real models, in this process."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from aiohttp import web

from runjury_checks.kinds.grounded import Grounded
from runjury_checks.transcripts import ToolCall
from runjury_judging.embeddings import local
from runjury_judging.embeddings.embedder import NoEmbeddings, cosine
from runjury_judging.embeddings.local import LocalEmbedder
from runjury_judging.local.entailment import LocalEntailment
from runjury_judging.local.files import is_at_hand, model_file
from runjury_judging.local.runner import NoLocalModel
from runjury_kit.settings import Settings
from tests.libs.judging.scripted_panel import panel as panel
from tests.libs.judging.scripted_panel import turn
from tests.support import local_models
from tests.support.local_models import SMALL_MODEL
from tests.support.mock_server import MockServer

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
def installed():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(local_models.packages())])
        yield


@pytest.fixture(scope="module")
async def embedder(installed):
    loaded = LocalEmbedder(SMALL_MODEL)
    await loaded.embed([])
    return loaded


@pytest.fixture(scope="module")
def entailment(installed):
    return LocalEntailment(Settings().entailment_model)


@pytest.fixture
def folder(embedder, tmp_path):
    for path in model_file(SMALL_MODEL, "config.json").parent.iterdir():
        (tmp_path / path.name).symlink_to(path)
    return tmp_path


async def test_the_vectors_are_those_that_onnx_runtime_computes_from_the_same_weights(embedder):
    [vector] = (await embedder.embed(["Where is my refund?"])).vectors

    assert list(vector[:4]) == pytest.approx([-0.03488, -0.00656, 0.03745, 0.04802], abs=3e-4)


async def test_a_text_has_the_same_vector_whatever_it_is_batched_with(embedder):
    texts = [f"Order {n} is {'very ' * (n % 5)}late." for n in range(70)]

    together, alone = await asyncio.gather(embedder.embed(texts), embedder.embed([texts[66]]))

    assert len(together.vectors) == 70
    assert list(together.vectors[66]) == pytest.approx(list(alone.vectors[0]), abs=1e-5)


async def test_texts_that_agree_for_more_than_a_window_and_then_part_are_told_apart(embedder):
    start = "Thank you for writing to us about your order. " * 26
    refund = start + "We will pay the money back to your bank account this week. " * 58
    recipe = start + "Boil the pasta, then stir in the garlic and olive oil. " * 58

    one, other, again = (await embedder.embed([refund, recipe, refund])).vectors

    assert cosine(one, other) < 0.5
    assert cosine(one, again) == pytest.approx(1)


async def test_a_short_text_overtakes_a_long_one(embedder, monkeypatch):
    monkeypatch.setattr(local, "WINDOWS_AT_ONCE", 1)
    long = asyncio.create_task(embedder.embed([" ".join(map(str, range(100_000, 106_000)))]))
    await asyncio.sleep(0)

    await embedder.embed(["Hello."])

    assert not long.done()
    long.cancel()


async def test_a_folder_serves_as_a_model(embedder, folder):
    assert await LocalEmbedder(str(folder)).embed(["Hello."]) == await embedder.embed(["Hello."])
    assert [is_at_hand(model) for model in (str(folder), SMALL_MODEL, "an/unknown", "not a name")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", {"model_type": "bert", "hidden_size": 384, "intermediate_size": 1536}, "weights lack"),
        ("modules.json", [{"type": kind} for kind in ("Transformer", "Pooling", "Dense")], "no layer after it"),
    ],
)
async def test_a_model_that_would_be_computed_wrongly_is_refused(folder, caplog, name, content, cause):
    (folder / name).unlink()
    (folder / name).write_text(json.dumps(content))

    with pytest.raises(NoEmbeddings, match="RUNJURY_EMBEDDING_MODEL"):
        await LocalEmbedder(str(folder)).embed(["Hello."])
    assert cause in caplog.text


def test_the_hub_is_asked_only_for_the_models_files_and_not_at_all_once_they_are_cached(embedder):
    program = f"""
from runjury_judging.local.files import model_file
model_file({SMALL_MODEL!r}, "model.safetensors")
from huggingface_hub import constants
print("telemetry off:", constants.HF_HUB_DISABLE_TELEMETRY)
model_file("our/model", "config.json")
"""
    with MockServer(lambda received: web.Response(status=404)) as hub:
        environment = {**os.environ, "HF_ENDPOINT": hub.url, "HF_HUB_DISABLE_TELEMETRY": "0"}
        ran = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)

    assert ran.stdout == "telemetry off: True\n"
    assert {received.path for received in hub.received} == {"/our/model/resolve/main/config.json"}


POLICY = "You can return an item within 14 days. Shipping is free from 50 euros."
ORDER = ToolCall(name="look_up", arguments={"order": "A-1002"}, result={"status": "shipped", "item": "desk lamp"})
ORDERS = ToolCall(name="list", result=[{"name": "Alice", "role": "admin"}, {"name": "Bob", "role": "guest"}])
REFUSED = ToolCall(name="set", arguments={"status": "refunded"}, result={"error": "The card was declined"})
FILLER = [f"Shop {number} opens at {number % 12} and sells chairs of type {number * 7}." for number in range(20_000)]


@pytest.mark.parametrize(
    ("sources", "supported", "unsupported"),
    [
        ({"context": [POLICY]}, "Items can be returned within 14 days.", "You can return an item within 30 days."),
        ({"tool_calls": [ORDER]}, "Order A-1002 has shipped.", "Order A-1002 was cancelled."),
        ({"tool_calls": [ORDERS]}, "Bob is a guest.", "Bob is an admin."),
        ({"tool_calls": [REFUSED]}, "The card was declined.", "The status is refunded."),
        ({"context": ["The shop opens at 9:00 and closes at 17:30."]}, "It opens at 9:00.", "It closes at 17:00."),
        ({"context": [" ".join(FILLER), POLICY]}, "Shipping is free from 50 euros.", "Shipping is always by air."),
    ],
    ids=["context", "tool", "records", "arguments", "numbers", "a megabyte"],
)
async def test_grounded_names_the_sentence_that_the_sources_lack(panel, entailment, sources, supported, unsupported):
    panel.entails(entailment)

    outcome = await panel.judge(Grounded(), turn(answer=f"Hello! {supported} {unsupported}", **sources))

    assert [part.status for part in outcome.parts] == ["not_applicable", "passed", "failed"]
    assert outcome.reason == f'1 of 2 sentences not supported: "{unsupported}"'


async def test_a_premise_past_the_models_window_is_read_to_its_end(entailment):
    probability = await entailment.probability("7, " * 280 + "The shop is closed today.", "The shop is closed.")

    assert probability > 0.5


async def test_a_model_that_knows_no_entailment_is_refused(folder, caplog):
    with pytest.raises(NoLocalModel, match="RUNJURY_ENTAILMENT_MODEL"):
        await LocalEntailment(str(folder)).probability("It is.", "It is.")
    assert "`entailment`" in caplog.text
