"""Erases one conversation of a run, or a scenario with all its repeats. The rest of the run goes on."""

from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from runjury_contracts.events.events import RecordedOutcomes
from runjury_contracts.runs.runs import UNFINISHED
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.database.columns import now
from runjury_kit.outbox import Outbox
from runjury_orchestrator import tables
from runjury_orchestrator.domain.blanking import NO_ANSWER, blank_script
from runjury_orchestrator.domain.conversations import WHOLE, Conversation, PlayedStep, StepResult
from runjury_orchestrator.domain.scripts import Script, undecided
from runjury_orchestrator.erasing.texts import blank_conversations, change_scripts
from runjury_orchestrator.store import answers, runs, snapshots, steps

_STOPPED = "The conversation was erased before this was decided."


def erase_conversations(
    connection: Connection, outbox: Outbox, run_id: str, scenario: int, repeat: int | None
) -> list[str]:
    """With no `repeat`, the script goes too. Returns the threads."""
    if (run := runs.lock(connection, [run_id]).get(run_id)) is None:
        return []
    of_scenario = partial(Conversation, run=run_id, evaluation=run.evaluation_id, scenario=scenario)
    erased = [of_scenario(repeat=repeat)] if repeat else _plays(connection, run, of_scenario)

    def among(table: Table) -> ColumnElement[bool]:
        whole = (table.c.run_id == run_id) & (table.c.scenario == scenario)
        return whole & (table.c.repeat == repeat) if repeat else whole

    connection.execute(update(tables.runs).filter_by(run_id=run_id, content="kept").values(content="partly_erased"))
    if run.status in UNFINISHED:
        script = snapshots.script_at(connection, run_id, scenario)
        for conversation in erased:
            _end(connection, outbox, run, script, conversation)
    blank_conversations(connection, among, "erased")
    # No evaluation holds the cases of an unsaved run, so with their only conversation they go too.
    if repeat is None or (run.repeats == 1 and snapshots.terms_of(connection, run_id).unsaved):
        change_scripts(connection, run_id, [scenario], partial(blank_script, gone="erased"))
    else:
        change_scripts(connection, run_id, [scenario], lambda script: script.model_copy(update={"missing": NO_ANSWER}))
    return [conversation.thread for conversation in erased]


def _plays(connection: Connection, run: runs.RunRow, of_scenario: Callable[..., Conversation]) -> list[Conversation]:
    """All of a scenario's, with its replays. They are played one at a time, so only the last can lack a step."""
    scenario = of_scenario(repeat=1).scenario
    last = max([run.repeats, *(repeat for _, repeat in steps.begun(connection, run.run_id, [scenario]))])
    is_queued = bool(tables.jobs.known(connection, [of_scenario(repeat=last + 1).job_id]))
    return [of_scenario(repeat=repeat) for repeat in range(1, last + is_queued + 1)]


def _end(connection: Connection, outbox: Outbox, run: runs.RunRow, script: Script, conversation: Conversation) -> None:
    """Whatever it has not decided yet is undecided, so that the run waits for nothing of it."""
    connection.execute(delete(tables.jobs.table).filter_by(id=conversation.job_id))
    query = select(tables.steps.c.content).where(tables.of_one_conversation(tables.steps))
    played = {step.position: step for step in connection.scalars(query, vars(conversation))}
    for step in _unplayed(run, script, conversation, set(played)):
        place = answers.row_at(run, conversation, step.position)
        connection.execute(
            insert(tables.steps).values(**place, turn_id=step.subject.turn, content=step, waiting_since=now())
        )
        played[step.position] = step
    due = []
    for step in played.values():
        outcomes = undecided(step.subject, step.checks_in(script), _STOPPED)
        due.append(RecordedOutcomes(subject=step.subject, outcomes=outcomes))
    steps.add_outcomes(connection, outbox, [run.run_id], due)


def _unplayed(run: runs.RunRow, script: Script, conversation: Conversation, played: set[int]) -> Iterator[PlayedStep]:
    """Each waits for its outcomes."""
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
