"""Reading a thread from the aggregator, and saving it as a scenario in a draft."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import datetime
from functools import partial
from urllib.parse import urlencode

from runjury_base.documents import Page
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, invalid_field, refuse_any
from runjury_base.text import text_or_empty
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion, SavedFrom, ScenarioSpec, Step, ThreadToSave
from runjury_contracts.turns.erasures import marks_of
from runjury_contracts.turns.outcomes import TRAFFIC_ORIGINS
from runjury_contracts.turns.turns import Turn
from runjury_erasure.tombstones import Tombstones
from runjury_kit.database.columns import now
from runjury_kit.idempotency import Attempt
from runjury_kit.peers import Peer, segment
from runjury_registry.drafts import provenance
from runjury_registry.evaluations import service
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import scenario_errors
from runjury_registry.evaluations.service import Edit
from runjury_registry.refusals import errors_moved, warned
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry, Tenant

MOST_PAGES = 50
_LOOKS = 10
"""How often a turn is looked for. An admin can save a conversation a moment before its last turn is stored."""
_PAUSE_SECONDS = 0.1
_TITLE_CHARACTERS = 60


async def save_thread(
    registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, asked: ThreadToSave
) -> EvaluationVersion:
    caller.require("threads")
    await registry.read(caller.organization, evaluations.get, edit.evaluation)
    read_at = now()
    turns = await _turns_to_save(registry.context.peer("aggregator"), caller, asked, registry.limits)
    scenario = await asyncio.to_thread(_scenario_of, turns, asked, registry.limits)

    def draft(tenant: Tenant) -> EvaluationVersion:
        return save(tenant, edit.open(tenant, caller), scenario, _sources(turns, read_at), caller.actor, asked)

    operation = edit.operation(caller, "save_thread_as_draft")
    operation.draft = True
    return warned(await registry.perform_once(operation, attempt, EvaluationVersion, draft), _warnings(turns, asked))


def save(
    tenant: Tenant,
    old: EvaluationVersion,
    scenario: ScenarioSpec,
    sources: Sequence[SavedFrom],
    author: str,
    asked: ThreadToSave | None = None,
) -> EvaluationVersion:
    """An erasure that began after the thread was read has either left its tombstone, or will find this scenario."""
    left = Tombstones(schema).surviving(
        tenant.connection, sources, lambda one: (tenant.organization, marks_of(one.thread, one.user), one.time)
    )
    if len(left) < len(sources):
        raise invalid_field("turn", "that conversation has been erased, or is past the retention period")
    with errors_moved(partial(_in_request, scenario=scenario, asked=asked)):
        draft = service.append_scenario(tenant, old, scenario, author)
    provenance.record_sources(tenant, draft.id, draft.scenarios[-1], sources)
    return draft


async def _turns_to_save(aggregator: Peer, caller: Caller, asked: ThreadToSave, limits: Limits) -> list[Turn]:
    """Oldest first. Other agents' turns on that thread are left out."""
    named = await _turn(aggregator, caller, asked.turn)
    turns: list[Turn] = []
    reached = not asked.stop_at_turn
    async for turn in _newest_first(aggregator, caller, named):
        reached = reached or turn.id == named.id
        if reached and turn.agent == named.agent and not turn.pending:
            turns.append(turn)
        _refuse_too_many(len(turns), limits)
        if len(turns) == asked.last:
            break
    return turns[::-1]


def _refuse_too_many(steps: int, limits: Limits) -> None:
    if steps > limits.max_steps:
        raise invalid_field("last", f"is needed, as the thread is past {limits.describe('max_steps', 'steps')}")


async def _turn(aggregator: Peer, caller: Caller, turn_id: str) -> Turn:
    for _ in range(_LOOKS if turn_id.replace("-", "").isalnum() else 0):
        try:
            return await aggregator.ask(caller, f"/v1/turns/{segment(turn_id)}", Turn)
        except Refused as refusal:
            if refusal.problem.status != 404:
                raise
        await asyncio.sleep(_PAUSE_SECONDS)
    raise invalid_field("turn", "is not the id of a stored turn")


async def _newest_first(aggregator: Peer, caller: Caller, named: Turn) -> AsyncIterator[Turn]:
    # A thread may have come partly through the chat route, and partly as events.
    origins = sorted(TRAFFIC_ORIGINS) if named.origin in TRAFFIC_ORIGINS else [named.origin]
    query = {"thread": named.thread, "origin": origins, "limit": 100}
    for _ in range(MOST_PAGES):
        page = await aggregator.ask(caller, f"/v1/turns?{urlencode(query, doseq=True)}", Page[Turn])
        for turn in page.items:
            yield turn
        if page.next is None:
            return
        query["cursor"] = page.next
    raise invalid_field("turn", "lies too far back in a very long thread")


def _scenario_of(turns: Sequence[Turn], asked: ThreadToSave, limits: Limits) -> ScenarioSpec:
    """A scenario has one prompt, so a value that changed on the way is taken from the last turn."""
    refused = _refused_on_the_way(turns, asked)
    messages = {turn.id: turn.message for turn in turns if turn.message and turn.id not in refused}
    if not messages:
        raise invalid_field("turn", "no message of that thread is stored")
    if asked.turn_checks and asked.turn not in messages:
        is_kept = any(turn.id == asked.turn for turn in turns)
        why = "whose message is not stored, so remove them" if is_kept else "that is left out, so keep more turns"
        raise invalid_field("turn_checks", f"are for a turn {why}")
    checks = {turn: [*asked.turn_checks] if turn == asked.turn else [] for turn in messages}
    checks[next(reversed(messages))] += asked.last_step_checks
    steps = [Step(message=message) for message in _asked_before(turns[0])]
    steps += [Step(message=message, checks=checks[turn]) for turn, message in messages.items()]
    steps = steps[-(asked.last or len(steps)) :]
    _refuse_too_many(len(steps), limits)
    scenario = ScenarioSpec(
        title=asked.title or " ".join(steps[0].message.split())[:_TITLE_CHARACTERS] or "Saved conversation",
        description=asked.description,
        values={name: value for turn in turns for name, value in turn.values.items()} | asked.values,
        steps=steps,
        checks=asked.checks,
    )
    refuse_any(_in_request(error, scenario, asked) for error in scenario_errors(scenario, limits))
    return scenario


def _refused_on_the_way(turns: Sequence[Turn], asked: ThreadToSave) -> set[str]:
    """The agent never saw these. As steps they would be stopped again, and fail the scenario whatever it answers."""
    return {turn.id for turn in turns[:-1] if turn.blocked_at == "input" and turn.id != asked.turn}


def _asked_before(turn: Turn) -> list[str]:
    """A request that names no thread is a thread by itself, and has the conversation so far as its history."""
    history = (turn.history or []) if turn.thread == turn.id else []
    texts = (text_or_empty(message.get("content")) for message in history if message.get("role") == "user")
    return [text for text in texts if text.strip()]


def _in_request(error: FieldError, scenario: ScenarioSpec, asked: ThreadToSave | None) -> FieldError:
    """An error of the scenario, at the field of the request that can mend it."""
    match error.location:
        case ["steps", int(step), "checks", *within]:
            own = asked.turn_checks if asked else []
            before = len(own) if scenario.steps[step].checks[: len(own)] == own else 0
            if within and isinstance(at := within[0], int) and at >= before:
                return FieldError.at(["last_step_checks", at - before, *within[1:]], error.message)
            return FieldError.at(["turn_checks" if before else "last_step_checks", *within], error.message)
        case ["steps", int(position), *_]:
            return FieldError.at(["turn"], f"message {position + 1} of {len(scenario.steps)} {error.message}")
        case ["scenarios"]:
            return FieldError.at([], f"The evaluation is full: {error.message}.")
    return error


def _sources(turns: Sequence[Turn], read_at: datetime) -> list[SavedFrom]:
    """A source for each user in the turns. A publisher's clock may run ahead, so no time is after `read_at`."""
    first: dict[str | None, SavedFrom] = {}
    for turn in turns:
        first.setdefault(turn.user, SavedFrom(thread=turn.thread, user=turn.user, time=min(turn.time, read_at)))
    return list(first.values())


def _warnings(turns: Sequence[Turn], asked: ThreadToSave) -> Iterator[FieldError]:
    if lacking := sum(not turn.message for turn in turns):
        yield FieldError.at(["turn"], f"{lacking} of the thread's turns have no stored message, and were left out")
    if refused := len(_refused_on_the_way(turns, asked)):
        yield FieldError.at(["turn"], f"a live check refused {refused} of the messages, which the scenario leaves out")
    if any(turn.attachments or turn.unread for turn in turns):
        yield FieldError.at(["turn"], "what was attached to a message was left out")
    if _asked_before(turns[0]) and not all("role" in message for message in turns[0].history or []):
        yield FieldError.at(["turn"], "the oldest messages were not recorded, and were left out")
    if any(turn.truncated for turn in turns):
        yield FieldError.at(["turn"], "a turn was cut when it was recorded, so a message may be incomplete")
