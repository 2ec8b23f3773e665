"""Makes one turn's record of the calls that share an id, in whichever order they come. No I/O."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from runjury_base.text import as_text
from runjury_checks.transcripts import Remark, ToolCall
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.live.checks import Where
from runjury_contracts.turns.outcomes import Outcome, id_of_outcome
from runjury_contracts.turns.packed import Checklist
from runjury_contracts.turns.turns import Turn
from runjury_grading.masks import Masks
from runjury_turns.guard.plan import GuardPlan

INPUT_FIELDS = ("message", "attachments", "unread", "history", "instructions", "tools")
_VERDICT_FIELDS = ("answer", "blocked_at", "blocked_by", "outage")
MOST_ATTEMPTS = 4
"""As many as a chat turn can have. A further one takes the place of the last."""
NOT_HELD = (
    "LiteLLM sent this request's reply in several parts, so its caller may have had some before a live check read it. "
    "Give the proxy the post_call pipeline, as docs/reference/litellm.md shows, and each request its own call id."
)


@dataclass(frozen=True)
class GuardCall:
    """One call that has been decided."""

    digest: str
    """What it shares with the other calls of its turn. Empty if it has no id."""
    where: Where
    event: TurnRecorded
    """Its record, were it a turn by itself."""
    plan: GuardPlan
    masks: Masks | None = None
    """If they have found a value, which is then to go from the rest of the turn too."""
    is_one_request: bool = False
    """The id stands for one request to a model. Whoever sends that can choose it, and so may use it again."""


def own_record(record: RecordedTurn, where: Where, plan: GuardPlan, *, has_input: bool) -> RecordedTurn:
    """The record of one call. An output comes after the model has had its input, too late for the checks of that."""
    has_only_a_reply = record.turn.message is None and all(one.where == "output" for one in record.passed)
    if where == "input" or has_only_a_reply:
        kept = [one for one in record.outcomes if one.where == where]
        return _with_due_checks(record.model_copy(update={"outcomes": kept}), plan)
    outcomes = [
        one if one.where == "output" else one.model_copy(update={"enforced": False})
        for one in record.all_outcomes()
        if one.where == "output" or has_input or (one.mode != "mask" and record.turn.message is not None)
    ]
    return _record_of(record.turn, outcomes, plan)


def alone(call: GuardCall, turn_id: str) -> RecordedTurn:
    """The call's record, as that of another turn."""
    turn = call.event.data.turn
    thread = turn_id if turn.thread == turn.id else turn.thread
    renamed = turn.model_copy(update={"id": turn_id, "thread": thread})
    return _record_of(renamed, call.event.data.all_outcomes(), call.plan)


def is_anothers(known: Turn, thread: str | None, user: str | None) -> bool:
    """Whether an id has come again for another thread or user. Erasure would miss their text in the known turn."""
    has_a_thread = known.thread != known.id
    return bool((user and known.user and user != known.user) or (thread and has_a_thread and thread != known.thread))


def begins_another(known: Turn, call: GuardCall) -> bool:
    """Whether the call is no part of the turn that has its id."""
    given = call.event.data.turn
    if is_anothers(known, None if given.thread == given.id else given.thread, given.user):
        return True
    if not call.is_one_request or call.where == "output" or known.message is None:
        return False
    # A request has one input. Until it is answered, the same one again is the proxy's retry.
    if known.attempts or known.blocked_at:
        return True
    return (known.message, known.history, known.tool_calls) != (given.message, given.history, given.tool_calls)


def was_not_held(known: Turn, call: GuardCall) -> bool:
    """Whether one request has brought a second, other reply. LiteLLM does that only for a stream that is flowing."""
    if not (call.is_one_request and call.where == "output" and call.plan.guards_output and known.attempts):
        return False
    given = call.event.data.turn
    if known.error == NOT_HELD or known.answer_of(known.attempts) != given.answer_of(1):
        return True
    return not _calls_in(given) <= _calls_in(known)


def _calls_in(turn: Turn) -> set[tuple[str | None, str]]:
    """Those that were refused too."""
    made = {(call.name, as_text(call.arguments)) for call in turn.tool_calls or ()}
    return {*made, *((one.tool, one.text) for one in turn.remarks if one.kind == "refused")}


def as_delivered(record: RecordedTurn, plan: GuardPlan) -> RecordedTurn:
    """For a reply that was not held. Its checks could stop nothing, so the turn is not blocked and has that error."""
    turn = record.turn
    fields: dict[str, Any] = {"error": NOT_HELD, "cut_off": "interrupted"}
    if turn.blocked_at == "output":
        answer = turn.answer_of(turn.attempts)
        fields |= {"answer": answer, "blocked_at": None, "blocked_by": [], "withheld": turn.withheld[:-1]}
    outcomes = (
        one.model_copy(update={"enforced": False}) if one.where == "output" else one for one in record.all_outcomes()
    )
    return _record_of(turn.model_copy(update=fields), outcomes, plan)


def joined(known: RecordedTurn, call: GuardCall) -> RecordedTurn:
    """The later call's texts replace the earlier ones of its side. A check that has failed stays failed."""
    old = call.masks.scrubbed_turn(known.turn) if call.masks else known.turn
    given = call.event.data.turn
    attempt = _attempt_of(old, given) if call.where == "output" else old.attempts
    fields: dict[str, Any] = {
        "agent_version": given.agent_version,
        "thread": given.thread if old.thread == old.id and given.thread != given.id else old.thread,
        "user": old.user or given.user,
        "release": old.release or given.release,
        "attempts": attempt,
        "tool_calls": _all_calls(old.tool_calls, given.tool_calls),
        "truncated": old.truncated or given.truncated,
    }
    if call.where == "input" or old.message is None:
        fields |= {name: getattr(given, name) for name in INPUT_FIELDS}
    fields |= _said(old, given, call.where, attempt)
    later = [_at_attempt(outcome, attempt) for outcome in call.event.data.all_outcomes()]
    earlier = [outcome for outcome in known.all_outcomes() if not _is_outdated(outcome, call, attempt)]
    # What an output's call says of the input gives way to the input's own.
    ordered = sorted([*earlier, *later], key=lambda outcome: bool(outcome.enforced))
    return _record_of(old.model_copy(update=fields), ordered, call.plan)


def _is_outdated(outcome: Outcome, call: GuardCall, attempt: int) -> bool:
    """Whether a check that can wait has read a text which the call replaces. A match in that still fails it."""
    if outcome.mode not in ("observe", "review") or outcome.where != call.where:
        return False
    planned = call.plan.named(outcome.name)
    has_found = outcome.status == "failed" and planned is not None and planned.check.forbids()
    return not has_found and (call.where == "input" or outcome.attempt == attempt)


def _record_of(turn: Turn, outcomes: Iterable[Outcome], plan: GuardPlan) -> RecordedTurn:
    """Outcomes go by their checks' names, since the agent may have got a new version between two calls."""
    kept: dict[tuple[int, int], Outcome] = {}
    for outcome in outcomes:
        planned = plan.named(outcome.name)
        if planned is None:
            continue
        slot = planned.position, outcome.attempt
        if outcome.status == "failed" or slot not in kept or kept[slot].status != "failed":
            own = {"id": id_of_outcome(turn.id, None, *slot, live=True), "position": planned.position}
            kept[slot] = outcome.model_copy(update=own)
    return _with_due_checks(RecordedTurn.of(turn, None, (), (kept[slot] for slot in sorted(kept))), plan)


def _with_due_checks(record: RecordedTurn, plan: GuardPlan) -> RecordedTurn:
    """A side that never came has no checks."""
    turn = record.turn
    decided = {(one.position, one.attempt) for one in (*record.passed, *record.outcomes)}
    due = [
        planned
        for planned in plan.deferred(turn.attempts, reviewed=turn.blocked_at != "input")
        if (planned.position, planned.attempt) not in decided and not (planned.reads_input and turn.message is None)
    ]
    return record.model_copy(update={"checks": Checklist.of(due)})


def _attempt_of(old: Turn, given: Turn) -> int:
    """A reply that follows a withheld one is another try, unless it is the same one again."""
    was_withheld = old.attempts and len(old.withheld) == old.attempts
    if was_withheld and old.withheld[-1:] != given.withheld and not _is_only_a_beginning(given, old):
        return min(old.attempts + 1, MOST_ATTEMPTS)
    return old.attempts or 1


def _at_attempt(outcome: Outcome, attempt: int) -> Outcome:
    return outcome.model_copy(update={"attempt": attempt}) if outcome.where == "output" and attempt > 1 else outcome


def _said(old: Turn, given: Turn, where: Where, attempt: int) -> dict[str, Any]:
    """The fields that hold what the agent said, and what the caller was told to deliver."""
    is_later_reply = where == "output" and not _is_only_a_beginning(given, old)
    replied = given if is_later_reply else old
    withheld = [*old.withheld[: attempt - 1], *given.withheld] if is_later_reply else old.withheld
    # A stream brings its reasoning again with each call, so only the last is kept.
    earlier = (one for one in old.remarks if not (is_later_reply and (one.kind, one.attempt) == ("reasoning", attempt)))
    remarks = [*earlier, *(one.model_copy(update={"attempt": attempt or 1}) for one in given.remarks)]
    decisive = replied
    if given.blocked_at == "input":
        decisive = given
    elif old.blocked_at == "input":
        # A refusal stands, unless it came of an outage and the input has now passed.
        decisive = given if where == "input" and old.outage else old
    if decisive is not replied and replied.answer and not replied.blocked_at:
        remarks.append(Remark(kind="aside", text=replied.answer, attempt=attempt))
    distinct = {(one.kind, one.tool, one.text): one for one in reversed(remarks)}
    verdict = {name: getattr(decisive, name) for name in _VERDICT_FIELDS}
    return {**verdict, "withheld": withheld, "remarks": list(reversed(distinct.values()))}


def _is_only_a_beginning(given: Turn, old: Turn) -> bool:
    """Whether the reply is an earlier part of a stream, whose call was overtaken."""
    if given.blocked_at or old.blocked_at == "input" or not old.attempts:
        return False
    said = old.answer_of(old.attempts) or ""
    beginning = given.answer or ""
    return len(beginning) < len(said) and said.startswith(beginning) and bool(beginning or not old.blocked_at)


def _all_calls(old: list[ToolCall] | None, given: list[ToolCall] | None) -> list[ToolCall] | None:
    """Each call once, with its result if either side has that. Those with results came first."""
    if not (old and given):
        return old or (old if given is None else given)
    calls = dict(_keyed(old))
    for key, call in _keyed(given):
        if key not in calls or call.answers():
            calls[key] = call
    return sorted(calls.values(), key=lambda call: not call.answers())


def _keyed(calls: Sequence[ToolCall]) -> Iterator[tuple[tuple[object, ...], ToolCall]]:
    """Some providers give every call the same id."""
    times: Counter[tuple[object, ...]] = Counter()
    for call in calls:
        key = call.id, call.name, as_text(call.arguments)
        times[key] += 1
        yield (*key, times[key]), call
