"""What the orchestrator's routes work with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from runjury_kit.jobs.worker import Worker
from runjury_kit.web.routing import service_state
from runjury_orchestrator.backtests.backtester import Backtester
from runjury_orchestrator.domain.conversations import Conversation


@dataclass(frozen=True)
class State:
    player: Worker[Conversation]
    backtester: Backtester


TheState = Annotated[State, Depends(service_state)]


async def _player(state: TheState) -> Worker[Conversation]:
    return state.player


TheWorker = Annotated[Worker[Conversation], Depends(_player)]
