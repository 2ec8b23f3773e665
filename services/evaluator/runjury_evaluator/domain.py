"""The events that follow from a turn: the outcomes of its rule checks, and the requests for its judgements."""

from collections.abc import Iterator

from runjury_contracts.events.events import Event, JudgementRequested, OutcomesRecorded, RecordedOutcomes, TurnRecorded
from runjury_grading.outcomes import grade


def evaluate(event: TurnRecorded) -> Iterator[Event]:
    """The same turn always gives the same outcomes, so a redelivery is harmless."""
    subject = event.about
    decided, requests = grade(subject, event.data.turn, event.data.checks)
    if outcomes := [*event.data.outcomes, *decided]:
        yield OutcomesRecorded.after(event, "evaluator", RecordedOutcomes(subject=subject, outcomes=outcomes))
    for request in requests:
        yield JudgementRequested.after(event, "evaluator", request)
