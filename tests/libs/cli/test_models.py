import json

import pytest

from tests.support import three_models
from tests.support.mock_server import MockServer
from tests.support.three_models import models_of, suite_of

MODELS = [flag for model in models_of("shop") for flag in ("--model", model)]


@pytest.mark.long
def test_three_models_are_compared_with_one_command_and_each_is_held_to_its_own_baseline(runjury, monkeypatch):
    with MockServer(three_models.respond) as provider:
        (runjury.folder / "suite.yaml").write_text(json.dumps(suite_of("shop", provider.url, {"model": "shop-large"})))
        first = runjury("run", "suite.yaml", *MODELS, "--json", "base.json")
        monkeypatch.setitem(three_models.KNOWN, "free", 6)
        gate = "--baseline", "base.json", "--fail-on", "regression"
        second = runjury("run", "suite.yaml", *MODELS, *gate, "--json", "out.json")

    lines = first.stdout.splitlines()
    assert (first.returncode, lines[0]) == (1, "shop v1, side by side")
    assert [(line.split()[2], line.split()[3], line.split()[-1]) for line in lines[3:6]] == [
        ("shop-large", "100%", "0.012"),
        ("shop-free", "87.5%", "unknown"),
        ("shop-small", "0%", "0.0012"),
    ]
    assert second.stdout.splitlines()[-3:] == [
        "PASS  shop on shop with shop-small: nothing broke; 8 scenarios failed in the baseline too",
        "FAIL  shop on shop with shop-free: 1 scenario broke and stayed broken",
        "PASS  shop on shop with shop-large: nothing broke",
    ]
    assert [bool(run["replays"]) for run in runjury.runs()] == [False, True, False]


def test_an_endpoint_cannot_be_put_on_other_models(runjury, agent):
    result = runjury("run", "suite.yaml", *MODELS)

    assert (result.returncode, agent.messages) == (2, [])
    assert "--model: is only for an agent with a prompt or a model" in result.stderr
