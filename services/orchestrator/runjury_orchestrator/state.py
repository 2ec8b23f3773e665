"""What the orchestrator's functions work with."""

import asyncio
from dataclasses import dataclass

from runjury_directory.client import Directory
from runjury_kit.jobs.worker import Worker
from runjury_kit.service import Context
from runjury_orchestrator.conversations.domain.steps import ConversationId


@dataclass(frozen=True)
class State:
    context: Context
    directory: Directory
    player: Worker[ConversationId]
    wake_backtester: asyncio.Event
