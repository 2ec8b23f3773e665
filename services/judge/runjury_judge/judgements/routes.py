"""The routes by which the orchestrator asks about a run's judgements."""

from runjury_contracts.runs.runs import JudgeQueue, RunDelay
from runjury_judge.judgements import service
from runjury_kit.web.dependencies import AnyCaller, TheContext
from runjury_kit.web.router import InternalRouter

internal = InternalRouter()


@internal.get("/runs/{run}/queue")
async def queue_of_run(caller: AnyCaller, context: TheContext, run: str) -> JudgeQueue:
    return await service.queue_of_run(context, caller, run)


@internal.get("/runs/{run}/hindrance")
async def delay_of_run(caller: AnyCaller, context: TheContext, run: str) -> RunDelay:
    return await service.delay_of_run(context, run)
