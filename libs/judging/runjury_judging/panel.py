"""Decides all of a turn's slow checks, each by its own model and on the turn's key."""

import asyncio
from collections.abc import Callable

from runjury_base.problems import Refused, Unavailable
from runjury_billing.allowances import NotAdmitted
from runjury_checks.decisions import Decision, NoVerdict, Undecided
from runjury_checks.judged import JudgedCheck, SlowCheck
from runjury_contracts.access.callers import Capability
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck
from runjury_directory.client import Directory
from runjury_grading.readers import crashed, why_unfinished
from runjury_judging.context import PanelContext
from runjury_judging.judge import Judge
from runjury_judging.rubrics import RemoteRubrics, RubricStore, SharedRubrics
from runjury_judging.transcripts import RequestTurns, turns_of
from runjury_kit.jobs.queue import LeaseLost
from runjury_kit.service import Context
from runjury_models.outbound import Admit, CallCharge, Outbound

NO_JUDGE = "No model can judge this check. Set judge_model, or give the organization a default judge."


class Panel:
    def __init__(
        self, context: Context, outbound: Outbound, directory: Directory, rubrics: RubricStore | None = None
    ) -> None:
        """`rubrics` is for the judge service, which holds them."""
        self._context = context
        self._outbound = outbound
        self._directory = directory
        self._judge = Judge(outbound)
        self._rubrics = SharedRubrics(RemoteRubrics(context) if rubrics is None else rubrics)

    async def decide(
        self,
        organization: str,
        request: JudgementRequest,
        still_wanted: Callable[[], None] = lambda: None,
        *,
        enforced: bool = False,
        can_wait: bool = False,
        must_admit: bool = False,
    ) -> list[Outcome]:
        """Raises Unavailable without the registry, and LeaseLost if `still_wanted` does before a call.

        While the holder of earlier turns is away, a caller that `can_wait` gets Unavailable before anything is spent.
        For any other, the checks that need those turns are undecided. So are those that the key may not pay for,
        unless `must_admit`, which raises NotAdmitted.
        """
        subject = request.subject
        needs: list[Capability] = ["evaluations"] if subject.run else []

        async def admit() -> CallCharge:
            charge = await self._directory.charge(organization, subject.key, subject.agent, subject.draft, needs)
            still_wanted()
            return charge

        turns = await turns_of(self._context, organization, request)
        if can_wait and isinstance(turns.fetched, Unavailable):
            raise turns.fetched
        tasks = [asyncio.create_task(self._decide(organization, turns, p, admit, must_admit)) for p in request.checks]
        try:
            decisions = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        return [subject.outcome(p, d, enforced=enforced) for p, d in zip(request.checks, decisions, strict=True)]

    async def _decide(
        self, organization: str, turns: RequestTurns, planned: PlannedCheck, admit: Admit, must_admit: bool
    ) -> Decision:
        check = planned.check
        context = None
        try:
            assert isinstance(check, SlowCheck), "a rule is decided before a judgement is requested"
            context = await self._context_for(organization, turns, planned, admit)
            decision = _unless_unfinished(await check.decide(context), check, context)
        except Undecided as cause:
            # A run must not blame its agent. Live traffic would ask, and pay, again and again for the same reply.
            outage = cause.outage or (isinstance(cause, NoVerdict) and turns.request.subject.run is not None)
            decision = Decision(status="undecided", reason=str(cause), parts=cause.parts, outage=outage)
        except Refused as refusal:
            if must_admit and isinstance(refusal, NotAdmitted):
                raise
            asked = f"The judge {planned.judge.identifier!r}" if planned.judge else "The check"
            decision = Decision.undecided(f"{asked} could not be asked. {refusal}")
        except (Unavailable, LeaseLost):
            raise
        except Exception as error:
            decision = crashed(check, error)
        return decision.model_copy(update={"judge": context.call}) if context else decision

    async def _context_for(
        self, organization: str, turns: RequestTurns, planned: PlannedCheck, admit: Admit
    ) -> PanelContext:
        subject = turns.request.subject
        earlier, judged = turns.read_by(planned.check)
        session = None
        if isinstance(planned.check, JudgedCheck):
            if planned.judge is None:
                raise Undecided(NO_JUDGE)
            connection = await self._directory.model_connection(organization, planned.judge.id, subject.run)
            session = self._judge.session(planned.judge, connection, admit)
        services = (self._context, self._outbound, self._directory, self._rubrics)
        return PanelContext(*services, admit, organization, subject, planned, earlier, judged, session)


def _unless_unfinished(decision: Decision, check: SlowCheck, context: PanelContext) -> Decision:
    """A judge that looked for something in a turn which is not whole, and did not find it, has not passed the turn."""
    if decision.status != "passed" or context.reads_input or not (check.may_block or check.always_forbids):
        return decision
    doubt = next(filter(None, map(why_unfinished, context.judged)), None)
    return Decision.undecided(doubt) if doubt else decision
