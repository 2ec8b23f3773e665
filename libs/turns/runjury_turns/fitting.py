"""A turn that outgrows its event after the agent has acted is checked whole, and recorded cut."""

from asyncio import to_thread

from pydantic_core import to_json

from runjury_base.limits import Limits
from runjury_base.problems import Unavailable
from runjury_checks.grading import grade
from runjury_contracts.events.events import TurnRecorded
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.panel import Panel
from runjury_turns.truncation import shorten_history, truncate


async def fit_event(event: TurnRecorded, limits: Limits, panel: Panel) -> TurnRecorded:
    """The event itself if it fits. Otherwise its checks are decided here and now, as nobody later sees the whole."""
    turn = event.data.turn
    if turn.history and len(event.encoded) > limits.max_judged_characters:
        # No judge could be shown more, and every turn of a long conversation would store all of it again.
        turn = await to_thread(shorten_history, turn, limits.max_judged_characters)
        event = event.model_copy(update={"data": event.data.model_copy(update={"turn": turn})})
    longest = max(map(len, [turn.answer or "", *turn.withheld]))
    if longest <= limits.max_text_characters and len(event.encoded) <= limits.max_event_bytes:
        return event
    outcomes, requests = await to_thread(grade, event.about, turn, event.data.checks)
    for request in requests:
        try:
            outcomes += await panel.decide(event.organization, request)
        except Unavailable as error:
            outcomes += [event.about.outcome(planned, Decision.undecided(str(error))) for planned in request.checks]
    decided = event.data.model_copy(update={"checks": [], "outcomes": [*event.data.outcomes, *outcomes]})
    event = event.model_copy(update={"data": decided})
    room = limits.max_event_bytes - (len(event.encoded) - len(to_json(turn)))
    cut = await to_thread(truncate, turn, limits.max_text_characters, room)
    return event.model_copy(update={"data": decided.model_copy(update={"turn": cut})})
