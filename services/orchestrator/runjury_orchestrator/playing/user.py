"""The user's side of a conversation: a script's steps, or what a model says in the user's place."""

from functools import partial

from runjury_contracts.evaluations.evaluations import Simulation
from runjury_contracts.runs.runs import Ending
from runjury_contracts.turns.turns import Usage
from runjury_judging.asking import FOR_AN_AGENT, is_too_long
from runjury_kit.directory import Directory
from runjury_kit.loops import persist
from runjury_kit.service import Context
from runjury_models.chat import chat
from runjury_models.outbound import CallFailed, Outbound
from runjury_orchestrator.domain.conversations import WHOLE
from runjury_orchestrator.domain.scripts import ScriptStep
from runjury_orchestrator.domain.simulating import Unreadable, Utterance, read_reply, simulator_of, write_prompt
from runjury_orchestrator.playing.stage import Stage
from runjury_orchestrator.store import utterances


class User:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._db, self._limits, self._outbound = context.db, context.settings.limits, outbound
        self._directory = directory

    async def next_step(self, stage: Stage) -> ScriptStep | None:
        """None when the conversation is over. Raises Refused if the run cannot proceed."""
        script, position = stage.script, len(stage.played)
        if not script.simulate:
            return script.steps[position] if position < len(script.steps) else None
        if stage.played and stage.played[-1].result.error:
            return None
        if stage.troupe.replayed:
            message = stage.answers[position][0].message if position in stage.answers else None
        else:
            if position == len(stage.said):
                utterance = await self._speak(stage, script.simulate)
                storing = partial(utterances.add, lease=stage.lease, step=position, utterance=utterance)
                await persist(partial(self._db.write, storing))
                stage.said.append(utterance)
            message = stage.said[position].message
        # The user is heard after the last turn too, since its answer may be the one that reached the goal.
        return ScriptStep(message=message, scored=False) if message and position < script.simulate.max_turns else None

    async def _speak(self, stage: Stage, simulation: Simulation) -> Utterance:
        run, model = stage.run, simulator_of(simulation, stage.cast)
        assert model, "A run without one is refused."
        connection = await self._directory.model_connection(run.organization, model.id, run.run_id)
        parameters = {name: value for name, value in model.parameters.items() if name not in FOR_AN_AGENT}
        # As the user saw it, refusals included.
        seen = [(step.message or "", step.result.answer or "") for step in stage.played]
        admit, usages = partial(stage.tab, self._directory), []
        outage = True
        for insist in (False, True):
            prompt = write_prompt(simulation, seen, insist=insist)
            try:
                reply = await chat(
                    self._outbound, connection, model.name, prompt, parameters, admit=admit, repeatable=True
                )
                usages.append(reply.usage)
                message = read_reply(reply.text, reply.finish_reason, self._limits, opening=not seen)
                return Utterance(message=message, usage=Usage.total(usages))
            except Unreadable as unreadable:
                fault = f"was asked twice, and its last reply {unreadable}."
            except CallFailed as failure:
                fault = f"gave no message. {failure}"
                outage = not is_too_long(failure)
                break
        return Utterance(
            fault=f"The model {model.identifier!r}, which plays the user, {fault}",
            outage=outage,
            usage=Usage.total(usages),
        )


def ending_of(stage: Stage) -> tuple[Ending, str | None]:
    """How a simulated conversation ended, and the fault, unless that was a turn's or there was none."""
    if stage.played and stage.played[-1].result.error:
        return "turn_erred", None
    if stage.troupe.replayed:
        whole = stage.answers[WHOLE][0] if WHOLE in stage.answers else None
        return (whole.ending, whole.result.error) if whole and whole.ending else ("unfinished", stage.script.missing)
    last = stage.said[-1]
    if last.fault:
        return "user_failed", last.fault
    return ("out_of_turns" if last.message else "goal_reached"), None


def user_met_an_outage(stage: Stage) -> bool:
    """Whether the conversation ended because the model that plays the user failed."""
    if stage.troupe.replayed:
        return WHOLE in stage.answers and stage.answers[WHOLE][0].result.outage
    return bool(stage.said) and stage.said[-1].outage
