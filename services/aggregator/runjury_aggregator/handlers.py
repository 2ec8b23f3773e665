"""Takes in the stream. Every feature's part of a batch is one transaction, and only what is new has any effect."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection

from runjury_aggregator.exports.jobs import Exporter
from runjury_aggregator.feedback.comments import Comments, write_with_comments
from runjury_aggregator.feedback.linking import follow_turns
from runjury_aggregator.rates.store import count_outcomes, count_turns
from runjury_aggregator.tables import schema
from runjury_aggregator.thresholds.first_versions import FirstVersions, Version
from runjury_aggregator.thresholds.store import find_breaches
from runjury_aggregator.turns.domain import Decided, without_quotes
from runjury_aggregator.turns.intake import add_failures, add_outcomes, add_turns, lock_arrivals, replace_continued
from runjury_aggregator.turns.revisions import advance, delete_outdated
from runjury_aggregator.usage.store import bill_calls, bill_turns
from runjury_contracts.events.envelope import TurnEvent
from runjury_contracts.events.events import (
    OutcomesRecorded,
    TurnChecked,
    TurnOutcomes,
    TurnRecordedV1,
    TurnWithdrawn,
    UsageRecorded,
)
from runjury_contracts.events.recorded import TurnRecorded
from runjury_contracts.turns.outcomes import is_traffic
from runjury_directory.client import Directory
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.columns import now
from runjury_kit.service import Context


@dataclass(frozen=True)
class StreamHandlers:
    context: Context
    directory: Directory
    exporter: Exporter | None
    clock: Callable[[], datetime] = now

    @cached_property
    def first_versions(self) -> FirstVersions:
        return FirstVersions(self.directory)

    async def on_turns(self, events: Sequence[TurnRecorded]) -> None:
        versions = {
            (event.organization, turn.agent, turn.agent_version)
            for event in events
            if (event.data.passed or event.data.outcomes) and is_traffic((turn := event.data.turn).origin, turn.draft)
        }
        publishing = await self._publishing(organization for organization, _, _ in versions)
        firsts = await self.first_versions.of(versions)

        def record(connection: Connection, comments: Comments) -> None:
            alive, voided = Tombstones(schema).sort_out(connection, events)
            revised = advance(connection, alive)
            latest = revised.current(alive)
            lock_arrivals(connection, (event.organization for event in events), shared=not voided)
            corrected = {event.data.turn.id: event.time for event in latest if event.data.turn.revision}
            outdated = delete_outdated(connection, revised.latest, corrected)
            new, decided = add_turns(connection, latest, now())
            replaced = replace_continued(connection, events)
            follow_turns(connection, comments, new, outdated, voided)
            counted = self._pass_on(connection, decided, publishing)
            # These rows are shared with other replicas, so they are locked last.
            bill_turns(connection, events=events, new=new, voided=voided, outdated=outdated)
            count_turns(connection, new, outdated, replaced)
            self._count(connection, counted, revised.undone, firsts)

        await write_with_comments(self.context, record)

    async def on_turns_v1(self, events: Sequence[TurnRecordedV1]) -> None:
        """Their outcomes all come from the evaluator."""
        await self.on_turns([event.bare() for event in events])

    async def on_outcomes(self, events: Sequence[OutcomesRecorded]) -> None:
        versions = {
            (event.organization, about.agent, about.agent_version)
            for event in events
            if (about := event.about).is_traffic
        }
        publishing = await self._publishing(organization for organization, _, _ in versions)
        firsts = await self.first_versions.of(versions)

        def record(connection: Connection) -> None:
            alive = Tombstones(schema).alive(connection, events)
            revised = advance(connection, alive)
            decided = add_outcomes(connection, revised.current(alive))
            self._count(connection, self._pass_on(connection, decided, publishing), revised.undone, firsts)

        await self.context.db.write(record)

    async def on_withdrawals(self, events: Sequence[TurnWithdrawn]) -> None:
        publishing = await self._publishing(event.organization for event in events)

        def record(connection: Connection, comments: Comments) -> None:
            revised = advance(connection, events)
            lock_arrivals(connection, (event.organization for event in events), shared=True)
            outdated = delete_outdated(connection, revised.latest, {event.data.turn: event.time for event in events})
            follow_turns(connection, comments, [], outdated)
            told = {one.event.about.turn: one.event for one in revised.undone if one.event.organization in publishing}
            self.context.outbox.add(connection, [_emptied(told[turn], revised.latest[turn]) for turn in told])
            bill_turns(connection, outdated=outdated)
            count_turns(connection, [], outdated)
            self._count(connection, [], revised.undone, {})

        await write_with_comments(self.context, record)

    async def on_usage(self, events: Sequence[UsageRecorded]) -> None:
        await self.context.db.write(lambda connection: bill_calls(connection, events))

    async def _publishing(self, organizations: Iterable[str]) -> set[str]:
        """Asked before anything is stored: while the registry cannot say, the batch waits, and nothing is lost."""
        if self.context.embedded:
            return set()
        known = [await self.directory.organization(identifier) for identifier in set(organizations)]
        # The topic is one more way to read a turn's outcomes, so it needs the same capability.
        return {one.identifier for one in known if one.settings.publish_outcomes and "threads" not in one.off}

    def _pass_on(self, connection: Connection, new: Sequence[Decided], publishing: set[str]) -> list[Decided]:
        """Indexes, publishes and exports those that count, and returns them."""
        counted = _countable(new)
        add_failures(connection, counted)
        self.context.outbox.add(connection, [_public(one) for one in counted if one.event.organization in publishing])
        if self.exporter:
            self.exporter.add(connection, counted)
        return counted

    def _count(
        self, connection: Connection, counted: Sequence[Decided], undone: Sequence[Decided], firsts: dict[Version, int]
    ) -> None:
        undone = _countable(undone)
        count_outcomes(connection, counted, undone)
        self.context.outbox.add(connection, find_breaches(connection, counted, undone, self.clock(), firsts))


def _countable(new: Sequence[Decided]) -> list[Decided]:
    """The outcomes of real traffic, less the repeated ones. All are of live checks: only runs have other checks."""
    first_hand = (
        replace(decided, outcomes=[one for one in decided.outcomes if not one.repeated])
        if decided.outcomes
        else decided
        for decided in new
        if is_traffic(decided.turn.origin, decided.turn.draft)
    )
    return [decided for decided in first_hand if decided.outcomes or decided.passed]


def _public(decided: Decided) -> TurnChecked:
    subject = decided.event.about
    outcomes = [without_quotes(one) if subject.answer_withheld else one for one in decided.whole()]
    # The subject's other fields, such as the key, are not the public event's and are dropped.
    return TurnChecked.after(decided.event, "aggregator", TurnOutcomes(**vars(subject), outcomes=outcomes))


def _emptied(event: TurnEvent, revision: int) -> TurnChecked:
    """Tells an organization's consumers that the outcomes which they have of the turn are void."""
    data = TurnOutcomes(**{**vars(event.about), "revision": revision}, outcomes=[])
    return TurnChecked.after(event, "aggregator", data)
