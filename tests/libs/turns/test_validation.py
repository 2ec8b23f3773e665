import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_base.problems import MOST_ERRORS
from runjury_contracts.agents.agents import AgentContent
from runjury_turns.agents.validation import agent_errors


def errors(**agent):
    return [str(error) for error in agent_errors(AgentContent(**agent))]


def endpoint_errors(**fields):
    return errors(endpoint={"url": "http://agent.test", **fields})


def test_sound_agents_have_no_errors():
    variables = [{"name": "n", "type": "number", "default": "1.50"}, {"name": "day", "auto": "today"}]
    assert errors(prompt='{{ n }} {{day}} {"a": {"b": 1}}', variables=variables) == []
    paths = {"answer": "messages[-1:].content | join('', @)", "tool_calls": "steps[].{name: tool, args: input}"}
    assert endpoint_errors(url="http://agent.test/{{ thread }}?u={{ user }}", **paths) == []


def test_an_undeclared_placeholder_is_named_once_with_the_nearest_variable():
    assert errors(prompt="{{ compny }} {{compny}}", variables=[{"name": "company"}]) == [
        "prompt: {{ compny }} is not declared in variables; did you mean 'company'?"
    ]


def test_errors_are_bounded():
    assert len(errors(prompt="".join(f"{{{{ v{n} }}}}" for n in range(1000)))) == MOST_ERRORS


@pytest.mark.parametrize(
    ("variable", "error"),
    [
        ({"name": "first"}, "name: 'first' is declared twice"),
        ({"type": "choice"}, "choices: is required for the type choice"),
        ({"choices": ["a"]}, "choices: is only for the type choice, and the type is text"),
        ({"type": "choice", "choices": ["a"], "default": "b"}, "default: must be one of 'a'"),
        ({"type": "integer", "default": 1.5}, "default: must be a whole number"),
        ({"type": "number", "default": False}, "default: must be a number"),
        ({"default": "a", "auto": "user"}, "auto: give either default or auto, not both"),
        ({"type": "number", "auto": "now"}, "auto: now fills only the type text, and the type is number"),
    ],
)
def test_a_variables_error_names_its_field(variable, error):
    assert errors(variables=[{"name": "first"}, {"name": "second", **variable}]) == [f"variables[1].{error}"]


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        ({"url": "http://{{user}}.agent.test"}, "url: a placeholder may not stand in the host"),
        ({"url": "http://agent.test/{{ thred }}"}, "url: unknown placeholder {{ thred }}; did you mean 'thread'?"),
        ({"body": {"a": ["Hi {{ mesage }}"]}}, "body.a[0]: unknown placeholder {{ mesage }}"),
        ({"body": "{{ values.plan }}"}, "body: unknown placeholder {{ values.plan }}; did you mean 'values'?"),
        ({"answer": ""}, "answer: is not valid JMESPath"),
        ({"topics": "$.a"}, "topics: is not valid JMESPath"),
        ({"tool_calls": "a["}, "tool_calls: is not valid JMESPath"),
        ({"context": "lenght(a)"}, "context: JMESPath has no function 'lenght'; did you mean 'length'?"),
        ({"tool_searches": "(" * 999}, "tool_searches: is "),
        ({"answer": "a" * 1001}, "answer: must be at most 1,000 characters"),
        ({"answer": " | ".join(["[@, @]"] * 40)}, "answer: could copy the reply"),
    ],
)
def test_an_endpoints_error_names_its_field(fields, start):
    [error] = endpoint_errors(**fields)
    assert error.startswith(f"endpoint.{start}")


@pytest.mark.filterwarnings("ignore:deprecated string literal syntax")
@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"a.[]{}()*?:,|&@!`'\"1-<", "abs", "`1`", "=="]), max_size=7).map("".join))
def test_any_path_is_accepted_or_explained(path):
    assert all(error.startswith("endpoint.answer: ") for error in endpoint_errors(answer=path))
