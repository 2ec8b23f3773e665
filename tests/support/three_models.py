"""A suite with three models: the large one knows all, the small one nothing, and the free one reports no tokens."""

from tests.support.api import contains, scenario, step
from tests.support.mock_server import MockServer, completion

KNOWN = {"large": 8, "small": 0, "free": 7}
"""Of the eight questions, how many each model answers rightly."""


def respond(received):
    model = received.body["model"]
    answer = "right" if int(received.message) <= KNOWN[model] else "wrong"
    reply = completion(answer, usage=(100, 10))
    return {**reply, "usage": None} if model == "free" else reply


def suite_of(name, url, agent=None):
    prices = {"large": {"input_price": 10, "output_price": 50}, "small": {"input_price": 1, "output_price": 5}}
    models = [{"identifier": f"{name}-{size}", "base_url": url, "name": size, **prices.get(size, {})} for size in KNOWN]
    scenarios = [scenario(f"Question {number}", step(str(number), contains("right"))) for number in range(1, 9)]
    return {
        "models": models,
        "agents": [{"identifier": name, "prompt": "Answer.", **(agent or {})}],
        "evaluations": [{"identifier": name, "agents": [name], "scenarios": scenarios}],
    }


def models_of(name):
    return [f"{name}-{size}" for size in ("small", "free", "large")]


def play_all(api, name):
    """The reports of a run on each model, in the order of `models_of`."""
    with MockServer(respond) as provider:
        api.apply(suite_of(name, provider.url))
        runs = api.call("POST", f"/v1/evaluations/{name}/runs", {"models": models_of(name)})["runs"]
        return [api.finished(run["id"]) for run in runs]
