from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from runjury_kit.jobs.queue import Candidate, share_out

lanes = st.dictionaries(
    st.tuples(st.sampled_from("ABC"), st.sampled_from("xyz")),
    st.fixed_dictionaries({"waiting": st.integers(0, 8), "busy": st.integers(0, 4), "limit": st.integers(1, 8)}),
)


@given(lanes, st.integers(0, 30))
def test_slots_are_all_used_in_order_within_limits_and_nobody_gets_ahead_of_one_who_waits(lanes, slots):
    candidates = {
        f"{lane}{at}": Candidate(f"{lane}{at}", *lane, state["limit"])
        for lane, state in lanes.items()
        for at in range(state["waiting"])
    }
    busy = Counter({lane: state["busy"] for lane, state in lanes.items()})

    chosen = share_out(slots, candidates.values(), busy.elements())

    given_to = Counter((candidates[one].organization, candidates[one].lane) for one in chosen)
    room = {lane: min(state["waiting"], max(0, state["limit"] - state["busy"])) for lane, state in lanes.items()}
    assert len(chosen) == min(slots, sum(room.values()))
    assert sorted(chosen) == sorted(f"{lane}{at}" for lane, count in given_to.items() for at in range(count))
    by_lane = busy + given_to
    by_organization = Counter(organization for organization, _ in by_lane.elements())
    for served in given_to:
        assert given_to[served] <= room[served]
        for waiting in (lane for lane in lanes if given_to[lane] < room[lane]):
            assert by_organization[served[0]] <= by_organization[waiting[0]] + 1
            assert served[0] != waiting[0] or by_lane[served] <= by_lane[waiting] + 1


def test_no_lane_always_loses_a_tie():
    candidates = [Candidate(lane, "acme", lane, 1) for lane in "abc"]
    assert {share_out(1, candidates, [])[0] for _ in range(200)} == set("abc")
