from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.kinds.tool_use import can_pair


@given(st.lists(st.lists(st.integers(0, 5), max_size=3, unique=True), max_size=6))
def test_a_pairing_is_found_exactly_when_trying_every_choice_finds_one(options):
    assert can_pair(options) == any(len(set(choice)) == len(options) for choice in product(*options))


def test_a_long_chain_of_swaps_needs_no_recursion():
    assert can_pair([*([n, n + 1] for n in range(3000)), [0]])
