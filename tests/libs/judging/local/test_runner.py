import asyncio

import pytest

from runjury_checks import local_models
from runjury_judging.embeddings.embedder import NoEmbeddings
from runjury_judging.embeddings.local import LocalEmbedder
from runjury_judging.local import runner
from runjury_judging.local.runner import ModelRunner, NoLocalModel


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    monkeypatch.setattr(local_models, "are_installed", lambda: True)


async def test_callers_that_come_together_share_one_load():
    loads = []
    model = ModelRunner("small", "RUNJURY_MODEL", lambda name: loads.append(name) or "network")

    assert await asyncio.gather(model.network(), model.network()) == ["network", "network"]
    assert loads == ["small"]


@pytest.mark.parametrize(("pause", "attempts"), [(3600, 1), (0, 2)])
async def test_a_failure_to_load_is_only_logged_and_is_tried_again_after_a_pause(monkeypatch, caplog, pause, attempts):
    def load(name):
        raise OSError("the proxy refused")

    monkeypatch.setattr(runner, "RETRY_SECONDS", pause)
    model = ModelRunner("small", "RUNJURY_MODEL", load)

    for _ in range(2):
        with pytest.raises(NoLocalModel, match=r"^The local model small \(RUNJURY_MODEL\) could not be loaded"):
            await model.network()

    assert caplog.text.count("the proxy refused") == attempts


async def test_without_the_extra_the_reason_says_what_to_install(monkeypatch):
    monkeypatch.setattr(local_models, "are_installed", lambda: False)

    with pytest.raises(NoEmbeddings, match=r"pip install 'runjury\[embeddings\]'"):
        await LocalEmbedder("small").embed(["Hello."])
