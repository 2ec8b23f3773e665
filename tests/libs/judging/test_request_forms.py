import pytest
from aiohttp import web

from runjury_checks.kinds.safety import Safety
from runjury_models.chat import memory
from tests.libs.judging.scripted_panel import verdict


def refusing(*names, status=400):
    def respond(received):
        refused = received.body.keys() & set(names)
        return web.json_response({"error": {"message": "Unsupported."}}, status=status) if refused else verdict(1)

    return respond


def sent(panel):
    """The names of the parameters in each request since the last look."""
    names = [body.keys() - {"model", "messages"} for body in panel.requests]
    panel.provider.received.clear()
    return names


async def test_nothing_is_sent_by_default_but_temperature_0_and_a_schema_with_the_reason_before_the_score(panel):
    await panel.decide()

    [request] = panel.requests
    assert request["model"] == "large-2"
    assert list(request["response_format"]["json_schema"]["schema"]["properties"]) == ["reason", "score"]
    assert request["temperature"] == 0
    assert sent(panel) == [{"response_format", "temperature"}]


async def test_the_users_parameters_are_sent_except_those_meant_for_an_agent(panel):
    for_agent = {"tools": [{}], "tool_choice": "required", "n": 3, "stop": ["}"], "response_format": {"type": "text"}}

    await panel.decide(parameters={"temperature": 0.3, "reasoning_effort": "low", **for_agent})

    assert (panel.requests[0]["temperature"], panel.requests[0]["response_format"]["type"]) == (0.3, "json_schema")
    assert sent(panel) == [{"temperature", "reasoning_effort", "response_format"}]


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize(
    ("refused", "calls"), [(["temperature"], 2), (["response_format"], 3), (["temperature", "response_format"], 4)]
)
async def test_a_refused_request_is_made_plainer_and_later_checks_cost_one_call(panel, refused, calls, status):
    panel.provider.respond = refusing(*refused, status=status)
    parameters = {"temperature": 0, "max_tokens": 500}
    forms = [
        {"max_tokens", *more} for more in (["temperature", "response_format"], ["response_format"], ["temperature"], [])
    ]

    assert (await panel.decide(parameters=parameters)).status == "passed"
    assert sent(panel) == forms[:calls]
    assert (await panel.decide(parameters=parameters)).status == "passed"
    assert sent(panel) == [forms[calls - 1]]


async def test_a_refusal_of_every_form_is_undecided_and_teaches_nothing(panel):
    panel.provider.respond = refusing("messages")

    decision = await panel.decide()

    assert decision.status == "undecided"
    assert "HTTP 400: Unsupported." in decision.reason
    assert sent(panel) == [{"response_format", "temperature"}, {"response_format"}, {"temperature"}, set()]
    panel.replies(verdict(1))
    await panel.decide()
    assert sent(panel) == [{"response_format", "temperature"}]


@pytest.mark.parametrize("other", [{"id": "MOD2"}, {"name": "large-3"}, {"parameters": {"top_p": 1}}])
async def test_what_one_model_refused_is_still_tried_on_another(panel, other):
    panel.provider.respond = refusing("response_format")
    await panel.decide()
    sent(panel)

    await panel.decide(**other)

    assert "response_format" in sent(panel)[0]


async def test_the_model_that_was_used_longest_ago_is_forgotten(panel, monkeypatch):
    monkeypatch.setattr(memory, "MOST_FACTS", 2)
    panel.provider.respond = refusing("response_format")

    calls = []
    for model in "abacab":
        await panel.decide(id=model)
        calls.append(len(sent(panel)))

    assert calls == [3, 3, 1, 3, 1, 3]


async def test_a_provider_that_refuses_only_the_bounds_of_a_schema_keeps_the_schema(panel):
    script, refusal = panel.script(), {"error": "maxLength is not supported"}
    panel.provider.respond = lambda received: (
        web.json_response(refusal, status=400) if "maxLength" in str(received.body) else script(received)
    )

    assert [(await panel.decide(Safety())).status for _ in range(2)] == ["passed"] * 2
    assert sent(panel) == [{"response_format", "temperature"}] * 3


@pytest.mark.parametrize(("name", "kept"), [("temperature", {"response_format"}), ("response_format", {"temperature"})])
async def test_a_refusal_that_names_a_parameter_costs_one_call_and_only_that_parameter(panel, name, kept):
    refusal = {"error": {"message": f"Unsupported value: '{name}' does not support this with this model."}}
    panel.provider.respond = lambda received: (
        web.json_response(refusal, status=400) if name in received.body else verdict(1)
    )

    assert (await panel.decide()).status == "passed"
    assert sent(panel) == [{"response_format", "temperature"}, kept]


async def test_our_temperature_goes_before_the_users_sampling_does(panel):
    panel.provider.respond = refusing("temperature")

    await panel.decide(parameters={"top_p": 0.1})

    assert sent(panel)[-1] == {"response_format", "top_p"}
