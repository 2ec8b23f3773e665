"""An endpoint that streams, and recordings in other vendors' forms, through a whole run."""

from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from tests.frameworks.replies.sources import replies_of
from tests.support.api import contains, scenario, statuses, step, steps_of
from tests.support.asgi_server import serving


def test_a_streamed_answer_is_checked_whole_and_one_whose_service_crashed_errs(api, name):
    service = FastAPI()

    @service.post("/")
    async def answer(body: dict):
        async def events():
            yield "data: It has shipped\n\n"
            if body["message"] == "crash":
                raise RuntimeError("The model is gone.")
            yield "data:  today.\n\n"

        return StreamingResponse(events(), media_type="text/event-stream")

    scenarios = [scenario(message, step(message, contains("shipped"))) for message in ("fine", "crash")]
    with serving(service) as url:
        agents = [{"identifier": name, "endpoint": {"url": url}}]
        report = api.evaluate(
            {"agents": agents, "evaluations": [{"identifier": name, "agents": [name], "scenarios": scenarios}]}
        )

    fine, crashed = steps_of(report)
    assert (fine["answer"], fine["passed"]) == ("It has shipped today.", True)
    assert (crashed["answer"], crashed["passed"]) == (None, False)
    assert "broke off" in crashed["error"]


def test_each_vendors_history_is_graded_with_its_tool_calls(api, name):
    histories = [replies_of(one, "recorded")["history"] for one in ("openai_agents", "anthropic", "pydantic_ai")]
    request = {
        "name": name,
        "conversations": [{"messages": history} for history in histories],
        "methods": [{"kind": "uses_tool", "expected": "refund"}],
    }

    report = api.finished(api.call("POST", "/v1/runs", request)["runs"][0]["id"])

    assert [statuses(played) for played in steps_of(report)] == [["failed"], ["passed"]] * 3
