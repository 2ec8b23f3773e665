"""A plain HTTP client for the public API. It shares no code with the product."""

import ssl
import time
import uuid

import httpx

NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""It trusts nobody. Every client would otherwise load the system's certificates, to speak plain HTTP."""


def eventually(look, within=60):
    """Returns the first true value of `look()`. The time is only a bound on a test that would otherwise hang."""
    began = time.monotonic()
    while not (seen := look()):
        waited = time.monotonic() - began
        assert waited < within, f"It did not happen within {within} s."
        # Looking often takes the processor from what is awaited.
        time.sleep(min(0.05 + waited / 10, 0.5))
    return seen


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def step(message, *checks):
    return {"message": message, "checks": list(checks)}


def scenario(title, *steps, **fields):
    return {"title": title, "steps": list(steps), **fields}


def contains(expected, **fields):
    return {"kind": "contains", "expected": expected, **fields}


def suite(name, url, *scenarios, model=None, agent=None, judge=None, **evaluation):
    """A model, an agent and an evaluation, all called `name`. `judge` is the address of a model that only judges."""
    models = [{"identifier": name, "base_url": url, "name": "mock", **(model or {})}]
    if judge:
        models.append({"identifier": f"{name}-judge", "base_url": judge, "name": "mock-judge"})
        evaluation["judge_model"] = f"{name}-judge"
    return {
        "models": models,
        "agents": [{"identifier": name, **({"model": name} if agent is None else agent)}],
        "evaluations": [{"identifier": name, "agents": [name], "scenarios": list(scenarios), **evaluation}],
    }


def steps_of(report):
    return [played for one in report["scenarios"] for played in one["steps"]]


def statuses(played):
    return [outcome["status"] for outcome in played["outcomes"]]


class Api:
    def __init__(self, url, key):
        self.url, self.key = url, key
        self.http = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=60, verify=NO_TLS)

    def call(self, method, path, body=None, **options):
        """The JSON of a successful reply."""
        reply = self.http.request(method, path, json=body, **options)
        assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json() if reply.content else None

    def get(self, path, **params):
        return self.call("GET", path, params=params)

    def refusal(self, status, method, path, body=None, **options):
        """The problem document of a call that must be refused with that status."""
        reply = self.http.request(method, path, json=body, **options)
        assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json"), reply.text
        assert reply.json()["status"] == status
        return reply.json()

    def errors(self, method, path, body=None, **options):
        """The message for each field of a call that must be refused as invalid."""
        return {e["field"]: e["message"] for e in self.refusal(422, method, path, body, **options)["errors"]}

    def items(self, path, **params):
        return list(self.each(path, **params))

    def each(self, path, **params):
        """Every item of a list, page after page."""
        while True:
            page = self.get(path, **params)
            yield from page["items"]
            if not page["next"]:
                return
            params["cursor"] = page["next"]

    def apply(self, document):
        return self.call("POST", "/v1/apply", document)

    def start(self, evaluation, **request):
        [run] = self.call("POST", f"/v1/evaluations/{evaluation}/runs", request)["runs"]
        return run["id"]

    def finished(self, run, within=60):
        """The report, once the run has finished."""
        eventually(lambda: self.get(f"/v1/runs/{run}")["status"] not in ("queued", "running"), within)
        return self.get(f"/v1/runs/{run}/report")

    def evaluate(self, document, **request):
        self.apply(document)
        return self.finished(self.start(document["evaluations"][0]["identifier"], **request))

    def turns_of(self, run, count, outcomes=0):
        """A run's turns, oldest first, once that many of them and of their outcomes are stored."""

        def stored():
            turns = self.items("/v1/turns", run=run, limit=500)
            return len(turns) >= count and sum(len(turn["outcomes"]) for turn in turns) >= outcomes and turns

        return eventually(stored)[::-1]

    def with_new_key(self, *scopes, **fields):
        """Another client, whose key's id is `key_id`."""
        made = self.call("POST", "/v1/keys", {"name": "test", "scopes": scopes, **fields})
        other = Api(self.url, made["key"])
        other.key_id = made["id"]
        return other
