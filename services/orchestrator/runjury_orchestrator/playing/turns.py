"""One step's turn, taken with the agent or replayed from a stored answer, and made ready to be recorded."""

from asyncio import to_thread
from dataclasses import replace
from functools import partial

from runjury_checks.grading import grade
from runjury_contracts.events.events import RecordedTurn, TurnRecorded
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.turns import Turn
from runjury_judging.panel import Panel
from runjury_kit.directory import Directory
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_orchestrator.domain.conversations import Evidence, PlayedStep, StepResult
from runjury_orchestrator.domain.objections import objection_to
from runjury_orchestrator.domain.scoring import merge
from runjury_orchestrator.domain.scripts import Invalid, ScriptStep, invalid_outcomes, outcome_of, undecided
from runjury_orchestrator.domain.unfound import to_defer
from runjury_orchestrator.playing.stage import Stage
from runjury_orchestrator.store.steps import Progress
from runjury_turns.fitting import fit_event
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.listener import Listener
from runjury_turns.request import AsWritten, TurnRequest

_CUT = "The turn outgrew a limit and only a part of it was kept, so it cannot be graded again."


class Turns:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._limits, self._outbound, self._directory = context.settings.limits, outbound, directory
        self._panel = Panel(context, outbound, directory)

    async def take(self, stage: Stage, step: ScriptStep) -> Progress:
        """The stage's next one. Raises Refused if the run cannot proceed."""
        position = len(stage.played)
        if not stage.troupe.replayed:
            return await self._describe(stage, step, *await self._ask_agent(stage, step, position))
        if position in stage.answers and not stage.answers[position][0].result.skipped:
            return await self._describe(stage, step, *await to_thread(_replay, stage, step, position))
        missing = stage.skipped_from(position, stage.script.missing, stage.script.missing)
        return Progress(stage.lease, missing, [], stage.ends_with(missing))

    async def _ask_agent(self, stage: Stage, step: ScriptStep, position: int) -> tuple[RecordedTurn, list[Outcome]]:
        run, cast, script = stage.run, stage.cast, stage.script
        request = TurnRequest(
            id=stage.conversation.turn_id(position),
            origin="run",
            agent=cast.agent,
            model=cast.model,
            connection=await self._directory.connection_of(run.organization, cast, run.run_id),
            key=run.key,
            thread=stage.conversation.thread,
            message=step.message,
            history=stage.history,
            values=script.values,
            user=run.on_behalf_of,
            release=run.release,
            run=run.run_id,
            draft=run.draft,
            tool_results=script.tool_results,
            connection_to=partial(self._directory.connection_to, run.organization, run=run.run_id),
        )
        guarded = GuardedTurn(run.organization, request, GuardPlan(cast.live), stage.conversation.place(position))
        listener = Listener()
        await self._play(stage, request, guarded, listener)
        if listener.completion and not (guarded.turn.blocked_by or guarded.turn.withheld):
            rounds = guarded.tool_loop.rounds.served.messages if guarded.tool_loop else []
            stage.as_written[position] = AsWritten(rounds, replace(listener.completion.wire, document=None))
        outcomes = await guarded.check_step(script.plan(position, cast))
        return guarded.recorded(), outcomes

    async def _play(self, stage: Stage, request: TurnRequest, guarded: GuardedTurn, listener: Listener) -> None:
        """A turn is charged once, however many requests it takes, and also if it is stopped after one."""
        asked = False

        async def admit() -> None:
            nonlocal asked
            await self._directory.usable(stage.run.organization, stage.run.key)
            stage.lease.ensure()
            asked = True

        tab = await stage.tab(self._directory)
        tab.open(request.connection, generates=True)
        try:
            await guarded.play(self._outbound, self._panel, admit, listener)
        except BaseException:
            if asked:
                tab.settle_unrecorded(guarded.turn)
            else:
                tab.void()
            raise
        tab.settle_turn(guarded.turn)

    async def _describe(self, stage: Stage, step: ScriptStep, data: RecordedTurn, outcomes: list[Outcome]) -> Progress:
        position = len(stage.played)
        deferred = to_defer(data.turn.unfound, outcomes, data.checks) if stage.asks_an_endpoint else []
        added = _without_a_check(stage, step, data, outcomes)
        if added or deferred:
            outcomes = merge([outcome for outcome in outcomes if outcome.position not in deferred], added)
            live = [outcome for outcome in data.outcomes if outcome.mode]
            judged = [planned for planned in data.checks if planned.live or planned.position not in deferred]
            data = data.model_copy(update={"outcomes": [*live, *outcomes], "checks": judged})
        event = await fit_event(TurnRecorded(**stage.envelope(), data=data), self._limits, self._panel)
        turn = event.data.turn
        played = [
            PlayedStep(
                subject=event.about,
                place=stage.conversation.place(position),
                checks=len(step.checks) + sum(outcome.position >= len(step.checks) for outcome in added),
                result=StepResult.of(turn),
                outcomes=outcomes,
                message=step.message if stage.script.simulate else None,
                counts="score" if step.scored else "nothing",
                needs_a_decision=True,
                deferred=deferred,
            )
        ]
        if turn.error:
            error = f"Skipped, because step {position + 1} erred: {turn.error}"
            played += stage.skipped_from(position + 1, error, "The step was skipped.", outage=turn.outage)
        return Progress(
            stage.lease, played, [event], stage.ends_with(played), Evidence.of(turn), stage.asks_an_endpoint
        )


def _without_a_check(stage: Stage, step: ScriptStep, data: RecordedTurn, outcomes: list[Outcome]) -> list[Outcome]:
    """The outcomes that come from no check being applied: those of invalid methods, and an objection to the turn."""
    result = StepResult.of(data.turn)
    is_left_to_the_scenario = not result.outage and any(check.kind == "blocked" for check in stage.script.checks)
    objection = objection_to(result, outcomes, data.outcomes)
    if not step.scored or (result.blocked_at and is_left_to_the_scenario):
        objection = None
    if objection is None and not any(isinstance(check, Invalid) for check in step.checks):
        return []
    subject = Subject.of(data.turn, data.place)
    invalid = invalid_outcomes(subject, step.checks)
    return [*invalid, outcome_of(subject, len(step.checks), *objection)] if objection else invalid


def _replay(stage: Stage, step: ScriptStep, position: int) -> tuple[RecordedTurn, list[Outcome]]:
    """Live checks are not applied again. What they did to the answer stands."""
    (answer, evidence), subject = stage.answers[position], stage.subject(position)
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
        outcomes, judged = [one for one in undecided(subject, step.checks, _CUT) if one.status == "undecided"], []
    else:
        outcomes, requests = grade(subject, turn, stage.script.plan(position, stage.cast))
        judged = [planned for request in requests for planned in request.checks]
    return RecordedTurn(turn=turn, place=subject.place, checks=judged, outcomes=outcomes), outcomes
