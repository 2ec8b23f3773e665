"""From stored turns to a verdict."""

from datetime import timedelta

import numpy as np
import pytest

from runjury_aggregator.feedback.tables import feedback
from runjury_aggregator.rollouts import store
from runjury_aggregator.rollouts.domain import ComparedTurns, Tally, changes, measures, verdict_of
from runjury_aggregator.rollouts.store import Sides
from runjury_base.ids import new_id
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck
from tests.services.aggregator.traffic import outcome

IS_CANDIDATE = np.arange(2000) % 2 == 1
NEVER = np.zeros(2000, bool)
EVERY_TENTH = np.arange(2000) % 20 < 2


def tally(failed=NEVER, undecided=NEVER, unchecked=NEVER):
    return Tally(1.0 * ~(failed | undecided | unchecked), 1.0 * failed, 1.0 * undecided)


def verdict(checked, change=None, erred=NEVER, rated_down=NEVER):
    turns = ComparedTurns(np.arange(2000), IS_CANDIDATE, erred, rated_down, {"kind": checked, "other": tally()})
    return verdict_of(measures(turns, {"kind": change, "other": None}, 0.02), 0.02)


def test_a_candidate_that_passes_as_often_is_promoted():
    assert verdict(tally())[0] == "promote"


@pytest.mark.parametrize("name", ["erred", "rated_down"])
def test_more_errors_or_thumbs_down_roll_back(name):
    how, reason = verdict(tally(), **{name: IS_CANDIDATE & EVERY_TENTH})

    assert how == "roll_back"
    assert f"worse on {'errors' if name == 'erred' else 'feedback'} (90.0% " in reason


@pytest.mark.parametrize("undecided", [~NEVER, IS_CANDIDATE, ~IS_CANDIDATE, EVERY_TENTH, IS_CANDIDATE & EVERY_TENTH])
def test_undecided_outcomes_that_could_hide_a_fall_neither_promote_nor_roll_back(undecided):
    failed = IS_CANDIDATE & EVERY_TENTH & ~undecided

    how, reason = verdict(tally(failed, undecided))

    assert (how, f"the check kind ({undecided.sum():,} undecided)" in reason) == ("wait", True)


def test_the_undecided_outcomes_of_a_turn_that_erred_count_only_as_its_error():
    erred = np.arange(2000) % 200 < 2

    assert verdict(tally(undecided=erred), erred=erred)[0] == "promote"


@pytest.mark.parametrize("unchecked", [~NEVER, IS_CANDIDATE, ~IS_CANDIDATE])
def test_a_check_that_one_side_was_never_held_to_does_not_promote(unchecked):
    assert verdict(tally(unchecked=unchecked))[0] == "wait"


@pytest.mark.parametrize("change", ["changed", "dropped"])
@pytest.mark.parametrize("failed", [NEVER, IS_CANDIDATE])
def test_a_changed_or_dropped_check_decides_nothing(change, failed):
    how, reason = verdict(tally(failed), change)

    assert (how, reason.startswith(f"The candidate {change} the check kind,")) == ("wait", True)


def test_a_changed_check_does_not_keep_another_measure_from_rolling_back():
    assert verdict(tally(), "changed", erred=IS_CANDIDATE)[0] == "roll_back"


def test_an_added_check_is_held_to_a_stable_side_that_always_passes_and_never_rolls_back():
    assert verdict(tally(unchecked=~IS_CANDIDATE), "added")[0] == "promote"
    assert verdict(tally(IS_CANDIDATE & EVERY_TENTH, unchecked=~IS_CANDIDATE), "added")[0] == "wait"


def test_an_agent_without_checks_is_not_promoted():
    turns = ComparedTurns(np.arange(2000), IS_CANDIDATE, NEVER, NEVER, {})

    assert verdict_of(measures(turns, {}, 0.02), 0.02)[0] == "wait"


def planned(name="tone", judge="small", threshold=0.5, position=0, **terms):
    return PlannedCheck.model_validate(
        {
            "position": position,
            "check": {"kind": "polite_tone", "name": name, "threshold": threshold},
            "judge": {"id": "MOD-1", "identifier": "judge", "name": judge},
            "live": {"where": "output", "mode": "review", **terms},
        }
    )


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        ([planned(sample=0.5, description="Be kind.", position=1)], {"tone": None}),
        ([planned(threshold=0.1)], {"tone": "changed"}),
        ([planned(judge="lenient")], {"tone": "changed"}),
        ([planned(mode="block")], {"tone": "changed"}),
        ([planned("renamed")], {"tone": "dropped", "renamed": "added"}),
    ],
)
def test_a_check_has_changed_if_a_turn_could_get_another_outcome(candidate, expected):
    assert changes([[planned()]], [candidate]) == expected


def test_releases_have_the_same_check_if_both_went_through_the_same_versions():
    versions = [[planned()], [planned(threshold=0.1)]]

    assert (changes(versions, versions), changes(versions, versions[1:])) == ({"tone": None}, {"tone": "changed"})


def rule(status):
    return Outcome(id=new_id("OUT"), name="rule", status=status, kind="contains", required=False, position=1)


async def stored(aggregator, unit="user", **sides):
    asked = {"by": "release", "stable": "a", "candidate": "b", "since": aggregator.clock() - timedelta(1), **sides}
    return await aggregator.db.read(lambda c: store.read(c, Sides(aggregator.organization, "support", **asked), unit))


def at(aggregator, second):
    return aggregator.clock() + timedelta(seconds=second)


async def test_only_real_turns_of_the_time_that_both_served_are_read(aggregator):
    served = [aggregator.turn(release=name, time=at(aggregator, n)) for n, name in enumerate("aabababb")]
    others = [{"origin": "try"}, {"origin": "run"}, {"draft": True}, {"pending": True}, {"agent": "sales"}]
    ignored = [aggregator.turn(release="b", time=at(aggregator, 3), **fields) for fields in others]
    await aggregator.on_turns([*served, *ignored, aggregator.turn(release="c", time=at(aggregator, 3))])

    found = await stored(aggregator)

    assert (found.since, found.until) == (at(aggregator, 2), at(aggregator, 5))
    assert found.traffic().is_candidate.tolist() == [True, False, True, False]
    assert (await stored(aggregator, since=at(aggregator, 6))).turns == ()


async def test_packed_whole_and_late_outcomes_errors_and_feedback_are_counted(aggregator):
    turns = [
        aggregator.graded(rule("passed"), outcome("f"), release="a", id="TRN-1"),
        aggregator.graded(rule("failed"), release="b", id="TRN-2"),
        aggregator.graded(rule("invalid"), release="b", id="TRN-3", error="Down."),
    ]
    await aggregator.on_turns(turns)
    await aggregator.on_outcomes([aggregator.checked(outcome("p"), release="b", id="TRN-2")])
    given = {"target": "", "given_by": "", "sees_drafts": False, "given_at": aggregator.clock()}
    of_turn = {"time": aggregator.clock(), "agent": "support", "agent_version": 1, "origin": "live", "draft": False}
    rows = [{"turn_id": "TRN-1", "rating": "up"}, {"turn_id": "TRN-2", "rating": "down"}]
    rows = [{"organization": aggregator.organization, **given, **of_turn, **row} for row in rows]
    await aggregator.db.write(lambda connection: connection.execute(feedback.insert(), rows).rowcount)

    found = (await stored(aggregator, since=None)).traffic()

    counts = {name: [list(column) for column in vars(one).values()] for name, one in found.checks.items()}
    assert counts == {"rule": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "polite": [[0, 1, 0], [1, 0, 0], [0, 0, 0]]}
    assert (found.erred.tolist(), found.rated_down.tolist()) == ([False, False, True], [False, True, False])


@pytest.mark.parametrize(("unit", "expected"), [("user", [0, 0, 0, 0, 1, 1]), ("thread", [0, 1, 2, 2, 3, 3])])
async def test_a_unit_is_a_user_or_a_thread_and_else_the_other(aggregator, unit, expected):
    whose = [("t1", "ann"), ("t2", "ann"), ("TRN-2", "ann"), ("TRN-3", "ann"), ("ann", None), ("ann", None)]
    turns = [
        aggregator.turn(id=f"TRN-{n}", thread=thread, user=user, release="ab"[n % 2])
        for n, (thread, user) in enumerate(whose)
    ]
    await aggregator.on_turns(turns)

    assert (await stored(aggregator, unit)).traffic().units.tolist() == expected


@pytest.mark.parametrize(("count", "restarts"), [(4, 0), (5, 1), (6, 1), (7, 2)])
async def test_past_the_most_turns_the_older_half_is_left_out(aggregator, monkeypatch, count, restarts):
    monkeypatch.setattr(store, "MOST_TURNS", 4)
    fields = [{"agent_version": 1 + n % 2, "time": at(aggregator, n)} for n in range(count)]
    await aggregator.on_turns([aggregator.graded(outcome("f"), rollout="ROL-1", **one) for one in fields])

    found = await stored(aggregator, by="version", stable=1, candidate=2, rollout="ROL-1")

    assert found.restarts == restarts
    assert (found.since, found.until) == (at(aggregator, 2 * restarts), at(aggregator, count - 1))
    assert found.traffic().checks["polite"].failed.tolist() == [1] * (count - 2 * restarts)


def test_each_later_test_takes_less_of_the_risk():
    turns = ComparedTurns(np.arange(2000), IS_CANDIDATE, EVERY_TENTH, NEVER, {})

    first, second, third = (measures(turns, {}, 0.02, restarts)[0] for restarts in range(3))

    assert third.low < second.low < first.low < first.high < second.high < third.high


async def test_a_rollouts_turns_are_found_without_reading_the_others(aggregator):
    await aggregator.on_turns([aggregator.turn(rollout="ROL-1")])
    sides = Sides(aggregator.organization, "support", "version", 1, 2, "ROL-1")

    plans = await aggregator.plans(lambda connection: store.read(connection, sides, "thread"))

    assert ["by_rollout_time" in plan and "SCAN" not in plan for plan in plans[:3] + plans[4:]] == [True] * 4, plans
