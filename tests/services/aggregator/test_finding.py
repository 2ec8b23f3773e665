"""Finding turns and threads, held to a plain reading of the manual over one varied history."""

import random
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import combinations, cycle

import pytest

from runjury_aggregator.threads import store as threads
from runjury_aggregator.turns import store as turns
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.spellings import spellings_of
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.turns.outcomes import StepPlace
from runjury_contracts.turns.threads import Thread
from runjury_contracts.turns.turns import Turn
from runjury_kit.database.pagination import Paging
from tests.services.aggregator.test_filters import PERSON
from tests.services.aggregator.traffic import Aggregator, outcome
from tests.services.aggregator.turns.test_erasure import deliver, failed_turn, order
from tests.services.hosting import Clock

START = Clock()()
STATUSES = ["passed", "failed", "undecided", "blocked", "refused", "erred"]
FILTERS = [
    {"agent": "support"},
    {"thread": "t1"},
    {"user_id": "ann"},
    {"key": "KEY-2"},
    {"run_id": "RUN-1"},
    {"origins": ["live", "run"]},
    {"since": START + timedelta(seconds=10), "until": START + timedelta(seconds=30)},
    {"check": "polite"},
]
ENDINGS = [{}] * 4 + [{"blocked_at": "input"}, {"blocked_at": "output", "error": "Withheld."}, {"error": "Down."}]


@dataclass
class Stored:
    turn: Turn
    run: str | None
    decided: list
    """The name and status of each outcome."""

    def statuses(self, check=None):
        return {status.replace("invalid", "undecided") for name, status in self.decided if check in (None, name)}

    def exists_for(self, caller):
        turn = self.turn
        return not turn.pending and (caller.person or not turn.draft) and turn.agent in (caller.agents or [turn.agent])

    def matches(self, status=None, check=None, origins=None, since=None, until=None, **equal):
        turn, statuses = self.turn, self.statuses(check)
        values = {**vars(turn), "user_id": turn.user, "run_id": self.run}
        stopped = turn.blocked_at and check in (None, *turn.blocked_by)
        has = {
            None: True,
            "passed": statuses == {"passed"},
            "blocked": stopped,
            "refused": stopped and turn.blocked_at == "input",
            "erred": turn.error and not turn.blocked_at,
        }
        return bool(
            has.get(status, status in statuses)
            and (statuses or not check)
            and (not origins or turn.origin in origins)
            and (not since or since <= turn.time < until)
            and all(values[name] == value for name, value in equal.items())
        )


async def write_history(aggregator, count=150):
    """Newest first. Many turns share a moment, agents share threads' names, and judgements come before their turns."""
    pick, history, recorded, checked = random.Random(1).choice, [], [], []
    for number in range(count):
        run = pick([None, None, "RUN-1", "RUN-2"])
        fields = {
            "id": f"{aggregator.organization}-{number:03}",
            "time": START + timedelta(seconds=pick(range(40))),
            "origin": "run" if run else pick(["live", "published", "try"]),
            "agent": pick(["support", "sales"]),
            "agent_version": pick([1, 2]),
            "thread": pick(["t1", *[f"t{pick(range(30))}"] * 5]),
            "user": pick(["ann", "bob", None]),
            "key": pick(["KEY-1", "KEY-2"]),
            "draft": pick([False] * 4 + [True]),
            "pending": pick([False] * 9 + [True]),
            "message": pick([None, f"{number} " + "é" * 200]),
            **pick(ENDINGS),
        }
        statuses = ["passed"] * 6 + ["failed", "undecided", "invalid"]
        decided = [(pick(["polite", "brief"]), pick(statuses)) for _ in range(pick(range(4)))]
        if "blocked_at" in fields:
            fields["blocked_by"] = [name for name, status in decided if status != "passed"][:1]
        turn = aggregator.turn(**fields)
        place = run and StepPlace(run=run, evaluation="EVL-1", scenario=0, repeat=1, step=0)
        outcomes = [
            outcome("p", name).model_copy(update={"status": status, "position": at, "kind": kind})
            for at, (name, status) in enumerate(decided)
            for kind in [pick(["polite_tone", "contains", "contains"])]
        ]
        rules = [one for one in outcomes if one.kind == "contains"]
        judged = [one for one in outcomes if one not in rules]
        recorded.append(TurnRecorded.continuing(turn, RecordedTurn.of(turn.data.turn, place, (), rules)))
        checked += [aggregator.checked(*judged, **fields)] if judged else []
        history.append(Stored(turn.data.turn, run, decided))
    await aggregator.on_outcomes(checked)
    await aggregator.on_turns(recorded)
    return sorted(history, key=lambda one: (one.turn.time, one.turn.id), reverse=True)


def threads_of(seen, wanted):
    rows = []
    for name in dict.fromkeys((one.turn.agent, one.turn.thread) for one in seen if one.matches(**wanted)):
        own = [one for one in seen if (one.turn.agent, one.turn.thread) == name]
        if wanted["status"] != "passed" or all(one.statuses(wanted.get("check")) <= {"passed"} for one in own):
            rows.append(described(own))
    return rows


def described(own):
    def checks(status):
        return sorted({name for one in own for name, _ in one.decided if status in one.statuses(name)})

    last, first = own[0].turn, own[-1].turn
    return Thread(
        **last.model_dump(include={"thread", "agent", "agent_version", "origin", "user"}),
        run=own[0].run,
        draft=any(one.turn.draft for one in own),
        first_time=first.time,
        last_time=last.time,
        turns=len(own),
        message=first.message and first.message[:200],
        status=next(filter(checks, ("failed", "undecided", "passed")), "unchecked"),
        failed_checks=checks("failed"),
        undecided_checks=checks("undecided"),
        **{status: sum(one.matches(status) for one in own) for status in ("blocked", "refused", "erred")},
    )


def every(connection, store, selection, limit=500, **direction):
    page, found = None, []
    while page is None or page.next:
        page = store.page(connection, selection, Paging(page and page.next, limit, **direction))
        found += page.items
    return found


@pytest.fixture
async def history(aggregator):
    await write_history(Aggregator(aggregator.db), 30)
    return await write_history(aggregator)


def assert_found(connection, history, caller, wanted, limit=500):
    seen = [one for one in history if one.exists_for(caller)]
    selection = TurnSelection(caller.organization, caller=caller, **wanted)
    ids = [one.turn.id for one in seen if one.matches(**wanted)]
    assert [turn.id for turn in every(connection, turns, selection, limit)] == ids, wanted
    assert every(connection, threads, selection, limit) == threads_of(seen, wanted), wanted
    return selection, ids


@pytest.mark.long
async def test_each_filter_and_status_finds_what_the_manual_says_among_what_exists_for_the_caller(aggregator, history):
    def look(connection):
        for status in (None, *STATUSES):
            for fields in (PERSON, {}, {"agents": ["support"]}):
                assert_found(connection, history, aggregator.caller(**fields), {"status": status})
            found = [assert_found(connection, history, aggregator.caller(), {"status": status, **f}) for f in FILTERS]
            assert sum(bool(ids) for _, ids in found) > len(FILTERS) / 2

    await aggregator.db.read(look)


async def test_filters_narrow_each_other(aggregator, history):
    def look(connection):
        for (one, other), status in zip(combinations(FILTERS, 2), cycle([None, "failed", "passed"])):
            assert_found(connection, history, aggregator.caller(**PERSON), {"status": status, **one, **other})

    await aggregator.db.read(look)


async def test_pages_lose_and_repeat_nothing_in_either_direction(aggregator, history):
    def look(connection):
        for wanted in ({"status": None}, {"status": "passed"}, {"status": "blocked"}, {"status": None, **FILTERS[-1]}):
            selection, ids = assert_found(connection, history, aggregator.caller(), wanted, limit=7)
            assert len(ids) > 14
            assert [turn.id for turn in every(connection, turns, selection, 7, oldest_first=True)] == ids[::-1]

    await aggregator.db.read(look)


async def test_a_user_is_found_by_each_stored_spelling_and_a_hidden_one_hides_no_other(aggregator):
    alike = ["aB", "Ab", "  ab", "AB  "]
    users = [*alike, "a", "abc", "a b", "ab c", "Ac"]
    await deliver(aggregator, *(failed_turn(aggregator, f"n{at}", user=user) for at, user in enumerate(users)))

    def look(connection):
        assert sorted(spellings_of(connection, aggregator.caller(), "ab")) == sorted(alike)
        assert spellings_of(connection, aggregator.caller(), " Ab") == ["Ab"]
        assert spellings_of(connection, aggregator.caller(), " ") == []
        assert sorted(spellings_of(connection, aggregator.caller(agents=["other"]), "Ab")) == sorted(alike)
        selection = TurnSelection(aggregator.organization, users=alike)
        assert sorted(turn.user for turn in every(connection, turns, selection, 1)) == sorted(alike)

    await aggregator.db.read(look)


async def test_an_erased_thread_is_not_listed_and_one_that_lost_a_user_is_counted_without_them(aggregator):
    talk = {"a": ("ann", "shared"), "b": ("bob", "shared"), "c": ("bob", "own")}
    await deliver(aggregator, *(failed_turn(aggregator, n, user=u, thread=t, message=n) for n, (u, t) in talk.items()))
    await order(aggregator, "user", "ann")
    await order(aggregator, "thread", "own")
    for status in (None, "failed"):
        selection = TurnSelection(aggregator.organization, status=status)
        [left] = await aggregator.db.read(partial(every, store=threads, selection=selection))
        assert (left.thread, left.turns, left.message) == ("shared", 1, "b")
