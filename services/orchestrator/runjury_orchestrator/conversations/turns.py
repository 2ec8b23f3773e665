"""A conversation's next turn: the user's message, the agent's or a stored answer, and the record to commit."""

from asyncio import to_thread
from dataclasses import replace
from functools import partial

from runjury_base.functions import NO_FUNCTIONS, ONLY_LOCAL, GivenFunction
from runjury_base.problems import Refused
from runjury_base.usage import Usage
from runjury_contracts.evaluations.evaluations import Simulation
from runjury_contracts.events.recorded import RecordedTurn, TurnRecorded
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.packed import OutcomePacker
from runjury_directory.client import Directory
from runjury_grading.outcomes import decide
from runjury_judging.judge import FOR_AN_AGENT, is_too_long
from runjury_judging.panel import Panel
from runjury_kit.loops import until_available
from runjury_kit.service import Context
from runjury_models.chat.call import chat
from runjury_models.outbound import CallFailed, Outbound
from runjury_orchestrator.conversations import store
from runjury_orchestrator.conversations.active import ActiveConversation
from runjury_orchestrator.conversations.domain import simulation
from runjury_orchestrator.conversations.domain.steps import (
    ImplicitCheck,
    PlayedStep,
    StepResult,
    TurnEvidence,
    implicit_check_of,
)
from runjury_orchestrator.conversations.domain.transcripts import as_taken, to_defer
from runjury_orchestrator.conversations.pacing import is_paced, pacer_of
from runjury_orchestrator.runs.domain.scripts import InvalidCheck, ScriptStep, invalid_outcomes, outcome_of, undecided
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.oversized import fit_event
from runjury_turns.request import RawReplies, ReplyListener, TurnRequest

_CUT = "The turn outgrew a limit and only a part of it was kept, so it cannot be graded again."


class TurnRunner:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._context = context
        self._db = context.db
        self._functions = context.functions
        self._limits = context.settings.limits
        self._outbound = outbound
        self._directory = directory
        self._panel = Panel(context, outbound, directory)

    async def next_step(self, conversation: ActiveConversation) -> ScriptStep | None:
        """The user's next message, or None when the conversation is over. Raises Refused if the run cannot proceed."""
        script = conversation.script
        position = len(conversation.played)
        if not script.simulate:
            return script.steps[position] if position < len(script.steps) else None
        if conversation.last_turn_erred:
            return None
        if conversation.replayed:
            message = conversation.answers[position][0].message if position in conversation.answers else None
        else:
            if position == len(conversation.utterances):
                utterance = await self._simulate_user(conversation, script.simulate)
                storing = partial(store.add_utterance, lease=conversation.lease, step=position, utterance=utterance)
                await until_available(partial(self._db.write, storing))
                conversation.utterances.append(utterance)
            message = conversation.utterances[position].message
        # The user is heard after the last turn too, since its answer may be the one that reached the goal.
        return ScriptStep(message=message, scored=False) if message and position < script.simulate.max_turns else None

    async def take(
        self, conversation: ActiveConversation, step: ScriptStep, turn_id: str
    ) -> store.ConversationProgress:
        """Takes the conversation's next turn. Raises Refused if the run cannot proceed."""
        position = len(conversation.played)
        if not conversation.replayed:
            return await self._progress_of(conversation, step, await self._ask_agent(conversation, step, turn_id))
        if position in conversation.answers and not conversation.answers[position][0].result.skipped:
            return await self._progress_of(conversation, step, await to_thread(_replay, conversation, step, position))
        missing = conversation.skipped_from(position, conversation.script.missing, conversation.script.missing)
        return store.ConversationProgress(conversation.lease, missing, [], conversation.is_over_after(missing))

    async def _simulate_user(self, conversation: ActiveConversation, user: Simulation) -> simulation.Utterance:
        run = conversation.run
        model = simulation.simulator_of(user, conversation.resolved)
        assert model, "A run without one is refused."
        connection = await self._directory.model_connection(run.organization, model.id, run.run_id)
        parameters = {name: value for name, value in model.parameters.items() if name not in FOR_AN_AGENT}
        # As the user saw it, refusals included.
        seen = [(conversation.as_written_by_the_user(step), step.result.answer or "") for step in conversation.played]
        admit = partial(conversation.charge, self._directory)
        usages = []
        outage = True
        for insist in (False, True):
            prompt = simulation.write_prompt(user, seen, insist=insist)
            try:
                reply = await chat(
                    self._outbound, connection, model.name, prompt, parameters, admit=admit, repeatable=True
                )
                usages.append(reply.usage)
                message = simulation.read_reply(reply.text, reply.finish_reason, self._limits, opening=not seen)
                return simulation.Utterance(message=message, usage=Usage.total(usages))
            except simulation.UnusableUserReply as unusable:
                fault = f"was asked twice, and its last reply {unusable}."
            except CallFailed as failure:
                fault = f"gave no message. {failure}"
                outage = not is_too_long(failure)
                break
        fault = f"The model {model.identifier!r}, which plays the user, {fault}"
        return simulation.Utterance(fault=fault, outage=outage, usage=Usage.total(usages))

    async def _ask_agent(self, conversation: ActiveConversation, step: ScriptStep, turn_id: str) -> RecordedTurn:
        position = len(conversation.played)
        run = conversation.run
        resolved = conversation.resolved
        script = conversation.script
        if is_paced(run):
            await (await pacer_of(self._context)).wait(self._directory, run.organization, run.key, run.run_id)
        request = TurnRequest(
            id=turn_id,
            origin="run",
            agent=resolved.agent,
            model=resolved.model,
            connection=await self._directory.connection_of(run.organization, resolved, run.run_id),
            key=run.key,
            thread=conversation.id.thread,
            message=step.message,
            history=conversation.history,
            values=script.values,
            user=run.on_behalf_of,
            release=run.release,
            run=run.run_id,
            draft=run.draft,
            tool_results=script.tool_results,
            connection_to=partial(self._directory.connection_to, run.organization, run=run.run_id),
            function=self._function_of(conversation),
        )
        guarded = GuardedTurn(run.organization, request, conversation.agent.guard_plan, conversation.id.place(position))
        listener = ReplyListener()
        await self._play(conversation, request, guarded, listener)
        if listener.completion and not (guarded.turn.blocked_by or guarded.turn.withheld):
            rounds = guarded.tool_loop.served.messages if guarded.tool_loop else []
            conversation.as_written[position] = RawReplies(rounds, replace(listener.completion.wire, document=None))
        await guarded.check_step(conversation.plan(position))
        return guarded.recorded()

    def _function_of(self, conversation: ActiveConversation) -> GivenFunction | None:
        """Raises Refused in a process that was not given it, such as a server that finds an interrupted run."""
        if (reference := conversation.resolved.agent.function) is None:
            return None
        if function := self._functions.get(conversation.run.run_id, NO_FUNCTIONS).get(("agent", reference)):
            return function
        raise Refused(422, f"This process was not given {reference}: {ONLY_LOCAL}.")

    async def _play(
        self, conversation: ActiveConversation, request: TurnRequest, guarded: GuardedTurn, listener: ReplyListener
    ) -> None:
        """A turn is charged once, however many requests it takes, and also if it is stopped after one."""
        asked = False

        async def admit() -> None:
            nonlocal asked
            await self._directory.usable(conversation.run.organization, conversation.run.key)
            conversation.lease.ensure()
            asked = True

        charge = await conversation.charge(self._directory)
        charge.open(request.connection, generates=True)
        try:
            await guarded.play(self._outbound, self._panel, admit, listener)
        except BaseException:
            if asked:
                charge.settle_unrecorded(guarded.turn)
            else:
                charge.void()
            raise
        charge.settle_turn(guarded.turn)

    async def _progress_of(
        self, conversation: ActiveConversation, step: ScriptStep, data: RecordedTurn
    ) -> store.ConversationProgress:
        position = len(conversation.played)
        deferred = to_defer(data.turn.unfound, data.outcomes, data.checks) if conversation.asks_an_endpoint else []
        added = _without_a_check(conversation, step, data)
        if added or deferred:
            decided = [outcome for outcome in data.all_outcomes() if outcome.mode or outcome.position not in deferred]
            judged = [planned for planned in data.checks if planned.live or planned.position not in deferred]
            data = RecordedTurn.of(data.turn, data.place, judged, [*decided, *added])
        # A turn that is too large comes back cut, with its judged checks decided.
        event = await fit_event(TurnRecorded(**conversation.envelope(), data=data), self._limits, self._panel)
        turn = event.data.turn
        own = PlayedStep.of_turn(
            event.data,
            checks=len(step.checks) + sum(outcome.position >= len(step.checks) for outcome in added),
            message=data.turn.message if conversation.script.simulate or data.turn.message != step.message else None,
            counts=conversation.script.counts_toward(position),
            needs_a_decision=True,
            deferred=deferred,
        )
        played = [own]
        if turn.error:
            error = f"Skipped, because step {position + 1} erred: {turn.error}"
            played += conversation.skipped_from(position + 1, error, "The step was skipped.", outage=turn.outage)
        last = conversation.is_over_after(played)
        evidence = TurnEvidence.of(turn).without_repeats(conversation.first_evidence)
        if position == 0:
            conversation.first_evidence = evidence
        return store.ConversationProgress(
            conversation.lease, played, [event], last, evidence, conversation.asks_an_endpoint
        )


def _without_a_check(conversation: ActiveConversation, step: ScriptStep, data: RecordedTurn) -> list[Outcome]:
    """The outcomes that come from no check being applied: those of invalid methods, and the implicit check's."""
    implicit = _implicit_check(conversation, data) if step.scored else None
    if implicit is None and not any(isinstance(check, InvalidCheck) for check in step.checks):
        return []
    subject = Subject.of(data.turn, data.place)
    invalid = invalid_outcomes(subject, step.checks)
    return [*invalid, outcome_of(subject, len(step.checks), *implicit)] if implicit else invalid


def _implicit_check(conversation: ActiveConversation, data: RecordedTurn) -> ImplicitCheck | None:
    turn = data.turn
    if not (turn.blocked_at or turn.cut_off):
        return None
    if turn.blocked_at and not turn.outage and any(check.kind == "blocked" for check in conversation.script.checks):
        # The scenario's own check says what a stop means.
        return None
    own = [outcome for outcome in data.all_outcomes() if outcome.mode is None]
    return implicit_check_of(StepResult.of(turn), own, data.outcomes)


def _replay(conversation: ActiveConversation, step: ScriptStep, position: int) -> RecordedTurn:
    """Grades a stored answer. Live checks are not applied again. What they did to the answer stands."""
    answer, evidence = conversation.answers[position]
    subject = store.subject_of(conversation.run, conversation.id, position)
    stored = answer.as_turn(subject.turn, answer.message or step.message, evidence)
    turn = as_taken(subject, stored, answer.result, replayed=True, should_pass=step.should_pass, metadata=step.metadata)
    if turn.truncated:
        unknown = (one for one in undecided(subject, step.checks, _CUT) if one.status == "undecided")
        return RecordedTurn.of(turn, subject.place, [], unknown)
    decided, undone = decide(turn, conversation.plan(position))
    packer = OutcomePacker()
    for planned, decision in decided:
        if not packer.add_pass(planned, decision):
            packer.add(subject.outcome(planned, decision))
    return RecordedTurn.packed(turn, subject.place, [planned for some in undone for planned in some.checks], packer)
