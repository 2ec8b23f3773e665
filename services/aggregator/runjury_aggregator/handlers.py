"""A batch is stored, counted and announced in one transaction. Only what was new in it has any effect."""

from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import Connection

from runjury_aggregator.domain.withholding import without_words
from runjury_aggregator.exporter import Exporter
from runjury_aggregator.store import counts, failures, histories, turns
from runjury_aggregator.usage import billing
from runjury_contracts.events.events import OutcomesRecorded, TurnChecked, TurnOutcomes, TurnRecorded, UsageRecorded
from runjury_kit.database.columns import now
from runjury_kit.directory import Directory
from runjury_kit.service import Context


class Handlers:
    def __init__(
        self, context: Context, directory: Directory, exporter: Exporter | None, clock: Callable[[], datetime] = now
    ) -> None:
        self._context, self._directory, self._exporter, self._clock = context, directory, exporter, clock

    async def on_turns(self, events: Sequence[TurnRecorded]) -> None:
        def record(connection: Connection) -> None:
            new = turns.add_turns(connection, events)
            counts.count_turns(connection, new, replaced=turns.replace_continued(connection, events))
            billing.bill_turns(connection, events)

        await self._context.db.write(record)

    async def on_usage(self, events: Sequence[UsageRecorded]) -> None:
        await self._context.db.write(lambda connection: billing.bill_calls(connection, events))

    async def on_outcomes(self, events: Sequence[OutcomesRecorded]) -> None:
        # Asked before anything is stored: while the registry cannot say, the whole batch waits, and nothing is lost.
        publishing = await self._publishing({event.organization for event in events if event.about.is_traffic})

        def record(connection: Connection) -> None:
            new = _countable(turns.add_outcomes(connection, events))
            failures.add(connection, new)
            self._context.outbox.add(connection, [_public(event) for event in new if event.organization in publishing])
            if self._exporter:
                self._exporter.add(connection, new)
            # These rows are shared with other replicas, so they are locked last.
            counts.count_outcomes(connection, new)
            self._context.outbox.add(connection, histories.breaches(connection, new, self._clock()))

        await self._context.db.write(record)

    async def _publishing(self, organizations: set[str]) -> set[str]:
        if self._context.embedded:
            return set()
        known = [await self._directory.organization(one) for one in organizations]
        # The topic is one more way to read a turn's outcomes.
        return {one.identifier for one in known if one.settings.publish_outcomes and "threads" not in one.off}


def _countable(events: Sequence[OutcomesRecorded]) -> list[OutcomesRecorded]:
    """Only a run's turns have checks of their own, so every outcome of real traffic is a live check's."""
    countable = []
    for event in events:
        first_hand = [outcome for outcome in event.data.outcomes if not outcome.repeated]
        if len(first_hand) < len(event.data.outcomes):
            event = event.model_copy(update={"data": event.data.model_copy(update={"outcomes": first_hand})})
        if first_hand and event.about.is_traffic:
            countable.append(event)
    return countable


def _public(event: OutcomesRecorded) -> TurnChecked:
    outcomes = [without_words(one) if event.about.answer_withheld else one for one in event.data.outcomes]
    # The subject's other fields, such as the key, are not the public event's and are dropped.
    return TurnChecked.after(event, "aggregator", TurnOutcomes(**vars(event.about), outcomes=outcomes))
