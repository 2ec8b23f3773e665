"""Stores turns and outcomes. Of two with one id the first is kept, whether it is packed or has a row of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, select, update

from runjury_aggregator.labels.store import add_examples, add_judgements
from runjury_aggregator.search.index import columns_of
from runjury_aggregator.search.words import keys_of_turn
from runjury_aggregator.turns.domain import CountedTurn, Decided
from runjury_aggregator.turns.passes import passed_by, rules_in, store_lists
from runjury_aggregator.turns.rows import row_of
from runjury_aggregator.turns.tables import failures, outcomes, turns
from runjury_contracts.events.events import OutcomesRecorded
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.outcomes import is_traffic
from runjury_contracts.turns.packed import PassedRules
from runjury_contracts.turns.turns import successor_of
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import among, insert_new, insert_rows, inserted, lock


def lock_arrivals(connection: Connection, organizations: Iterable[str], *, shared: bool = False) -> None:
    """Whoever stores turns shares this lock. Whoever acts on a turn's absence holds it alone, and then looks."""
    for organization in sorted(set(organizations)):
        lock(connection, turns.name, organization, shared=shared)


def is_billed_by_its_row(event: TurnRecorded) -> bool:
    """A run's step is billed each time that it is taken, and its row goes at once with its run."""
    return event.data.turn.origin != "run" and event.data.place is None


def add_turns(
    connection: Connection, events: Sequence[TurnRecorded], now: datetime
) -> tuple[list[TurnRecorded], list[Decided]]:
    """Returns the turns that were new, and the outcomes that were. The caller holds `lock_arrivals`."""
    if not events:
        return [], []
    brought = [Decided.of_turn(event) for event in events]
    first_of = {event.data.turn.id: at for at, event in reversed(list(enumerate(events)))}
    for turn, early in _ids_with_rows(
        connection, [turn for turn, at in first_of.items() if brought[at].passed]
    ).items():
        brought[first_of[turn]] = _without_passes(brought[first_of[turn]], early)
    firsts = [(events[at], brought[at]) for at in first_of.values()]
    ids = store_lists(connection, {(event.organization, own.passed) for event, own in firsts if own.passed})
    rows = [
        {
            **row_of(event),
            "billed_at": now if is_billed_by_its_row(event) else None,
            "passed": ids.get((event.organization, own.passed)),
            "scores": own.scores or None,
            **_words_of(connection, event),
        }
        for event, own in firsts
    ]
    # Every replica keeps to one order, or two could deadlock. This one fills the pages of the indexes by time.
    rows.sort(key=itemgetter("time", "id"))
    new = {first_of[turn] for (turn,) in insert_rows(connection, turns, rows, returning=True)}
    new_turns = [events[at] for at in sorted(new)]
    add_examples(connection, new_turns)
    # A turn that came before keeps its list. Whatever else it brings this time needs rows.
    brought = [own if at in new else Decided(own.event, own.turn, own.whole()) for at, own in enumerate(brought)]
    again = {event.data.turn.id for at, event in enumerate(events) if at not in new}
    stored = passed_by(connection, again) if again else {}
    return new_turns, _add_rows(connection, brought, stored)


def _words_of(connection: Connection, event: TurnRecorded) -> dict[str, Any]:
    """Only what every reader of the turn is shown. Masks are already in place, and a withheld answer is elsewhere."""
    turn = event.data.turn
    return columns_of(connection, keys_of_turn(event.organization, turn.agent, turn.message, turn.answer))


def add_outcomes(connection: Connection, events: Sequence[OutcomesRecorded]) -> list[Decided]:
    """Returns the outcomes that were new, in the order of their events."""
    stored = passed_by(connection, {event.about.turn for event in events})
    # A whole scenario's outcomes have no turn.
    if early := [event for event in events if event.about.turn not in stored and not event.about.whole]:
        lock_arrivals(connection, (event.organization for event in early))
        stored |= passed_by(connection, {event.about.turn for event in early})
    return _add_rows(connection, [Decided(event, event.about, event.data.outcomes) for event in events], stored)


def _ids_with_rows(connection: Connection, turn_ids: Collection[str]) -> dict[str, set[str]]:
    """The ids of the outcomes that are stored as rows, by their turn."""
    found = defaultdict(set)
    if turn_ids:
        query = select(outcomes.c.turn_id, outcomes.c.id).where(among(connection, outcomes.c.turn_id, turn_ids))
        for turn, outcome in connection.execute(query):
            found[turn].add(outcome)
    return found


def _without_passes(decided: Decided, outcome_ids: Collection[str]) -> Decided:
    subject = decided.event.about
    rules = decided.passed
    kept = [at for at, rule in enumerate(rules) if rule.outcome_id(subject.turn, subject.run) not in outcome_ids]
    scores = {index: decided.scores[at] for index, at in enumerate(kept) if at in decided.scores}
    return replace(decided, passed=PassedRules.of([rules[at] for at in kept]), scores=scores)


def _add_rows(connection: Connection, brought: Sequence[Decided], stored: dict[str, Any]) -> list[Decided]:
    """Gives a row to each whole outcome, unless it has one or is packed with its turn in `stored`."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for decided in brought:
        if decided.outcomes:
            subject = decided.event.about
            turn = stored.get(subject.turn)
            packed = {rule.outcome_id(turn.id, turn.run_id) for rule in rules_in(turn)} if turn else set()
            for row in _outcome_rows(decided):
                if row["id"] not in packed:
                    rows.setdefault((subject.turn, row["id"]), row)
    new = inserted(connection, outcomes, list(rows.values()))
    kept = []
    for decided in brought:
        if decided.outcomes:
            keys = dict.fromkeys((decided.event.about.turn, outcome.id) for outcome in decided.outcomes)
            decided = replace(decided, outcomes=[rows[key]["outcome"] for key in keys if key in new])
            new.difference_update(keys)
        if decided.outcomes or decided.passed:
            kept.append(decided)
    add_judgements(connection, kept)
    return kept


def _outcome_rows(decided: Decided) -> list[dict[str, Any]]:
    subject = decided.event.about
    shared = {
        "organization": decided.event.organization,
        "turn_id": subject.turn,
        "happened_at": subject.happened,
        **{name: getattr(subject, name) for name in ("time", "agent", "origin", "agent_version", "release", "draft")},
        **subject_values(subject),
    }
    return [
        {
            **shared,
            "id": outcome.id,
            "name": outcome.name,
            "status": "undecided" if outcome.status == "invalid" else outcome.status,
            "outcome": outcome,
        }
        for outcome in decided.outcomes
    ]


def add_failures(connection: Connection, new: Sequence[Decided]) -> None:
    """Index the turns that failed a check, so that they are found without reading those that did not."""
    failed = [one.event for one in new if any(outcome.status == "failed" for outcome in one.outcomes)]
    rows = [
        {"organization": e.organization, "turn_id": e.about.turn, "agent": e.about.agent, "time": e.about.time}
        for e in failed
    ]
    insert_new(connection, failures, rows)


def replace_continued(connection: Connection, events: Sequence[TurnRecorded]) -> list[CountedTurn]:
    """Marks as pending each record that a later one of its tool loop replaces, whichever came first.

    Returns those that were counted as traffic.
    """
    chats = [event for event in events if event.data.turn.origin in ("live", "try")]
    in_loops = [event for event in chats if event.data.turn.continues or event.data.turn.tool_calls]
    if not in_loops:
        return []
    # Two replicas may each have just stored one record of a loop. The second to come here sees both.
    for organization in sorted({event.organization for event in in_loops}):
        lock(connection, turns.name, "continued", organization)
    looping = [event.data.turn for event in in_loops]
    earlier = {turn.continues.previous for turn in looping if turn.continues}
    successors = {successor_of(turn.id): turn.id for turn in looping if turn.tool_calls}
    row = turns.c
    stored = connection.scalars(select(row.id).where(among(connection, row.id, successors)))
    earlier.update(successors[id_] for id_ in stored)
    if not earlier:
        return []
    replacing = update(turns).where(among(connection, row.id, earlier), ~row.pending).values(pending=True)
    counted_by = row.organization, row.agent, row.agent_version, row.time, row.ending, row.origin, row.draft
    return [
        CountedTurn(one.organization, one.agent, one.agent_version, one.time, one.ending == "erred")
        for one in connection.execute(replacing.returning(*counted_by))
        if is_traffic(one.origin, one.draft)
    ]
