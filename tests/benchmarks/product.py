"""Runjury under load: started, given its one agent, and asked through its API what it has counted and stored."""

from contextlib import contextmanager

from tests.benchmarks.comparing import require
from tests.benchmarks.processes import serving, wait_until
from tests.support.api import Api
from tests.support.deployments import KEY, RUNJURY

AGENT = "support"


@contextmanager
def runjury_serve(folder):
    with serving([RUNJURY, "serve", "--data", "data"], folder, "/readyz", RUNJURY_BOOTSTRAP_KEY=KEY) as server:
        yield server, Api(server.url, KEY)


def counted(api, window="24h"):
    """How many turns have the outcomes of all their checks in the pass rates."""
    checks = api.get(f"/v1/agents/{AGENT}/live-checks", window=window)["checks"]
    return min(check["passed"] + check["failed"] + check["undecided"] for check in checks)


def counted_and_stored(api, window):
    return min(counted(api, window), api.get("/v1/trends", window=window)["agents"][0]["turns"])


def wait_until_counted(api, turns):
    """Returns once their outcomes are in the pass rates and the turns themselves are stored."""
    wait_until(lambda: counted(api) >= turns and api.get("/v1/trends")["agents"][0]["turns"] >= turns, "Counting")


def verify_stored(api, messages, answer, checks):
    """Each message is stored once, with that answer and that many passed checks, and the rates agree."""
    turns = api.items("/v1/turns", agent=AGENT, limit=500)
    require("Stored messages", sorted(turn["message"] for turn in turns), sorted(messages))
    found = {(turn["answer"], *(outcome["status"] for outcome in turn["outcomes"])) for turn in turns}
    require("Stored answers and outcomes", found, {(answer, *["passed"] * checks)})
    rates = api.get(f"/v1/agents/{AGENT}/live-checks")["checks"]
    require("Passes in the rates", [rate["passed"] for rate in rates], [len(messages)] * checks)
