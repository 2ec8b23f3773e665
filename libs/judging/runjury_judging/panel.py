"""Decides all of a turn's slow checks, each by its own model and on the turn's key."""

import asyncio
import logging
from collections.abc import Callable
from importlib import import_module

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.callers import Capability
from runjury_contracts.checks import JudgedCheck
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import Decision, Outcome, PlannedCheck
from runjury_judging.hearing import Hearing, JudgedHearing
from runjury_judging.judge import Judge, NoVerdict, Undecided
from runjury_judging.rubrics import RemoteRubrics, RubricBook, RubricStore
from runjury_judging.transcripts import Turns, turns_of
from runjury_kit.directory import Directory, NotAdmitted
from runjury_kit.jobs.queue import LeaseLost
from runjury_kit.service import Context
from runjury_models.outbound import Admit, CallTab, Outbound

log = logging.getLogger(__name__)
NO_JUDGE = "No model can judge this check. Set judge_model, or give the organization a default judge."


class Panel:
    def __init__(
        self, context: Context, outbound: Outbound, directory: Directory, rubrics: RubricStore | None = None
    ) -> None:
        """`rubrics` is for the judge service, which holds them."""
        self._context, self._outbound, self._directory = context, outbound, directory
        self._judge = Judge(outbound)
        self._rubrics = RubricBook(RemoteRubrics(context) if rubrics is None else rubrics)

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

        async def admit() -> CallTab:
            tab = await self._directory.tab(organization, subject.key, subject.agent, subject.draft, needs)
            still_wanted()
            return tab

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
        self, organization: str, turns: Turns, planned: PlannedCheck, admit: Admit, must_admit: bool
    ) -> Decision:
        check, hearing = planned.check, None
        try:
            hearing = await self._convene(organization, turns, planned, admit)
            decision: Decision = await import_module(f"runjury_judging.kinds.{check.kind}").decide(check, hearing)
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
            log.exception("A %s check could not be applied", check.kind)
            decision = Decision.undecided(f"The check could not be applied ({type(error).__name__}).")
        if isinstance(hearing, JudgedHearing):
            return decision.model_copy(update={"judge": hearing.inquiry.call})
        return decision

    async def _convene(self, organization: str, turns: Turns, planned: PlannedCheck, admit: Admit) -> Hearing:
        request, model = turns.request, planned.judge
        earlier, judged = turns.read_by(planned.check)
        means = (self._context, self._outbound, self._directory, admit)
        if not isinstance(planned.check, JudgedCheck):
            return Hearing(*means, organization, request, planned, earlier, judged)
        if model is None:
            raise Undecided(NO_JUDGE)
        connection = await self._directory.model_connection(organization, model.id, request.subject.run)
        inquiry = self._judge.inquiry(model, connection, admit)
        return JudgedHearing(*means, organization, request, planned, earlier, judged, inquiry, self._rubrics)
