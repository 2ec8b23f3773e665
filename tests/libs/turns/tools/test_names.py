import re

from hypothesis import example, given
from hypothesis import strategies as st

from runjury_turns.tools.offer import aliases

NAMES = st.text("a._é1 -", min_size=1, max_size=3) | st.text("ab", max_size=2).map(lambda end: "x" * 63 + end)
VALID = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


@given(st.lists(NAMES, unique=True, max_size=30), st.sets(NAMES, max_size=3))
@example(["a.b", "a b", "a_b"], {"a_b"})
def test_aliases_are_valid_and_distinct_and_a_valid_name_is_kept(names, reserved):
    found = aliases(names, reserved)
    assert list(found) == names
    assert len(set(found.values()) - reserved) == len(names)
    for name, alias in found.items():
        assert VALID.fullmatch(alias)
        assert (alias == name) == (bool(VALID.fullmatch(name)) and name not in reserved)
        assert alias == name or alias not in names
