"""The user's side of a conversation: a script's steps, or what a model says in the user's place."""

from functools import partial

from runjury_base.usage import Usage
from runjury_contracts.evaluations.evaluations import Simulation
from runjury_contracts.runs.runs import Ending
from runjury_directory.client import Directory
from runjury_judging.client import FOR_AN_AGENT, is_too_long
from runjury_kit.loops import until_available
from runjury_kit.service import Context
from runjury_models.chat import chat
from runjury_models.outbound import CallFailed, Outbound
from runjury_orchestrator.conversations import store
from runjury_orchestrator.conversations.active import ActiveConversation
from runjury_orchestrator.conversations.domain.simulation import (
    UnusableUserReply,
    Utterance,
    read_reply,
    simulator_of,
    write_prompt,
)
from runjury_orchestrator.conversations.domain.steps import WHOLE
from runjury_orchestrator.runs.domain.scripts import ScriptStep


class MessageSource:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._db = context.db
        self._limits = context.settings.limits
        self._outbound = outbound
        self._directory = directory

    async def next_step(self, conversation: ActiveConversation) -> ScriptStep | None:
        """The user's next message, or None when the conversation is over. Raises Refused if the run cannot proceed."""
        script = conversation.script
        position = len(conversation.played)
        if not script.simulate:
            return script.steps[position] if position < len(script.steps) else None
        if conversation.last_turn_erred:
            return None
        if conversation.agent.replayed:
            message = conversation.answers[position][0].message if position in conversation.answers else None
        else:
            if position == len(conversation.utterances):
                utterance = await self._speak(conversation, script.simulate)
                storing = partial(store.add_utterance, lease=conversation.lease, step=position, utterance=utterance)
                await until_available(partial(self._db.write, storing))
                conversation.utterances.append(utterance)
            message = conversation.utterances[position].message
        # The user is heard after the last turn too, since its answer may be the one that reached the goal.
        return ScriptStep(message=message, scored=False) if message and position < script.simulate.max_turns else None

    async def _speak(self, conversation: ActiveConversation, simulation: Simulation) -> Utterance:
        run = conversation.run
        model = simulator_of(simulation, conversation.resolved)
        assert model, "A run without one is refused."
        connection = await self._directory.model_connection(run.organization, model.id, run.run_id)
        parameters = {name: value for name, value in model.parameters.items() if name not in FOR_AN_AGENT}
        # As the user saw it, refusals included.
        seen = [(step.message or "", step.result.answer or "") for step in conversation.played]
        admit = partial(conversation.charge, self._directory)
        usages = []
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
            except UnusableUserReply as unusable:
                fault = f"was asked twice, and its last reply {unusable}."
            except CallFailed as failure:
                fault = f"gave no message. {failure}"
                outage = not is_too_long(failure)
                break
        return Utterance(
            fault=f"The model {model.identifier!r}, which plays the user, {fault}",
            outage=outage,
            usage=Usage.total(usages),
        )


def ending_of(conversation: ActiveConversation) -> tuple[Ending, str | None]:
    """How a simulated conversation ended, and the fault, unless that was a turn's or there was none."""
    if conversation.last_turn_erred:
        return "turn_erred", None
    if conversation.agent.replayed:
        whole = conversation.answers[WHOLE][0] if WHOLE in conversation.answers else None
        if whole and whole.ending:
            return whole.ending, whole.result.error
        return "unfinished", conversation.script.missing
    last = conversation.utterances[-1]
    if last.fault:
        return "user_failed", last.fault
    return ("out_of_turns" if last.message else "goal_reached"), None


def user_met_an_outage(conversation: ActiveConversation) -> bool:
    """Whether the conversation ended because the model that plays the user failed."""
    if conversation.agent.replayed:
        return WHOLE in conversation.answers and conversation.answers[WHOLE][0].result.outage
    return bool(conversation.utterances) and conversation.utterances[-1].outage
