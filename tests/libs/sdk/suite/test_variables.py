from runjury_base.problems import FieldError

MODEL = "models:\n  - identifier: main\n    base_url: http://127.0.0.1/v1\n    name: small\n"


def test_variables_are_expanded_only_in_models_and_an_endpoints_address_and_headers(read):
    suite = read(
        "models:\n  - api_key: ${A}\n"
        "agents:\n  - prompt: ${A}\n    endpoint: {url: 'http://${A}/', headers: {k: 'Bearer ${A}'}, body: '${A}'}\n"
        "evaluations:\n  - description: ${UNSET} $${A}\n",
        environment={"A": "null"},
    )
    assert suite.document == {
        "models": [{"api_key": "null"}],
        "agents": [
            {"prompt": "${A}", "endpoint": {"url": "http://null/", "headers": {"k": "Bearer null"}, "body": "${A}"}}
        ],
        "evaluations": [{"description": "${UNSET} $${A}"}],
    }


def test_an_escape_and_a_variables_value_are_not_expanded(read):
    suite = read(MODEL + "    api_key: $${A} ${A} $A", environment={"A": "${B}\\1"})
    assert suite.document["models"][0]["api_key"] == "${A} ${B}\\1 $A"


def test_an_unquoted_variable_among_parameters_can_be_a_number(read):
    suite = read(MODEL + "    parameters:\n      seed: ${N}\n      user: '${N}'", environment={"N": "7"})
    assert suite.document["models"][0]["parameters"] == {"seed": 7, "user": "7"}


def test_unset_variables_are_reported_together_with_every_other_mistake(errors):
    text = MODEL + "    api_key: ${KEY}\n    timeout_ms: ${WAIT}\n    name: big\n    routr: true\n"
    assert errors(text) == [
        "suite.yaml:5:14: models[0].api_key: the environment variable KEY is not set",
        "suite.yaml:6:17: models[0].timeout_ms: the environment variable WAIT is not set",
        "suite.yaml:7:5: models[0].name: is given twice; the first is on line 4",
        "suite.yaml:8:5: models[0].routr: unknown field; did you mean 'router'?",
    ]


def test_a_shell_default_is_refused_without_being_quoted(errors):
    [error] = errors(MODEL + "    api_key: ${KEY:-hunter2}")
    assert "write a variable as ${NAME}" in error
    assert "hunter2" not in error


def test_a_value_is_hidden_when_the_server_quotes_it(read):
    suite = read("models:\n  - base_url: ${URL}", environment={"URL": "http://host:hunter2/v1"})
    causes = ["the port 'hunter2' is no number", "http://host:hunter2/v1 is not allowed"]
    remarks = suite.place(FieldError.at(["models", 0, "base_url"], cause) for cause in causes)
    assert [remark.message for remark in remarks] == ["the port '…' is no number", "… is not allowed"]
    assert "hunter2" not in repr(suite)
