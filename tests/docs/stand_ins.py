"""One loopback server that answers for every model, agent and service that the manual names."""

import json

from tests.docs.pages import code_blocks
from tests.support.scripted_judge import ScriptedJudge

ANSWER = "You sent it back yesterday, so your refund comes within 14 days."
[POLICY_REPLY] = map(json.loads, code_blocks("docs/reference/http-checks.md", "json"))


def respond(received):
    if received.path == "/policy":
        return POLICY_REPLY
    if received.path.endswith("/embeddings"):
        return {"data": [{"index": at, "embedding": [1, 0]} for at, _ in enumerate(received.body["input"])]}
    if not received.path.endswith("/chat/completions"):
        return {"answer": ANSWER, "reply": {"text": ANSWER, "sources": [{"text": "A refund takes 14 days."}]}}
    if "response_format" in received.body:
        # The sample suite's check of tone is optional, so its runs pass and still have a failure to analyse.
        about_tone = "professional" in json.dumps(received.body["messages"])
        return ScriptedJudge(passes=lambda asked: not about_tone)(received)
    return ANSWER
