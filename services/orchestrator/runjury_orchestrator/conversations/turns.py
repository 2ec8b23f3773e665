"""One step's turn, taken with the agent or replayed from a stored answer, and made ready to be recorded."""

from asyncio import to_thread
from dataclasses import replace
from functools import partial

from runjury_contracts.events.events import RecordedTurn, TurnRecorded
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.turns import Turn
from runjury_directory.client import Directory
from runjury_grading.outcomes import grade
from runjury_judging.panel import Panel
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_orchestrator.conversations.active import ActiveConversation
from runjury_orchestrator.conversations.domain.steps import PlayedStep, StepResult, TurnEvidence, implicit_check_of
from runjury_orchestrator.conversations.domain.transcripts import to_defer
from runjury_orchestrator.conversations.store import ConversationProgress
from runjury_orchestrator.runs.domain.scores import merge
from runjury_orchestrator.runs.domain.scripts import InvalidCheck, ScriptStep, invalid_outcomes, outcome_of, undecided
from runjury_turns.fitting import fit_event
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.listener import Listener
from runjury_turns.request import AsWritten, TurnRequest

_CUT = "The turn outgrew a limit and only a part of it was kept, so it cannot be graded again."


class TurnRunner:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._limits = context.settings.limits
        self._outbound = outbound
        self._directory = directory
        self._panel = Panel(context, outbound, directory)

    async def take(self, conversation: ActiveConversation, step: ScriptStep) -> ConversationProgress:
        """Takes the conversation's next turn. Raises Refused if the run cannot proceed."""
        position = len(conversation.played)
        if not conversation.agent.replayed:
            return await self._progress_of(conversation, step, *await self._ask_agent(conversation, step, position))
        if position in conversation.answers and not conversation.answers[position][0].result.skipped:
            return await self._progress_of(conversation, step, *await to_thread(_replay, conversation, step, position))
        missing = conversation.skipped_from(position, conversation.script.missing, conversation.script.missing)
        return ConversationProgress(conversation.lease, missing, [], conversation.is_over_after(missing))

    async def _ask_agent(
        self, conversation: ActiveConversation, step: ScriptStep, position: int
    ) -> tuple[RecordedTurn, list[Outcome]]:
        run = conversation.run
        resolved = conversation.resolved
        script = conversation.script
        request = TurnRequest(
            id=conversation.id.turn_id(position),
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
        )
        guarded = GuardedTurn(run.organization, request, GuardPlan(resolved.live), conversation.id.place(position))
        listener = Listener()
        await self._play(conversation, request, guarded, listener)
        if listener.completion and not (guarded.turn.blocked_by or guarded.turn.withheld):
            rounds = guarded.tool_loop.rounds.served.messages if guarded.tool_loop else []
            conversation.as_written[position] = AsWritten(rounds, replace(listener.completion.wire, document=None))
        outcomes = await guarded.check_step(script.plan(position, resolved))
        return guarded.recorded(), outcomes

    async def _play(
        self, conversation: ActiveConversation, request: TurnRequest, guarded: GuardedTurn, listener: Listener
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
        self, conversation: ActiveConversation, step: ScriptStep, data: RecordedTurn, outcomes: list[Outcome]
    ) -> ConversationProgress:
        position = len(conversation.played)
        deferred = to_defer(data.turn.unfound, outcomes, data.checks) if conversation.asks_an_endpoint else []
        added = _without_a_check(conversation, step, data, outcomes)
        if added or deferred:
            outcomes = merge([outcome for outcome in outcomes if outcome.position not in deferred], added)
            live = [outcome for outcome in data.outcomes if outcome.mode]
            judged = [planned for planned in data.checks if planned.live or planned.position not in deferred]
            data = data.model_copy(update={"outcomes": [*live, *outcomes], "checks": judged})
        event = await fit_event(TurnRecorded(**conversation.envelope(), data=data), self._limits, self._panel)
        turn = event.data.turn
        played = [
            PlayedStep(
                subject=event.about,
                place=conversation.id.place(position),
                checks=len(step.checks) + sum(outcome.position >= len(step.checks) for outcome in added),
                result=StepResult.of(turn),
                outcomes=outcomes,
                message=step.message if conversation.script.simulate else None,
                counts="score" if step.scored else "nothing",
                needs_a_decision=True,
                deferred=deferred,
            )
        ]
        if turn.error:
            error = f"Skipped, because step {position + 1} erred: {turn.error}"
            played += conversation.skipped_from(position + 1, error, "The step was skipped.", outage=turn.outage)
        last = conversation.is_over_after(played)
        evidence = TurnEvidence.of(turn)
        return ConversationProgress(conversation.lease, played, [event], last, evidence, conversation.asks_an_endpoint)


def _without_a_check(
    conversation: ActiveConversation, step: ScriptStep, data: RecordedTurn, outcomes: list[Outcome]
) -> list[Outcome]:
    """The outcomes that come from no check being applied: those of invalid methods, and the implicit check's."""
    result = StepResult.of(data.turn)
    is_left_to_the_scenario = not result.outage and any(check.kind == "blocked" for check in conversation.script.checks)
    implicit = implicit_check_of(result, outcomes, data.outcomes)
    if not step.scored or (result.blocked_at and is_left_to_the_scenario):
        implicit = None
    if implicit is None and not any(isinstance(check, InvalidCheck) for check in step.checks):
        return []
    subject = Subject.of(data.turn, data.place)
    invalid = invalid_outcomes(subject, step.checks)
    return [*invalid, outcome_of(subject, len(step.checks), *implicit)] if implicit else invalid


def _replay(conversation: ActiveConversation, step: ScriptStep, position: int) -> tuple[RecordedTurn, list[Outcome]]:
    """Grades a stored answer. Live checks are not applied again. What they did to the answer stands."""
    answer, evidence = conversation.answers[position]
    subject = conversation.subject(position)
    turn = Turn.model_validate(
        {
            **vars(subject),
            **vars(answer.as_turn(subject.turn, step.message, evidence)),
            **answer.result.model_dump(include={"outage", "blocked_by", "blocked_at", "truncated"}),
            "replayed": True,
            "should_pass": step.should_pass,
            "metadata": step.metadata,
        }
    )
    if turn.truncated:
        outcomes = [one for one in undecided(subject, step.checks, _CUT) if one.status == "undecided"]
        judged = []
    else:
        outcomes, requests = grade(subject, turn, conversation.script.plan(position, conversation.resolved))
        judged = [planned for request in requests for planned in request.checks]
    return RecordedTurn(turn=turn, place=subject.place, checks=judged, outcomes=outcomes), outcomes
