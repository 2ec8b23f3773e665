"""A valid body for each request schema, or for the operation where it has none. Each names all that it can."""

import base64

from tests.services.ingest.publishing import event
from tests.services.ingest.traces.spans import chat, export, export_logs, invoke, logged, span
from tests.support.api import contains, scenario, step
from tests.support.people import ADMIN, CAPABILITIES, PASSWORD

CSV = "question,expected\nWhere is it?,On its way.\n"
SCENARIO = scenario("Sent", step("Sent.", contains("Fine")))
CASE = {"question": "Sent?", "expected": "Fine."}


def _identifier(kind, names, operation):
    return names[kind] if f"{{{kind}}}" in operation.path else f"new-{kind}"


def _paying(names):
    """A key pays for itself, and has no `payer`."""
    return {"key": names["payer"]} if "payer" in names else {}


def _version(names):
    return f"{names['agent']}@{names['agent_version']}"


def _model(names, operation):
    return {"identifier": _identifier("model", names, operation), "base_url": names["url"], "name": "sent"}


def _agent(names, operation):
    checks = [{"name": "tone", "kind": "polite_tone", "mode": "review"}]
    identifier = _identifier("agent", names, operation)
    return {"identifier": identifier, "model": names["model"], "prompt": operation.id, "live_checks": checks}


def _evaluation(names, operation):
    identifier = _identifier("evaluation", names, operation)
    return {"identifier": identifier, "agents": [names["agent"]], "description": "Sent.", "run_as": names["key"]}


def _suite(names, _):
    agent = {"identifier": names["agent"], "model": names["model"], "prompt": "Applied."}
    evaluation = {"identifier": "applied", "agents": [names["agent"]], "scenarios": [SCENARIO]}
    return {"agents": [agent], "evaluations": [evaluation]}


def _private_suite(names, operation):
    suite = _suite(names, operation)
    suite["evaluations"][0] |= {"identifier": "played", **({"run_as": names["payer"]} if "payer" in names else {})}
    return suite


SENT = [{"role": "user", "content": "Sent."}]


def _chat(names, _):
    return {"model": _version(names), "messages": SENT, "runjury": _paying(names)}


BODIES = {
    "Suite": _suite,
    "ModelSpec": _model,
    "AgentSpec": _agent,
    "EvaluationSpec": _evaluation,
    "EvaluationDraftSpec": lambda n, op: {"agents": [n["agent"]], "scenarios": [scenario(op.id, step("Sent."))]},
    "ThreadToSave": lambda n, _: {"turn": n["turn"]},
    "ScenarioSpec": lambda n, op: {**SCENARIO, "title": op.id},
    "TestSet": lambda n, _: {"cases": [CASE]},
    "Case": lambda n, op: {**CASE, "question": op.id},
    "import_test_set": lambda n, _: CSV,
    "preview_import": lambda n, _: CSV,
    "TableFile": lambda n, _: {"file": "cases.csv", "content": base64.b64encode(CSV.encode()).decode()},
    "TrialRequest": lambda n, _: {"check": contains("Fine"), "text": "Fine."},
    "RunRequest": lambda n, _: {"agent": _version(n), "version": n["evaluation_version"]},
    "PrivateRunRequest": lambda n, op: {"suite": _private_suite(n, op)},
    "UnsavedRunRequest": lambda n, _: {"agent": _version(n), "cases": [CASE], **_paying(n)},
    "RegradeRequest": lambda n, _: {"version": n["evaluation_version"], **_paying(n)},
    "AnalysisRequest": lambda n, _: {"run": n["run"], "embedding_model": n["model"], **_paying(n)},
    "BacktestRequest": lambda n, _: {"version": n["agent_version"], **_paying(n)},
    "ScheduleSpec": lambda n, _: {"evaluation": n["evaluation"], "agents": [n["agent"]], "cron": "0 0 29 2 *"},
    "RolloutChange": lambda n, _: {"share": 0.2},
    "RolloutSpec": lambda n, op: {"content": _agent(n, op)},
    "ScheduleChange": lambda n, _: {"paused": True},
    "LabelRequest": lambda n, _: {"correct": True},
    "FeedbackRequest": lambda n, _: {"turn": n["turn"], "rating": "down", "comment": "Sent."},
    "ReviewRequest": lambda n, _: {"check": "tone"},
    "MarkRequest": lambda n, _: {"mark": "pass"},
    "ChatRequest": _chat,
    "MessagesRequest": _chat,
    "ResponsesRequest": lambda n, _: {"model": _version(n), "input": SENT, "runjury": _paying(n)},
    "GuardRequest": lambda n, _: {"agent": n["agent"], "where": "input", "messages": SENT, **_paying(n)},
    "LiteLlmRequest": lambda n, _: {"input_type": "request", "structured_messages": SENT},
    "publish_turns": lambda n, _: event(n["agent"], "sent", agent_version=n["agent_version"]),
    "export_logs": lambda n, _: export_logs([logged("1" * 32, 1, 0, "user.message", content="Sent.")]),
    "export_traces": lambda n, _: export([span("1" * 32, 1, 0, (0, 1), invoke(n["agent"]) | chat("Sent.", "Fine."))]),
    "ReplayRequest": lambda n, _: {"agent": n["agent"]},
    "NotificationsSpec": lambda n, _: {"slack_webhook": f"{n['url']}/sent"},
    "OrganizationSettings": lambda n, _: {"default_judge": n["model"], "retention_days": 30},
    "KeySpec": lambda n, _: {"name": "sent", "scopes": ["read"], "agents": [n["agent"]]},
    "KeyChange": lambda n, _: {"name": "sent"},
    "ErasureRequest": lambda n, _: {"user": n["user"]},
    "PersonSpec": lambda n, _: {"email": "sent@example.com"},
    "RoleChange": lambda n, _: {"role": "admin"},
    "PasswordReset": lambda n, _: {"password": PASSWORD},
    "PasswordChange": lambda n, _: {"current_password": PASSWORD, "password": PASSWORD},
    "PersonalTokenSpec": lambda n, _: {"name": "sent"},
    "SignIn": lambda n, _: {"organization": n["home"], "email": ADMIN, "password": PASSWORD},
    "ProviderSpec": lambda n, _: {"issuer": n["url"], "client_id": "sent"},
    "OpenIdStart": lambda n, _: {"organization": n["home"], "redirect_uri": n["url"]},
    "OpenIdFinish": lambda n, _: {"flow": "sent", "code": "sent", "state": "sent"},
    "OrganizationSpec": lambda n, _: {"name": "sent", "admin": {"email": ADMIN, "password": PASSWORD}},
    "Ceiling": lambda n, _: {"capabilities": CAPABILITIES[:1]},
}
