"""What a review draws, what it shows, and which marks count."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from runjury_aggregator.labels.service import set_label
from runjury_aggregator.rates.service import pass_rates
from runjury_aggregator.reviews import service, store
from runjury_aggregator.tables import schema
from runjury_base.problems import Refused
from runjury_checks.transcripts import Remark, ToolCall
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.live.reviews import ReviewRequest
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.orders import erase
from runjury_kit.database.columns import now
from runjury_statistics.correction import FEWEST_MARKS
from tests.services.aggregator.traffic import outcome

POLITE = {"name": "polite", "kind": "polite_tone", "mode": "review", "sample": 1}


class Desk:
    """An agent whose versions have one check each, and somebody who reviews it."""

    def __init__(self, aggregator):
        self.aggregator = aggregator
        self.asks = aggregator.context, aggregator.caller()
        self.versions = [POLITE]
        aggregator.registry.agent = self._agent

    async def _agent(self, organization, agent, version=None):
        check = TypeAdapter(LiveCheck).validate_python(self.versions[(version or 0) - 1])
        return SimpleNamespace(agent=SimpleNamespace(identifier=agent, first_version=1, live_checks=[check]))

    async def serve(self, statuses, answer="good", *, judged=None, **fields):
        fields = {"time": now() - timedelta(minutes=1), "thread": answer, "answer": answer, **fields}
        events = [self.aggregator.graded(outcome(status, **judged or {}), **fields) for status in statuses]
        await self.aggregator.on_turns(events)
        return events

    async def start(self, check="polite"):
        return await service.start_review(*self.asks, "support", ReviewRequest(check=check))

    async def show(self, review, position):
        return await service.get_drawn_turn(*self.asks, review.id, position)

    async def mark(self, review, count):
        for _ in range(count):
            answer = (await self.show(review, review.next)).turn.answer
            mark = {"good": "pass", "bad": "fail"}.get(answer, "skip")
            review = await service.mark_turn(*self.asks, review.id, review.next, mark)
        return review

    async def corrected(self):
        return (await pass_rates(*self.asks, "support", "7d")).checks[0].corrected

    async def erase(self, thread):
        await erase(self.aggregator.db, schema, self.aggregator.organization, Deletion(kind="thread", id=thread))


@pytest.fixture
def desk(aggregator):
    return Desk(aggregator)


async def test_with_enough_marks_the_check_has_a_corrected_rate_which_later_turns_and_picked_marks_do_not_move(desk):
    await desk.serve("p" * 15)
    bad = await desk.serve("p" * 4 + "f", "bad")
    review = await desk.mark(await desk.start(), FEWEST_MARKS - 1)
    assert (review.marks_needed, review.corrected, await desk.corrected()) == (1, None, None)

    review = await desk.mark(review, 1)
    await desk.serve("fff", "bad")
    await set_label(*desk.asks, bad[0].data.outcomes[0].id, True)

    assert (review.next, review.corrected.rate, review.corrected.judge_rate) == (None, 0.75, 0.95)
    assert await desk.corrected() == review.corrected
    desk.versions.append({**POLITE, "expected": "Formal."})
    assert await desk.corrected() is None


async def test_only_what_the_pass_rate_counts_is_drawn(desk):
    await desk.serve("pfu")
    await desk.serve("p", origin="try")
    await desk.serve("p", draft=True)
    await desk.serve("p", agent="sales")
    await desk.serve("p", time=now() - timedelta(days=8))
    await desk.serve("p", judged={"name": "other"})
    await desk.serve("f", judged={"repeated": True})
    await desk.serve("f", judged={"reason": '"repeated":true'})

    review = await desk.start()

    assert (review.judged, review.drawn, review.left_out) == (3, 3, 0)


async def test_versions_with_another_wording_or_sample_are_left_out_and_those_with_another_judge_are_not(desk):
    changes = {"expected": "Formal."}, {"sample": 0.1}, {"judge_model": "larger", "description": "Be kind."}, {}
    desk.versions = [POLITE | change for change in changes]
    for version in (1, 2, 3, 4):
        await desk.serve("p" * version, agent_version=version)

    review = await desk.start()

    assert (review.agent_versions, review.judged, review.left_out) == ([3, 4], 7, 3)


async def test_each_review_draws_anew_from_all_turns_up_to_its_limit(desk, monkeypatch):
    monkeypatch.setattr(store, "MOST_DRAWN", 30)
    await desk.serve("p" * 30)
    await desk.serve("f" * 30, "bad")

    orders = []
    for _ in range(2):
        review = await desk.start()
        rows = await desk.aggregator.db.read(lambda c, id=review.id: c.execute(store.readable(id)).all())
        orders.append({row.position: row.outcome for row in rows})
        assert (review.judged, review.drawn, {row.judge_passed for row in rows}) == (60, 30, {True, False})

    assert set(orders[0].values()) != set(orders[1].values())


async def test_nobody_can_look_or_mark_ahead_but_a_mark_can_be_changed(desk):
    await desk.serve("ppp")
    review = await desk.mark(await desk.start(), 1)

    for position, status in ((2, 409), (3, 404), (-1, 404), (10**30, 404)):
        for attempt in (desk.show(review, position), service.mark_turn(*desk.asks, review.id, position, "pass")):
            with pytest.raises(Refused) as refusal:
                await attempt
            assert refusal.value.problem.status == status
    changed = await service.mark_turn(*desk.asks, review.id, 0, "skip")

    assert (changed.marks, changed.skipped, changed.next) == (0, 1, 1)
    assert ((await desk.show(review, 0)).mark, (await desk.show(review, 1)).previous) == ("skip", 0)


async def test_an_erased_turn_keeps_its_mark_and_one_that_had_none_counts_as_skipped(desk):
    await desk.serve("p" * 20)
    await desk.serve("p" * 20, "bad")
    review = await desk.start()
    await desk.erase("bad")
    review = await desk.mark(await service.get_review(*desk.asks, review.id), 20)
    await desk.erase("good")

    query = store.draws.select().filter_by(review=review.id, mark="pass")
    last = max(row.position for row in await desk.aggregator.db.read(lambda c: c.execute(query).all()))
    assert (review.marks, review.skipped, review.next) == (20, last + 1 - 20, None)
    assert await service.get_review(*desk.asks, review.id) == review
    with pytest.raises(Refused, match="was erased"):
        await desk.show(review, last)


@pytest.mark.parametrize("where", ["input", "output"])
async def test_a_turn_that_the_check_blocked_looks_like_one_that_it_let_through(desk, where):
    desk.versions = [{"name": "polite", "kind": "safety", "mode": "block", "where": where}]
    stopped = {"blocked_at": where, "blocked_by": ["polite"], "error": "Withheld."}
    thought = Remark(kind="reasoning", text="Hm.")
    if where == "output":
        stopped |= {"withheld": ["good"], "remarks": [thought.model_copy(update={"withheld": True})]}
    await desk.serve("p", remarks=[thought], instructions="Help.")
    await desk.serve("f", "Sorry, no.", instructions="Help." if where == "output" else None, **stopped)

    review = await desk.start()
    first = await desk.show(review, 0)
    await service.mark_turn(*desk.asks, review.id, 0, "pass")
    second = await desk.show(review, 1)

    assert first.turn.model_dump(exclude={"id"}) == second.turn.model_dump(exclude={"id"})
    assert first.turn.answer == {"input": None, "output": "good"}[where]


async def test_a_message_that_was_let_through_is_not_given_away_by_its_history_or_the_calls_that_followed(desk):
    reads = ["message", "instructions"]
    desk.versions = [{"name": "polite", "kind": "prompt_injection", "mode": "block", "where": "input", "reads": reads}]
    setup = [{"role": "system", "content": "Be brief."}]
    history = [*setup, {"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Yes?"}]
    await desk.serve("u", "Yes?", thread="chat", time=now() - timedelta(minutes=2))
    await desk.serve("f", "No.", thread="chat", origin="live", history=setup, blocked_at="input", blocked_by=["polite"])
    calls = [ToolCall(name="look_up", result="Found.")]
    await desk.serve("p", thread="chat", origin="live", history=history, tool_calls=calls, instructions="Our prompt.")

    review = await desk.mark(await desk.start(), 2)
    first, second = [await desk.show(review, position) for position in (0, 1)]

    assert first.turn.model_dump(exclude={"id"}) == second.turn.model_dump(exclude={"id"})
    assert first.earlier == second.earlier != []
    assert first.turn.instructions == "Be brief."


async def test_a_review_needs_a_judged_check_that_has_turns(desk):
    with pytest.raises(Refused, match="passed or failed no turn in the last 7d"):
        await desk.start()
    with pytest.raises(Refused, match="did you mean 'polite'"):
        await desk.start("polit")
    desk.versions = [{"name": "polite", "kind": "contains", "expected": "please", "mode": "observe"}]
    with pytest.raises(Refused, match="has no judge to correct"):
        await desk.start()
