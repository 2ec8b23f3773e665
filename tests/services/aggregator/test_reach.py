"""What exists for which caller."""

from functools import partial
from types import SimpleNamespace

import pytest

from runjury_aggregator.routes.parameters import identifier_of
from runjury_aggregator.store import labels, turns
from runjury_base.problems import Refused, not_found
from runjury_kit.database.paging import Paging
from tests.services.aggregator.test_labels import example, judged, store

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
    return await aggregator.db.write(lambda c: labels.mark(c, caller, outcome, True, aggregator.clock()))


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
    caller, db = aggregator.caller(**fields), aggregator.db
    listed = await db.read(lambda c: turns.page(c, turns.Selection(caller.organization, caller=caller), Paging()))
    labelled = await db.read(partial(labels.Labelled(caller).page, paging=Paging()))
    assert {turn.id for turn in listed.items} == {label.turn for label in labelled.items} == seen
    assert sum(alike.outcomes for alike in await db.read(labels.Labelled(caller).counts)) == len(seen)
    for turn, outcome in marked.items():
        statuses = [
            await status_of(db.read(partial(turns.get, caller=caller, turn_id=turn))),
            await status_of(db.read(partial(labels.get, caller=caller, outcome=outcome))),
            await status_of(mark(aggregator, caller, outcome)),
            await status_of(db.write(partial(labels.unmark, caller=caller, outcome=outcome))),
        ]
        assert statuses == [200 if turn in seen else 404] * 4


async def test_a_label_names_the_key_or_the_person_that_set_it(aggregator, marked):
    set_by = [await mark(aggregator, aggregator.caller(**fields), marked["own"]) for fields in ({}, PERSON)]
    assert [(label.key, label.person) for label in set_by] == [("KEY-1", None), (None, "PER-1")]


async def test_without_threads_only_the_outcomes_of_runs_are_labelled(aggregator, marked):
    caller, db = aggregator.caller(off={"threads": "the operator"}), aggregator.db
    await store(aggregator, example(aggregator, None, of_run := judged("p")))
    await mark(aggregator, caller, of_run.id)
    assert await status_of(mark(aggregator, caller, marked["own"])) == 403
    for change in (labels.get, labels.unmark):
        assert await status_of(db.write(partial(change, caller=caller, outcome=marked["own"]))) == 403
    listed = await db.read(partial(labels.Labelled(caller).page, paging=Paging()))
    assert [label.outcome for label in listed.items] == [of_run.id]
    assert (await db.read(lambda c: labels.get(c, aggregator.caller(), marked["own"]))).person == "PER-1"


async def test_a_limited_key_cannot_tell_whether_an_agent_beyond_its_list_exists(aggregator):
    async def cast(_organization, agent):
        if identifier := {"AGT-1": "support", "AGT-2": "sales", "sales": "sales"}.get(agent):
            return SimpleNamespace(agent=SimpleNamespace(identifier=identifier))
        raise not_found("agent", agent)

    find = partial(identifier_of, SimpleNamespace(cast=cast), aggregator.caller(agents=["support"]))
    assert await find("AGT-1") == "support"
    for agent in ("sales", "AGT-2", "nobody", "AGT-3"):
        with pytest.raises(Refused, match="not among the agents"):
            await find(agent)
