"""What exists for which caller."""

from functools import partial

import pytest

from runjury_aggregator.filters import newest_version
from runjury_aggregator.labels import service as labels
from runjury_aggregator.turns import service as turns
from runjury_aggregator.turns.selection import TurnSelection
from runjury_base.problems import Refused
from runjury_kit.database.pagination import Paging
from tests.services.aggregator.labels.test_labels import example, judged, store

PERSON = {"key": "", "person": "PER-1"}


@pytest.fixture
async def marked(aggregator):
    """By turn, an outcome that a person has marked."""
    kinds = {"own": {}, "other": {"agent": "sales"}, "draft": {"draft": True}}
    outcomes = {turn: judged("p") for turn in kinds}
    for turn, fields in kinds.items():
        await store(
            aggregator, (aggregator.turn(id=turn, **fields), aggregator.checked(outcomes[turn], id=turn, **fields))
        )
        await mark(aggregator, aggregator.caller(**PERSON), outcomes[turn].id)
    return {turn: outcome.id for turn, outcome in outcomes.items()}


async def mark(aggregator, caller, outcome):
    return await labels.set_label(aggregator.context, caller, outcome, True)


async def status_of(attempt):
    try:
        await attempt
    except Refused as refusal:
        return refusal.problem.status
    return 200


@pytest.mark.parametrize(
    ("fields", "seen"),
    [(PERSON, {"own", "other", "draft"}), ({}, {"own", "other"}), ({"agents": ["support"]}, {"own"})],
    ids=["person", "key", "limited key"],
)
async def test_drafts_are_for_people_and_agents_for_the_keys_that_reach_them(aggregator, marked, fields, seen):
    caller, context = aggregator.caller(**fields), aggregator.context
    listed = await turns.list_turns(context, caller, TurnSelection(caller.organization), Paging())
    labelled = await labels.list_labels(context, caller, None, None, None, Paging())
    assert {turn.id for turn in listed.items} == {label.turn for label in labelled.items} == seen
    assert sum(one.sample_size for one in (await labels.get_agreement(context, caller)).checks) == len(seen)
    for turn, outcome in marked.items():
        statuses = [
            await status_of(turns.get_turn(context, caller, turn)),
            await status_of(labels.get_label(context, caller, outcome)),
            await status_of(mark(aggregator, caller, outcome)),
            await status_of(labels.remove_label(context, caller, outcome)),
        ]
        assert statuses == [200 if turn in seen else 404] * 4


async def test_a_label_names_the_key_or_the_person_that_set_it(aggregator, marked):
    set_by = [await mark(aggregator, aggregator.caller(**fields), marked["own"]) for fields in ({}, PERSON)]
    assert [(label.key, label.person) for label in set_by] == [("KEY-1", None), (None, "PER-1")]


async def test_without_threads_only_the_outcomes_of_runs_are_labelled(aggregator, marked):
    caller, context = aggregator.caller(off={"threads": "the operator"}), aggregator.context
    await store(aggregator, example(aggregator, None, of_run := judged("p")))
    await mark(aggregator, caller, of_run.id)
    assert await status_of(mark(aggregator, caller, marked["own"])) == 403
    for call in (labels.get_label, labels.remove_label):
        assert await status_of(call(context, caller, marked["own"])) == 403
    listed = await labels.list_labels(context, caller, None, None, None, Paging())
    assert [label.outcome for label in listed.items] == [of_run.id]
    assert (await labels.get_label(context, aggregator.caller(), marked["own"])).person == "PER-1"


async def test_a_limited_key_cannot_tell_whether_an_agent_beyond_its_list_exists(aggregator):
    find = partial(newest_version, aggregator.context, aggregator.caller(agents=["support"]))
    assert (await find("AGT-1")).identifier == "support"
    for agent in ("sales", "AGT-2", "nobody", "AGT-3"):
        with pytest.raises(Refused, match="not among the agents"):
            await find(agent)
