"""A stand-in judge that also explains failures, and the conversations that it is given."""

import json

from tests.support.api import eventually
from tests.support.scripted_judge import ScriptedJudge


def finding(pattern="incomplete_execution", summary="Stops early", place="turn 1", reason="It stopped."):
    return {"reason": reason, "place": place, "pattern": pattern, "summary": summary}


class Explainer(ScriptedJudge):
    """`findings` is a function of what was `Asked`. By default every judged check fails."""

    def __init__(self, findings=lambda asked: [finding()], passes=lambda asked: False, **script):
        super().__init__(passes, **script)
        self.findings = findings

    def _findings(self, asked):
        return {"findings": self.findings(asked)}


def offered(asked, field):
    return asked.schema["findings"]["items"]["properties"][field]["enum"]


def recording(message, answer="No.", *calls, **fields):
    """Each call is a name, its arguments and its result."""
    messages = [{"role": "user", "content": message}]
    for at, (name, arguments, result) in enumerate(calls):
        function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        messages += [
            {"role": "assistant", "tool_calls": [{"id": f"c{at}", "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": f"c{at}", "content": result},
        ]
    return {"messages": [*messages, {"role": "assistant", "content": answer, "tool_calls": []}], **fields}


def graded(api, name, conversations, *methods, within=60, **fields):
    """The report. By default, a rule fails every answer."""
    methods = methods or [{"kind": "contains", "expected": "what no answer holds"}]
    request = {"name": name, "conversations": conversations, "methods": methods, **fields}
    [run] = api.call("POST", "/v1/runs", request)["runs"]
    return api.finished(run["id"], within)


def ended(api, path, within=60):
    def look():
        reply = api.http.get(path)
        return reply.is_success and reply.json()["status"] not in ("queued", "running") and reply.json()

    return eventually(look, within)


def analysed(api, within=60, **request):
    return ended(api, f"/v1/analyses/{api.call('POST', '/v1/analyses', request)['id']}", within)


def members_of(api, analysis):
    """Each member of each cluster, with its cluster."""
    path = f"/v1/analyses/{analysis['id']}/clusters"
    return [(c, member) for c in api.items(path) for member in api.items(f"{path}/{c['id']}/members", limit=500)]
