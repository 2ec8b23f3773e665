"""The turns that a request's checks read. Those that it only refers to are fetched from the service that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.checks import BaseCheck
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.transcripts import Transcript, TranscriptTurn
from runjury_judging.history import has_exchanges, turns_in
from runjury_judging.judge import Undecided
from runjury_kit.service import Context


@dataclass(frozen=True)
class Turns:
    request: JudgementRequest
    fetched: list[TranscriptTurn] | Refused | Unavailable

    def read_by(self, check: BaseCheck) -> tuple[list[TranscriptTurn], list[TranscriptTurn]]:
        """The earlier turns, and those that are judged. Raises Undecided if the check needs what is not there."""
        request, subject = self.request, self.request.subject
        fetched = self.fetched if _needs_fetching(request, check) else []
        history = request.turn.history if request.turn and check.sees == "thread" else None
        if history and has_exchanges(history) and not isinstance(fetched, Unavailable):
            fetched = turns_in(history, [] if isinstance(fetched, Refused) else fetched)
        if isinstance(fetched, Exception):
            raise Undecided(f"The conversation could not be read. {fetched}")
        if not subject.whole:
            turn = request.turn or TranscriptTurn(id=subject.turn, message=request.message, answer=request.answer)
            _require_shown(check, [*fetched, turn])
            return fetched, [turn]
        if not fetched or any(turn.answer is None for turn in fetched):
            raise Undecided("A turn of the conversation gave no answer.")
        if check.reads_text and not any(turn.answer or turn.tool_calls for turn in fetched):
            raise Undecided("There is no text to judge.")
        _require_shown(check, fetched)
        return [], fetched


async def turns_of(context: Context, organization: str, request: JudgementRequest) -> Turns:
    """One fetch serves all the checks. Its failure is kept for those that need it."""
    if not any(_needs_fetching(request, planned.check) for planned in request.checks):
        return Turns(request, [])
    try:
        return Turns(request, await fetch_turns(context, organization, request.subject))
    except (Refused, Unavailable) as failure:
        return Turns(request, failure)


async def fetch_turns(context: Context, organization: str, subject: Subject) -> list[TranscriptTurn]:
    """Those before the subject's turn, or all of a whole conversation. Raises Refused, or Unavailable."""
    owner = context.peer("orchestrator" if subject.place else "aggregator")
    return (await owner.ask(organization, "/internal/transcripts", Transcript, subject, wait=30)).turns


def _require_shown(check: BaseCheck, turns: Sequence[TranscriptTurn]) -> None:
    """A check that holds the answer to all that the agent was given cannot do without a part of that."""
    unread = dict.fromkeys(media_type for turn in turns for media_type in turn.unread)
    if unread and check.sees == "thread" and not check.may_block:
        raise Undecided(f"The agent was given something that the judge cannot be shown: {', '.join(unread)}.")


def _needs_fetching(request: JudgementRequest, check: BaseCheck) -> bool:
    subject = request.subject
    if subject.whole or check.sees != "thread":
        return subject.whole
    if subject.place:
        return subject.place.step > 0
    if subject.thread == subject.turn and request.turn and request.turn.history is not None:
        return False
    # A caller waits for a blocking check, and the thread is only given out once this turn is stored in it.
    return subject.origin == "published" or not any(p.check is check and p.blocks for p in request.checks)
