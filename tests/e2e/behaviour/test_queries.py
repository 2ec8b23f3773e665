"""A query is read whole, or refused."""

import re

import openai


def test_a_mistyped_filter_is_refused_with_the_nearest_name(api):
    errors = api.errors("GET", "/v1/turns?stauts=failed&limit=1")

    assert errors == {"stauts": "unknown parameter; did you mean 'status'?"}


def test_a_second_value_is_refused_unless_the_parameter_is_a_list(api):
    assert "takes one value" in api.errors("GET", "/v1/turns?thread=a&thread=b")["thread"]
    assert api.get("/v1/turns", thread="none such", origin=["live", "run"])["items"] == []


def test_every_route_refuses_a_parameter_that_it_does_not_describe(api):
    posts = "chat/completions|responses|messages|traces|logs|sessions(/openid/.*)?"
    others = re.compile(rf"post /v1/({posts})|get /v1/models(/\{{model\}})?")
    paths = api.get("/openapi.json")["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if not others.fullmatch(f"{method} {path}")]

    assert len(routes) > 100
    for method, path in routes:
        assert list(api.errors(method.upper(), re.sub(r"\{\w+\}", "1", path) + "?nonsense=1")) == ["nonsense"], path


def test_clients_of_other_protocols_may_add_their_own_parameters(api, agent, name):
    model = {"identifier": name, "base_url": agent.url, "name": "mock"}
    api.apply({"models": [model], "agents": [{"identifier": name, "model": name}]})
    with openai.OpenAI(base_url=f"{api.url}/v1", api_key=api.key, default_query={"api-version": "1"}) as client:
        reply = client.chat.completions.create(model=name, messages=[{"role": "user", "content": "Hi"}])
        listed = client.models.with_raw_response.list()

    assert (reply.choices[0].message.content, listed.status_code) == ("You said: Hi", 200)
    assert api.http.post("/v1/traces?tenant=shop", json={"resourceSpans": []}).status_code == 200
