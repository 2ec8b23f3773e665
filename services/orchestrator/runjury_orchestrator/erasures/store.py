"""Blanks the stored text of one conversation, of a scenario with all its repeats, or of a whole run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, insert, select, update

from runjury_contracts.events.events import RecordedOutcomes
from runjury_contracts.runs.runs import UNFINISHED, Gone
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_orchestrator.conversations import store as conversation_store
from runjury_orchestrator.conversations.domain.steps import WHOLE, ConversationId, PlayedStep, StepResult
from runjury_orchestrator.erasures.domain import NO_ANSWER, blank_script, blank_step, blank_utterance
from runjury_orchestrator.runs import snapshots
from runjury_orchestrator.runs import store as run_store
from runjury_orchestrator.runs.domain.scripts import Script, undecided
from runjury_orchestrator.tables import (
    answers,
    jobs,
    of_one_conversation,
    replies,
    runs,
    scenarios,
    sources,
    steps,
    utterances,
)

_STOPPED = "The conversation was erased before this was decided."
_REASONS = {
    "erased": "The user that it ran for was erased.",
    "expired": "It had not finished by the end of the organization's retention period.",
}
Among = Callable[[Table], ColumnElement[bool]]
"""Picks some of a run's conversations from any table that has `run_id`, `scenario` and `repeat`."""


def erase_conversations(
    connection: Connection, outbox: Outbox, run_id: str, scenario: int, repeat: int | None
) -> list[str]:
    """Erases one play, or with no `repeat` a scenario and its script. The run goes on. Returns the erased threads."""
    if (run := run_store.lock(connection, [run_id]).get(run_id)) is None:
        return []
    of_scenario = partial(ConversationId, run=run_id, evaluation=run.evaluation_id, scenario=scenario)
    erased = [of_scenario(repeat=repeat)] if repeat else _plays(connection, run, of_scenario)

    def among(table: Table) -> ColumnElement[bool]:
        whole = (table.c.run_id == run_id) & (table.c.scenario == scenario)
        return whole & (table.c.repeat == repeat) if repeat else whole

    connection.execute(update(runs).filter_by(run_id=run_id, content="kept").values(content="partly_erased"))
    if run.status in UNFINISHED:
        script = snapshots.script_at(connection, run_id, scenario)
        for conversation in erased:
            _end(connection, outbox, run, script, conversation)
    _blank_conversations(connection, among, "erased")
    # No evaluation holds the cases of an unsaved run, so with their only conversation they go too.
    if repeat is None or (run.repeats == 1 and snapshots.options_of(connection, run_id).unsaved):
        _change_scripts(connection, run_id, [scenario], partial(blank_script, gone="erased"))
    else:
        _change_scripts(connection, run_id, [scenario], lambda script: script.model_copy(update={"missing": NO_ANSWER}))
    return [conversation.thread for conversation in erased]


def _plays(
    connection: Connection, run: run_store.RunRow, of_scenario: Callable[..., ConversationId]
) -> list[ConversationId]:
    """A scenario's plays and replays. Replays are played one at a time, so only the last can lack a step."""
    scenario = of_scenario(repeat=1).scenario
    last = max(
        [run.repeats, *(repeat for _, repeat in conversation_store.started_plays(connection, run.run_id, [scenario]))]
    )
    is_queued = bool(jobs.known(connection, [of_scenario(repeat=last + 1).job_id]))
    return [of_scenario(repeat=repeat) for repeat in range(1, last + is_queued + 1)]


def _end(
    connection: Connection, outbox: Outbox, run: run_store.RunRow, script: Script, conversation: ConversationId
) -> None:
    """Ends a conversation with its open checks undecided, so that the run waits for nothing of it."""
    connection.execute(delete(jobs.table).filter_by(id=conversation.job_id))
    query = select(steps.c.content).where(of_one_conversation(steps))
    played = {step.position: step for step in connection.scalars(query, vars(conversation))}
    for step in _unplayed(run, script, conversation, set(played)):
        place = conversation_store.step_columns(run, conversation, step.position)
        connection.execute(insert(steps).values(**place, turn_id=step.subject.turn, content=step, waiting_since=now()))
        played[step.position] = step
    due = []
    for step in played.values():
        outcomes = undecided(step.subject, step.checks_in(script), _STOPPED)
        due.append(RecordedOutcomes(subject=step.subject, outcomes=outcomes))
    conversation_store.add_outcomes(connection, outbox, [run.run_id], due)


def _unplayed(
    run: run_store.RunRow, script: Script, conversation: ConversationId, played: set[int]
) -> Iterator[PlayedStep]:
    """A skipped step for each that was not played. Each waits for its outcomes."""
    counts = {at: "score" if step.scored else "nothing" for at, step in enumerate(script.steps)}
    if script.is_graded_whole:
        counts[WHOLE] = "score" if script.simulate else "verdict"
    shared = {"time": now(), "origin": "run", "thread": conversation.thread}
    shared |= {name: getattr(run, name) for name in ("agent", "agent_version", "release", "key", "draft")}
    for at in sorted(counts.keys() - played):
        place = conversation.place(max([0, *played, *counts]) if at == WHOLE else at)
        subject = Subject.model_validate(
            shared | {"turn": conversation.turn_id(at), "place": place, "whole": at == WHOLE}
        )
        checks = len(script.checks_of(None if at == WHOLE else at))
        result = StepResult(skipped=True, error=_STOPPED)
        fields = {"subject": subject, "place": place, "checks": checks, "result": result, "counts": counts[at]}
        yield PlayedStep.model_validate(fields)


def stop_run(connection: Connection, context: Context, run: run_store.RunRow, gone: Gone, before: datetime) -> set[str]:
    """Fails the run. Returns its threads with a turn that may be after `before`, which other services would keep."""
    locked = run_store.lock(connection, [run.run_id]).get(run.run_id)
    if locked is None or (locked.finished_at and locked.finished_at <= before):
        return set()
    job = jobs.table.c
    moved = select(job.id).where(job.run_id == run.run_id, job.token.is_not(None))
    threads = {ConversationId.of_job(one, run.evaluation_id).thread for one in connection.scalars(moved)}
    played = connection.scalars(select(steps.c.content).filter_by(run_id=run.run_id, gone=None))
    threads.update(step.subject.thread for step in played if step.subject.time > before)
    run_store.finish(connection, context.outbox, run.organization, run.run_id, "failed", _REASONS[gone])
    return threads


def blank_scenarios(connection: Connection, run_id: str, positions: list[int], gone: Gone) -> None:
    if not run_store.lock(connection, [run_id]):
        return
    unsaved = snapshots.options_of(connection, run_id).unsaved

    def unless_authored(script: Script) -> Script:
        """What an evaluation's authors wrote is nobody's conversation, and tells a reader which scenario failed."""
        if unsaved or script.saved_from:
            return blank_script(script, gone)
        # A baseline's rubrics may have been written for the user.
        return script.model_copy(update={"rubrics": {}}) if script.rubrics else script

    _blank_conversations(connection, lambda table: (table.c.run_id == run_id) & table.c.scenario.in_(positions), gone)
    _change_scripts(connection, run_id, positions, unless_authored)


def mark_gone(connection: Connection, context: Context, run: run_store.RunRow, gone: Gone) -> None:
    nobody = {"on_behalf_of": None} if gone == "erased" else {}
    connection.execute(update(runs).filter_by(run_id=run.run_id).values(content=gone, **nobody))
    # The reply that started it names the user.
    rows = connection.execute(select(replies).filter_by(evaluation_id=run.evaluation_id)) if nobody else ()
    for reply in [reply.id for reply in rows if run.run_id in context.keyring.unseal(reply.reply)]:
        connection.execute(delete(replies).filter_by(id=reply))


def _blank_conversations(connection: Connection, among: Among, gone: Gone) -> None:
    """Whoever calls this or `_change_scripts` holds the lock on the run's row."""
    rest = {"user_id": None, "evidence": None, "gone": gone}
    _rewrite(connection, steps, among(steps) & steps.c.gone.is_(None), lambda step: blank_step(step, gone), rest)
    _rewrite(connection, utterances, among(utterances), lambda one: blank_utterance(one, gone), {"user_id": None})
    for table in (answers, sources):
        connection.execute(delete(table).where(among(table)))


def _change_scripts(
    connection: Connection, run_id: str, positions: Sequence[int], change: Callable[[Script], Script]
) -> None:
    _rewrite(connection, scenarios, (scenarios.c.run_id == run_id) & scenarios.c.position.in_(positions), change, {})


def _rewrite(
    connection: Connection,
    table: Table,
    condition: ColumnElement[bool],
    change: Callable[[Any], Any],
    rest: Mapping[str, object],
) -> None:
    keys = {f"at_{column.name}": column for column in table.primary_key}
    rows = [
        {**dict(zip(keys, key, strict=True)), **rest, "content": changed}
        for content, *key in connection.execute(select(table.c.content, *keys.values()).where(condition))
        if (changed := change(content)) is not content
    ]
    if rows:
        connection.execute(update(table).where(*(column == bindparam(name) for name, column in keys.items())), rows)
