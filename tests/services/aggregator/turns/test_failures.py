"""An agent's live failures."""

from datetime import timedelta
from urllib.parse import urlencode

from runjury_aggregator.threads.service import transcript_before
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.store import failures_page
from runjury_base.documents import Page
from runjury_base.limits import Limits
from runjury_contracts.live.checks import WITHHELD
from runjury_contracts.runs.analyses import FailedTurn
from runjury_kit.database.pagination import Paging
from runjury_kit.peers import Peer
from runjury_kit.service import Service
from runjury_kit.transport import AppTransport
from runjury_kit.web.app import ServiceApp
from tests.services.aggregator.feedback.test_feedback import give
from tests.services.aggregator.traffic import outcome


async def listed(aggregator, **query):
    """Through the route, two at a time."""
    transport = AppTransport(lambda: ServiceApp(aggregator.context, Service()))
    target = f"/internal/failures?agent=support&limit=2&{urlencode(query)}"
    peer = Peer("aggregator", transport, aggregator.context.keyring)
    page = await peer.ask(aggregator.organization, target, Page[FailedTurn])
    return page.items + (await listed(aggregator, **{**query, "cursor": page.next}) if page.next else [])


async def test_only_real_turns_of_the_period_are_listed_each_once_with_only_its_failed_outcomes(aggregator):
    start = aggregator.clock()
    real = {"a": "f", "b": "pfu", "c": "pu", "d": "ff", "e": "f", "f": "f"}
    turns = [({"id": id_, "time": start + timedelta(seconds=n)}, real[id_]) for n, id_ in enumerate(real)]
    others = [{"id": "x", "origin": "run"}, {"id": "y", "agent": "sales"}, {"id": "z", "draft": True}]
    turns += [({**fields, "time": start + timedelta(seconds=2)}, "f") for fields in others]
    checked = [aggregator.checked(outcome(letter), **fields) for fields, letters in turns for letter in letters]
    await aggregator.on_outcomes(checked + checked)
    assert await listed(aggregator) == []

    await aggregator.on_turns([aggregator.turn(**fields) for fields, _ in turns])
    found = await listed(aggregator, since=start + timedelta(seconds=1), until=start + timedelta(seconds=5))
    assert [(one.subject.turn, one.turn.message, [o.status for o in one.outcomes]) for one in found] == [
        ("e", "Hi", ["failed"]),
        ("d", "Hi", ["failed", "failed"]),
        ("b", "Hi", ["failed"]),
    ]


async def test_a_real_turn_with_a_thumbs_down_is_listed_once_whether_or_not_it_failed_a_check(aggregator):
    rated = [("f", "down", {}), ("p", "down", {}), ("p", "up", {}), ("f", "up", {}), ("p", "down", {"origin": "try"})]
    for number, (status, rating, fields) in enumerate(rated):
        await aggregator.on_turns([event := aggregator.graded(outcome(status), **fields)])
        await give(aggregator, rating, turn=event.data.turn.id, comment=str(number))

    found = [(len(one.outcomes), one.thumbs_down and one.thumbs_down.comment) for one in await listed(aggregator)]
    assert found == [(1, None), (0, "1"), (1, "0")]


async def test_a_failure_says_that_an_answer_was_withheld_or_cut_but_does_not_hold_it(aggregator):
    await aggregator.on_turns([aggregator.turn(id="a", answer=WITHHELD, withheld=["Secret"], truncated=True)])
    await aggregator.on_outcomes([aggregator.checked(outcome("f"), id="a")])
    [failure] = await listed(aggregator)
    assert (failure.withheld, failure.truncated, "Secret" in failure.model_dump_json()) == (True, True, False)


async def test_neither_failures_nor_a_transcript_walk_all_of_an_agents_turns(aggregator):
    await aggregator.on_turns([turn := aggregator.turn()])

    def look(connection):
        failures_page(connection, TurnSelection(aggregator.organization, "support", since=aggregator.clock()), Paging())
        transcript_before(connection, aggregator.organization, turn.about, Limits())

    plan = str(await aggregator.plans(look))
    assert "failures_by_organization_agent_time" in plan
    assert "turns_by_thread_hash_time" in plan
    assert "SCAN aggregator" not in plan
    assert "turns_by_organization_agent" not in plan
