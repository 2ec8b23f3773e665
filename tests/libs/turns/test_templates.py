from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_turns.agents.variables import CannotFill, fill_body, fill_text, fill_url


def test_a_value_is_never_expanded_again_and_nothing_else_is_evaluated():
    values = {"a": r"{{ b }} \1", "b": "B"}
    assert fill_text("{{a}} {{  b }} {{ 7*7 }} {{ a.b }}", values) == r"{{ b }} \1 B {{ 7*7 }} {{ a.b }}"


def test_a_placeholder_alone_is_a_json_value_and_inside_a_string_is_text():
    template = {"a": ["{{ values }}", "{{ user }}", 1], "{{ message }}": "{{ message }}/{{ values }}/{{ user }}"}
    values = {"message": 'Say "{{ user }}"', "values": {"n": 1}, "user": None}
    assert fill_body(template, values) == {"a": [{"n": 1}, None, 1], 'Say "{{ user }}"': 'Say "{{ user }}"/{"n": 1}/'}


@given(st.text(min_size=1).filter(lambda text: text not in (".", "..")))
def test_no_value_changes_the_structure_of_a_url(user):
    url = urlsplit(fill_url("http://agent.test/u/{{ user }}/chat?u={{ user }}", {"user": user}))
    assert (url.netloc, url.fragment, parse_qsl(url.query)) == ("agent.test", "", [("u", user)])
    assert [unquote(step) for step in url.path.split("/")] == ["", "u", user, "chat"]


def test_a_placeholder_in_the_host_is_not_filled():
    with pytest.raises(CannotFill, match="host"):
        fill_url("http://agent.test{{user}}/chat", {"user": ".example"})
