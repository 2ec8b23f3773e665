import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_contracts.agents.agents import AgentContent
from runjury_turns.agents.variables import CannotFill, asks_for, fill_variables, missing_values

NOW = datetime.fromisoformat("2026-12-25T00:30:00.5+01:00")


def fill(value=None, user=None, **variable):
    return fill_variables(AgentContent(variables=[{"name": "v", **variable}]), {"v": value}, user, NOW)


def endpoint_agent(body, url="http://agent.test", **fields):
    return AgentContent(endpoint={"url": url, "body": body}, **fields)


@pytest.mark.parametrize(
    ("kind", "value", "written", "typed"),
    [
        ("number", "1.50", "1.50", 1.5),
        ("number", 2, "2", 2),
        ("number", "-1e3", "-1e3", -1000.0),
        ("integer", "007", "007", 7),
        ("integer", 3.0, "3.0", 3),
        ("integer", 0, "0", 0),
        ("integer", "9007199254740993", "9007199254740993", 9007199254740993),
        ("boolean", "Yes", "Yes", True),
        ("boolean", False, "false", False),
        ("text", 14, "14", "14"),
        ("text", True, "true", "true"),
    ],
)
def test_a_prompt_shows_a_value_as_typed_and_the_turn_holds_its_declared_type(kind, value, written, typed):
    filled = fill(value, type=kind)
    assert filled == ({"v": written}, {"v": typed})
    assert type(filled.typed["v"]) is type(typed)


@pytest.mark.parametrize(
    ("kind", "value"),
    [("number", value) for value in (True, "nan", "1e999", "1,5", "1_000", "٣", " ")]
    + [("integer", "1.5"), ("integer", "9" * 5000), ("boolean", 1), ("text", None), ("text", "")],
    ids=lambda value: str(value)[:10],
)
def test_a_value_that_does_not_fit_names_the_variable(kind, value):
    with pytest.raises(CannotFill, match="The variable 'v' "):
        fill(value, type=kind)


@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_is_the_same_as_a_number_and_as_its_text(number):
    assert fill(number, type="number").typed == fill(str(number), type="number").typed == {"v": number}


def test_a_choice_may_be_given_as_a_number():
    assert fill(2, type="choice", choices=[1, 2]).typed == {"v": "2"}


@pytest.mark.parametrize("empty", [None, ""])
def test_an_empty_value_lets_the_default_apply(empty):
    assert fill(empty, type="integer", default=0) == ({"v": "0"}, {"v": 0})
    assert fill(empty, default="") == ({"v": ""}, {})


def test_automatic_defaults_are_in_utc_and_give_way_to_a_value():
    assert fill(auto="today").typed == {"v": "2026-12-24"}
    assert fill(auto="now").typed == {"v": "2026-12-24T23:30:00Z"}
    assert fill(auto="user", user="ann").typed == {"v": "ann"}
    assert fill(auto="user") == ({"v": ""}, {})
    assert fill("2020-01-01", auto="today").typed == {"v": "2020-01-01"}


def test_only_required_variables_without_a_value_are_missing():
    variables = [*({"name": name} for name in "abcde"), {"name": "f", "default": 1}, {"name": "g", "auto": "user"}]
    assert missing_values(AgentContent(variables=variables), {"a": 0, "b": False, "c": "", "d": None}) == list("cde")


@pytest.mark.parametrize(
    ("agent", "received"),
    [
        (AgentContent(prompt="Hi"), ""),
        (AgentContent(prompt="Hi", variables=[{"name": "a"}]), "a"),
        (endpoint_agent({"m": "{{ message }}"}), ""),
        (endpoint_agent({"deep": ["With {{values}}"]}), "ab"),
        (endpoint_agent({}, url="http://agent.test?v={{ values }}"), "ab"),
        (endpoint_agent("{{ values }}", variables=[{"name": "b"}]), "b"),
    ],
)
def test_an_agent_receives_the_values_that_it_asks_for(agent, received):
    assert "".join(name for name in "ab" if asks_for(agent, name)) == received
    assert "".join(fill_variables(agent, {"a": "A", "b": "B", "empty": ""}, None, NOW).typed) == received


def test_validating_an_agent_loads_no_http_client():
    code = "import sys, runjury_turns.agents.validation; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"aiohttp", "runjury_models"} & set(loaded)
