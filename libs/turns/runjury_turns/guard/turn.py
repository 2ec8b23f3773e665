"""A guarded turn: input checks, the agent, output checks, and another try where a check allows one."""

from asyncio import to_thread
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

from runjury_base.limits import Limits
from runjury_base.usage import Usage
from runjury_checks.decisions import Decision
from runjury_checks.transcripts import ToolCall
from runjury_contracts.events.recorded import RecordedTurn
from runjury_contracts.live.checks import WITHHELD, Where
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, StepPlace
from runjury_contracts.turns.packed import OutcomePacker
from runjury_contracts.turns.turns import Turn
from runjury_grading.masks import Masks
from runjury_grading.texts import Text, results_of
from runjury_judging.panel import Panel
from runjury_models.chat.completion import Completion
from runjury_models.outbound import Admit, Outbound
from runjury_turns.agents.ask import ask_agent, begin_turn, result_of
from runjury_turns.guard.checker import Checker
from runjury_turns.guard.history import as_recorded, within
from runjury_turns.guard.inputs import ChatInput, InputGuard
from runjury_turns.guard.plan import GuardPlan, at_attempt
from runjury_turns.guard.proposal import Proposal, answer_in, answering, ask_again, without_open_match
from runjury_turns.masking import masked_calls, masked_reply, masked_report, masked_step
from runjury_turns.request import AgentResult, ReplyListener, TurnRequest

if TYPE_CHECKING:
    from runjury_turns.tools.loop import RequestedCall, ToolLoop

_ADDED_UP = ("tool_calls", "tool_searches", "topics", "context", "model_calls", "duration_ms")


class GuardedTurn:
    """Takes one turn under its live checks.

    `turn` is one record, filled in as things happen, so a turn that is cut short is recorded too.
    """

    def __init__(
        self,
        organization: str,
        request: TurnRequest,
        plan: GuardPlan,
        place: StepPlace | None = None,
        known: dict[str, Any] | None = None,
        chat: ChatInput | None = None,
    ) -> None:
        """`known` has fields of the turn that the request does not give, such as the calls that a caller has run."""
        self.masks = request.masks or (Masks.of(plan.checks) if plan.masks else None)
        self._request = replace(request, masks=self.masks) if self.masks else request
        self._chat = chat
        self.plan = plan
        self.turn = begin_turn(request, **(known or {}))
        self.checker = Checker(organization, self.turn, place, self.masks)
        self.inputs = InputGuard(plan, self.checker)
        self.tool_loop: ToolLoop | None = None
        self.handed_over: Proposal | None = None
        """The last reply, if it leaves calls to the caller and is not known to be the answer."""
        self._proposal: Proposal | None = None
        self._for_the_judge: list[PlannedCheck] = []

    async def play(self, outbound: Outbound, panel: Panel, admit: Admit, listener: ReplyListener) -> None:
        """Raises only what `admit` and `connection_to` raise, or Unavailable."""
        if not await self._check_input(panel):
            return
        if not self._request.agent.tools:
            await self._converse(outbound, panel, admit, listener)
            return
        from runjury_turns.tools.loop import ToolLoop
        from runjury_turns.tools.offer import catalogue_of

        catalogue = await catalogue_of(self.checker.organization, self._request.agent)
        self.tool_loop = loop = ToolLoop(self._request, self.turn, catalogue, outbound, admit, self._add)
        try:
            self._request = await loop.begin(self._request)
            await self._converse(outbound, panel, admit, listener)
        finally:
            await loop.servers.close()

    async def cut_short(self, reason: str, listener: ReplyListener) -> None:
        """End a turn whose `play` did not return. The checks that it never reached are undecided."""
        self._update(error=reason)
        await self._break_off(listener)
        if not self.turn.attempts:
            self._leave_undecided([one for one in self.plan.blocking_input if not self.checker.has_decided(one)])

    async def check_step(self, checks: Sequence[PlannedCheck]) -> None:
        """Decide a step's own rules on what the caller got. The record gets their outcomes, and its judged checks."""
        _, undone = await self.checker.apply_rules(self.turn, checks)
        self._for_the_judge = [planned for waiting in undone for planned in waiting.checks]

    async def recorded_without_stalling(self, limits: Limits) -> RecordedTurn:
        """As `recorded`. Once a value is masked, all of the turn is searched again for it, so that goes to a thread."""
        if self.masks and self.masks.has_found:
            return await to_thread(self.recorded, limits)
        return self.recorded(limits)

    def recorded(self, limits: Limits | None = None) -> RecordedTurn:
        """`limits` bound the history, if the turn has one."""
        if self.masks is None:
            return self._record_of(self._within(self.turn, limits))
        self._update(**self.masks.as_streamed(self.turn.remarks, self.turn.answer))
        self._update(**self.masks.fields({"error": self.turn.error}))
        self.checker.keep_decided(self.masks.decisions(self.turn))
        record = self.masks.scrubbed(self._record_of(self.turn), is_whole=not (self._chat and self.handed_over))
        return record.model_copy(update={"turn": self._within(record.turn, limits)})

    def answer_tools_in(self, reply: Completion) -> set[str]:
        """The tools whose calls in the reply are its answer."""
        request = self._request
        return {call.name for call in answering(reply.tool_calls, request.model_parameters, request.answer_tools)}

    def _within(self, turn: Turn, limits: Limits | None) -> Turn:
        return within(turn, limits, whole=self.plan.reads_thread) if limits else turn

    def _record_of(self, turn: Turn) -> RecordedTurn:
        # What earlier requests of the turn delivered is observed even if this one never reached the agent.
        attempts = turn.attempts or int(turn.continues is not None)
        deferred = self.plan.deferred(attempts, reviewed=turn.attempts > 0 and turn.blocked_at != "input")
        checks = [*self._for_the_judge, *[planned for planned in deferred if not self.checker.has_decided(planned)]]
        return RecordedTurn.packed(turn, self.checker.place, checks, self.checker.pack_into(OutcomePacker()))

    async def _check_input(self, panel: Panel) -> bool:
        """Says whether the agent may be asked. The request then has the history that it may be given."""
        request = self._request
        chat = self._chat
        if chat is None:
            return await self._check_step_input(panel)
        self._update(history=as_recorded(chat.instructions))
        if self._stopped("input", await self.inputs.check_request(self.turn, chat, panel)):
            return False
        if not chat.earlier:
            return True
        earlier = []
        shown = []
        for round_, admitted in zip(chat.earlier, await self.inputs.screen(self.turn, chat, panel), strict=True):
            earlier += round_.for_the_model if admitted else round_.instructions
            shown += round_.messages if admitted else round_.instructions
        self._request = replace(request, earlier=earlier)
        self._update(history=as_recorded([*shown, *chat.current.instructions]))
        return True

    async def _check_step_input(self, panel: Panel) -> bool:
        given = self._request
        unmasked = []
        if self.masks and self.plan.masking_input:
            self._request = await masked_step(given, self.masks)
            self._update(message=self._request.message)
            unmasked = [Text("message", given.message)]
        if self._stopped("input", await self.inputs.check(self.turn, self.plan.blocking_input, panel, unmasked)):
            return False
        if given.model and given.history and self.plan.forbidding_input:
            admitted = await self.inputs.screen_steps(given.history)
            self._request = replace(self._request, history=list(compress(self._request.history, admitted)))
        return True

    async def _converse(self, outbound: Outbound, panel: Panel, admit: Admit, listener: ReplyListener) -> None:
        """Asks the agent until a reply ends the turn. No reply is acted on before its checks have read it."""
        while True:
            self._update(attempts=self._request.attempt, answer=None, cut_off=None)
            listener.completion = listener.unmasked = listener.so_far = None
            ours: list[RequestedCall] = []
            if self.tool_loop:
                result, ours = await self.tool_loop.ask(self._request, listener)
            else:
                result = await ask_agent(self._request, outbound, admit, listener)
            unmasked = None
            if self.masks:
                result, unmasked = await self._masked(result, listener, self.masks)
            proposal = self._propose(result, listener.completion, ours)
            proposal.unmasked = unmasked
            if self.turn.error:
                await self._break_off(listener)
                return
            if proposal.made:
                await self.inputs.note_results(proposal.calls)
                await self.inputs.check_unmasked(results_of(unmasked.calls if unmasked else ()))
            elif listener.completion and listener.completion.built_in_calls:
                await self.inputs.note_results(listener.completion.built_in_calls)
            stopping = await self._check_reply(proposal, panel)
            self._proposal = None
            if stopping:
                self._update(**proposal.refused_in(self.turn))
                if not self._try_again(proposal, stopping):
                    return
            elif ours and listener.completion:
                if not await self._serve(proposal, ours, listener.completion, panel):
                    return
                listener.next_round()
            else:
                await self._accept(proposal)
                return

    async def _masked(
        self, result: AgentResult, listener: ReplyListener, masks: Masks
    ) -> tuple[AgentResult, Proposal | None]:
        """Also gives the reply as it was written. A model's has been masked, but for a call that is its answer."""
        if self._request.agent.answers_by_itself:
            masked = await masked_report(result, masks)
            return masked, Proposal.of(result, None, self._request.attempt) if masks.has_found else None
        reply = listener.completion
        if reply and masks.of_answering_calls and (tools := self.answer_tools_in(reply)):
            listener.completion = await masked_calls(reply, tools, masks.of_answering_calls)
            result = {**result, "tool_calls": listener.completion.tool_calls}
        return result, self._as_written(listener.unmasked)

    def _as_written(self, reply: Completion | None) -> Proposal | None:
        """None while no mask has changed anything."""
        if not (reply and self.masks and self.masks.has_found and self.plan.on_unmasked_reply):
            return None
        request = self._request
        proposal = Proposal.of(result_of(reply), reply, request.attempt)
        if self.tool_loop:
            proposal.calls = list(map(self.tool_loop.by_real_name, proposal.calls))
        answer = answer_in(proposal.calls, request.model_parameters, request.answer_tools)
        return proposal.answered_by_a_call(answer) if answer else proposal

    def _propose(self, result: AgentResult, reply: Completion | None, ours: Sequence["RequestedCall"]) -> Proposal:
        """What the reply cost goes to the turn at once. What it says waits for its checks."""
        request = self._request
        proposal = self._with_masked_remarks(Proposal.of(result, reply, request.attempt))
        if self.tool_loop:
            proposal = replace(proposal, own_calls=[self.tool_loop.by_real_name(call) for call, _ in ours])
        # An endpoint reports calls that it has made, and a model asks for calls to be made.
        calls = reply.tool_calls if reply else None
        if calls and (answer := answer_in(calls, request.model_parameters, request.answer_tools)):
            proposal = proposal.answered_by_a_call(answer)
        rest = result.copy()
        rest.pop("answer", None)
        rest.pop("remarks", None)
        if "tool_calls" in rest:
            rest["tool_calls"] = reply.built_in_calls if reply else []
        self._add(rest)
        self._proposal = proposal
        return proposal

    def _with_masked_remarks(self, proposal: Proposal) -> Proposal:
        """The reply has been masked, but for the signed reasoning that some of these quote."""
        if self.masks:
            proposal.remarks = [self.masks.remark(remark) for remark in proposal.remarks]
        return proposal

    async def _check_reply(self, proposal: Proposal, panel: Panel) -> list[Outcome]:
        """The outcomes that stop it. A match in reasoning fails its check too, but costs only the reasoning."""
        plan = self.plan
        due = at_attempt(plan.blocking_output if proposal.is_answer else plan.on_every_reply, proposal.attempt)
        if not (due or proposal.unmasked):
            return []
        stopping = plan.stopping(await self._decide_on(proposal, due, panel))
        if not stopping:
            return []
        in_doubt = {outcome.position for outcome in stopping if not outcome.outage}
        again = at_attempt([one for one in plan.on_every_reply if one.position in in_doubt], proposal.attempt)
        if not (again and proposal.has_reasoning):
            return stopping
        proposal.withhold_reasoning()
        second = await self._decide_on(proposal, again, panel)
        redone = {planned.position for planned in again}
        return plan.stopping([*second, *(outcome for outcome in stopping if outcome.position not in redone)])

    async def _decide_on(self, proposal: Proposal, due: Sequence[PlannedCheck], panel: Panel) -> list[Outcome]:
        """One outcome for each check that does not pass, on the reply as it was written or as it is delivered."""
        objections = await self._object_to_unmasked(proposal)
        outcomes = await self.checker.decide(proposal.as_checked(self.turn), due, panel)
        failures_last = sorted([*objections, *outcomes], key=lambda outcome: outcome.status == "failed")
        return list({outcome.position: outcome for outcome in failures_last}.values())

    async def _object_to_unmasked(self, proposal: Proposal) -> list[Outcome]:
        if proposal.unmasked is None:
            return []
        rules = at_attempt(self.plan.on_unmasked_reply, proposal.attempt)
        return await self.checker.object_to(proposal.unmasked.as_checked(self.turn), rules)

    async def _serve(
        self, proposal: Proposal, ours: Sequence["RequestedCall"], reply: Completion, panel: Panel
    ) -> bool:
        """Makes Runjury's calls, and says whether the model is to be asked again."""
        assert self.tool_loop
        made = len(self.turn.tool_calls or ())
        goes_on = not proposal.calls
        if goes_on:
            self._update(**proposal.put_aside_in(self.turn))
        else:
            self._proposal = replace(proposal, own_calls=[])
        self._request = await self.tool_loop.serve(self._after_reply(), ours, reply)
        results: Sequence[ToolCall] = (self.turn.tool_calls or [])[made:]
        outcomes = await self.inputs.check_results(self.turn, results, self.tool_loop.unmasked, panel)
        self._proposal = None
        if not goes_on and self.plan.stopping(outcomes):
            self._update(**proposal.put_aside_in(self.turn))
        elif not goes_on:
            await self._accept(proposal)
        return not self._stopped("input", outcomes) and goes_on

    async def _accept(self, proposal: Proposal) -> None:
        fields = proposal.accepted_in(self.turn)
        if proposal.text and self.turn.cut_off and self.plan.never_begun:
            # Should the caller hang up meanwhile, the reply is still to be recorded.
            self._proposal = replace(proposal, own_calls=[])
            fields["answer"] = await to_thread(without_open_match, proposal.text, self.plan.never_begun)
            self._proposal = None
        self._update(**fields)
        if not proposal.is_answer:
            self.handed_over = proposal

    def _try_again(self, proposal: Proposal, stopping: Sequence[Outcome]) -> bool:
        """Sets up a re-ask, or else ends the turn."""
        request = self._after_reply()
        broken = self.plan.to_reask(stopping)
        if not broken or request.attempt > request.agent.reask_attempts:
            self._stopped("output", stopping)
            return False
        self._request = ask_again(request, proposal, broken, made=self.turn.tool_calls or ())
        if self.tool_loop:
            self.tool_loop.servers.settle()
        return True

    def _after_reply(self) -> TurnRequest:
        """The request that was just answered, noting which messages the next model call's record need not repeat."""
        request = self._request
        reply = self.turn.model_calls[-1].reply if self.turn.model_calls else None
        return replace(request, recorded=[*request.this_turn(), reply]) if reply else request

    async def _break_off(self, listener: ReplyListener) -> None:
        """For a turn that has erred. The rules read all that was said, and the answer is what the caller was sent."""
        proposal = self._proposal
        self._proposal = None
        attempt = self.turn.attempts
        reply = listener.completion
        if reply is None and listener.so_far:
            reply = listener.so_far()
            listener.so_far = None
            unmasked = reply
            if self.masks:
                reply = await masked_reply(reply, self.masks)
            proposal = self._with_masked_remarks(Proposal.begun(reply, attempt))
            proposal.unmasked = self._as_written(unmasked)
            self._update(cut_off="interrupted")
        if not attempt:
            return
        sent = listener.passed_on(reply) if reply and proposal else None
        proposal = proposal or Proposal(attempt)
        due = at_attempt(self.plan.blocking_output, attempt)
        whole = proposal.as_checked(self.turn).model_copy(update={"pending": False})
        if not proposal.is_answer:
            whole = whole.model_copy(update={"cut_off": whole.cut_off or "interrupted"})
        outcomes, undone = await self.checker.apply_rules(whole, due)
        outcomes += (one for one in await self._object_to_unmasked(proposal) if one.enforced)
        if due and proposal.has_words and (sent is None or any(outcome.status == "failed" for outcome in outcomes)):
            self._update(**proposal.refused_in(self.turn))
            self._update(answer=sent.text if sent and sent.text else None)
        elif not due and (listener.completion or proposal.made):
            self._update(**proposal.accepted_in(self.turn))
        elif sent:
            self._update(**Proposal.begun(sent, attempt).accepted_in(self.turn))
        if self.turn.answer is not None:
            self._update(cut_off=self.turn.cut_off or "interrupted")
        self._leave_undecided([planned for waiting in undone for planned in waiting.checks])

    def _leave_undecided(self, checks: Sequence[PlannedCheck]) -> None:
        doubt = Decision.undecided("The turn ended before this check was decided.", outage=self.turn.outage)
        self.checker.keep(self.checker.subject.outcome(planned, doubt, enforced=True) for planned in checks)

    def _stopped(self, where: Where, outcomes: Sequence[Outcome]) -> bool:
        """Ends the turn with Runjury's own reply, if any of the outcomes stops it."""
        if not (stopping := self.plan.stopping(outcomes)):
            return False
        self._update(
            blocked_at=where,
            blocked_by=self.plan.blockers(stopping),
            answer=WITHHELD if where == "output" else self._request.agent.fallback_reply or "",
            outage=all(outcome.outage for outcome in stopping),
        )
        return True

    def _add(self, result: AgentResult) -> None:
        """What the agent did and what it cost add up. Anything else replaces what was known."""
        fields: dict[str, Any] = dict(result)
        for name in _ADDED_UP:
            if name in fields and (so_far := getattr(self.turn, name)):
                fields[name] = so_far + fields[name]
        if "usage" in fields and self.turn.model_calls:
            fields["usage"] = Usage.total([self.turn.usage, fields["usage"]])
        fields["instructions"] = fields.get("instructions") or self.turn.instructions
        self._update(**fields)

    def _update(self, **fields: Any) -> None:
        # A record is frozen for those who share it. This one is shared only once the turn is over.
        vars(self.turn).update(fields)
