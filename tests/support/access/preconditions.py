"""What it takes for every operation to succeed in one organization."""

from contextlib import contextmanager

from tests.services.ingest.publishing import event, publish
from tests.support.access import samples
from tests.support.access.bodies import CASE
from tests.support.api import contains
from tests.support.mock_server import Gate

LAST = ["publish_evaluation_draft", "delete_run", "delete_evaluation", "create_erasure", "revoke_key"]
LAST += ["change_own_password", "sign_out"]
"""They take away what other calls need."""


def order(operation):
    removing = operation.method == "DELETE"
    if operation.id == "start_review":
        # Before other calls reword the agent's checks.
        return -2, False, 0
    return LAST.index(operation.id) if operation.id in LAST else -1, removing, -len(operation.path)


@contextmanager
def prepared(operation, names, aide, models):
    """Names with which the operation has something to change. Cancelling what has ended would leave no entry."""
    run = {"agent": names["agent"], "key": names["key"], "cases": [CASE], "methods": [contains("Fine")]}
    started = {
        "run": ("/v1/runs", run),
        "backtest": (f"/v1/agents/{names['agent']}/backtests", {"key": names["key"]}),
        "analysis": ("/v1/analyses", {"agent": names["agent"], "key": names["key"], "embedding_model": names["model"]}),
    }
    fresh = {"delete_agent": {"agent": "new-agent"}, "delete_model": {"model": "new-model"}}.get(operation.id, {})
    if "/drafts/{" in operation.path:
        fresh = samples.make_drafts(aide, names)
    elif operation.id == "ensure_analysis_of_run":
        fresh = {"run": aide.finished(aide.call("POST", *started["run"])["runs"][0]["id"])["id"]}
    elif "{rollout}" in operation.path:
        fresh = {"rollout": samples.start_rollout(aide, names["agent"], names["model"])}
    elif operation.id == "discard_rejected_events":
        publish(aide.with_new_key("publish"), event("nobody"))
    elif operation.id.startswith("cancel_"):
        kind, models.gate = operation.id.removeprefix("cancel_"), Gate()
        reply = aide.call("POST", *started[kind])
        fresh = {kind: reply.get("runs", [reply])[0]["id"]}
    try:
        yield names | fresh
    finally:
        models.gate.open()
        if operation.id in ("start_rollout", "change_rollout"):
            # Nothing else could be published meanwhile.
            rollouts = f"/v1/agents/{names['agent']}/rollouts"
            aide.http.post(f"{rollouts}/{aide.items(rollouts)[0]['id']}/roll-back")
